// flags: -O2 -Wall -Wextra -Wclobbered -Wnull-dereference -Walloc-zero -Walloca-larger-than=100 -Wvla-larger-than=100
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
struct node { struct node *next; char name[4]; char marks[0]; int value; char tail[1]; };
struct field { char code[4] __attribute__((nonstring)); int end; };
void use(const void *), four(int a[4]);
int test(void), row[4], *kept;
char small[4];
static int is_wide(void) { return sizeof (long) > 8; }

int after_free(int *p) { free(p); return *p; } // warning:42: pointer used after 'free'
void twice(void) { char *p = malloc(1), *q = p; use(p); free(p); free(q); } // warning:71: pointer used after 'free'
void in_loop(struct node *n) { for (; n; n = n->next) free(n); } // warning:46: pointer used after 'free'
void renewed(int *p) { free(p); p = malloc(4); use(p); }
void on_other_path(int *p) { if (test()) { free(p); return; } use(p); }
void saved_first(struct node *n) { while (n) { struct node *next = n->next; free(n); n = next; } }
void not_heap(void) { free(row); } // warning:23: 'free' called on unallocated object 'row'
void inside(void) { char *p = malloc(8); use(p); free(p + 1); } // warning:50: 'free' called on pointer with nonzero offset 1
void only_if_heap(int n) { int *p = n > 4 ? malloc(n) : row; use(p); if (p != row) free(p); }
void wrong_release(void) { free(fopen("a", "r")); } // warning:28: 'free' called on pointer returned from a mismatched allocation function
void right_release(void) { FILE *f = fopen("a", "r"); if (f) fclose(f); }
void after_block(void) { int *p; { int n = 0; p = &n; use(p); } use(p); } // warning:69: using a dangling pointer to 'n'
void left_behind(void) { int n = 0; use(&n); kept = &n; } // warning:46: storing the address of local variable 'n' in 'kept'
void taken_back(void) { int n = 0; kept = &n; test(); kept = 0; }
int *by_variable(void) { int n = 0, *p = &n; use(p); return p; } // warning:61: function returns address of local variable
int null(void) { int *p = 0; return *p; } // warning:37: null pointer dereference
int found_null(struct node *n) { if (!n) return n->value; return 0; } // warning:49: null pointer dereference
int found_set(struct node *n) { int *p = 0; if (p) return *p; return n ? n->value : 0; }
long offset(void) { return (long) &((struct node *) 0)->value; }

int by_index(void) { int i = 4; return row[i]; } // warning:40: array subscript 4 is above array bounds of 'int[4]'
int by_pointer(void) { int *p = row + 2; return p[2]; } // warning:49: access at offset 16 is outside the bounds of 'row', which has 16 bytes
int in_member(struct node *n) { return n->name[4]; } // warning:40: array subscript 4 is above array bounds of 'char[4]'
int in_nothing(struct node *n) { return n->marks[0]; } // warning:41: array subscript 0 is outside the bounds of an interior zero-length array 'char[0]'
void one_too_many(void) { for (int i = 0; i <= 4; i++) row[i] = test(); } // warning:56: iteration 4 invokes undefined behavior: it goes outside the array
void stops_early(void) { for (int i = 0; i <= 4; i++) { if (i == 4) break; row[i] = 0; } }
int at_the_end(struct node *n) { use(&row[4]); return n->tail[9]; }
int dead(void) { if (sizeof (int) == 8) return row[7]; if (is_wide()) return row[8]; return 0; }
int dead_case(void) { switch (sizeof (int)) { case 8: return row[7]; default: return row[3]; } }

void copied(const char *s) { memcpy(small, s, 5); } // warning:30: 'memcpy' writing 5 bytes into a region of size 4 overflows the destination
void with_its_nul(void) { strcpy(small, "four"); } // warning:27: 'strcpy' writing 5 bytes into a region of size 4 overflows the destination
void past_member(struct node *n, char *s) { strncpy(n->name, s, 5); } // warning:45: 'strncpy' writing 5 bytes into a region of size 4 overflows the destination
void allocated(void) { char *p = malloc(4); memset(p, 1, 5); use(p); } // warning:45: 'memset' writing 5 bytes into a region of size 4 overflows the destination
long by_attribute(void) { return read(0, small, 5); } // warning:34: 'read' writing 5 bytes into a region of size 4 overflows the destination
void by_brackets(void) { four(row + 1); } // warning:26: 'four' writing 16 bytes into a region of size 12 overflows the destination
void read_past(char *d) { memcpy(d, small, 5); } // warning:27: 'memcpy' reading 5 bytes from a region of size 4
void fitting(struct node *n, char *s) { memcpy(small, s, 4); strcpy(n->name, "one"); memset(n->name, 0, 8); }
void overlapping(char *p) { memcpy(p + 1, p, 4); } // warning:29: 'memcpy' accessing 4 bytes at offsets 1 and 0 overlaps 3 bytes
void adjacent(char *p) { memcpy(p + 4, p, 4); memmove(p + 1, p, 4); }
void unterminated(const char *s) { strncpy(small, s, sizeof small); } // warning:36: 'strncpy' specified bound 4 equals destination size
void terminated(const char *s) { strncpy(small, s, sizeof small); small[3] = 0; }
void from_array(struct node *n) { strncpy(small, n->tail, sizeof small); }
void no_string(struct field *f, const char *s) { strncpy(f->code, s, 4); }
int never_equal(void) { return strcmp(small, "four") == 0; } // warning:32: 'strcmp' of a string of length 4 and an array of size 4 evaluates to nonzero
int may_be_equal(void) { return strcmp(small, "one") == 0; }
void printed(int n) { sprintf(small, "no.%d", n); } // warning:23: 'sprintf' writes at least 5 bytes into a region of size 4
void cut(void) { snprintf(small, 4, "%d", 1234); } // warning:18: 'snprintf' output truncated writing at least 5 bytes into a region of size 4
int checked(char *s) { sprintf(small, "%s", s); return snprintf(small, 4, "%d", 1234); }

void *nothing(void) { return malloc(0); } // warning:30: allocation of zero bytes
void *negative(void) { return malloc(-1); } // warning:31: allocation of 18446744073709551615 bytes exceeds maximum object size 9223372036854775807
void much(void) { use(alloca(101)); } // warning:23: argument to 'alloca' is too large: 101 bytes, of 100 allowed
void unbounded(size_t n) { use(alloca(n)); } // warning:32: unbounded use of 'alloca'
void long_array(void) { int n = 26, a[n]; memset(a, 0, sizeof a); use(a); } // warning:37: argument to variable-length array is too large: 104 bytes, of 100 allowed
void bounded(size_t n) { if (n <= 100) { char a[n]; memset(a, 0, n); use(a); } }

jmp_buf resume;
int progress(void) { int stage = test(); if (setjmp(resume)) return stage; stage = test(); use(0); return stage; } // warning:26: variable 'stage' might be clobbered by 'longjmp' or 'vfork'
int in_memory(void) { volatile int stage = 0; if (setjmp(resume)) return stage; stage = 1; use(0); return 0; }
#pragma GCC diagnostic warning "-Walloca"
void any(void) { use(alloca(1)); } // warning:22: use of 'alloca'
