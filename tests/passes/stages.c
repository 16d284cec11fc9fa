int foo(int a) { if (a < 1) return a; else return 1; }

// cfg removes: if (a_0 < 1) goto <L1>; else goto <L2>; <L1>:
// cfg adds: if (a_0 < 1) goto <bb 3>; else goto <bb 4>;
// ssa adds: # _8 = PHI <_7(3), _6(4)> return _8;
// ifcvt adds: a_0(D) < 1 ? a_0(D) : 1
// expand adds: (set (reg:CC 32 flags) (compare:CC (reg:SI 65 [ a ]) (const_int 1 [0x1])))
// reload removes: (reg:SI 65 [ a ]) (const_int 1
