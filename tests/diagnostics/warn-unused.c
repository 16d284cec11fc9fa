// flags: -Wall -Wextra
static int idle;
static const int idle_constant = 1;
static void idle_function(void) {}
static void only_declared(void);
static void only_called(void);
__attribute__((warn_unused_result)) int checked(void);
struct pair { int a, b; };

int faults(int spare, int n) {
    int never;
    static int kept;
    typedef long wide;
    int stored;
    struct pair parts;
    int row[2];
    stored = n;
    parts.a = n;
    row[0] = n;
    n + 1;
    checked() * 2;
    checked();
    only_called();
away:
    return n;
}

static inline void inline_helper(void) {}
static __attribute__((unused)) int excused;
static __attribute__((used)) int kept_for_the_linker;
static __attribute__((constructor)) void runs_itself(void) {}
static int measured(void);
void release(int *);
#define NOTHING(x) 0

int silent(int *out, int ignored __attribute__((unused)), int cast) {
    int *through = out, sized, chained, guard __attribute__((cleanup(release))) = 0;
    volatile int *port = out;
    (void)cast;
    *through = sizeof sized + sizeof measured();
    *port;
    NOTHING(out);
    *out && checked();
    return chained = ({ 1; });
}
