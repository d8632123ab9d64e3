# SPDX-License-Identifier: MIT
"""Includes point only to earlier layers, and only the designer knows GTK."""

import re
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
