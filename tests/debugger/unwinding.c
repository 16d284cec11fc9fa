/* Single-steps through frames of every shape. At each instruction, the outermost frame must be
   main's, with the value that main keeps in a register that its callees save and reuse. */

volatile long sink;

__attribute__((noipa)) long leaf(long *address)
{
    return *address + 1;
}

__attribute__((noipa)) long saves(long a, long b)
{
    if (a == 0)
        return b;
    long c = leaf(&a), d = leaf(&b);
    if (c > 5)
        return leaf(&a) * c * d;
    return leaf(&b) + c + d;
}

__attribute__((noipa)) long grows(long count)
{
    long array[count];
    array[0] = count;
    return leaf(array) + count;
}

__attribute__((noipa)) long realigns(long count)
{
    _Alignas(64) long aligned = count;
    long *block = __builtin_alloca(8 * count);
    *block = leaf(&aligned);
    return leaf(block);
}

__attribute__((noipa)) long large(long index)
{
    long array[3000];
    array[index] = index;
    return leaf(array + index) + 1;
}

__attribute__((noipa)) long jumps(long a)
{
    return saves(grows(a), a);
}

int main(void)
{
    long kept = sink + 1234;
    sink = saves(0, 1) + saves(1, 2) + realigns(3) + large(4) + jumps(9); /* start */
    sink = -1;
    return kept != 1234;
}

// (gdb) break @start
// (gdb) run
// (gdb) set $steps = 0
// (gdb) set $faults = 0
// (gdb) while sink != -1; frame function main; set $faults += kept != 1234; set $steps += 1; stepi; end
// (gdb) printf "steps > 100: %d, faults: %d\n", $steps > 100, $faults
// steps > 100: 1, faults: 0
