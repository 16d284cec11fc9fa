// flags: -Wall -Wpadded -Wpacked -Wlarger-than=1000 -Wframe-larger-than=500 -Wstack-usage=700 -Waggregate-return
struct gap { char c; int i; }; // warning:26: padding struct to align 'i'
struct tail { int i; char c; }; // warning:30: padding struct size to alignment boundary
struct dense { int i; short s; char c, d; };
struct __attribute__((packed)) needless { int i, j; }; // warning:32: packed attribute is unnecessary for 'struct needless'
struct __attribute__((packed)) needed { char c; int i; };
struct __attribute__((aligned(8))) wide { int i, j; };
struct __attribute__((packed)) squeezed { char c; struct wide w; }; // warning:32: alignment 1 of 'struct squeezed' is less than 8
typedef long __attribute__((aligned(4), warn_if_not_aligned(8))) counter;
struct loose { int i; counter c; }; // warning:8: alignment 4 of 'struct loose' is less than 8
struct __attribute__((aligned(8))) firm { counter c; };

char table[1001]; // warning:6: size of 'table' 1001 bytes exceeds maximum object size 1000
char smaller[1000];
void fill(char *);
struct dense made(void) { return (struct dense) { 0 }; } // warning:14: function returns an aggregate
void large_frame(void) { char a[600]; fill(a); } // warning:6: the frame size of 608 bytes is larger than 500 bytes
void growing(int n) { char a[n]; fill(a); } // warning:6: stack usage might be unbounded
void small_frame(void) { char a[100]; fill(a); }
