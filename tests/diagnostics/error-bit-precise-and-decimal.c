_BitInt(1) sign; // error:1: a signed '_BitInt' must have at least 2 bits
_BitInt(0) none; // error:1: '_BitInt' argument '0' is not from 1 to 65535
void f(_Decimal64 x, double y, _BitInt(200) z) {
    switch (z) {} // error:5: a switch on a '_BitInt' of over 128 bits is not supported
    y = x + y; // error:9: cannot mix operands of decimal floating and other floating types
    z = x; // error:9: conversion between a decimal type and an integer of over 64 bits is not supported
}
