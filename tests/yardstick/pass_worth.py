"""What single passes cost and buy: code is built with each and without it."""

import argparse
import re
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import loops
import speed
from process import command, in_parallel, run
from programs import SCALAR, Program, sqlite_tree

PASSES = "interchange,unswitch,idiom,finals,carry,vect,ivopts,partunroll,reassoc,slp,pre"
TEXT_BYTES = 200_000
# Valgrind counts the instructions of smaller loops.
SMALLER = {"iterations 512": "iterations 32", "LEN_1D 32000": "LEN_1D 1000", "LEN_2D 256": "LEN_2D 32"}


def register(parser: argparse.ArgumentParser) -> None:
    """Gimlet only: each pass's share of compile time, and what it does to the code's speed."""
    parser.add_argument("--passes", default=PASSES, help="comma-separated names")
    parser.set_defaults(check=check)


def _shares(cc: list[str]) -> dict[str, float]:
    """Of the time in all passes, over the scalar programs."""
    times: Counter[str] = Counter()
    for program in SCALAR:
        for unit in program.units():
            done = run([*cc, "-w", *program.flags, "-ftime-report", "-c", unit, "-o", "/dev/null"], program.tree())
            for name, time in re.findall(r"(\w+?)\d* +([\d.]+) ms", done.stderr.partition("Passes")[2]):
                times[name] += round(1000 * float(time))
    return {name: time / times.total() for name, time in times.items()}


def _instructions(words: list[object], function: str | None = None) -> int:
    tool = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"]
    done = run([*tool, *([f"--toggle-collect={function}"] if function else []), *words], limit=600)
    counted = re.search(r"Collected : (\d+)", done.stderr)
    if not (done.ok and counted and int(counted[1])):
        raise SystemExit(f"{words[0]}: {done.reason}")
    return int(counted[1])


def _short_programs(folder: Path) -> list[Program]:
    """Those whose work can be cut down to what Valgrind does in seconds."""
    text = folder / "text"
    text.write_bytes((sqlite_tree() / "build/sqlite3.c").read_bytes()[:TEXT_BYTES])
    shorter = {"@text": str(text), "40": "1"}
    chosen = [it for it in SCALAR if shorter.keys() & it.arguments]
    return [replace(it, arguments=tuple(shorter.get(word, word) for word in it.arguments)) for it in chosen]


def _program_counts(cc: list[str], programs: list[Program], folder: Path) -> list[int]:
    runs = [[speed.build(cc, it, folder / it.name), *it.work()] for it in programs]
    return in_parallel(_instructions, runs)


def _loop_sources(folder: Path, edits: dict[str, str]) -> dict[str, Path]:
    """Each loop stays in a function of its own, where its instructions can be counted."""
    sources = loops.prepare(folder)
    for old, new in edits.items():
        (folder / "tsvc.h").write_text((folder / "tsvc.h").read_text().replace(old, new))
    for name, source in sources.items():
        source.write_text(source.read_text().replace(f"real_t {name}(", f"__attribute__((noinline)) real_t {name}("))
    return sources


class Loops:
    """TSVC's loops, as one compiler command builds them."""

    def __init__(self, cc: list[str], counted: dict[str, Path], timed: dict[str, Path], tag: str) -> None:
        self.cc, self.counted, self.timed, self.tag = cc, counted, timed, tag
        self.code = dict(zip(timed, in_parallel(self._code, timed)))

    def _code(self, name: str) -> bytes:
        assembly = run([*self.cc, "-w", "-S", self.timed[name], "-o", "-"]).stdout
        return assembly.partition(f"\n{name}:".encode())[2].partition(b"\t.size")[0]

    def binary(self, source: Path) -> Path:
        binary = source.with_suffix(f".{self.tag}")
        if not binary.exists():
            run([*self.cc, "-w", source, "-o", binary, "-lm"])
        return binary

    def instructions(self, name: str) -> int:
        return _instructions([self.binary(self.counted[name])], name)


def check(arguments: argparse.Namespace) -> bool:
    cc = [*command(arguments.cc), f"-O{arguments.level}"]
    shares = _shares(cc)
    print(f"{'':12}{'compile':>8}{'programs':>10}{'loops':>7}{'instructions':>14}{'time':>7}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        programs = _short_programs(folder)
        sources = _loop_sources(folder / "counted", SMALLER), _loop_sources(folder / "timed", {})
        counts, whole = _program_counts(cc, programs, folder), Loops(cc, *sources, "all")
        loop_counts: dict[str, int] = {}
        for name in arguments.passes.split(","):
            lesser = [*cc, f"-fdisable-{name}"]
            in_programs = geometric_mean(a / b for a, b in zip(counts, _program_counts(lesser, programs, folder)))
            without = Loops(lesser, *sources, name)
            changed = [it for it in whole.code if whole.code[it] != without.code[it]]
            new = [it for it in changed if it not in loop_counts]
            loop_counts |= dict(zip(new, in_parallel(whole.instructions, new)))
            ratios = [loop_counts[it] / n for it, n in zip(changed, in_parallel(without.instructions, changed))]
            races = [loops.race(whole.binary(whole.timed[it]), without.binary(whole.timed[it]), 2) for it in changed]
            times = [it for it in races if isinstance(it, float)]
            if len(times) < len(races):
                raise SystemExit(f"{name}: {next(it for it in races if isinstance(it, str))}")
            in_loops = f"{geometric_mean(ratios):13.2f}x{geometric_mean(times):6.2f}x" if changed else ""
            print(f"{name:12}{shares[name]:8.1%}{in_programs:9.3f}x{len(changed):7}{in_loops}", flush=True)
    return True
