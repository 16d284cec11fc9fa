// flags: -Wall -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wold-style-definition -Wvla -Wdeclaration-after-statement
int total, unspecified(); // warning:23: function declaration isn't a prototype // note:5: shadowed declaration is here
static untyped; // warning:8: type defaults to 'int' in declaration of 'untyped'
int unannounced(void) { return untyped; } // warning:5: no previous prototype for 'unannounced'
int old(int), hides(int, int), prototype_only(int total);
int old(n) int n; { return n; } // warning:5: old-style function definition
int hides(int total, int n) { // note:26: shadowed declaration is here // warning:15: declaration of 'total' shadows a global declaration
    int row[n]; // warning:9: ISO C90 forbids variable length array 'row'
    row[0] = total;
    int late = row[0]; // warning:5: ISO C90 forbids mixed declarations and code
    { int n = late; return n; } // warning:11: declaration of 'n' shadows a parameter
}
void main(void) {} // warning:6: return type of 'main' is not 'int'
int odd __attribute__((no_such_thing)); // warning:24: 'no_such_thing' attribute directive ignored
int few[1] = {1, 2}; // warning:18: excess elements in array initializer
char narrow[2] = "abc"; // warning:18: initializer-string for array of 'char' is too long
int tentative[]; // warning:5: array 'tentative' assumed to have one element
extern int initialized = 1; // warning:12: 'initialized' initialized and declared 'extern'
void private_tag(struct hidden *); // warning:25: 'struct hidden' declared inside parameter list will not be
struct { int a; }; // warning:1: unnamed struct/union that defines no instances
struct empty_member { int; int a; }; // warning:23: declaration does not declare anything
int names_only(a, b); // warning:5: parameter names (without types) in function declaration
inline int variable; // warning:12: variable 'variable' declared 'inline'
static void callback(void) {}
static void by_pointer(void (*callback)(void)) { callback(); } // warning:31: declaration of 'callback' shadows a global declaration
static void by_number(int callback) { (void) callback; }
void (*const users[])(void) = { callback, (void (*)(void)) by_pointer, (void (*)(void)) by_number };
