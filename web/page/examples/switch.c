// Cases that are close together become a jump table.
// Change `case 5` to `case 500` and compare.

int apply(int operation, int a, int b)
{
    switch (operation) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return a * b;
    case 3: return a & b;
    case 4: return a ^ b;
    case 5: return a << b;
    default: return 0;
    }
}
