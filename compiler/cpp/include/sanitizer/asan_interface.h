/* What a program can ask of the address sanitizer. */
#ifndef SANITIZER_ASAN_INTERFACE_H
#define SANITIZER_ASAN_INTERFACE_H

#include <sanitizer/common_interface_defs.h>

/* For an allocator of the program's own. The macros need no library if the sanitizer is off. */
void __asan_poison_memory_region(const volatile void *, size_t);
void __asan_unpoison_memory_region(const volatile void *, size_t);
#ifdef __SANITIZE_ADDRESS__
#define ASAN_POISON_MEMORY_REGION(start, bytes) __asan_poison_memory_region(start, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) __asan_unpoison_memory_region(start, bytes)
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#endif

/* Questions about an address */
int __asan_address_is_poisoned(const volatile void *);
void *__asan_region_is_poisoned(void *, size_t);
void __asan_describe_address(void *);
const char *__asan_locate_address(void *, char *, size_t, void **, size_t *);
size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
size_t __asan_get_free_stack(void *, void **, size_t, int *);
int __asan_update_allocation_context(void *);
void __asan_get_shadow_mapping(size_t *, size_t *);

/* Reports */
void __asan_report_error(void *, void *, void *, void *, int, size_t);
void __asan_set_death_callback(void (*)(void));
void __asan_set_error_report_callback(void (*)(const char *));
void __asan_print_accumulated_stats(void);
int __asan_report_present(void);
void *__asan_get_report_pc(void);
void *__asan_get_report_bp(void);
void *__asan_get_report_sp(void);
void *__asan_get_report_address(void);
int __asan_get_report_access_type(void);
size_t __asan_get_report_access_size(void);
const char *__asan_get_report_description(void);

/* The stack */
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *, void *, void **, void **);
void __asan_handle_no_return(void);

/* The library calls these if the program defines them. */
void __asan_on_error(void);
const char *__asan_default_options(void);

#endif
