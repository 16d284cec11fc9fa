void fill(char *);
__attribute__((naked)) void bare(void) { char buffer[8]; fill(buffer); } // error:29: a 'naked' function cannot keep anything on the stack
long clash(void) {
    register long a asm("rax"), b asm("rax");
    asm("" : "=r"(a), "=r"(b)); // error:5: 'asm' operand has impossible constraints
    return a + b;
}
