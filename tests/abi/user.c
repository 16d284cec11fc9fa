/* The program that uses library.c. */

#include <assert.h>
#include <pthread.h>
#include <stdint.h>

extern _Thread_local int exported_count;
extern _Thread_local long exported_table[4];
_Thread_local int users_count = 20;
static _Thread_local volatile short own[5];
extern int shared_number, *number_pointer;

int ask_replaceable(void), *count_address(void), *number_address(void);
int (*function_address(void))(void);
double step(int by, double weight, long index);

int replaceable(void) { return 2; }

static void *work(void *argument) {
    int by = (int)(intptr_t)argument;
    assert(exported_count == 10 && users_count == 20 && own[by] == 0);
    own[by] = 9;
    assert(step(by, 2.0, 2) == 3.5 && step(by, 1.0, 2) == 5.5);
    assert(exported_count == 10 + 2 * by && users_count == 20 + 2 * by && own[by] == 9);
    assert(exported_table[2] == 3 + 2 * by && (uintptr_t)exported_table % 64 == 0);
    assert(count_address() == &exported_count);
    return 0;
}

int main(void) {
    pthread_t threads[3];
    work((void *)4);
    for (intptr_t i = 0; i < 3; i++) assert(pthread_create(&threads[i], 0, work, (void *)i) == 0);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
    assert(exported_count == 18);

    shared_number++;
    assert(number_address() == &shared_number && *number_pointer == 8);
    assert(function_address() == ask_replaceable && ask_replaceable() == 102);
    return 0;
}
