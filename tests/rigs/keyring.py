# SPDX-License-Identifier: MIT
"""GNOME's keyring, unlocked, on the display's own bus."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rigs import cache
from rigs.process import daemon


def _is_on_the_bus() -> bool:
    bus = ["dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/"]
    question = ["org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets"]
    return "true" in subprocess.check_output([*bus, *question], text=True)


@contextmanager
def start(folder: Path) -> Iterator[None]:
    unlock = 'printf password | exec "$0" --foreground --unlock --components=secrets'
    command = ["bash", "-c", unlock, cache.program("gnome-keyring-daemon")]
    home = {"HOME": str(folder), "XDG_DATA_HOME": str(folder / "keys")}
    with daemon(command, folder / "keyring.log", home) as server:
        server.wait_for(lambda: list(folder.glob("keys/keyrings/*.keyring")), "its keyring")
        server.wait_for(_is_on_the_bus, "it was on the bus")
        yield
