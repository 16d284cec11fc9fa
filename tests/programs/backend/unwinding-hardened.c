// flags: -fstack-protector-strong -fstack-clash-protection -fno-omit-frame-pointer -mno-red-zone
#include "unwinding.c"
