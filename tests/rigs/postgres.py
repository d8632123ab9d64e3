# SPDX-License-Identifier: MIT
"""A PostgreSQL server, from Debian's package."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from rigs.cache import Unavailable
from rigs.process import HOST, daemon, free_ports

USER = "tester"
PASSWORD = "postgres/rig pass@word"
ESCAPED_PASSWORD = "postgres%2Frig%20pass%40word"


def program(name: str) -> str:
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if not found:
        raise Unavailable("PostgreSQL is not installed")
    return str(found[-1])


@dataclass(frozen=True)
class Database:
    port: int
    name: str

    @property
    def uri(self) -> str:
        return f"postgresql://{USER}:{ESCAPED_PASSWORD}@{HOST}:{self.port}/{self.name}"

    def execute(self, sql: str) -> str:
        options = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "-vON_ERROR_STOP=1"]
        done = subprocess.run(
            [program("psql"), *options, self.uri],
            input=sql,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "PGTZ": "UTC", "PGCLIENTENCODING": "UTF8"},
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        return done.stdout

    def drop(self) -> None:
        Database(self.port, "postgres").execute(f"DROP DATABASE {self.name} WITH (FORCE)")

    def query(self, sql: str) -> list[dict[str, Any]]:
        rows = self.execute(f"SELECT to_jsonb(q) FROM ({sql}) q")
        return [json.loads(line, parse_float=Decimal) for line in rows.split("\n") if line]


@dataclass(frozen=True)
class Postgres:
    port: int
    folder: Path
    restart: Callable[[], None]

    def create_database(self) -> Database:
        """One that no other test uses."""
        name = f"db_{uuid.uuid4().hex[:12]}"
        Database(self.port, "postgres").execute(f"CREATE DATABASE {name}")
        return Database(self.port, name)


@contextmanager
def start(*settings: str) -> Iterator[Postgres]:
    """`settings` are each NAME=VALUE."""
    (port,) = free_ports(1)
    # The server refuses to run as root, and no one else can enter pytest's folders.
    as_nobody = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    as_owner = [*as_nobody, "--pdeathsig=QUIT"] if os.getuid() == 0 else []
    with tempfile.TemporaryDirectory(prefix="postgres-") as name, ExitStack() as running:
        folder = Path(name)
        (folder / "password").write_text(PASSWORD)
        if as_owner:
            shutil.chown(folder, "nobody")
        initdb = [program("initdb"), "--no-sync", "--encoding=UTF8", "--locale=C", "--auth=md5"]
        login = [f"--username={USER}", f"--pwfile={folder / 'password'}"]
        subprocess.run(
            [*as_owner, *initdb, *login, folder / "data"], cwd="/", check=True, capture_output=True
        )
        options = [
            f"listen_addresses={HOST}",
            f"port={port}",
            "unix_socket_directories=",
            *settings,
        ]
        command = [*as_owner, program("postgres"), f"-D{folder / 'data'}"]

        def restart() -> None:
            """SIGQUIT is as good as a crash."""
            running.close()
            server = running.enter_context(
                daemon(
                    [*command, *(f"--{option}" for option in options)],
                    folder / "postgres.log",
                    stop=signal.SIGQUIT,
                )
            )
            server.wait_for(lambda: "ready to accept" in server.output(), "PostgreSQL was ready")

        restart()
        yield Postgres(port, folder, restart)
