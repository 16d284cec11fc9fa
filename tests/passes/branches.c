int work(int *), fail(void);
int checked(int *p) { int status = p ? work(p) : 555; if (status) return fail(); return 0; }
// thread1 removes: 555

void digit(void);
void ranged(int c) { if (c >= '0' && c <= '9') digit(); }
// ifcombine adds: u 9

int width(int kind) {
    switch (kind) {
    case 0: return 2;
    case 1: return 8;
    case 2: return 1;
    }
    return 0;
}
// switchconv removes: switch
