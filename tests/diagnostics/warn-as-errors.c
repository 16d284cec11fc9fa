// flags: -Wall -Werror -Wno-error=unused-label -Wno-unused-value
#include <ctype.h>
#include <stdio.h>
int first(void) { int spare; } // error:23: unused variable 'spare' // error:30: control reaches end of non-void function
int second(char c) { c + 1; away: return isalpha(c); } // warning:29: label 'away' defined but not used
