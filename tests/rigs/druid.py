# SPDX-License-Identifier: MIT
"""Apache Druid's own classes, from Maven Central, behind harnesses that the tests bring.

A harness is a Java file whose `main` calls `Rig.serve` (see Rig.java):

    with druid.harness(druid.ENGINE, Path(__file__).with_name("Engine.java")) as engine:
        answers = engine.ask([{"expression": "1 + 1"}, ...])
"""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from rigs import java, maven
from rigs.java import Harness as Harness  # noqa: PLC0414

# Neither is on Maven Central, and nothing here needs them.
WITHOUT = ("org.hyperic:*", "com.fasterxml.jackson.jaxrs:jackson-jaxrs-smile-provider")


@dataclass(frozen=True)
class Jars:
    """Modules of one release, each a `group:artifact`, with all that they depend on."""

    version: str
    modules: tuple[str, ...]
    without: tuple[str, ...] = WITHOUT

    def classpath(self) -> str:
        return maven.classpath(
            *(f"{module}:{self.version}" for module in self.modules),
            bom=f"org.apache.druid:druid:{self.version}",
            without=self.without,
        )


# Expressions, filters, input formats, tasks and segments.
ENGINE = Jars("37.0.0", ("org.apache.druid:druid-indexing-service",))
# The SQL planner and the servers, in the newest release whose druid-sql could be had.
PLANNER = Jars("33.0.0", ("org.apache.druid:druid-services",), without=WITHOUT[:1])


def harness(jars: Jars, source: Path, *more_sources: Path) -> AbstractContextManager[Harness]:
    return java.harness(
        jars.classpath(), source, *more_sources, Path(__file__).with_name("Rig.java")
    )
