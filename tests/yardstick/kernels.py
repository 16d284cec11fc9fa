"""Writes random programs of the kinds that Csmith lacks: floats, __int128, vectors, and loops over
arrays that may overlap. No program has undefined behaviour, and each prints a hash for each call."""

import random
from collections.abc import Callable
from dataclasses import dataclass

KERNELS = 8
LENGTH = 96
# A loop runs at most this often, from at most this offset, and reaches this much further.
MOST_STEPS, MOST_OFFSET, MOST_REACH = 21, 24, 4


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int
    kind: str
    """`signed`, `unsigned` or `float`."""

    @property
    def wrapping(self) -> str:
        """The type in which its sums and products are defined."""
        return f"u{max(self.bits, 32)}"


INTEGERS = [
    Scalar(f"{kind[0]}{bits}", bits, kind)
    for kind in ("signed", "unsigned")
    for bits in (8, 16, 32, 64, 128)
]
FLOATS = [Scalar("f32", 32, "float"), Scalar("f64", 64, "float"), Scalar("f80", 128, "float")]
SCALARS = INTEGERS + FLOATS
LANES = [it for it in SCALARS if it.bits <= 64]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]

PRELUDE = """\
int printf(const char *, ...);
typedef signed char s8; typedef short s16; typedef int s32; typedef long s64; typedef __int128 s128;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;
typedef unsigned __int128 u128; typedef float f32; typedef double f64; typedef long double f80;
#define VECTOR(lane, count) lane __attribute__((vector_size(count * sizeof(lane))))
static u64 hash, state = 1;
static u64 draw(void) { return state ^= state << 13, state ^= state >> 7, state ^= state << 17; }
static void mix(u128 bits) { hash = (hash ^ (u64)bits) * 0x100000001b3 + (u64)(bits >> 64); hash ^= hash >> 29; }
/* The sign and the payload of a NaN are the compiler's choice. */
static void mix_float(f80 value) { u128 bits = 0; if (value == value) __builtin_memcpy(&bits, &value, 10); mix(bits); }
static u128 any_integer(void) { u128 bits = draw(); bits = bits << 64 | draw(); return (s128)bits >> draw() % 128; }
static f80 any_float(void) {
    static const f80 rare[] = {0.0, -0.0, 1, __builtin_inf(), __builtin_nan(""), 1e-40, 3e38, 0x1p63};
    return draw() % 32 ? (s32)draw() / 0x1p20L : rare[draw() % 8];
}
"""


