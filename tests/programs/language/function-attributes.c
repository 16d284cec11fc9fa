// Attributes and pragmas that change how one function is compiled.
#include <assert.h>
#include <limits.h>
#include <unwind.h>

__attribute__((optimize("no-strict-aliasing"))) static void clear(float *p) { *p = 0; }

__attribute__((noipa)) int reread(int *as_int, float *as_float) {
    *as_int = 1;
    clear(as_float);
    return *as_int;
}

#pragma GCC push_options
#pragma GCC optimize("O3", "-fwrapv")
__attribute__((noipa)) int wraps(int n) { return n + 1 < n; }
#pragma GCC pop_options

__attribute__((optimize("O0"))) static int is_folded(void) {
    int known = 1;
    return __builtin_constant_p(known);
}

__attribute__((naked)) static int add(int a, int b) { asm("leal (%rdi,%rsi), %eax; ret"); }

static inline __attribute__((always_inline)) void *here(void) { label: return &&label; }
__attribute__((noipa)) void *first_place(void) { return here(); }
__attribute__((noipa)) void *second_place(void) { return here(); }

static _Unwind_Reason_Code count(struct _Unwind_Context *context, void *frames) {
    *(int *)frames += _Unwind_GetIP(context) != 0;
    return _URC_NO_REASON;
}

int main(void) {
    int word, frames = 0;
    register char *stack asm("rsp");
    assert(reread(&word, (float *)&word) == 0);
    assert(wraps(INT_MAX) && !is_folded() && add(2, 3) == 5);
    assert(first_place() != second_place());
    assert((char *)&word - stack >= 0 && (char *)&word - stack < 256);
    _Unwind_Backtrace(count, &frames);
    assert(frames > 1);
}
