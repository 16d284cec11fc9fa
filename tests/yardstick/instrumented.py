"""Real programs under the sanitizers and under coverage, against the peer's builds of them."""

import argparse
import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from process import command, run
from programs import SCALAR, Program
from sources import CACHE
from speed import Broken, compile_unit
from suites import findings

SANITIZERS = "-fsanitize=address,undefined"
# gcc 12 reports this of a valid `(c ? one_array : another)[i]`. clang does not.
FALSE_FINDINGS = {"76513 load of address  with insufficient space for an object of type 'struct MemPage *'"}

Record = dict[str, Any]
Measure = Callable[[list[str], Program, Path], Record]


def register_sanitized(parser: argparse.ArgumentParser) -> None:
    """Builds real programs with the address and undefined sanitizers: findings, and both speeds."""
    parser.add_argument("--peer", default="gcc", help="the compiler to compare with (gcc)")
    parser.add_argument("--only", default="sqlite,lua,zlib", help="comma-separated program names")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--at-least", type=float, default=0, help="bar on each compile's speed-up")
    parser.add_argument("--at-most", type=float, default=float("inf"), help="bar on each run's ratio")
    parser.set_defaults(check=sanitized)


def register_coverage(parser: argparse.ArgumentParser) -> None:
    """Builds real programs with --coverage, runs them, and compares what gcovr says of each line."""
    parser.add_argument("--peer", default="gcc", help="the compiler to compare with (gcc)")
    parser.add_argument("--only", default="zlib", help="comma-separated program names")
    parser.add_argument("--at-most", type=float, default=1, help="bar on each total, in percent off")
    parser.add_argument("--lines", action="store_true", help="list the lines that differ")
    parser.set_defaults(check=coverage, level="0")


def _chosen(arguments: argparse.Namespace) -> list[Program]:
    by_name = {program.name: program for program in SCALAR}
    return [by_name[name] for name in arguments.only.split(",")]


def _build(cc: list[str], program: Program, folder: Path) -> Record:
    """One file at a time, so that the times mean something."""
    objects = {unit: folder / f"{unit.stem}.o" for unit in program.units()}
    wall = sum(compile_unit(cc, program, unit, output).wall for unit, output in objects.items())
    linked = run([*cc, *objects.values(), "-o", folder / program.name, "-lm", "-lpthread", "-ldl"])
    if not linked.ok:
        raise Broken(f"link: {linked.reason}")
    return {"compile": wall, "binary": str(folder / program.name)}


def _of_peer(measure: Measure, peer: list[str], program: Program) -> Record:
    identity = repr((peer, Path(peer[0]).stat().st_mtime, program))
    folder = CACHE / "peers" / hashlib.sha256(identity.encode()).hexdigest()[:16]
    kept = folder / "record.json"
    if not kept.exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        kept.write_text(json.dumps(measure(peer, program, folder)))
    record: Record = json.loads(kept.read_text())
    return record


def _compare(
    arguments: argparse.Namespace, flag: str, measure: Measure, judge: Callable[[Program, Record, Record], bool]
) -> bool:
    cc, peer = ([*command(it), f"-O{arguments.level}", flag] for it in (arguments.cc, arguments.peer))
    programs, passed = _chosen(arguments), 0
    for program in programs:
        with tempfile.TemporaryDirectory() as folder:
            try:
                passed += judge(program, measure(cc, program, Path(folder)), _of_peer(measure, peer, program))
            except Broken as fault:
                print(f"{program.name:10}FAILED {fault}", flush=True)
    print(f"{passed} of {len(programs)} within the bars")
    return passed == len(programs)


def sanitized(arguments: argparse.Namespace) -> bool:
    def judge(program: Program, ours: Record, theirs: Record) -> bool:
        work = program.work()
        runs = [[run([it["binary"], *work], limit=600) for it in (ours, theirs)] for _ in range(arguments.runs)]
        our_run, their_run = runs[0]
        if (our_run.status, program.answer(our_run.stdout)) != (their_run.status, program.answer(their_run.stdout)):
            raise Broken(f"it ends otherwise than the peer's build: {our_run.reason}")
        found, expected = set(findings(our_run.stderr)), set(findings(their_run.stderr))
        for finding in expected & FALSE_FINDINGS - found:
            print(f"{program.name:10}the peer is wrong: {finding}")
            expected.remove(finding)
        for finding in sorted(found ^ expected):
            print(f"{program.name:10}only {'ours' if finding in found else 'the peer'}: {finding}")
        our_time, their_time = (min(pair[side].cpu for pair in runs) for side in (0, 1))
        speed_up, ratio = theirs["compile"] / ours["compile"], our_time / their_time
        compiling = f"{ours['compile']:9.2f}{theirs['compile']:9.2f}{speed_up:8.1f}x"
        print(f"{program.name:10}{len(found):9}{compiling}{our_time:9.2f}{their_time:9.2f}{ratio:8.2f}x", flush=True)
        return bool(found == expected and speed_up >= arguments.at_least and ratio <= arguments.at_most)

    print(" " * 10 + "".join(f"{it:>9}" for it in ("findings", "compile", "peer", "faster", "run", "peer", "time")))
    return _compare(arguments, SANITIZERS, _build, judge)


def _line_counts(cc: list[str], program: Program, folder: Path) -> Record:
    ran = run([_build(cc, program, folder)["binary"], *program.work()], limit=600)
    read = run(["gcovr", "--json", "-", "--root", program.tree(), folder], folder, limit=600)
    if failed := next((it for it in (ran, read) if not it.ok), None):
        raise Broken(failed.reason)
    return {
        f"{file['file']}:{line['line_number']}": line["count"]
        for file in json.loads(read.stdout)["files"]
        for line in file["lines"]
        if not line.get("gcovr/noncode")
    }


def coverage(arguments: argparse.Namespace) -> bool:
    def judge(program: Program, ours: Record, theirs: Record) -> bool:
        different = [line for line in {**theirs, **ours} if ours.get(line) != theirs.get(line)]
        for line in different if arguments.lines else []:
            print(f"{line}: {ours.get(line, '-')} (the peer: {theirs.get(line, '-')})")
        lines, were_run = (len(ours), len(theirs)), [sum(map(bool, it.values())) for it in (ours, theirs)]
        print(f"{program.name:10}" + "".join(f"{it:9}" for it in (*lines, *were_run, len(different))), flush=True)
        return all(100 * abs(a - b) <= arguments.at_most * b for a, b in (lines, were_run))

    print(" " * 10 + "".join(f"{it:>9}" for it in ("lines", "peer", "run", "peer", "differ")))
    return _compare(arguments, "--coverage", _line_counts, judge)
