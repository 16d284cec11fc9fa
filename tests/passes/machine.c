void subtract(int *p, double *q, int n) { int old = *p; *q = 0; *p = old - n; }
// combine adds: (minus:SI (mem:SI

int slow(int);
int quick(int *p) { if (!p) return 0; return slow(*p) + *p; }
// cprop_hardreg removes: (compare:CC (reg:DI 3 rbx)
// peephole2 adds: {movsi_xor}
// shrink_wrap removes: {entry}) (insn 9 (set (reg:DI 3 rbx)
// bbro adds: 7 [52.2%] ;; basic block 7
