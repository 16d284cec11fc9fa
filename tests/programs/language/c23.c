// flags: -std=c23
#include <assert.h>
#include <stdckdint.h>
#include <stddef.h>

enum small : unsigned char { LOW, HIGH = 255 };
constexpr int million = 1'000'000;
static const char own_text[] = {
#embed __FILE__ limit(2) suffix(, 0)
};

#define SUM(first, ...) (first __VA_OPT__(+ __VA_ARGS__))

[[nodiscard]] static bool is_null(const void *pointer, [[maybe_unused]] int) { return pointer == nullptr; }

int main() {
    static_assert(sizeof(enum small) == 1 && million / 0b1010 == 100'000);
    auto ratio = 1.5f;
    typeof(ratio) copies[million / 500'000] = {};
    typeof_unqual(million) sum = SUM(1) + SUM(2, 3);
    nullptr_t nothing = nullptr;
    assert(sizeof copies == 8 && copies[1] == 0 && sum == 6 && is_null(nothing, 0) == true);
    assert(own_text[0] == '/' && sizeof own_text == 3);
    assert(ckd_mul(&sum, million, million) && !ckd_add(&sum, 1, 2) && sum == 3);
}
