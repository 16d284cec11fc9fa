// flags:
#include <stdlib.h>
#include <string.h>
char small[4];

void copied(const char *s) { memcpy(small, s, 5); } // warning:30: 'memcpy' writing 5 bytes into a region of size 4 overflows the destination
void not_heap(void) { int n; free(&n); } // warning:30: 'free' called on unallocated object 'n'
void dead(const char *s) { if (sizeof small > 4) memcpy(small, s, 5); }
int only_with_a_flag(int *p, unsigned n) { free(p); return *p + (n >= 0); }
