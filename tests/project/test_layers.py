# SPDX-License-Identifier: MIT
"""Includes point only to earlier layers and never in a circle, and only the designer knows GTK."""

import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from rigs.penstock import PROJECT

SOURCE = PROJECT / "src"
PROGRAMS = ["cli", "designer"]
INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]', re.MULTILINE)
TOOLKIT = re.compile(r"adwaita|gdk|gsk|gtk")


def engine_layers() -> list[str]:
    listing = re.search(r"engine_layers = \[(.*?)\]", (SOURCE / "meson.build").read_text(), re.S)
    assert listing
    return re.findall(r"'(\w+)'", listing[1])


def forbidden_includes(layer: str, text: str) -> list[str]:
    engine = engine_layers()
    later = PROGRAMS if layer in PROGRAMS else [*engine[engine.index(layer) :], *PROGRAMS]
    return [
        header
        for header in INCLUDE.findall(text)
        if Path(header).parts[0] in {*later, ".."} - {layer}
        or (layer != "designer" and TOOLKIT.match(header))
    ]


def test_every_folder_is_a_layer() -> None:
    folders = {path.name for path in SOURCE.iterdir() if path.is_dir()}
    assert folders == {*engine_layers(), *PROGRAMS}


@pytest.mark.parametrize("layer", [*engine_layers(), *PROGRAMS])
def test_includes_point_to_earlier_layers(layer: str) -> None:
    found = [
        f"{path.relative_to(PROJECT)} includes {header}"
        for path in (SOURCE / layer).rglob("*.[ch]")
        for header in forbidden_includes(layer, path.read_text())
    ]
    assert found == []


@pytest.mark.parametrize(
    ("layer", "header"),
    [
        ("value", '"plan/plan.h"'),
        ("value", '"../plan/plan.h"'),
        ("runner", '"cli/cli.h"'),
        ("designer", '"cli/cli.h"'),
        ("preview", "<gtk/gtk.h>"),
        ("cli", "<adwaita.h>"),
    ],
)
def test_a_wrong_include_is_noticed(layer: str, header: str) -> None:
    assert forbidden_includes(layer, f"#include {header}\n") == [header[1:-1]]


def find_circle(includes: list[tuple[str, str]]) -> list[str]:
    """Among headers, or among the folders that lie side by side in one folder."""
    graph = defaultdict(set)
    for file, header in includes:
        graph[file].add(header)
        pairs = zip(Path(file).parents[::-1], Path(header).parents[::-1], strict=False)
        if apart := next(((a, b) for a, b in pairs if a != b), None):
            graph[str(apart[0])].add(str(apart[1]))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return sorted(set(error.args[1]))
    return []


def test_no_includes_go_in_a_circle() -> None:
    includes = [
        (str(path.relative_to(SOURCE)), header)
        for path in SOURCE.rglob("*.[ch]")
        for header in INCLUDE.findall(path.read_text())
    ]
    assert find_circle(includes) == []


def test_a_circle_is_noticed() -> None:
    assert find_circle([("a/b/x.c", "a/c/y.h"), ("a/c/d/z.c", "a/b/x.h")]) == ["a/b", "a/c"]
    assert find_circle([("a/x.h", "a/y.h"), ("a/y.h", "a/x.h")]) == ["a/x.h", "a/y.h"]


def test_no_folder_is_crowded() -> None:
    folders = [path for path in SOURCE.rglob("*") if path.is_dir()]
    assert [folder for folder in folders if len(list(folder.glob("*.c"))) > 32] == []
