"""Builds real projects with their own build systems, runs their own tests, and compares with gcc."""

import argparse
import statistics
from pathlib import Path

from findings import differences
from process import command, report
from recipes import LARGE, Project, small
from sources import CACHE, debian_source
from workshop import Workshop

FOLDER = CACHE / "projects"
# gcc's build is only read for its symbols, which do not depend on these.
CHEAPLY = ("-O0", "-g0", "-w")
INSTALLED_PACKAGES = Path("/var/lib/dpkg/status")
TIMED_RUNS = 3


class Failure(Exception):
    pass


def register(parser: argparse.ArgumentParser) -> None:
    """Runs real projects' own tests, and compares their findings and symbols with gcc's."""
    parser.add_argument("--only", help="comma-separated project names")
    parser.add_argument("--resume", action="store_true", help="skip the steps that have succeeded")
    parser.add_argument("--time", action="store_true", help="only time the builds, beside gcc's")
    parser.set_defaults(check=_check)


def _step(shop: Workshop, step: str, script: str) -> None:
    if shop.has_run(step, script):
        return
    done = shop.run(step, script)
    print(f"{shop.folder.name}: {step} took {done.wall:.0f} s", flush=True)
    if not done.ok:
        raise Failure(f"{step} failed; see {shop.log(step)}")


def _configured(project: Project, name: str, cc: str, resume: bool) -> Workshop:
    shop = Workshop(FOLDER / name)
    if not (resume and shop.has_run("configure", project.configure)):
        shop.clear()
        shop.add("tree", _tree(project.source))
    shop.use_compiler(command(cc))
    _step(shop, "configure", project.configure)
    return shop


def _tree(source: str | Path) -> Path:
    return source if isinstance(source, Path) else debian_source(source)


def _build(project: Project, shop: Workshop) -> None:
    _step(shop, "build", project.build)
    for name, source in project.beside.items():
        shop.add(name, _tree(source))
    if project.probe:
        _step(shop, "probe", project.probe)


def _reference(project: Project, resume: bool) -> Workshop:
    """gcc's build. It is kept until a package is installed, which configure might find."""
    name = f"{project.name}-gcc"
    log = Workshop(FOLDER / name).log("configure")
    is_current = log.exists() and log.stat().st_mtime > INSTALLED_PACKAGES.stat().st_mtime
    shop = _configured(project, name, "gcc", resume or is_current)
    shop.use_compiler(command("gcc"), *CHEAPLY)
    _build(project, shop)
    return shop


def _verify(project: Project, arguments: argparse.Namespace) -> None:
    shop = _configured(project, project.name, arguments.cc, arguments.resume)
    _build(project, shop)
    unlisted = differences(project, _reference(project, arguments.resume), shop)
    for line in unlisted:
        print(f"{project.name}: against gcc's {line}", flush=True)
    for name, script in project.tests.items():
        _step(shop, f"test-{name}", script)
    if unlisted:
        raise Failure(f"{len(unlisted)} lines differ from gcc's")


def _build_seconds(project: Project, cc: str) -> float:
    shop = _configured(project, f"{project.name}-timed", cc, resume=False)
    built = shop.run("build", project.build)
    if not built.ok:
        raise Failure(f"build failed; see {shop.log('build')}")
    return built.wall


def _time(project: Project, arguments: argparse.Namespace) -> None:
    sides = (arguments.cc, "gcc")
    rounds = [[_build_seconds(project, cc) for cc in sides] for _ in range(TIMED_RUNS)]
    ours, theirs = zip(*rounds)
    ratio = statistics.median(theirs) / statistics.median(ours)
    print(f"{project.name}: {_spread(ours)}, gcc {_spread(theirs)}: {ratio:.1f}x", flush=True)


def _spread(seconds: tuple[float, ...]) -> str:
    return f"{statistics.median(seconds):.1f} s ({min(seconds):.1f} to {max(seconds):.1f})"


def _fault(project: Project, arguments: argparse.Namespace) -> str | None:
    try:
        (_time if arguments.time else _verify)(project, arguments)
    except Failure as failure:
        return str(failure)
    return None


def _check(arguments: argparse.Namespace) -> bool:
    known = {project.name: project for project in (*small(arguments.level), *LARGE)}
    names = arguments.only.split(",") if arguments.only else list(known)
    if unknown := set(names) - known.keys():
        raise SystemExit(f"no such project: {min(unknown)}; there are {', '.join(known)}")
    return report({name: _fault(known[name], arguments) for name in names})
