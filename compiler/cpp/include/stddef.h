/* The C library asks for single definitions by defining __need_NAME first. */
#if !defined __need_size_t && !defined __need_ptrdiff_t && !defined __need_wchar_t \
    && !defined __need_wint_t && !defined __need_NULL && !defined _STDDEF_H
#define _STDDEF_H
#define __need_size_t
#define __need_ptrdiff_t
#define __need_wchar_t
#define __need_NULL

#define offsetof(type, member) __builtin_offsetof(type, member)

#if __STDC_VERSION__ >= 201112L
typedef struct {
    long long __integer;
    long double __floating;
} max_align_t;
#endif

#if __STDC_VERSION__ > 201710L
typedef __typeof__(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif
#endif

/* Portable programs test, or define, the guards that other systems have for these types. */
#if defined __need_size_t && !defined _SIZE_T && !defined _SIZE_T_ && !defined _SIZE_T_DEFINED \
    && !defined _SIZE_T_DECLARED && !defined __SIZE_T && !defined __DEFINED_size_t
#define _SIZE_T
#define _SIZE_T_
#define _SIZE_T_DEFINED
#define _SIZE_T_DECLARED
#define __SIZE_T
#define __DEFINED_size_t
#define __size_t
typedef __SIZE_TYPE__ size_t;
#endif

#if defined __need_ptrdiff_t && !defined _PTRDIFF_T && !defined _PTRDIFF_T_ \
    && !defined _PTRDIFF_T_DECLARED && !defined __DEFINED_ptrdiff_t
#define _PTRDIFF_T
#define _PTRDIFF_T_
#define _PTRDIFF_T_DECLARED
#define __DEFINED_ptrdiff_t
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif

#if defined __need_wchar_t && !defined _WCHAR_T && !defined _WCHAR_T_ && !defined _WCHAR_T_DEFINED \
    && !defined _WCHAR_T_DECLARED && !defined __WCHAR_T && !defined __DEFINED_wchar_t
#define _WCHAR_T
#define _WCHAR_T_
#define _WCHAR_T_DEFINED
#define _WCHAR_T_DECLARED
#define __WCHAR_T
#define __DEFINED_wchar_t
typedef __WCHAR_TYPE__ wchar_t;
#endif

#if defined __need_wint_t && !defined _WINT_T
#define _WINT_T
typedef __WINT_TYPE__ wint_t;
#endif

#ifdef __need_NULL
#undef NULL
#define NULL ((void *)0)
#endif

#undef __need_size_t
#undef __need_ptrdiff_t
#undef __need_wchar_t
#undef __need_wint_t
#undef __need_NULL
