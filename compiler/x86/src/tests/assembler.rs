//! Assembly text as people write it, and as they get it wrong.

use gimlet_base::options::Syntax;

use super::{ours, theirs};

fn same_as_theirs(source: &str, syntax: Syntax) {
    assert_eq!(ours(source, syntax), Ok(theirs(source, syntax)), "{source}");
}

#[test]
fn att_idioms() {
    same_as_theirs(
        r#"start: 1: lock; xaddl %eax, (%rdi)   # a comment; with a semicolon
        rep nop /* another
        */ rep; stosq; repne scasb; rep movsl; pushfq; popq %rax; retq
        mov %ah, %dl; xchgb %ch, %cl; movzbl %bh, %esi; movzx %al, %ecx; movsx %ax, %rcx; movslq %eax, %rdx
        leal 0xd76aa478(%eax,%ebx), %ecx; lea (,%rax,2), %rdx; mov (4+4)*2(%rsp), %rax; mov %gs:(%rax), %ebx
        add $0xffffffff, %eax; and $~15, %rsp; movb $'a', %al; cmp $(1 << 4) | 3, %di; mov $0x100000000, %rax
        cmovel %eax, %ebx; cmovl %eax, %ebx; setz %al; setnae 3(%rbx); bswapq %r9; shl %eax; shll %cl, (%rax)
        cmpltps %xmm1, %xmm2; cmpunordsd (%rax), %xmm9; cvtsi2sd %rax, %xmm0; cvtsi2ss %eax, %xmm0; MOVQ %XMM0, %RAX
        fstp %st; fsubp; fsubrp %st, %st(1); fxch %st(1); callq *%rax; jmpq *8(%rax); notrack jmp *%rdx
        jnz 1b; jmp 2f; .p2align 4,,10; 2: jmp 1f; .fill 130, 1, 0x90; 1: jb start; .balign 8, 0xcc"#,
        Syntax::Att,
    );
}

#[test]
fn intel_idioms() {
    same_as_theirs(
        "mov eax, [rbx + 4*rcx - 8]; mov dword ptr [rax+rsp], 1; lea rdx, 8[rax][rbx*2]; rep movsd; movsd xmm0, xmm1
        mov rax, fs:[0]; add al, 2 * (3 + 4); call qword ptr [rax]; fsubp st(1), st; 1: jmp 1b
        .att_syntax; movl $1, %eax; .intel_syntax noprefix; push 3",
        Syntax::Intel,
    );
}

#[test]
fn directives() {
    same_as_theirs(
        r#".byte 1, -1, 0b11, 010, 'x; .word 0x1234; .long 7 - 2 * 3, 1 < 2; .quad -1; .ascii "a;#\"\n\101\x42"
        .asciz "é", ""; .zero 3; .skip 2, 9; .float 1.5; .double -2e10
        .set n, 0; .rept 3; .if n == 1; nop; .else; .byte n; .endif; n = n + 1; .endr
        .ifnc %ebx, %ebx; nop; .else; .ifc a,a; .ifgt -1; .byte 1; .endif; .ifb; .byte 2; .endif; .endif; .endif
        .pushsection .other, "aw", @progbits; .byte 9; .popsection; .section .rodata; .byte 8; .previous
        1: nop; nop; 2: .byte 2b - 1b; .fill 6 - (. - 1b), 1, 0xcc"#,
        Syntax::Att,
    );
}

#[test]
fn macros_and_repetitions() {
    same_as_theirs(
        r#".macro pair first:req, second=7; .byte \first, \second; .endm
        pair 1; PAIR 2, 3; pair 4 5; pair second=8, first=1 | (2 + 4); pair 1 + 2 (3 * 2); pair 9,
        .macro all kind, rest:vararg; .\kind \rest; .endm; all word, 1, 2, 3
        .macro run text; \text; .endm; run "nop; mov %eax, %ebx"
        .macro down n; .if \n == 0; .exitm; .endif; .byte \n; down (\n-1); .endm; down 3
        .macro mark name; \name\()_\@: jmp \name\()_\@; .endm; mark a; mark a
        .purgem pair; .macro pair; ret; .endm; pair
        .macro pause; int3; .endm; pause
        .irp reg, rax, rbx r12; push %\reg; .endr; .irpc n, 123; movq %mm\n, %mm0; .endr; .irp x; .byte 1\x; .endr
        .irp n, 1, 2, 3; .if \n == 1; .byte 11; .elseif \n == 2; .byte 22; .else; .byte 33; .endif; .endr
        .ifdef a; .byte 1; .endif; a: .ifdef a; .byte 2; .endif; .ifndef b; .byte 3; .endif
        .ifeqs "a,b", "a,b"; .byte 4; .endif; .byte 1 || 0 && 0
        .altmacro; .macro show x; .ascii "\x"; .byte x; .endm; show %(6*7); show <1,2>; .noaltmacro"#,
        Syntax::Att,
    );
}

