/* The shared half of the test of dynamic linking; user.c is the other. */

_Thread_local int exported_count = 10;
_Thread_local _Alignas(64) long exported_table[4] = {1, 2, 3, 4};
static _Thread_local double private_total = 0.5;
__attribute__((visibility("hidden"))) _Thread_local char hidden_bytes[3];
extern _Thread_local int users_count;

int shared_number = 7;
int *number_pointer = &shared_number;
extern int absent __attribute__((weak));

/* The program has its own, which must win. */
int replaceable(void) { return 1; }
int ask_replaceable(void) { return replaceable() + 100; }

int *count_address(void) { return &exported_count; }
int *number_address(void) { return &absent ? 0 : &shared_number; }
int (*function_address(void))(void) { return ask_replaceable; }

/* Its arguments must survive the calls that find the thread's variables. */
double step(int by, double weight, long index) {
    exported_count += by;
    users_count += by;
    exported_table[index] += by;
    hidden_bytes[index]++;
    return (private_total += weight) + hidden_bytes[index];
}
