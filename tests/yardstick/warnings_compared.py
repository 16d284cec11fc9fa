"""Our warnings beside gcc's: those that we miss, and those that would break a build with -Werror."""

import argparse
import hashlib
import re
import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from process import command, in_parallel, run
from programs import PROGRAMS
from sources import CACHE

PLACE = re.compile(r"(?P<file>[^\s:]+):(?P<line>\d+):(\d+:)? (?P<kind>warning|note): (?P<text>.*)")
FLAG = re.compile(r"\[-W([\w-]+)=?[\w-]*\]$")
# Two compilers may point at different lines of one statement.
NEARBY = 3


@dataclass
class Message:
    flag: str
    text: str
    places: list[tuple[str, int]]
    """Its own and those of its notes, which lead through macros."""

    def distance(self, other: "Message") -> int:
        pairs = ((ours, theirs) for ours in self.places for theirs in other.places)
        return min((abs(a[1] - b[1]) for a, b in pairs if a[0] == b[0]), default=NEARBY + 1)

    def matches(self, other: "Message") -> bool:
        return self.flag == other.flag and self.distance(other) <= NEARBY


@dataclass
class Unit:
    source: Path
    flags: list[str]
    folder: Path


@dataclass
class Comparison:
    found: list[Message]
    missed: list[Message]
    only_clang: list[Message]
    false: list[Message]


def register(parser: argparse.ArgumentParser) -> None:
    """Compares the warnings on the real programs with gcc's and clang's."""
    parser.add_argument("files", nargs="*", type=Path, help="these C files instead")
    parser.add_argument("--only", help="these programs, with commas between")
    parser.add_argument("--flags", default="-Wall -Wextra", help="the warnings (%(default)s)")
    parser.add_argument("--syntax-only", action="store_true", help="keep gcc from optimising")
    parser.add_argument("--at-least", type=float, default=90, help="percent of gcc's (90)")
    parser.set_defaults(check=check)


def _messages(printed: str) -> list[Message]:
    messages: list[Message] = []
    for found in filter(None, map(PLACE.fullmatch, printed.splitlines())):
        if found["kind"] == "warning":
            flag = FLAG.search(found["text"])
            messages.append(Message(flag[1] if flag else "", found[0], []))
        if messages:
            messages[-1].places.append((Path(found["file"]).name, int(found["line"])))
    return messages


def _peer(words: list[str], unit: Unit) -> list[Message]:
    """What a peer says of a unit. The programs never change, so it is asked only once."""
    argv = [*words, *unit.flags, str(unit.source)]
    key = hashlib.sha256(shlex.join(argv).encode() + unit.source.read_bytes()).hexdigest()
    kept = CACHE / "warnings" / key
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(run(argv, unit.folder, limit=1800).stderr)
    return _messages(kept.read_text())


def _compare(cc: list[str], gcc: list[str], unit: Unit) -> Comparison:
    finished = run([*cc, "-fsyntax-only", *unit.flags, unit.source], unit.folder, limit=600)
    if not finished.ok:
        raise SystemExit(f"{unit.source}: {finished.reason}")
    ours, theirs = _messages(finished.stderr), _peer(gcc, unit)
    extra = [it for it in ours if not any(map(it.matches, theirs))]
    # clang has other names for many, so the line alone must agree.
    clangs = _peer(["clang", "-fsyntax-only"], unit) if extra else []
    false = [it for it in extra if 0 not in map(it.distance, clangs)]
    missed = [it for it in theirs if not any(map(it.matches, ours))]
    return Comparison(
        found=[it for it in theirs if it not in missed],
        missed=missed,
        only_clang=[it for it in extra if it not in false],
        false=false,
    )


def check(arguments: argparse.Namespace) -> bool:
    cc, flags = command(arguments.cc), [f"-O{arguments.level}", *arguments.flags.split()]
    gcc = ["gcc", "-fsyntax-only"] if arguments.syntax_only else ["gcc", "-S", "-o", "/dev/null"]
    units = [Unit(file.resolve(), flags, file.resolve().parent) for file in arguments.files] or [
        Unit(source, [*flags, *program.flags], program.tree())
        for program in PROGRAMS
        if not arguments.only or program.name in arguments.only.split(",")
        for source in program.units()
    ]
    results = in_parallel(lambda unit: _compare(cc, gcc, unit), units)
    # A warning in a header counts once, however many units include it.
    counts: dict[str, Counter[str]] = {}
    for kind in ("found", "missed", "only_clang", "false"):
        messages = {(it.text, *it.places): it for each in results for it in getattr(each, kind)}
        counts[kind] = Counter(it.flag for it in messages.values())
        for message in messages.values() if kind != "found" else []:
            print(f"{kind}: {message.text}")
    given = counts["found"] + counts["missed"]
    for flag, count in given.most_common():
        print(f"-W{flag}: {counts['found'][flag]} of {count}")
    found, false = counts["found"].total(), counts["false"].total()
    print(f"{len(units)} units: {found} of gcc's {given.total()} warnings")
    print(f"{counts['only_clang'].total()} that only clang gives, {false} that neither gives")
    return false == 0 and bool(100 * found >= arguments.at_least * given.total())
