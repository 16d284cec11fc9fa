// flags: -Wall -Wundef -Wdate-time -Wmissing-declarations
#warning look here // warning:2: #warning look here
#if MISSING // warning:5: "MISSING" is not defined, evaluates to 0
#endif MISSING // warning:8: extra tokens at end of #endif directive
#undef __FILE__ // warning:8: undefining "__FILE__"
#pragma nothing known // warning:1: ignoring '#pragma nothing known'
#pragma pack(3) // warning:1: malformed '#pragma pack' - ignored
const char *built = __DATE__; // warning:21: macro "__DATE__" might prevent reproducible builds
#define HALF(x) ((x) / 0) // note:9: in expansion of macro 'HALF'
int half(int n) { return HALF(n); } // warning:5: no previous declaration for 'half' // warning:26: division by zero

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
static int quiet;
#pragma GCC diagnostic error "-Wunused-variable"
static int fatal; // error:12: 'fatal' defined but not used
#pragma GCC diagnostic pop
static int loud; // warning:12: 'loud' defined but not used
