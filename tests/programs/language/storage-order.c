// A big-endian record holds its numbers highest byte first, however they got there.
#include <assert.h>
#include <string.h>

struct __attribute__((scalar_storage_order("big-endian"), packed)) header {
    unsigned version : 4, length : 4;
    unsigned flags : 3;
    signed offset : 13;
    unsigned short ports[2];
    float scale;
    struct { short plain; } inner;
};

static const unsigned char bytes[] = { 0x45, 0x5f, 0xfe, 0x12, 0x34, 0, 80, 0x3f, 0x80, 0, 0, 1, 0 };
static struct header fixed = { 4, 5, 2, -2, { 0x1234, 80 }, 1, { 1 } };

int main(void) {
    volatile int one = 1;
    struct header made = { 4, 5, 2, -2, { 0x1234, 80 }, one, { 1 } }, read, assigned = { .inner = { 1 } };
    memcpy(&read, bytes, sizeof read);
    assert(read.version == 4 && read.length == 5 && read.flags == 2 && read.offset == -2);
    assert(read.ports[one] == 80 && read.scale == 1 && read.inner.plain == 1);

    assigned.version = 4, assigned.length = 5, assigned.flags = 2, assigned.offset -= 2;
    assigned.ports[0] = 0x1234, assigned.ports[one] += 80, assigned.scale++;
    assert(!memcmp(&fixed, bytes, sizeof bytes));
    assert(!memcmp(&made, bytes, sizeof bytes));
    assert(!memcmp(&assigned, bytes, sizeof bytes));
}
