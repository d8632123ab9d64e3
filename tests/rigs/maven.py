# SPDX-License-Identifier: MIT
"""Jars from Maven Central."""

import hashlib
from pathlib import Path

from rigs import cache

COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"


def classpath(*artifacts: str) -> str:
    """A Java class path with each `group:artifact:version` and all that it depends on."""

    def fill(folder: Path) -> None:
        mvn = cache.program("mvn")
        folder.mkdir()
        pom = folder / "pom.xml"
        pom.write_text(_pom(artifacts))
        output = f"-DoutputDirectory={folder}"
        cache.download(artifacts[0], mvn, "-B", "-q", "-f", pom, COPY_DEPENDENCIES, output)

    digest = hashlib.sha256(" ".join(artifacts).encode()).hexdigest()[:12]
    return str(cache.entry(f"{artifacts[0].split(':')[1]}-{digest}", fill) / "*")


def _pom(artifacts: tuple[str, ...]) -> str:
    dependencies = "".join(f"<dependency>{_coordinates(a)}</dependency>" for a in artifacts)
    return (
        f"<project><modelVersion>4.0.0</modelVersion>{_coordinates('dev.penstock:rig:1')}"
        f"<dependencies>{dependencies}</dependencies></project>"
    )


def _coordinates(artifact: str) -> str:
    group, name, version = artifact.split(":")
    return f"<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>"
