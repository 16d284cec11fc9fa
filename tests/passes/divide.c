unsigned tenth(unsigned n) { return n / 10; }
// divide adds: 3435973837
