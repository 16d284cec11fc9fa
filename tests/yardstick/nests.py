"""Writes random programs of the loops that an optimiser reshapes: counted ones over arrays, with
reductions, conditions, records and recurrences, and nests of them. It builds on kernels.py."""

import random

from kernels import COMPARISONS, FLOATS, INTEGERS, LANES, PRELUDE, Kernel, Scalar, mixer

KERNELS = 6
MOST_STEPS = 75
# No index exceeds four times the counter by more than a little, or is negative.
LENGTH = 4 * MOST_STEPS + 120
ROWS, COLUMNS = 9, 20


class Nest(Kernel):
    """Most of its values have one type, so that many of its loops are worth vectorising."""

    def __init__(self, dice: random.Random) -> None:
        super().__init__(dice)
        self.element = dice.choice(LANES)
        self.other = dice.choice([self.element, dice.choice(LANES)])
        self.pointers = {"p": self.element, "q": self.element, "r": self.other}
        kinds = [self.element, self.other, dice.choice([self.other, INTEGERS[2], INTEGERS[7]])]
        self.variables = {f"x{number}": it for number, it in enumerate(kinds)}
        # They are read and never assigned.
        self.constants = {"c0": self.element, "c1": self.other}
        self.indices = ["0"]
        self.storage = dice.choice(["overlapping", "overlapping", "restrict", "static"])

    def any_type(self) -> Scalar:
        return self.dice.choice([self.element, self.other])

    def place(self, pointer: str) -> str:
        reach = self.dice.choice([0] * 6 + [1, 1, 2, self.dice.randrange(12)])
        return f"{pointer}[{self.dice.choice(self.indices)} + {reach}]"

    def leaf(self, ty: Scalar) -> str:
        places = [(self.place(name), it) for name, it in self.pointers.items()] * 3
        rare = [*self.variables.items(), *((name, INTEGERS[2]) for name in self.counters)]
        common = [*places, *self.constants.items(), (self.constant(ty), ty)]
        text, source = self.dice.choice(rare if self.dice.random() < 0.06 else common)
        return self.converted(text, source, ty)

    def integer_operation(self, ty: Scalar, a: str, b: str) -> str:
        wide, count = f"({ty.wrapping})", self.dice.randrange(ty.bits)
        forms = [
            *(f"{wide}{a} {op} {b}" for op in "+++--*&|^"),
            f"{a} >> {count}",
            f"{wide}{a} << {count}",
        ]
        forms += [f"{a} / {self.dice.randint(2, 9)}", f"{a} >> ({b} & 7)", f"~{a}"]
        if ty.bits <= 16:
            small = self.dice.randint(1, 300)
            forms += [
                f"({a} + {b} + 1) >> 1",
                f"{a} * {small} >> {count}",
                f"__builtin_abs({a} - {b})",
            ] * 2
            forms += [
                f"({{ int t = {a} {op} {b}; t < 0 ? 0 : t > {small} ? {small} : t; }})"
                for op in "+-"
            ]
        return (
            self.dice.choice(forms)
            if self.dice.random() < 0.95
            else super().integer_operation(ty, a, b)
        )

    def value(self, ty: Scalar) -> str:
        return self.expression(ty, self.dice.choice([0, 1, 1, 2, 2, 3]))

    def test(self) -> str:
        ty = self.any_type()
        left = self.dice.choice([self.leaf(ty)] * 6 + ["c0", "step"])
        return f"({left} {self.dice.choice(COMPARISONS)} {self.dice.choice([self.leaf(ty), '0'])})"

    def store(self) -> str:
        name = self.dice.choice("pppqr")
        target, ty = self.place(name), self.pointers[name]
        update = "^=" if ty.kind == "signed" else "+="
        return f"{target} {self.dice.choice(['=', '=', update])} {self.value(ty)};"

    def record(self) -> str:
        """The same computation for neighbouring elements."""
        size, counter = (
            self.dice.choice([2, 2, 3, 4, 4]),
            self.counters[-1] if self.counters else "0",
        )
        indices, self.indices = self.indices, [f"{size} * {counter} + @"]
        store, self.indices = self.store(), indices
        lanes = range(size if self.counters else self.dice.choice([2, 4, 8, 11]))
        order = self.dice.choice([list(lanes), self.dice.sample(lanes, len(lanes))])
        return " ".join(store.replace("@", str(lane)) for lane in order)

    def reduction(self) -> str:
        name, ty = self.dice.choice(list(self.variables.items()))
        value, it = self.value(ty), self.new_name()
        old = name if ty.kind == "float" else f"({ty.wrapping}){name}"
        operators = "+*" if ty.kind == "float" else "+++-*&|^"
        order = self.dice.choice(["<", "<=", ">", ">="])
        return self.dice.choice(
            [
                *[f"{name} = {old} {self.dice.choice(operators)} {value};"] * 3,
                f"{{ {ty.name} {it} = {value}; if ({it} {order} {name}) {name} = {it}; }}",
                f"if {self.test()} {name} = {self.dice.choice([self.counters[-1], '5'])};",
                f"{self.place('p')} = {self.converted(name, ty, self.element)}; {name} = {value};",
                f"{name} = {old} + 3;",
                f"{name} = {value};",
            ]
        )

    def block(self, depth: int) -> str:
        both = f"{self.place('p')} = "
        simple = [self.store] * 6 + [self.reduction] * 3 + [self.record]
        simple += [
            lambda: (
                f"{self.place('p')} = {self.dice.choice(['0', 'c0', self.place('q'), self.place('p')])};"
            )
        ]
        compound = [
            lambda: f"if {self.test()} {self.block(depth - 1)}",
            lambda: f"if {self.test()} {self.block(0)} else {self.block(depth - 1)}",
            lambda: (
                f"if {self.test()} {both}{self.value(self.element)}; else {both}{self.value(self.element)};"
            ),
        ]
        makers = simple + compound if depth > 0 else simple
        return (
            "{\n"
            + "\n".join(self.any_of(*makers) for _ in range(self.dice.choice([1, 1, 2, 3])))
            + "\n}"
        )

    def loop(self, depth: int) -> str:
        it, ty = (
            self.new_name(),
            self.dice.choice(["s32", "s32", "s32", "u32", "s64", "u64", "u8", "s16"]),
        )
        bound = self.dice.choice(
            ["n", "n", "n", "n / 2 + 1", "64", str(self.dice.randrange(MOST_STEPS))]
        )
        first = self.dice.choice(["0", "0", "0", "1", "step"])
        head = self.dice.choice(
            [
                *[f"{it} = {first}; {it} < {bound}; {it}++"] * 5,
                f"{it} = {first}; {it} <= {bound}; {it} += {self.dice.choice([1, 1, 2, 3, 'step'])}",
                f"{it} = 0; {it} != {bound}; {it}++",
                f"{it} = {bound}; {it} > {first}; {it}--",
                f"{it} = {bound}; {it}--;",
            ]
        )
        rare = [
            f"2 * {it}",
            f"3 * {it}",
            f"{MOST_STEPS} - {it}",
            f"{it} * step",
            f"{it} + step",
            "0",
        ]
        rare += [f"(u8)({it} + 200)", f"all_u8[{it}]", f"{it} / 2"]
        self.counters, self.indices = (
            [it],
            [it] * 4 + self.dice.sample(rare, self.dice.choice([0, 0, 1, 1, 2])),
        )
        if self.dice.random() < 0.1:
            self.indices, head = (
                [f"{it} - {it}"],
                f"{head}{'' if head.endswith(';') else ','} p++, q++, r++",
            )
        saved = f"{self.element.name} *p0 = p, *q0 = q; {self.other.name} *r0 = r;"
        loop = f"for ({head}) {self.block(depth)}"
        return f"{{ {ty} {it}; {saved} {loop} mix({it}); mix(p - p0); p = p0; q = q0; r = r0; }}"

    def nest(self) -> str:
        """Down the columns of a matrix, mostly."""
        ty, width = (
            self.dice.choice(["s32", "s32", "u32", "s64"]),
            self.dice.choice([str(COLUMNS), "width"]),
        )
        heads = [f"for ({ty} j = 1; j < {width} - 1; j++)", f"for ({ty} i = 1; i < {ROWS - 1}; i++)"]
        near = [
            f"(i + {row}) * {width} + j + {column}" for row in (-1, 0, 1) for column in (-1, 0, 1)
        ]
        self.counters, self.indices = (
            ["i", "j"],
            [near[4]] * 4 + self.dice.sample([*near, "i", "j"], 2),
        )
        body = self.store() + self.dice.choice(["", self.store()])
        order = self.dice.choice([heads, heads, heads[::-1]])
        return f"{{ {ty} width = 3 + n % {COLUMNS - 2}; {' '.join(order)} {{ {body} }} }}"

    def straight_line(self) -> str:
        self.counters = []
        return self.record()

    def definition(self, name: str) -> str:
        qualifier = "restrict " if self.storage == "restrict" else ""
        pointers = [f"{ty.name} *{qualifier}{it}" for it, ty in self.pointers.items()]
        scalars = [f"{ty.name} {it}" for it, ty in (self.variables | self.constants).items()]
        arrays = self.arrays() if self.storage == "static" else []
        redirects = "".join(
            f"{it} = {array}; " for it, array in zip(self.pointers, arrays, strict=False)
        )
        makers = [lambda: self.loop(2)] * 8 + [self.nest, self.straight_line]
        body = "\n".join(self.any_of(*makers) for _ in range(2))
        results = " ".join(f"{mixer(ty)}({it});" for it, ty in self.variables.items())
        parameters = ", ".join([*pointers, "int n", "int step", *scalars])
        return f"__attribute__((noinline)) void {name}({parameters}) {{\n{redirects}{body}\n{results}\n}}\n"

    def arrays(self) -> list[str]:
        return [f"{it}_{ty.name}" for it, ty in self.pointers.items()]

    def call(self, name: str) -> str:
        pointers = self.arrays()
        if self.storage == "overlapping" and self.dice.random() < 0.6:
            distance = self.dice.choice(
                [0, 1, -1, self.dice.randint(-9, 9), self.dice.randint(-35, 35)]
            )
            pointers[:2] = [f"{pointers[0]} + 35", f"{pointers[0]} + {35 + distance}"]
        values = [self.constant(ty) for ty in (self.variables | self.constants).values()]
        numbers = [self.dice.randrange(MOST_STEPS), self.dice.choice([1, 1, 1, 2, 3])]
        arrays = list(zip(self.arrays(), self.pointers.values(), strict=True))
        fills = "".join(f"fill_{ty.name}({it}); " for it, ty in arrays)
        checks = "".join(f"check_{ty.name}({it}); " for it, ty in arrays)
        arguments = ", ".join([*pointers, *map(str, numbers), *values])
        return f'hash = 0; {fills}{name}({arguments}); {checks}printf("{name} %lx\\n", hash);\n'


