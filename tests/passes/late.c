// What only unrolling brings to light.
int sum(int n) {
    int terms[3];
    for (int i = 0; i < 3; i++) terms[i] = n + i;
    return terms[0] * terms[2];
}
// unroll removes: < 3)
// fre2 removes: * 4
// sra2 removes: &terms

void reset(int *p) { for (int i = 0; i < 2; i++) p[i] = 666; p[0] = p[1] = 0; }
// dse2 removes: 666

int steps(int **p) {
    int n = 0, flags[2];
    for (int i = 0; i < 2; i++) flags[i] = i;
    while (*p++) n += 777;
    return flags[0] ? n : 0;
}
// dce2 removes: 777
