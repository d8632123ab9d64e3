# SPDX-License-Identifier: MIT
"""Java programs that answer each line of JSON with another, through `Lines.serve`."""

import hashlib
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from rigs import cache

OPENED = ["java.lang", "java.io", "java.nio", "sun.nio.ch", "jdk.internal.ref", "jdk.internal.misc"]
JAVA_OPTIONS = [
    "-Duser.timezone=UTC",
    "-Duser.language=en",
    "-Dfile.encoding=UTF-8",
    # A short life on few cores is over before the optimising compiler pays.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED),
]
NO_LOGGING = '<Configuration><Loggers><Root level="off"/></Loggers></Configuration>'


class Harness:
    def __init__(self, process: subprocess.Popen[str], log: IO[str]) -> None:
        self._process, self._log = process, log

    def ask(self, requests: Iterable[object]) -> list[Any]:
        """An answer for each request. That of one which threw is {"rejected": REASON}."""
        lines = [json.dumps(request) + "\n" for request in requests]
        assert self._process.stdout
        # Both pipes would fill if one thread wrote everything before it read.
        with ThreadPoolExecutor(1) as writer:
            writer.submit(self._write, lines)
            answers = [self._process.stdout.readline() for _ in lines]
        if not all(answers):
            self._log.seek(0)
            raise ChildProcessError(f"the harness ended:\n{self._log.read()[-4000:]}")
        return [json.loads(answer) for answer in answers]

    def _write(self, lines: list[str]) -> None:
        assert self._process.stdin
        self._process.stdin.writelines(lines)
        self._process.stdin.flush()


def compile_java(classpath: str, sources: list[Path]) -> Path:
    def fill(folder: Path) -> None:
        folder.mkdir()
        (folder / "log4j2.xml").write_text(NO_LOGGING)
        options = ["-proc:none", "-encoding", "UTF-8", "-cp", classpath, "-d", str(folder)]
        subprocess.run([cache.program("javac"), *options, *sources], check=True)

    digest = hashlib.sha256(classpath.encode() + b"".join(s.read_bytes() for s in sources))
    return cache.entry(f"java-{sources[0].stem}-{digest.hexdigest()[:12]}", fill)


@contextmanager
def harness(classpath: str, source: Path, *more_sources: Path) -> Iterator[Harness]:
    """Runs the class in `source` for the length of the block. It starts in the background, with a
    temporary folder of its own."""
    classes = compile_java(
        classpath, [source, *more_sources, Path(__file__).with_name("Lines.java")]
    )
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w+") as log:
        options = [*JAVA_OPTIONS, f"-Djava.io.tmpdir={folder}", "-cp", f"{classes}:{classpath}"]
        process = subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", cache.program("java"), *options, source.stem],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
        )
        with process:
            try:
                yield Harness(process, log)
            finally:
                process.kill()
