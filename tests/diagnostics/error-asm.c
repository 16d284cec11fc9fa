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

register long in_register asm("r15");
register long started asm("r14") = 1; // error:15: global register variable 'started' has an initial value
register long lost asm("nowhere"); // error:15: invalid register name for 'lost'
register long several[2] asm("r13"); // error:15: data type of 'several' isn't suitable for a register
long in_memory;
register long in_memory asm("r12"); // error:15: redeclaration of 'in_memory' as a register variable
int __seg_fs __seg_gs *torn; // error:1: incompatible address space qualifiers '__seg_fs' and '__seg_gs'
_Atomic int __seg_gs *shared; // error:1: '_Atomic' in a named address space is not supported

void g(int __seg_gs *far) {
    long *address = &in_register; // error:21: address of register variable 'in_register' requested
    int __seg_gs local; // error:18: address space specified for auto variable 'local'
    int *near = far; // error:17: incompatible types when initializing type 'int *' using type '__seg_gs int *'
    __atomic_load_n(far, 0); // error:5: atomic operations in a named address space are not supported
}
