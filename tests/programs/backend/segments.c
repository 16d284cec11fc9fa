/* Every kind of access to what `__seg_fs` and `__seg_gs` qualify goes through the segment. */
#include <asm/prctl.h>
#include <assert.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

struct pair { short a; char b[9]; };
struct area {
    int count, row[4];
    unsigned low : 3, high : 9;
    double ratio;
    struct pair pair;
    struct large { long words[20]; } large;
    __int128 wide;
};

static struct area area;
static int __seg_gs shifted[2];

static __attribute__((noipa)) int sum(struct pair pair) { return pair.a + pair.b[8]; }

int main(void) {
    assert(__builtin_thread_pointer() == (void *)pthread_self());
    assert(*(void *__seg_fs *)0 == __builtin_thread_pointer());

    assert(syscall(SYS_arch_prctl, ARCH_SET_GS, &area) == 0);
    struct area __seg_gs *own = 0;
    own->count = 4, own->count++, own->high = 300, own->low = 5, own->ratio = 0.5, own->wide = -1;
    for (int i = 0; i < 4; i++) own->row[i] = i * own->count;
    own->pair = (struct pair){1, {[8] = 2}};
    own->large = (struct large){{[19] = 7}};
    struct large copy = own->large;
    assert(area.count == 5 && area.row[3] == 15 && area.high == 300 && area.ratio == 0.5 && area.wide == -1);
    assert(sum(own->pair) == 3 && copy.words[19] == 7 && area.large.words[19] == 7 && own->low == 5);
    __asm__("incl %0" : "+m"(own->count));
    assert(!__builtin_add_overflow(own->count, 1, &own->row[0]) && area.row[0] == 7);

    assert(syscall(SYS_arch_prctl, ARCH_SET_GS, sizeof(int)) == 0);
    shifted[0] = 9;
    assert(((volatile int *)(size_t)shifted)[1] == 9);
}
