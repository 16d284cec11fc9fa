/* The first program of a fresh kernel. It tries each part that was built, and then resets the machine. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : finish("failed: " #condition))

static void finish(const char *verdict) {
    printf("init: %s\n", verdict);
    fflush(stdout);
    tcdrain(STDOUT_FILENO);
    reboot(RB_AUTOBOOT);
}

static void files(void) {
    static char written[100000], read_back[sizeof written];
    CHECK(mkdir("/proc", 0755) == 0 && mount("proc", "/proc", "proc", 0, NULL) == 0);
    CHECK(mkdir("/tmp", 0755) == 0 && mount("tmp", "/tmp", "tmpfs", 0, NULL) == 0);
    CHECK(read(open("/proc/version", O_RDONLY), read_back, 500) > 0);
    printf("init: %s", read_back);
    for (size_t i = 0; i < sizeof written; i++) written[i] = i * i >> 3;
    int file = open("/tmp/a", O_RDWR | O_CREAT, 0600);
    CHECK(write(file, written, sizeof written) == sizeof written && rename("/tmp/a", "/tmp/b") == 0);
    CHECK(pread(open("/tmp/b", O_RDONLY), read_back, sizeof read_back, 0) == sizeof read_back);
    CHECK(memcmp(written, read_back, sizeof written) == 0);
    /* The kernel faults on this, and finds its way back by its table of exceptions. */
    char *volatile nowhere = (char *)8;
    CHECK(pread(file, nowhere, 8, 0) == -1 && errno == EFAULT);
}

static void processes(void) {
    for (int i = 0; i < 20; i++) {
        int ends[2], status;
        char word[8] = "";
        CHECK(pipe(ends) == 0);
        if (fork() == 0) {
            dup2(ends[1], STDOUT_FILENO);
            execl("/init", "init", "child", NULL);
        }
        CHECK(read(ends[0], word, sizeof word) == 5 && strcmp(word, "child") == 0);
        CHECK(wait(&status) > 0 && WEXITSTATUS(status) == 7);
    }
}

static sigjmp_buf recovery;

static void recover(int number) { siglongjmp(recovery, number); }

static void signals_and_time(void) {
    volatile char *pages = mmap(NULL, 1 << 24, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < 1 << 24; i += 4096) pages[i] = 1;
    CHECK(mprotect((void *)pages, 4096, PROT_READ) == 0);
    signal(SIGSEGV, recover);
    signal(SIGALRM, recover);
    if (!sigsetjmp(recovery, 1)) pages[0] = 2;
    CHECK(pages[0] == 1);
    struct timespec before, after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    if (!sigsetjmp(recovery, 1)) ualarm(50000, 0), pause();
    clock_gettime(CLOCK_MONOTONIC, &after);
    CHECK((after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec >= 40000000);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double total;

/* A thread's floating registers must outlast each switch to another. */
static void *add_up(void *step) {
    for (int i = 0; i < 20000; i++) {
        pthread_mutex_lock(&lock);
        total += (long)step * 0.5;
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

static void threads(void) {
    pthread_t all[4];
    for (long i = 0; i < 4; i++) CHECK(pthread_create(&all[i], NULL, add_up, (void *)(i + 1)) == 0);
    for (int i = 0; i < 4; i++) pthread_join(all[i], NULL);
    CHECK(total == 100000 && sysconf(_SC_NPROCESSORS_ONLN) == 2);
}

int main(int count, char **arguments) {
    if (getpid() != 1) return count == 2 && fputs(arguments[1], stdout) >= 0 ? 7 : 1;
    files();
    processes();
    signals_and_time();
    threads();
    finish("all is well");
}
