// flags: -std=c89 -pedantic
; // warning:1: ISO C does not allow extra ';' outside of a function
long long wide; // warning:1: ISO C90 does not support 'long long'
__extension__ long long excused;
int none[0]; // warning:5: ISO C forbids zero-size array
enum trailing { A, }; // warning:18: comma at end of enumerator list
struct open { int n; int rest[]; }; // warning:26: ISO C90 does not support flexible array members
int f(int n) {
    void *label = &&there; // warning:19: taking the address of a label is non-standard
    n = ({ 1; }); // warning:9: ISO C forbids braced-groups within expressions
    switch (n) { case 1 ... 2: break; } // warning:18: range expressions in switch statements are non-standard
    goto *label; // warning:5: ISO C forbids 'goto *expr;'
there:
    return (int){1}; // warning:12: ISO C90 forbids compound literals
}
