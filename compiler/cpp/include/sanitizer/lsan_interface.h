/* What a program can ask of the leak sanitizer, which is also a part of the address sanitizer. */
#ifndef SANITIZER_LSAN_INTERFACE_H
#define SANITIZER_LSAN_INTERFACE_H

#include <sanitizer/common_interface_defs.h>

/* What is not to count as a leak */
void __lsan_disable(void);
void __lsan_enable(void);
void __lsan_ignore_object(const void *);
void __lsan_register_root_region(const void *, size_t);
void __lsan_unregister_root_region(const void *, size_t);

/* A search before the program ends */
void __lsan_do_leak_check(void);
int __lsan_do_recoverable_leak_check(void);

/* The library calls these if the program defines them. */
int __lsan_is_turned_off(void);
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);

#endif
