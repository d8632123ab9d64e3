# SPDX-License-Identifier: MIT
"""The help, the man page and the shells' completion keep in step with the commands."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from rigs import web
from rigs.host import stop_personal_host
from rigs.penstock import PROJECT
from rigs.process import HOST, daemon
from rigs.shell import run_in_shell, type_and_complete


def find_options(text):
    return re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", text, re.MULTILINE)


@pytest.fixture(scope="module")
def helps(penstock):
    commands = re.findall(r"^  ([a-z-]+)  +[A-Z]", penstock("--help").stdout, re.MULTILINE)
    assert {"check", "preview", "eval"} <= set(commands)
    return {command: penstock(command, "--help").stdout for command in commands}


def find_example(text):
    return text.partition("Example:\n")[2].strip()


def test_help_is_a_command_too(penstock, helps):
    assert penstock("help", "run").stdout == helps["run"]


def test_every_example_works(penstock, helps, tmp_path):
    """One after the other, beside the example's files. One of its records is broken."""
    folder = shutil.copytree(PROJECT / "data/examples/orders", tmp_path / "orders")
    shutil.copy(folder / "pipeline.json", folder / "old.json")
    env = {"XDG_STATE_HOME": str(tmp_path), "PENSTOCK_CONNECTIONS": str(tmp_path)}
    statuses = {"eval": 1, "run": 3, "replay": 3}
    examples = {command: find_example(text) for command, text in helps.items()}
    assert all(line.startswith(f"penstock {name} ") for name, line in examples.items())

    serve = [penstock.path, *shlex.split(examples.pop("serve"))[1:], f"--listen={HOST}:0"]
    with daemon(["env", "-C", folder, *serve], tmp_path / "log", env) as server:
        server.wait_for(lambda: "Listening at" in server.output(), "it listened")

    with web.serve(lambda _: (200, [])) as registry:
        (tmp_path / "staging.properties").write_text(f"schema.registry.url={registry.url}\n")
        try:
            for command, line in examples.items():
                run_in_shell(penstock, line, folder, statuses.get(command, 0), env)
        finally:
            stop_personal_host(tmp_path)


def show_page(path):
    command = ["groff", "-k", "-man", "-Tutf8", "-ww", "-P-cbou", "-rLL=300n", path]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == ""
    return done.stdout


def test_the_man_page_has_every_option_and_example(penstock, helps):
    page = show_page(penstock.path.with_suffix(".1"))
    sections = re.split(r"^   penstock ", page.partition("EXIT STATUS")[0], flags=re.MULTILINE)
    for section, (command, text) in zip(sections[1:], helps.items(), strict=True):
        assert section.startswith(f"{command} ")
        assert [*find_options(section), "--help"] == find_options(text)
        assert find_example(text) in section
    sources = "".join(path.read_text() for path in PROJECT.glob("src/**/*.c"))
    for variable in set(re.findall(r'"(PENSTOCK_[A-Z_]+)"', sources)):
        assert variable in page


def test_the_designers_man_page_has_its_options():
    source = (PROJECT / "src/designer/application.c").read_text()
    options = re.findall(r'{ "([a-z-]+)", \S+, 0, G_OPTION_ARG', source)
    page = show_page(PROJECT / "src/designer/penstock-designer.1")
    assert find_options(page) == [f"--{option}" for option in options] != []


def offers(penstock, *words):
    return [line.split("\t")[0] for line in penstock("complete", *words).stdout.splitlines()]


def test_completion_offers_every_command_and_option(penstock, helps):
    assert offers(penstock, "") == ["words", *helps]
    for command, text in helps.items():
        assert offers(penstock, command, "-") == ["words", *find_options(text)]


@pytest.mark.parametrize(
    "words",
    [
        "init --to",
        "convert --to",
        "eval --lang",
        "export --as",
        "export --for",
    ],
)
def test_completion_offers_the_values_that_help_names(penstock, helps, words):
    command, option = words.split()
    named = re.search(rf" {option}=.*?(\S+, .+ or \S+)", helps[command])[1]
    assert offers(penstock, command, option, "") == ["words", *re.split(", | or ", named)]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_shell_completes(penstock, shell, tmp_path):
    (tmp_path / "my pipeline.json").touch()
    (tmp_path / "plugins").mkdir()
    (tmp_path / "plain.txt").touch()
    (tmp_path / "connections").mkdir()
    (tmp_path / "connections/staging.properties").touch()
    lines = {
        "conv\t": ["convert"],
        "convert my\t": ["convert", "my pipeline.json"],
        "convert --dr\t": ["convert", "--draft"],
        "convert --to d\t": ["convert", "--to", "druid"],
        "convert --to=s\t": ["convert", "--to=sql"],
        "convert --records=my\t": ["convert", "--records=my pipeline.json"],
        "reset --to=\t": ["reset", "--to=oldest"],
        "run --connection st\t": ["run", "--connection", "staging"],
        "export -o pl\tx": ["export", "-o", "plugins/x"],
    }
    path = f"{penstock.path.parent}:{os.environ['PATH']}"
    assert type_and_complete(shell, list(lines), tmp_path, path) == list(lines.values())
