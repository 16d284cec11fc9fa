#include <pthread.h>

#include "config.h"

unsigned long checksum(const char *text);

static void *work(void *result) {
    *(unsigned long *)result = checksum("123456789");
    return 0;
}

int main(void) {
    pthread_t thread;
    unsigned long result = 0;
    if (pthread_create(&thread, 0, work, &result) || pthread_join(thread, 0))
        return 2;
    return result != 0xCBF43926 || LONG_DOUBLE_SIZE != sizeof(long double);
}
