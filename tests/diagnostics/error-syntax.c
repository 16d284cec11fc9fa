int a = ;
int b c;
int (d;
struct { int a } e = {1 2};
int f = 1x;
int g = 09;
double h = 1e;
double i = 0x1.0;
int j = '';
char *k = u"a" U"b";
void l(void) {
    int x = 1
    return;
}
void m(void) {
    do {} until (1);
    goto 1;
    while 1 {}
}
void n(void) {