#[test]
fn distances_that_are_needed_before_they_are_known() {
    same_as_theirs(
        r#"1: jmp 9f; 2: .skip -(((4f-3f)-(2b-1b)) > 0) * ((4f-3f)-(2b-1b)), 0x90; 5: .byte (5b - 1b) * 3, (4f - 3f) * 2
        .pushsection .other, "ax"; 3: call *%rax; jmp 1b; 4: .popsection
        6: jz 9f; .org 6b + 8, 0xcc; .fill 9f - 8f, 2, 0x1234; .nops 9f - 8f; .nops 9, 4; .org 70
        .set length, 9f - 8f; .uleb128 length, 300; .sleb128 -length, 64; 8: jnz 1b; .skip 5; 9:
        jmp . + 2; jne . + 200; jmp . - 4; .skip 200"#,
        Syntax::Att,
    );
}

#[test]
fn system_idioms() {
    same_as_theirs(
        "mov %db6, %rax; movq %cr4, %r9; movl %eax, %ds; mov %cs, %ecx; mov %fs, (%rdi); pushq %fs; int $3
        inl (%dx), %eax; outb %al, (%dx); ljmpl *8(%rax)
        xchg %ax, %ax; nopw %cs:0(%rax,%rax,1); mov %ds:(%rax), %al; mov %ds:(%rsp), %al; rep outsb; fxsaveq (%rax)",
        Syntax::Att,
    );
}

#[test]
fn a_jump_that_grows_pushes_its_neighbours_out_of_reach() {
    for padding in 120..130 {
        same_as_theirs(
            &format!("3: je 1f; jmp 2f; .zero {padding}; 1: nop; nop; nop; jne 3b; 2: ret"),
            Syntax::Att,
        );
    }
}

#[test]
fn faults_are_named() {
    let cases = [
        ("vaddph %xmm0, %xmm1, %xmm2", "unsupported instruction 'vaddph'"),
        ("kmovq %k1, %rax", "unsupported register 'k1'"),
        ("mov %cr0, %eax", "bad operands for 'mov'"),
        ("add %fs, %eax", "bad operands for 'add'"),
        ("movl %rax, %ebx", "bad operands for 'movl'"),
        ("movb $256, %al", "bad operands for 'movb'"),
        ("add (%rax), (%rbx)", "bad operands for 'add'"),
        ("mov %ah, %sil", "a high byte register"),
        ("mov (%rax,%rbx,3), %eax", "the scale must be"),
        (".incbin \"file\"", "no file can be read"),
        (".macro m", "no end"),
        (".macro m; m; .endm; m", "nested more than 64 deep in 'asm' statement 'm'"),
        (".macro m a; m \\a\\a\\a; .endm; m x", "expansion past the limit"),
        (".macro m a:req; .endm; m", "no value for the parameter 'a'"),
        (".macro m a; .endm; m 1, 2", "too many arguments"),
        (".macro m; .endm; .macro M; .endm", "the macro 'M' is already defined"),
        (".macro m; .endm; .purgem m; m", "unsupported instruction 'm'"),
        ("1: nop; nop; .org 1b + 1", "cannot move backwards"),
        ("1: .skip 2f - 1b + 1; 2:", "depends on itself"),
        ("1: .skip 2f - 1b; .data; 2:", "is not a constant"),
        (".equiv a, 1; .equiv a, 2", "'a' is already defined"),
        ("a: a:", "'a' is already defined"),
        ("jmp 1b", "no label '1' before"),
        (".byte 1/0", "division by zero"),
        (".rept 99999; .rept 99999; nop; .endr; .endr", "expansion past the limit"),
        (".zero 1 << 40", "expansion past the limit"),
        (".ascii \"a", "unterminated string"),
    ];
    for (source, message) in cases {
        let error = ours(source, Syntax::Att).unwrap_err();
        assert!(error.contains(message), "{source}: {error}");
    }
}
