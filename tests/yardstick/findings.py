"""Compares two builds of a project: what configuring found, and the symbols that the products export."""

import difflib
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from recipes import Project
from workshop import Workshop

SYMBOL = re.compile(
    r"^ *\d+: \w+ +(?P<size>\w+) (?P<kind>\w+) +(?P<binding>\w+) +(?P<visibility>\w+)"
    r" +(?P<section>\w+) (?P<name>\S+)",
    re.MULTILINE,
)
LONGEST_LINE = 12


def differences(project: Project, reference: Workshop, shop: Workshop) -> list[str]:
    """The lines that only gcc's tree has (-) or only ours (+), but for those that the project lists."""
    theirs, ours = _facts(project, reference), _facts(project, shop)
    return [
        f"{name}: {line}"
        for name in sorted(theirs.keys() | ours.keys())
        for line in _changes(theirs.get(name, []), ours.get(name, []))
    ]


def _changes(theirs: list[str], ours: list[str]) -> Iterator[str]:
    for line in list(difflib.unified_diff(theirs, ours, n=0))[2:]:
        if not line.startswith("@@"):
            yield line


def _facts(project: Project, shop: Workshop) -> dict[Path, list[str]]:
    texts = [*_files(shop.tree, project.findings), *([shop.log("probe")] if project.probe else [])]
    facts = {file: file.read_text(errors="replace") for file in texts}
    facts |= {file: _exports(file) for file in _files(shop.tree, project.products)}
    return {
        file.relative_to(shop.folder): list(_lines(text, project.differences))
        for file, text in facts.items()
    }


def _files(tree: Path, patterns: tuple[str, ...]) -> Iterator[Path]:
    for pattern in patterns:
        if not (files := sorted(tree.glob(pattern))):
            raise SystemExit(f"{tree} has no {pattern}")
        yield from files


def _lines(text: str, listed: tuple[str, ...]) -> Iterator[str]:
    """What is left to compare. A long list, as of flags, gives a line for each word."""
    for pattern in listed:
        text = re.sub(pattern, "", text, flags=re.MULTILINE)
    for words in map(str.split, text.splitlines()):
        if len(words) > LONGEST_LINE:
            yield from (f"{words[0][:40]} ... {word}" for word in words)
        elif words:
            yield " ".join(words)


def _exports(file: Path) -> str:
    """A line for each symbol that others can link to. The size of data is part of the interface."""
    table = "--syms" if file.suffix == ".a" else "--dyn-syms"
    listing = subprocess.check_output(["readelf", "--wide", table, file], text=True)
    lines = {
        " ".join(symbol.group("name", "kind", "binding", "visibility"))
        + (f" {symbol['size']}" if symbol["kind"] in ("OBJECT", "TLS") else "")
        for symbol in SYMBOL.finditer(listing)
        if symbol["binding"] != "LOCAL" and symbol["section"] != "UND"
    }
    return "\n".join(sorted(lines))
