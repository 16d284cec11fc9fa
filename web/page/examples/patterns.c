// Expand picks a pattern of the machine description for
// each operation and mode. Point at an insn for its name.
// Later passes merge insns wherever one pattern fits.

long element(const long *table, long i)
{
    return table[i + 2];
}

double mean(double a, double b)
{
    return (a + b) * 0.5;
}

// No pattern divides 128-bit integers: this is a call.
__int128 ratio(__int128 a, __int128 b)
{
    return a / b;
}
