/* How a program tells the thread sanitizer of synchronisation that it cannot see. */
#ifndef SANITIZER_TSAN_INTERFACE_H
#define SANITIZER_TSAN_INTERFACE_H

#include <sanitizer/common_interface_defs.h>

/* What precedes a release of an address happens before what follows an acquire of it. */
void __tsan_release(void *);
void __tsan_acquire(void *);

/* Locks of the program's own, and the flags that these functions take */
void __tsan_mutex_create(void *, unsigned);
void __tsan_mutex_destroy(void *, unsigned);
void __tsan_mutex_pre_lock(void *, unsigned);
void __tsan_mutex_post_lock(void *, unsigned, int);
int __tsan_mutex_pre_unlock(void *, unsigned);
void __tsan_mutex_post_unlock(void *, unsigned);
void __tsan_mutex_pre_signal(void *, unsigned);
void __tsan_mutex_post_signal(void *, unsigned);
void __tsan_mutex_pre_divert(void *, unsigned);
void __tsan_mutex_post_divert(void *, unsigned);
enum {
    __tsan_mutex_linker_init = 0x01,
    __tsan_mutex_write_reentrant = 0x02,
    __tsan_mutex_read_reentrant = 0x04,
    __tsan_mutex_read_lock = 0x08,
    __tsan_mutex_try_lock = 0x10,
    __tsan_mutex_try_read_lock = 0x18,
    __tsan_mutex_try_lock_failed = 0x20,
    __tsan_mutex_try_read_lock_failed = 0x38,
    __tsan_mutex_recursive_lock = 0x40,
    __tsan_mutex_recursive_unlock = 0x80,
    __tsan_mutex_not_static = 0x100
};

/* The objects of a library that is not instrumented */
void *__tsan_external_register_tag(const char *);
void __tsan_external_register_header(void *, const char *);
void __tsan_external_assign_tag(void *, void *);
void __tsan_external_read(void *, void *, void *);
void __tsan_external_write(void *, void *, void *);

/* Threads that the program schedules itself */
void *__tsan_get_current_fiber(void);
void *__tsan_create_fiber(unsigned);
void __tsan_destroy_fiber(void *);
void __tsan_switch_to_fiber(void *, unsigned);
void __tsan_set_fiber_name(void *, const char *);
enum { __tsan_switch_to_fiber_no_sync = 1 };

void __tsan_flush_memory(void);

/* The library calls these if the program defines them. */
void __tsan_on_initialize(void);
int __tsan_on_finalize(int);

#endif
