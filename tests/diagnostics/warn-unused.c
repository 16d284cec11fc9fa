// flags: -Wall -Wextra
static int idle; // warning:12: 'idle' defined but not used
static const int idle_constant = 1; // warning:18: 'idle_constant' defined but not used
static void idle_function(void) {} // warning:13: 'idle_function' defined but not used
static void only_declared(void); // warning:13: 'only_declared' declared 'static' but never defined
static void only_called(void); // warning:13: 'only_called' used but never defined
__attribute__((warn_unused_result)) int checked(void);
struct pair { int a, b; };

int faults(int spare, int n) { // warning:16: unused parameter 'spare'
    int never; // warning:9: unused variable 'never'
    static int kept; // warning:16: unused variable 'kept'
    typedef long wide; // warning:18: typedef 'wide' locally defined but not used
    int stored; // warning:9: variable 'stored' set but not used
    struct pair parts; // warning:17: variable 'parts' set but not used
    int row[2]; // warning:9: variable 'row' set but not used
    stored = n;
    parts.a = n;
    row[0] = n;
    n + 1; // warning:5: statement with no effect
    checked() * 2; // warning:5: value computed is not used
    checked(); // warning:5: ignoring return value of 'checked' declared with attribute
    only_called();
away: // warning:1: label 'away' defined but not used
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
