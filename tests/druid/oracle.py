# SPDX-License-Identifier: MIT
"""Asks Druid for the values of expressions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rigs import druid

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Druid:
    engine: druid.Harness
    planner: druid.Harness


@contextmanager
def start() -> Iterator[Druid]:
    with (
        druid.harness(druid.ENGINE, HERE / "Engine.java") as engine,
        druid.harness(druid.PLANNER, HERE / "Planner.java") as planner,
    ):
        yield Druid(engine, planner)
