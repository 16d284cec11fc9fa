// flags: -Wall -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wold-style-definition -Wvla -Wdeclaration-after-statement
int total, unspecified();
static untyped;
int unannounced(void) { return untyped; }
int old(int), hides(int, int), prototype_only(int total);
int old(n) int n; { return n; }
int hides(int total, int n) {
    int row[n];
    row[0] = total;
    int late = row[0];
    { int n = late; return n; }
}
void main(void) {}
int odd __attribute__((no_such_thing));
int few[1] = {1, 2};
char narrow[2] = "abc";
int tentative[];
extern int initialized = 1;
void private_tag(struct hidden *);
struct { int a; };
struct empty_member { int; int a; };
int names_only(a, b);
inline int variable;
