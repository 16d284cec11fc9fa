void f(int n, const int constant) {
    register int r asm("nowhere"); // error:18: invalid register name for 'r'
    asm("" : "r"(n)); // error:14: output operand constraint lacks '='
    asm("" : : "=r"(n)); // error:16: input operand constraint contains '='
    asm("" : "=r"(1)); // error:19: lvalue required in 'asm' statement
    asm("" : "=r"(constant)); // error:19: read-only parameter 'constant' used as 'asm' output
    asm("" : : "m"(n + 1)); // error:20: memory input 0 is not directly addressable
    asm("" : : "1"(n)); // error:5: matching constraint references invalid operand number
    asm("" : : : "nowhere"); // error:18: unknown register name 'nowhere' in 'asm'
    asm("" : : [a] "r"(n), [a] "r"(n)); // error:29: duplicate 'asm' operand name 'a'
    asm("%[missing]" : : "r"(n)); // error:5: undefined named operand 'missing'
    asm("%1" : : "r"(n)); // error:5: invalid 'asm': operand number out of range
    asm(L"nop"); // error:9: a wide string is invalid in this context
}
