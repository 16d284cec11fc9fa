#include <string.h>
#include <wchar.h>

#define TEXT(x) #x
#assert colour(dark red)

#if 0
R"(
#endif /*
)"
#endif

#if !#colour(dark red) || #colour(blue) || !#colour || !#system(unix) || #nothing
#error assertions
#endif
#unassert colour
#if #colour
#error unassert
#endif

int main(void) {
    const char *lines = R"end(a\
// )" b)end" "\t";
    int line = __LINE__;
    return strcmp(lines, "a\\\n// )\" b\t") || line != 24 || wcscmp(LR"(\n)", L"\\n")
        || sizeof u8R"()" != 1 || sizeof uR"x(é)x" != 4 || strcmp(TEXT(R"(\)"), "R\"(\\)\"");
}
