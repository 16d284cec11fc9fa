struct point { int x, y; double weight; };

volatile long sink;

__attribute__((noipa)) long opaque(long value)
{
    return value;
}

/* More values than registers live across a call. */
__attribute__((noipa)) long spills(long seed)
{
    long a = opaque(seed), b = opaque(a + 1), c = opaque(b + 1), d = opaque(c + 1), e = opaque(d + 1);
    long f = opaque(e + 1), g = opaque(f + 1), h = opaque(g + 1), i = opaque(h + 1);
    double real = opaque(1) / 4.0;
    sink = opaque(0); /* spilled */
    return a * b + c * d + e * f + g * h + i * real;
}

/* None of these variables has any code. */
__attribute__((noipa)) int computed(int n, unsigned char small)
{
    int constant = -7;
    long widened = n;
    unsigned quotient = (unsigned)n / 16, rotated = (unsigned)n << 8 | (unsigned)n >> 24;
    int remainder = n % 5, is_below = (unsigned)n < small;
    sink = n + small; /* no code */
    return n - small;
}

__attribute__((noipa)) int scalars(int n)
{
    struct point p = { n, 5, 0.5 };
    p.x += opaque(2);
    sink = p.x; /* split */
    return p.x * p.y;
}

__attribute__((noipa)) long loops(int count)
{
    long sum = 100;
    for (int i = 0; i < count; i++)
        sum += opaque(i); /* body */
    return sum;
}

int main(void)
{
    sink = spills(10);
    sink = computed(-13, 200);
    sink = scalars(1);
    sink = loops(4);
}

// (gdb) break @spilled
// (gdb) break @no code
// (gdb) break @split
// (gdb) break @body
// (gdb) run
// (gdb) step
// (gdb) up
// (gdb) printf "%d %d %d %d %d %d %d %d %d %g\n", a, b, c, d, e, f, g, h, i, real
// 10 11 12 13 14 15 16 17 18 0.25
// (gdb) continue
// (gdb) printf "%d %ld %x %x %d %d\n", constant, widened, quotient, rotated, remainder, is_below
// -7 -13 fffffff fffff3ff -3 0
// (gdb) continue
// (gdb) print p
// = {x = 3, y = 5, weight = 0.5}
// (gdb) continue
// (gdb) printf "%d %d\n", i, sum
// 0 100
// (gdb) continue 3
// (gdb) printf "%d %d\n", i, sum
// 3 103
