// flags: -Wall -Wformat-security
#include <inttypes.h>
#include <stdio.h>
__attribute__((format(printf, 2, 3))) void say(int level, const char *format, ...);
const char *translate(const char *);

void faults(int i, long l, double d, char *s) {
    printf("%d", l);
    printf("%lld", l);
    printf("%s", i);
    printf("%Lf", d);
    printf("%p", l);
    printf("%.*s", l, s);
    printf("%d %d", i);
    printf("%d", i, i);
    printf("%y", i);
    printf("50%");
    printf("");
    printf(s);
    say(1, "%f", i);
    scanf("%d", i);
    scanf("%f", &d);
    sscanf(s, "%[a-z", s);
}

void silent(char c, short h, unsigned u, size_t z, uint64_t w, float f, char *s, int *p) {
    printf("%c %hd %d %zu %" PRIu64 " %-+8.3f %% %m %p %n", c, h, u, z, w, f, (void *)s, p);
    printf("%2$s %1$d", u, s);
    printf(translate("text"));
    scanf("%hhd %hd %*d %zu %f %9[^]x] %ms", &c, &h, &z, &f, s, &s);
}