class Kernel:
    """A function of three pointers, of which two have one type and may overlap."""

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.element, self.other = dice.choice(SCALARS), dice.choice(SCALARS)
        self.pointers = {"p": self.element, "q": self.element, "r": self.other}
        kinds = [self.element, self.other, dice.choice(SCALARS), dice.choice(INTEGERS)]
        self.variables = {f"x{number}": it for number, it in enumerate(kinds)}
        self.counters: list[str] = []
        self.names = 0

    def new_name(self) -> str:
        self.names += 1
        return f"t{self.names}"

    def any_of(self, *makers: Callable[[], str]) -> str:
        return self.dice.choice(makers)()

    def any_type(self) -> Scalar:
        return self.dice.choice([*self.variables.values(), self.dice.choice(SCALARS)])

    def place(self, pointer: str) -> str:
        reach = self.dice.choice([0, 0, 0, 1, self.dice.randrange(MOST_REACH)])
        if not self.counters or self.dice.random() < 0.1:
            return f"{pointer}[{reach}]"
        counter = self.dice.choice(self.counters)
        index = self.dice.choice([counter] * 4 + [f"2 * {counter}", f"n - {counter}"])
        return f"{pointer}[{index} + {reach}]"

    def constant(self, ty: Scalar) -> str:
        if ty.kind == "float":
            return (
                f"({ty.name}){self.dice.choice([0.0, -0.0, 1.0, -1.0, 2.0, 0.25, 0.1, 3.0, 1e10])}"
            )
        power = 1 << self.dice.randrange(ty.bits)
        values = [
            0,
            1,
            -1,
            self.dice.randrange(20),
            power,
            power - 1,
            self.dice.getrandbits(ty.bits),
        ]
        high, low = divmod(self.dice.choice(values) % (1 << ty.bits), 1 << 64)
        return f"({ty.name})((u128){high}u << 64 | {low}u)" if high else f"({ty.name}){low}u"

    def converted(self, text: str, source: Scalar, target: Scalar) -> str:
        if source.kind != "float" or target.kind == "float":
            return text if source == target else f"({target.name})({text})"
        limit = f"0x1p{target.bits - (target.kind == 'signed')}"
        low = f"-{limit}" if target.kind == "signed" else "-1"
        it = self.new_name()
        guarded = f"{it} > {low} && {it} < {limit} ? {it} : 1"
        return f"({{ {source.name} {it} = {text}; ({target.name})({guarded}); }})"

    def leaf(self, ty: Scalar) -> str:
        names = list(self.variables.items())
        places = [(self.place(name), it) for name, it in self.pointers.items()]
        counters = [(name, INTEGERS[2]) for name in self.counters]
        text, source = self.dice.choice([*names, *places, *counters, *[(self.constant(ty), ty)] * 2])
        return self.converted(text, source, ty)

    def condition(self, depth: int) -> str:
        ty = self.any_type()
        left, right = self.expression(ty, depth), self.expression(ty, depth - 1)
        test = f"{left} {self.dice.choice(COMPARISONS)} {right}"
        if depth > 0 and self.dice.random() < 0.3:
            return (
                f"(({test}) {self.dice.choice(['&&', '||', '&', '|'])} !{self.condition(depth - 1)})"
            )
        return f"({test})"

    def expression(self, ty: Scalar, depth: int) -> str:
        if depth <= 0 or self.dice.random() < 0.15:
            return self.leaf(ty)
        a, b = self.expression(ty, depth - 1), self.expression(ty, depth - 2)
        source = self.any_type()
        arithmetic = self.float_operation if ty.kind == "float" else self.integer_operation
        text = self.any_of(
            *[lambda: arithmetic(ty, a, b)] * 7,
            lambda: self.converted(self.expression(source, depth - 1), source, ty),
            lambda: f"{self.condition(depth - 2)} ? {a} : {b}",
            lambda: f"{a} {self.dice.choice(COMPARISONS)} {b} ? {a} : {b}",
            lambda: self.condition(depth - 1),
        )
        return f"({ty.name})({text})"

    def float_operation(self, ty: Scalar, a: str, b: str) -> str:
        absolute = {"f32": "fabsf", "f64": "fabs", "f80": "fabsl"}[ty.name]
        # gcc turns `0.0 - x` into `-x` where it takes `x` for no negative zero.
        it = self.new_name()
        forms = [*(f"{a} {op} {b}" for op in "+*/"), f"({{ {ty.name} {it} = {a}; {it}; }}) - {b}"]
        return self.dice.choice([*forms * 2, f"-{a}", f"__builtin_{absolute}({a})"])

    def integer_operation(self, ty: Scalar, a: str, b: str) -> str:
        wide, width = f"({ty.wrapping})", max(ty.bits, 32)
        count = self.dice.choice([str(self.dice.randrange(width)), f"({b} & {width - 1})"])
        divisor = self.dice.choice([self.constant(ty), b])
        name = self.new_name()
        divide = f"{name} == 0 || {name} == ({ty.name})-1 ? 1 : {a} {self.dice.choice('/%')} {name}"
        checked = f"__builtin_{self.dice.choice(['add', 'sub', 'mul'])}_overflow({a}, {b}, &{name})"
        return self.dice.choice(
            [
                *(f"{wide}{a} {op} {b}" for op in "++--**&|^"),
                f"{self.dice.choice('-~')}{wide}{a}",
                f"{wide}{a} << {count}",
                f"{a} >> {count}",
                f"{wide}{a} << {count} | {wide}{a} >> (-{count} & {width - 1})",
                f"(s16){a} {self.dice.choice('+-*')} (s8){b}",
                f"(s128)(s64){a} * (s64){b} >> 64",
                f"({{ {ty.name} {name} = {divisor}; {divide}; }})",
                f"({{ {ty.name} {name}; {checked} ? 7 : {name}; }})",
            ]
        )

    def vector(self, lane: Scalar, count: int, depth: int) -> str:
        """Its integers are unsigned wherever they might overflow."""
        ty, mask = f"VECTOR({lane.name}, {count})", f"VECTOR(s{lane.bits}, {count})"
        if depth <= 0:
            lanes = ", ".join(self.leaf(lane) for _ in range(count))
            return self.dice.choice(["v", "w", "v", "w", f"({ty}){{{lanes}}}"])
        a, b = self.vector(lane, count, depth - 1), self.vector(lane, count, depth - 2)
        order = ", ".join(str(self.dice.randrange(2 * count)) for _ in range(count))
        test = f"({a} {self.dice.choice(COMPARISONS)} {b})"
        forms = [
            f"__builtin_shuffle({a}, {b}, ({mask}){{{order}}})",
            f"__builtin_convertvector({test}, {ty})",
            f"({mask}){a} & {test} | ({mask}){b} & ~{test}",
        ]
        if lane.kind == "float":
            forms += [f"{a} {op} {b}" for op in "+-*/"] + [f"-{a}", f"{a} * {self.leaf(lane)}"]
        else:
            wrapping, shift = f"(VECTOR(u{lane.bits}, {count}))", self.dice.randrange(lane.bits)
            forms += [f"{wrapping}{a} {op} {wrapping}{b}" for op in "+-*&|^"]
            forms += [f"{a} >> {shift}", f"{wrapping}{a} << {shift}", f"{a} >> ({b} & 7)", f"~{a}"]
            forms += [f"{a} {self.dice.choice('/%')} ({b} & 63 | 2)", f"__builtin_shuffle({a}, {b})"]
        return f"({ty})({self.dice.choice(forms)})"

    def vector_statement(self) -> str:
        lane, count = self.element, self.dice.choice([8, 16, 16, 16, 32]) * 8 // self.element.bits
        if lane not in LANES or not 2 <= count <= 16:
            return self.assignment()
        first, second, target = (f"&{self.place(self.dice.choice('pq'))}" for _ in range(3))
        return (
            f"{{ VECTOR({lane.name}, {count}) v, w; __builtin_memcpy(&v, {first}, sizeof v); "
            f"__builtin_memcpy(&w, {second}, sizeof w); v = {self.vector(lane, count, 2)}; "
            f"x0 = v[{self.dice.randrange(count)}]; v[n % {count}] = {self.leaf(lane)}; "
            f"__builtin_memcpy({target}, &v, sizeof v); }}"
        )

    def assignment(self) -> str:
        name, ty = self.dice.choice(
            [*self.variables.items(), *self.pointers.items()] + [("p", self.element)]
        )
        target = self.place(name) if name in self.pointers else name
        value = self.expression(ty, self.dice.randrange(4))
        if self.dice.random() < 0.4:
            return f"{target} {'^' if ty.kind == 'signed' else '+'}= {value};"
        return f"{target} = {value};"

    def loop(self, depth: int) -> str:
        counter, ty = self.new_name(), self.dice.choice(["s32", "s32", "u32", "s64", "u8"])
        head = self.dice.choice(
            [
                *[f"{counter} = 0; {counter} < n; {counter}++"] * 3,
                f"{counter} = n; {counter} > 0; {counter}--",
                f"{counter} = 1; {counter} <= n; {counter} += {self.dice.randint(2, 4)}",
                f"{counter} = 0; {counter} < {self.dice.randrange(9)} && {counter} <= n; {counter}++",
            ]
        )
        self.counters.append(counter)
        body = self.block(depth - 1)
        self.counters.pop()
        return f"for ({ty} {head}) {body}"

    def block(self, depth: int) -> str:
        simple = [self.assignment] * 4 + [self.vector_statement]
        compound = [
            lambda: self.loop(depth),
            lambda: f"if {self.condition(1)} {self.block(0)} else {self.block(depth - 1)}",
            lambda: f"if {self.condition(1)} {self.dice.choice(['break', 'continue'])};",
        ]
        makers = simple + compound if depth > 0 else simple
        return (
            "{\n" + "\n".join(self.any_of(*makers) for _ in range(self.dice.randint(1, 3))) + "\n}"
        )

    def definition(self, name: str) -> str:
        pointers = ", ".join(f"{ty.name} *{it}" for it, ty in self.pointers.items())
        variables = ", ".join(f"{ty.name} {it}" for it, ty in self.variables.items())
        results = " ".join(f"{mixer(ty)}({it});" for it, ty in self.variables.items())
        linkage = self.dice.choice(["static", "__attribute__((noinline))"])
        body = "\n".join(self.loop(2) for _ in range(self.dice.randint(1, 2)))
        return f"{linkage} void {name}({pointers}, int n, {variables}) {{\n{body}\n{results}\n}}\n"

    def call(self, name: str) -> str:
        near = self.dice.randrange(MOST_OFFSET - 4)
        offsets = [near + 2, near + self.dice.randrange(5), self.dice.randrange(MOST_OFFSET)]
        pointers = [f"all_{ty.name} + {at}" for ty, at in zip(self.pointers.values(), offsets)]
        values = [self.constant(ty) for ty in self.variables.values()]
        arguments = ", ".join([*pointers, str(self.dice.randrange(MOST_STEPS)), *values])
        return f'fill(); {name}({arguments}); check(); printf("{name} %lx\\n", hash);\n'


def mixer(ty: Scalar) -> str:
    return "mix_float" if ty.kind == "float" else "mix"


def program(seed: int) -> str:
    dice = random.Random(seed)
    kernels = {f"kernel{number}": Kernel(dice) for number in range(KERNELS)}
    arrays = "".join(f"{ty.name} all_{ty.name}[{LENGTH}];\n" for ty in SCALARS)
    sources = {ty: "any_float" if ty.kind == "float" else "any_integer" for ty in SCALARS}
    fills = " ".join(f"all_{ty.name}[i] = {source}();" for ty, source in sources.items())
    checks = " ".join(f"{mixer(ty)}(all_{ty.name}[i]);" for ty in SCALARS)
    each = f"for (int i = 0; i < {LENGTH}; i++)"
    return (
        f"{PRELUDE}{arrays}void fill(void) {{ hash = 0; {each} {{ {fills} }} }}\n"
        f"void check(void) {{ {each} {{ {checks} }} }}\n"
        + "".join(kernel.definition(name) for name, kernel in kernels.items())
        + "int main(void) {\n"
        + "".join(kernel.call(name) for name, kernel in kernels.items() for _ in range(3))
        + "}\n"
    )
