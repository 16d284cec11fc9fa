int a = ; // error:9: expected expression before ';' token
int b c; // error:7: expected '=', ',', ';', 'asm' or '__attribute__' before 'c'
int (d; // error:7: expected ')' before ';' token
struct { int a } e = {1 2}; // warning:16: no semicolon at end of struct or union // error:25: expected '}' before numeric constant
int f = 1x; // error:9: invalid suffix "x" on integer constant
int g = 09; // error:9: invalid digit "9" in octal constant
double h = 1e; // error:12: exponent has no digits
double i = 0x1.0; // error:12: hexadecimal floating constants require an exponent
int j = ''; // error:9: empty character constant
char *k = u"a" U"b"; // error:16: unsupported non-standard concatenation of string literals // warning:11: initialization of 'char *' from incompatible pointer type
void l(void) {
    int x = 1
    return; // error:5: expected ',' or ';' before 'return'
}
void m(void) {
    do {} until (1); // error:11: expected 'while' before 'until'
    goto 1; // error:10: expected identifier or '*' before numeric constant
    while 1 {} // error:11: expected '(' before numeric constant
}
void n(void) { // error:14: expected declaration or statement at end of input
