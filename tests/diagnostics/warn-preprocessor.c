// flags: -Wall -Wundef -Wdate-time -Wmissing-declarations
#warning look here
#if MISSING
#endif MISSING
#undef __FILE__
#pragma nothing known
#pragma pack(3)
const char *built = __DATE__;
#define HALF(x) ((x) / 0)
int half(int n) { return HALF(n); }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
static int quiet;
#pragma GCC diagnostic error "-Wunused-variable"
static int fatal;
#pragma GCC diagnostic pop
static int loud;
