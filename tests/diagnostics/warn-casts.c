// flags: -O2 -Wall -Wextra -Wcast-qual -Wcast-align=strict -Wbad-function-cast -Wwrite-strings
struct __attribute__((packed)) wire { char tag; int length; char text[2]; };
struct pair { int first, second; };
double measure(void);
int count(int *), sum(int, int);
void show(const char *), edit(char *), clear(void *);

char *writable(const char *p) { return (char *) p; } // warning:40: cast discards 'const' qualifier from pointer target type
const char **two_deep(char **p) { return (const char **) p; } // warning:42: to be safe all intermediate pointers in cast from 'char **' to 'const char **' must be 'const' qualified
const char *const *safe(char **p) { return (const char *const *) p; }
int *realigned(char *p) { return (int *) p; } // warning:34: cast increases required alignment of target type
char *less_aligned(void *p) { return (char *) (int *) p; }
int of_call(void) { return (int) measure(); } // warning:28: cast from function call of type 'double' to non-matching type 'int'
float same_kind(void) { (void) measure(); return (float) measure(); }
int (*fewer(void))(int) { return (int (*)(int)) sum; } // warning:34: cast between incompatible function types from 'int (*)(int, int)' to 'int (*)(int)'
int (*other_pointer(void))(void *) { return (int (*)(void *)) count; }
void (*generic(void))(void) { return (void (*)(void)) sum; }
int punned(float f) { return *(int *) &f; } // warning:31: dereferencing type-punned pointer will break strict-aliasing rules
int allowed(int n, struct pair p) { return *(char *) &n + *(unsigned *) &n + *(int *) &p; }
void literal(void) { edit("text"); } // warning:27: passing argument 1 of 'edit' discards 'const' qualifier from pointer target type
void constant(void) { char copy[] = "text"; show("text"); edit(copy); }
int *member(struct wire *w) { return &w->length; } // warning:38: taking address of packed member of 'struct wire' may result in an unaligned pointer value
void bytes(struct wire *w) { clear(&w->length); edit(w->text); }
int (*rows(const int (*p)[2]))[2] { return p; } // warning:44: return discards 'const' qualifier from pointer target type
const int (*kept(const int (*p)[2]))[2] { return p; }
