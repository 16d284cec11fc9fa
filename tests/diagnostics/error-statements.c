struct point { int x; } point;
void *outside = &&label;
int group = ({ 1; });
void f(int n) {
    break;
    continue;
    case 1:;
    default:;
    else;
    goto nowhere;
    goto *point;
twice:
twice:
    if (point) {}
    switch (1.5) {}
    switch (n) {
    case n:
    case 1:
    case 1:
    case 0 ... 2:
    default:
    default:;
    }
    goto inside;
    { int row[n]; inside:; }
    goto within;
    ({ within:; });
    for (static int i;;) {}
}
int g(void) { return point; }
