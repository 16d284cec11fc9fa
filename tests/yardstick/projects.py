"""Builds real projects with their own build systems, and runs their own tests."""

import argparse
import difflib
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from process import command, report
from sources import CACHE, debian_source

SAMPLES = Path(__file__).resolve().parent / "samples"
JOBS = f"-j{os.cpu_count()}"


@dataclass(frozen=True)
class Project:
    name: str
    # Shell commands, run in an empty folder with $SOURCE, $CC and $CFLAGS set.
    configure: str
    build_and_test: str
    # The header in which the configure step records what it found.
    findings: str
    package: str | None = None

    def source(self) -> Path:
        return debian_source(self.package) if self.package else SAMPLES


def _autotools(package: str, flags: str, findings: str) -> Project:
    configure = f'"$SOURCE/configure" --disable-static {flags}'
    return Project(package, configure, f"make {JOBS} && make {JOBS} check", findings, package)


CMAKE_TEST = f"cmake --build . {JOBS} && ctest --output-on-failure --no-tests=error"
PROJECTS = (
    _autotools("pcre2", "--enable-jit", "src/config.h"),
    _autotools("xz-utils", "", "config.h"),
    _autotools("libpng1.6", "", "config.h"),
    Project(
        "expat",
        'cmake -DCMAKE_BUILD_TYPE=RelWithDebInfo -DEXPAT_BUILD_DOCS=OFF "$SOURCE/expat"',
        CMAKE_TEST,
        "expat_config.h",
        "expat",
    ),
    Project("cmake-sample", 'cmake "$SOURCE"', CMAKE_TEST, "config.h"),
    Project("meson-sample", 'meson setup . "$SOURCE"', "meson test", "config.h"),
)


def register(parser: argparse.ArgumentParser) -> None:
    """Runs real projects' own tests, and compares what their configure steps find with gcc's."""
    parser.add_argument("--only", help="comma-separated project names")
    parser.set_defaults(check=_check)


def _step(script: str, project: Project, folder: Path, cc: str, level: str) -> bool:
    settings = {"SOURCE": str(project.source()), "CC": cc, "CFLAGS": f"-O{level}"}
    with (folder / "log").open("a") as log:
        environment = os.environ | settings
        shell = ["sh", "-c", script]
        done = subprocess.run(
            shell, cwd=folder, env=environment, stdout=log, stderr=log, check=False
        )
    return done.returncode == 0


def _configure(project: Project, folder: Path, cc: str, level: str) -> bool:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return _step(project.configure, project, folder, cc, level)


def _differences(project: Project, ours: Path, level: str) -> list[str]:
    reference = CACHE / "projects" / f"{project.name}-gcc-O{level}"
    if not (reference / project.findings).exists():
        _configure(project, reference, "gcc", level)
    theirs, mine = ((side / project.findings).read_text().splitlines() for side in (reference, ours))
    return [line for line in difflib.ndiff(theirs, mine) if line.startswith(("- #", "+ #"))]


def _fault(project: Project, cc: str, level: str) -> str | None:
    folder = CACHE / "projects" / project.name
    if not _configure(project, folder, cc, level):
        return f"configuring failed; see {folder}/log"
    for line in _differences(project, folder, level):
        print(f"{project.name}: against gcc's {project.findings}: {line}")
    if not _step(project.build_and_test, project, folder, cc, level):
        return f"building or testing failed; see {folder}/log"
    return None


def _check(arguments: argparse.Namespace) -> bool:
    cc = shlex.join(command(arguments.cc))
    chosen = [it for it in PROJECTS if not arguments.only or it.name in arguments.only.split(",")]
    return report({project.name: _fault(project, cc, arguments.level) for project in chosen})
