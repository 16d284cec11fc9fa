"""Debian's own build of a random sample of its C packages: its flags, their tests, its checks of the result."""

import argparse
import itertools
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from process import command, in_parallel, report, stand_in_for_gcc, without_network
from sources import CACHE, debian_package, source_index

HERE = Path(__file__).resolve().parent
LOGS = CACHE / "package-logs"
NOT_COUNTED = "gcc fails too"
SECONDS = 900
# A package's name, in a list of dependencies.
NAME = re.compile(r"(?:^|[,|])\s*([a-z0-9][a-z0-9+.-]*)")


def register(parser: argparse.ArgumentParser) -> None:
    """Runs dpkg-buildpackage with the compiler in gcc's place. A failure counts if gcc succeeds."""
    parser.add_argument("--list", type=Path, default=HERE / "packages.txt")
    parser.add_argument("--only", help="comma-separated package names")
    parser.add_argument(
        "--draw", type=int, metavar="SEED", help="a fresh sample, in place of the list"
    )
    parser.add_argument("--count", type=int, default=100, help="the size of that sample (100)")
    parser.add_argument(
        "--largest", type=int, default=1024, help="its largest source, in KiB (1024)"
    )
    parser.add_argument("--names", action="store_true", help="only print the packages' names")
    parser.add_argument("--at-least", type=float, default=100, help="bar, in percent")
    parser.set_defaults(check=check)


def _records(text: str) -> Iterator[dict[str, str]]:
    for record in text.replace("\n ", " ").split("\n\n"):
        yield dict(line.partition(":")[::2] for line in record.splitlines())


def _written_in_c() -> set[str]:
    """The source packages of the programs that Debian's tags say are in C alone."""
    sources = set()
    for record in _records(subprocess.check_output(["apt-cache", "dumpavail"], text=True)):
        tags = {tag.strip() for tag in record.get("Tag", "").split(",")}
        if "implemented-in::c" in tags and "implemented-in::c++" not in tags:
            sources.add(record.get("Source", record["Package"]).split()[0])
    return sources


def _installed() -> set[str]:
    """The names of the installed packages, and those that they provide."""
    records = _records(Path("/var/lib/dpkg/status").read_text())
    return {
        name
        for record in records
        if record.get("Status", "").endswith(" installed")
        for name in NAME.findall(f"{record['Package']},{record.get('Provides', '')}")
    }


def _has_what_it_needs(record: dict[str, str], installed: set[str]) -> bool:
    needs = ",".join(filter(None, (record.get("Build-Depends"), record.get("Build-Depends-Arch"))))
    # dpkg is slow to ask, and most packages lack something that they need in any version, anywhere.
    plain = [need for need in needs.split(",") if need.strip() and not re.search(r"\[|<[^<=]", need)]
    if any(installed.isdisjoint(NAME.findall(need)) for need in plain):
        return False
    conflicts = record.get("Build-Conflicts", "")
    check = ["dpkg-checkbuilddeps", "-d", needs, "-c", conflicts, "/dev/null"]
    return subprocess.run(check, capture_output=True, check=False).returncode == 0


def _is_fetched(package: str) -> bool:
    try:
        debian_package(package)
    except subprocess.CalledProcessError:
        print(f"{package} is passed over: the mirror lacks its source", file=sys.stderr)
        return False
    return True


def _draw(seed: int, count: int, largest_kib: int, excluded: list[str]) -> list[str]:
    """C packages for amd64 that can be fetched, and built with what is installed.

    A seed gives the same on the same system.
    """
    wanted = _written_in_c() - set(excluded)
    candidates = {
        record["Package"].strip(): record
        for record in _records(source_index())
        if record.get("Package", "").strip() in wanted
        and {"any", "linux-any", "amd64", "any-amd64"} & set(record["Architecture"].split())
        and sum(map(int, record["Files"].split()[1::3])) <= largest_kib * 1024
    }
    order = random.Random(seed).sample(sorted(candidates), len(candidates))
    installed = _installed()
    buildable = (name for name in order if _has_what_it_needs(candidates[name], installed))
    return sorted(itertools.islice(filter(_is_fetched, buildable), count))


def _builds(package: str, cc: list[str], log: Path) -> bool:
    with tempfile.TemporaryDirectory() as name, log.open("w") as output:
        tools, tree, called = Path(name, "bin"), Path(name, "tree"), Path(name, "called")
        stand_in_for_gcc(tools, f': >{called}\nexec {shlex.join(cc)} "$@"')
        settings = {
            "PATH": f"{tools}:{os.environ['PATH']}",
            "DEB_BUILD_OPTIONS": "parallel=1",
            "LC_ALL": "C.UTF-8",
        }
        unpack = f"dpkg-source -x {debian_package(package)} {tree} && cd {tree}"
        # Some packages test network tools.
        build = without_network(f"{unpack} && dpkg-buildpackage -B -uc")
        done = subprocess.run(
            ["timeout", str(SECONDS), *build],
            cwd=name,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            check=False,
        )
        return done.returncode == 0 and called.exists()


def _fault(package: str, cc: list[str]) -> str | None:
    log, verdict = LOGS / f"{package}.log", LOGS / f"{package}.gcc"
    if _builds(package, cc, log):
        return None
    if not verdict.exists():
        verdict.write_text(str(_builds(package, command("gcc"), LOGS / f"{package}.gcc.log")))
    if verdict.read_text() != "True":
        return NOT_COUNTED
    errors = [line for line in log.read_text(errors="replace").splitlines() if "error:" in line]
    return f"{errors[0][-160:] if errors else 'failed'} (see {log})"


def check(arguments: argparse.Namespace) -> bool:
    LOGS.mkdir(parents=True, exist_ok=True)
    names = arguments.only.split(",") if arguments.only else arguments.list.read_text().split()
    if arguments.draw is not None:
        names = _draw(arguments.draw, arguments.count, arguments.largest, excluded=names)
    if arguments.names:
        print(*names, sep="\n")
        return True
    for name in names:
        debian_package(name)
    faults = dict(zip(names, in_parallel(lambda name: _fault(name, command(arguments.cc)), names)))
    if left_out := [name for name in names if faults[name] == NOT_COUNTED]:
        print(f"{NOT_COUNTED}:", *left_out)
    return report({n: f for n, f in faults.items() if f != NOT_COUNTED}, arguments.at_least)
