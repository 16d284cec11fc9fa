// Inlining turns arguments into constants, and constants
// fold away. Step through the passes with the arrow keys
// to see which pass does what.

static int clamp(int x, int low, int high)
{
    if (low > high)
        return 0;
    return x < low ? low : x > high ? high : x;
}

int to_byte(int x)
{
    int bits = 8;
    return clamp(x, 0, (1 << bits) - 1);
}
