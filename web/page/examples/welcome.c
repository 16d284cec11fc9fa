// Edit this, and it compiles as you type. Point at any
// expression or instruction to light up its relatives.
// Open a stage in the strip above to see the steps between.

static int square(int x)
{
    return x * x;
}

int sum_of_squares(const int *values, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++) {
        if (values[i] > 0)
            sum += square(values[i]);
    }
    return sum;
}
