// flags: -Wall -Wextra -Wunused-macros
/* one /* within another */ // warning:8: "/*" within comment
/* a path like a/b, and a product a * b */
const char *question = "what??!"; // warning:29: trigraph ??! ignored, use -trigraphs to enable
/* in a comment, what??! */
const char *reversed = "‮ admin"; // warning:25: unpaired UTF-8 bidirectional control character U+202E
const char *closed = "‮ admin ‬";
#define HAS_DEBUG defined(DEBUG)
#if HAS_DEBUG // warning:5: this use of "defined" may not be portable
#endif
#define FORGOTTEN 1 // warning:9: macro "FORGOTTEN" is not used
#define TESTED
#define EXPANDED 1
#if defined TESTED && EXPANDED
#endif
