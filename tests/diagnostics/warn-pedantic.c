// flags: -std=c89 -pedantic
;
long long wide;
__extension__ long long excused;
int none[0];
enum trailing { A, };
struct open { int n; int rest[]; };
int f(int n) {
    void *label = &&there;
    n = ({ 1; });
    switch (n) { case 1 ... 2: break; }
    goto *label;
there:
    return (int){1};
}
