# SPDX-License-Identifier: MIT
"""Druid's engine and planner, which start when a test first asks for them."""

from collections.abc import Iterator

import pytest

from druid import oracle


@pytest.fixture(scope="session")
def druid() -> Iterator[oracle.Druid]:
    with oracle.start() as started:
        yield started
