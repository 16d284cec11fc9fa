struct point { int x, y; };
int area(int w, int h) { struct point p = { w, h }; return p.x * p.y; }
// sra1 removes: [&p

int known(int *p, int n) { *p = n; return n > 9 && *p <= 0 ? 111 : n; }
// fre1 removes: 111

void overwritten(int *p) { *p = 222; p[1] = 0; *p = 1; }
// dse1 removes: 222

void counted(int **p) { for (int n = 0; *p; n += 333) p++; }
// dce1 removes: 333

int rarely(int a, int b, int *p) { int n = a ^ 444; if (!p) return b; *p = n; return n; }
// sink removes: ^ 444; if (

int length(const char *s) { int n = 0; while (*s++) n++; return n; }
// sink adds: -1B]