def _support(ty: Scalar) -> str:
    """Three arrays of a type, and what fills and hashes them."""
    each, source = f"for (int i = 0; i < {LENGTH}; i++)", "any_float" if ty in FLOATS else "draw"
    return (
        f"{ty.name} {', '.join(f'{it}_{ty.name}[{LENGTH}]' for it in 'pqr')};\n"
        f"static void fill_{ty.name}({ty.name} *it) {{ {each} it[i] = draw() % 8 ? {source}() : 0; }}\n"
        f"static void check_{ty.name}({ty.name} *it) {{ {each} {mixer(ty)}(it[i]); }}\n"
    )


def program(seed: int) -> str:
    dice = random.Random(seed)
    nests = {f"nest{number}": Nest(dice) for number in range(KERNELS)}
    types = [ty for ty in LANES if any(ty in it.pointers.values() for it in nests.values())]
    return (
        f"{PRELUDE}u8 all_u8[{LENGTH}];\n"
        + "".join(map(_support, types))
        + "".join(nest.definition(name) for name, nest in nests.items())
        + f"int main(void) {{\nfor (int i = 0; i < {LENGTH}; i++) all_u8[i] = draw();\n"
        + "".join(nest.call(name) for name, nest in nests.items() for _ in range(4))
        + "}\n"
    )
