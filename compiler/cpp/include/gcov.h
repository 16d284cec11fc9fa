/* What a program that is built with --coverage can ask of libgcov. */
#ifndef _GCOV_H
#define _GCOV_H

struct gcov_info;

/* Sets all counters to zero. */
void __gcov_reset(void);
/* Writes the counts now, and not again until they have been reset. */
void __gcov_dump(void);
/* Gives one unit's file name, and then the bytes of its .gcda file, to these functions. */
void __gcov_info_to_gcda(const struct gcov_info *, void (*)(const char *, void *),
                         void (*)(const void *, unsigned, void *), void *(*)(unsigned, void *), void *);

#endif
