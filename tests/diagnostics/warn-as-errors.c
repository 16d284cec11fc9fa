// flags: -Wall -Werror -Wno-error=unused-label -Wno-unused-value
#include <ctype.h>
#include <stdio.h>
int first(void) { int spare; }
int second(char c) { c + 1; away: return isalpha(c); }
