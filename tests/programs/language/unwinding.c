// flags: -fexceptions
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char order[16];
static void note(const char *letter) { strncat(order, letter, 1); }
static void note_pointer(void *letter) { note(letter); }
#define NOTED __attribute__((cleanup(note)))

static inline __attribute__((always_inline)) void leave(int how) {
    NOTED char inner = 'x';
    inner = 'a';
    if (how == 0) pthread_exit(0);
    if (how == 1) for (;;) pause();
}

static __attribute__((noinline)) void middle(int how) {
    _Alignas(64) char wide[64] = "b";
    char variable[how + 1];
    variable[how] = 0;
    pthread_cleanup_push(note_pointer, wide);
    { NOTED char ended = '0'; }
    leave(how + variable[how]);
    NOTED char later = '1';
    pthread_cleanup_pop(1);
}

static void *run(void *how) {
    NOTED char outer = 'c';
    if (!how) goto inside;
    {
        NOTED char skipped = 's';
    inside:
        skipped = 's';
    }
    middle((long) how);
    return 0;
}

static void check(long how, const char *expected) {
    pthread_t thread;
    order[0] = 0;
    pthread_create(&thread, 0, run, (void *) how);
    if (how == 1) pthread_cancel(thread);
    pthread_join(thread, 0);
    if (strcmp(order, expected)) abort();
}

int main(void) {
    check(0, "s0abc");
    check(1, "s0abc");
    check(2, "s0a1bc");
}
