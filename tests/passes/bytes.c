unsigned big_endian(const unsigned char *p) { return (unsigned)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }
// bswap adds: BSWAP

void tag(char *p) { p[0] = 1; p[1] = 2; }
// storemerge adds: 513
