"""The interpreter: on GCC's execute tests, on Lua, and its speed beside valgrind's."""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path
from statistics import geometric_mean, median

import torture
from process import Finished, command, in_parallel, report, run
from programs import PROGRAMS, WORKLOADS
from sources import debian_source

UNSUPPORTED, UNDEFINED = 69, 70


def register_torture(parser: argparse.ArgumentParser) -> None:
    """Interprets GCC's execute tests. One may be unsupported or listed as undefined, never wrong."""
    torture.register(parser)
    parser.add_argument("--after", default="cfg", help="a pass, or each (cfg)")
    parser.set_defaults(check=check_torture, at_least=95)


def register_speed(parser: argparse.ArgumentParser) -> None:
    """Times programs in the interpreter and under valgrind, against gcc -O0's code."""
    parser.add_argument("--after", default="cfg", help="the pass after which to interpret (cfg)")
    parser.add_argument("--only", help="comma-separated program names")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--worst", type=float, default=float("inf"), help="bar on each ratio")
    parser.set_defaults(check=check_speed, level="0")


def _interpreter(arguments: argparse.Namespace) -> list[str]:
    return [*command(arguments.cc), f"-O{arguments.level}", f"--interpret={arguments.after}"]


def verdict(ran: Finished) -> str:
    """The line in which the interpreter says why it stopped."""
    marks = ("changes the outcome:", "undefined behaviour:", "unsupported:", "limit:", "error:")
    lines = [line for mark in marks for line in ran.stderr.splitlines() if mark in line]
    return re.sub(r"/\S*/", "", lines[0]) if lines else f"exit status {ran.status}"


def check_torture(arguments: argparse.Namespace) -> bool:
    tests, cc = torture.chosen(arguments), _interpreter(arguments)
    undefined = {line.split(":")[0] for line in torture.listed("torture-undefined.txt")}

    def fault(name: str) -> str | None:
        ran = run([*cc, *torture.flags(tests[name]), tests[name]], limit=300)
        if ran.status == UNSUPPORTED:
            return f"unsupported: {verdict(ran).split('unsupported: ')[-1]}"
        if ran.status == UNDEFINED and name in undefined:
            return f"undefined: {verdict(ran).split('behaviour: ')[-1]}"
        return None if ran.ok else f"WRONG: {verdict(ran)}"

    faults = in_parallel(fault, tests)
    enough = report(dict(zip(tests, faults)), arguments.at_least)
    kinds = Counter(it.split(":")[0] for it in faults if it)
    print(", ".join(f"{kinds[kind]} {kind}" for kind in ("unsupported", "undefined", "WRONG")))
    return enough and not kinds["WRONG"]


def _workloads(only: str | None) -> dict[str, tuple[list[object], list[str]]]:
    """For each program, what it is built from and its arguments. It can read no file."""
    parts = ("calls", "sieve", "matrix", "lists", "strings")
    names = only.split(",") if only else [*parts, "lua", "stb"]
    found: dict[str, tuple[list[object], list[str]]] = {}
    for name in names:
        units = next((it.units() for it in PROGRAMS if it.name == name), [])
        if name == "lua":
            found[name] = ([*units], ["-e", " " + (WORKLOADS / "mixed.lua").read_text()])
        elif name == "stb":
            found[name] = ([*units, f"-I{debian_source('libstb')}", "-DSTBI_NO_SIMD"], [])
        else:
            found[name] = ([WORKLOADS / "classics.c"], [name])
    return found


def check_speed(arguments: argparse.Namespace) -> bool:
    ratios: list[float] = []
    print(f"{'':8} {'gcc -O0':>8}  {'interpreter':20}valgrind")
    for name, (inputs, work) in _workloads(arguments.only).items():
        with tempfile.TemporaryDirectory() as folder:
            binary = Path(folder, name)
            built = run(["gcc", "-O0", "-w", *inputs, "-o", binary, "-lm"], limit=600)
            if not built.ok:
                raise SystemExit(f"gcc cannot build {name}: {built.reason}")
            ways: list[list[object]] = [
                [binary],
                [*_interpreter(arguments), "-w", *inputs, "--"],
                [*command("valgrind"), "-q", binary],
            ]
            runs = [[run([*way, *work], limit=900) for way in ways] for _ in range(arguments.runs)]
        for native, ours, _ in runs:
            if not ours.ok or ours.stdout != native.stdout:
                print(f"{name}: WRONG: {verdict(ours)}")
                return False
        slower = [[row[way].cpu / row[0].cpu for row in runs] for way in (1, 2)]
        cells = [f"{median(it):.1f}x ({min(it):.1f}-{max(it):.1f})" for it in slower]
        print(f"{name:8} {median(row[0].cpu for row in runs):6.2f} s  {cells[0]:20}{cells[1]}")
        ratios.append(median(slower[0]))
    print(
        f"the interpreter is {geometric_mean(ratios):.1f}x slower, and {max(ratios):.1f}x at worst"
    )
    return bool(max(ratios) <= arguments.worst)
