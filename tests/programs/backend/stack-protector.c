// flags: -fstack-protector
/* A function whose buffer has overflowed does not return. */
#include <stdlib.h>
#include <string.h>

static volatile int expects_failure;

void __stack_chk_fail(void) { exit(!expects_failure); }

static __attribute__((noipa)) void fill(char *buffer, size_t size) { memset(buffer, 'x', size); }

static __attribute__((noipa)) void use_buffer(size_t size) {
    char buffer[16];
    fill(buffer, size);
}

int main(void) {
    use_buffer(16);
    expects_failure = 1;
    use_buffer(32);
    return 2;
}
