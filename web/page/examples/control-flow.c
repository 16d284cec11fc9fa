// GIMPLE has only labels and gotos. A label starts a
// basic block and a jump ends one; the dashed edge
// goes back to the head of the loop.

int collatz_steps(unsigned n)
{
    int steps = 0;
    while (n > 1) {
        if (n & 1)
            n = 3 * n + 1;
        else
            n >>= 1;
        steps++;
    }
    return steps;
}
