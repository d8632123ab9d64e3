# SPDX-License-Identifier: MIT
"""The two systems that build-aux/check-installs has installed Penstock in."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from rigs.penstock import PROJECT
from runner.loading import Target
from shipping.installed import ROWS, open_designer, preview_example

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]


@dataclass
class System:
    root: Path
    prefix: str
    home: Path

    def command(self, *arguments, shared=()):
        """Nothing of this computer's is in sight but the home and `shared`."""
        binds = [word for path in shared for word in ("--bind", path, path)]
        return [
            *("bwrap", "--ro-bind", self.root, "/", "--dev", "/dev", "--proc", "/proc"),
            *("--tmpfs", "/tmp", "--bind", self.home, "/root", *binds, "--chdir", "/root"),
            *("--unshare-pid", "--die-with-parent", "--setenv", "HOME", "/root"),
            *("--setenv", "PATH", "/usr/local/bin:/usr/bin", *arguments),
        ]

    def count_rows(self, database):
        return {table: len(Target("sqlite", self.home / database).rows(table)) for table in ROWS}


@pytest.fixture(params=[("packages", "/usr"), ("git", "/usr/local")], ids=lambda way: way[0])
def system(request, tmp_path):
    name, prefix = request.param
    return System(Path(os.environ["PENSTOCK_WORK_DIR"]) / name, prefix, tmp_path)


def test_the_runner_loads_the_example(system):
    example = f"{system.prefix}/share/penstock/examples/orders/pipeline.json"
    command = system.command("penstock", "run", example, "--target=sqlite:orders.db")
    assert subprocess.run(command, check=False).returncode == 3
    assert system.count_rows("orders.db") == ROWS


def test_the_designer_previews_and_deploys_the_example(system, display, tmp_path):
    bus = re.findall("path=([^,]+)", os.environ["DBUS_SESSION_BUS_ADDRESS"])
    shared = ["/tmp/.X11-unix", os.environ["XDG_RUNTIME_DIR"], *bus]
    command = system.command("penstock-designer", shared=shared)
    with open_designer(command, display, tmp_path / "designer.log") as window:
        preview_example(window, system.root.name)
        window.press("Deploy…")
        window.press("Check")
        window.wait_for_text("CREATE TABLE", "DDL")
        window.press("Deploy")
        window.find("3 failures are set aside.")
    assert system.count_rows(".local/share/penstock/examples/orders/orders.db") == ROWS


def test_every_icon_is_in_the_theme(system):
    files = [*PROJECT.glob("ui/*.ui"), *PROJECT.glob("src/designer/**/*.c")]
    used = {name for path in files for name in re.findall(r"[\w-]+-symbolic", path.read_text())}
    present = {path.name.split(".")[0] for path in system.root.glob("usr/share/icons/Adwaita/**/*")}
    assert used
    assert used <= present


def test_the_desktop_opens_pipelines_in_it(system):
    share = system.root / system.prefix[1:] / "share"
    assert "pipeline.json" in (share / "mime/globs2").read_text()
    associations = (share / "applications/mimeinfo.cache").read_text()
    assert "application/x-penstock-pipeline+json=dev.penstock.Penstock.desktop" in associations
    assert (share / "icons/hicolor/scalable/apps/dev.penstock.Penstock.svg").is_file()
