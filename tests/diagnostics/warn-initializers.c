// flags: -Wall -Wextra
struct point { int x, y; };
struct line { struct point from, to; };
struct text { int length; char bytes[]; };
union either { int i; float f; };
struct __attribute__((designated_init)) options { int fast, safe; };
int next(void);

struct line flat = { 1, 2, 3, 4 }; // warning:20: missing braces around initializer
struct line cleared = { 0 }, nested = { { 0 } }, named = { .to.x = 1 };
struct point half = { 1 }; // warning:21: missing initializer for field 'y' of 'struct point'
struct point by_name = { .x = 1 }, empty = {};
struct text header = { 1 };
union either first = { 1 };
struct point twice = { .x = 1, .y = 2, .x = 3 }; // warning:45: initialized field overwritten
int filled[4] = { [0 ... 3] = 1, [2] = 2 }; // warning:40: initialized field overwritten
struct line in_parts = { .to = { .y = 1 }, .from.x = 2, .to.x = 3 };
int lost(void) { struct point p = { .x = next(), .x = 1 }; return p.x; } // warning:55: initialized field with side-effects overwritten
int backwards(void) { struct point p = { .y = next(), .x = next() }; return p.x; }
struct options by_place = { 1, .safe = 0 }; // warning:29: positional initialization of field in 'struct' declared with 'designated_init' attribute
struct options as_asked = { .fast = 1 };
