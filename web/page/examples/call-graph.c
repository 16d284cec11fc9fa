// Only what an entry point reaches is compiled.
// Remove `static` from unused() and watch it come alive.

void report(int value);

static int twice(int x) { return x + x; }

static int depth(int n)
{
    return n > 1 ? depth(n / 2) + depth(n - 3) : 1;
}

static void on_event(int x) { report(x); }

// A variable's initializer reaches symbols too.
void (*handler)(int) = on_event;

static int unused(int x) { return twice(x) - 1; }

int run(int n)
{
    return twice(depth(n));
}
