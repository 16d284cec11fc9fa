// flags: -fstack-protector-all -fstack-clash-protection -fcf-protection -mno-red-zone
#include "frames.c"
