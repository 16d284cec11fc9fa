// Six integers arrive in registers and the rest on the
// stack. Values that outlive a call need the few registers
// that a callee must preserve, or else a stack slot.
//
// Point at a parameter to see where a debugger finds it.

long observe(long value);

long crowded(long a, long b, long c, long d,
             long e, long f, long g, long h)
{
    long first = observe(a);
    long second = observe(h);
    return first * b + second * c
         + (a ^ d) * (e - f) + g;
}
