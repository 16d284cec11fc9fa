"""TSVC, the 151 loops by which vectorisers are compared, from GCC's test suite."""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import geometric_mean

from process import command, in_parallel, report, run
from sources import gcc_testsuite

# Fewer rounds than the suite's own, and only the loop is timed. The sum is printed, to compare.
EDITS = {
    "#define iterations 10000": "#include <time.h>\n#define iterations 512",
    "double result = vector_func(&func_args);": (
        "clock_t start = clock(); double result = vector_func(&func_args);"
        'printf("%ld %g\\n", (long)(clock() - start), result); return;'
    ),
}


def register(parser: argparse.ArgumentParser) -> None:
    """Times each of TSVC's loops against the peer's build of it, and compares their sums."""
    parser.add_argument("--peer", default="gcc", help="the compiler to compare with (gcc)")
    parser.add_argument("--only", help="comma-separated loop names, such as s000")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--at-most", type=float, default=float("inf"), help="bar on the mean ratio")
    parser.set_defaults(check=check)


def prepare(folder: Path) -> dict[str, Path]:
    """The source of each loop, by its name."""
    shutil.copytree(gcc_testsuite() / "gcc.dg/vect/tsvc", folder)
    header = (folder / "tsvc.h").read_text()
    for old, new in EDITS.items():
        assert old in header, old
        header = header.replace(old, new)
    (folder / "tsvc.h").write_text(header)
    return {path.stem.split("-")[-1]: path for path in sorted(folder.glob("vect-tsvc-*.c"))}


def race(ours: Path, theirs: Path, runs: int) -> float | str:
    """The ratio of the best times, or what went wrong."""
    best, sums = {ours: float("inf"), theirs: float("inf")}, {}
    for _ in range(runs):
        for binary in (ours, theirs):
            done = run([binary])
            if not done.ok:
                return done.reason
            time, sums[binary] = map(float, done.stdout.split()[-2:])
            best[binary] = min(best[binary], time)
    same = (
        repr(sums[ours]) == repr(sums[theirs])
        or abs(sums[ours] - sums[theirs]) <= abs(sums[theirs]) / 100
    )
    return best[ours] / best[theirs] if same else f"WRONG CODE: {sums[ours]} for {sums[theirs]}"


def check(arguments: argparse.Namespace) -> bool:
    sides = {".ours": command(arguments.cc), ".peer": command(arguments.peer)}
    with tempfile.TemporaryDirectory() as scratch:
        sources = prepare(Path(scratch, "tsvc"))
        names = arguments.only.split(",") if arguments.only else list(sources)
        builds = [
            [
                *cc,
                f"-O{arguments.level}",
                "-w",
                sources[name],
                "-o",
                sources[name].with_suffix(side),
                "-lm",
            ]
            for name in names
            for side, cc in sides.items()
        ]
        in_parallel(run, builds)
        results = {
            name: race(
                sources[name].with_suffix(".ours"),
                sources[name].with_suffix(".peer"),
                arguments.runs,
            )
            for name in names
        }
    ratios = {name: ratio for name, ratio in results.items() if isinstance(ratio, float)}
    slowest = sorted(ratios, key=lambda name: -ratios[name])[:20]
    print("slowest:", ", ".join(f"{name} {ratios[name]:.1f}x" for name in slowest))
    right = report(
        {name: result if isinstance(result, str) else None for name, result in results.items()}
    )
    mean = geometric_mean(ratios.values()) if ratios else float("inf")
    slow = sum(ratio > 2 for ratio in ratios.values())
    print(f"run time {mean:.2f}x that of {arguments.peer} -O{arguments.level}; {slow} loops over 2x")
    return right and mean <= arguments.at_most
