// flags: -Wconversion -Wdouble-promotion
struct flags { unsigned small : 3; };
enum suit { CLUBS, HEARTS };
void print(const char *, ...), take(short);

char narrowed(long n) { return n; } // warning:32: conversion from 'long int' to 'char' may change value
void passed(int n) { take(n); } // warning:27: conversion from 'int' to 'short int' may change value
void added(short *s, int n) { *s += n; } // warning:31: conversion from 'int' to 'short int' may change value
void stored(struct flags *f, unsigned n) { f->small = n; } // warning:55: conversion from 'unsigned int' to 'unsigned int:3' may change value
void too_large(struct flags *f) { f->small = 9; } // warning:46: unsigned conversion from 'int' to 'unsigned int:3' changes value from '9' to '1'
int far_too_large = 1e30; // warning:21: overflow in conversion from 'double' to 'int' changes value
float inexact(int n) { return n; } // warning:31: conversion from 'int' to 'float' may change value
short one_arm(int c, int n) { return c ? 1 : n; } // warning:46: conversion from 'int' to 'short int' may change value
char cast(long n) { return (char) n; }
unsigned char masked(long n) { return n & 0xff; }
short small_operands(short a, short b) { a += b; a++; return a * b; }
void fits(struct flags *f, unsigned n) { f->small = n & 7; f->small = n > 1; f->small = 7; }
int in_bytes(int n) { return (unsigned long) n * sizeof n; }
void shared(_Atomic unsigned char *c) { *c |= 1; }
double exact(int n) { return n; }
_Bool truth(long n) { return n; }
int of_enum(enum suit s) { return s; }
unsigned long unevaluated(long n) { return sizeof (take(n), 0); }

unsigned to_unsigned(int n) { return n; } // warning:38: conversion to 'unsigned int' from 'int' may change the sign of the result
int to_signed(unsigned n) { return n; } // warning:36: conversion to 'int' from 'unsigned int' may change the sign of the result
unsigned long in_sum(unsigned long a, int b) { return a + b; } // warning:59: conversion to 'long unsigned int' from 'int' may change the sign of the result
unsigned all_ones = -1; // warning:21: unsigned conversion from 'int' to 'unsigned int' changes value from '-1' to '4294967295'
unsigned long widened(unsigned char c, unsigned u, int n) { return c + u + (1 << n); }
int indexed(int *a, unsigned long i, int n) { return a[i] + *(a + i) + (int) (i << n); }

int truncated(double d) { return d; } // warning:34: conversion from 'double' to 'int' may change value
float rounded(double d) { return d; } // warning:34: conversion from 'double' to 'float' may change value
float tenth = 0.1; // warning:15: conversion from 'double' to 'float' changes the value of a constant
float half = 0.5;
int whole = 2.0;
double promoted(float f) { return f * 2.0; } // warning:37: implicit conversion from 'float' to 'double' to match other operand
void variadic(float f) { print("", f); } // warning:36: implicit conversion from 'float' to 'double' when passing argument to function
double deliberate(float f) { print("", (double) f); return f * 2.0f; }

#pragma GCC diagnostic warning "-Warith-conversion"
short strict(short a, short b) { return a + b; } // warning:41: conversion from 'int' to 'short int' may change value
short still_fits(signed char a, signed char b) { return a + b; }
