# SPDX-License-Identifier: MIT
"""What all commands share: wrong usage, the locale and the output."""

import re
import subprocess

import pytest


def test_version(penstock):
    assert re.fullmatch(r"penstock \d+\.\d+\.\d+\n", penstock("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Commands:"),
        (["previw"], "did you mean “preview”?"),
        (["frobnicate"], "no command “frobnicate”\n"),
        (["check"], "PIPELINE is missing"),
        (["check", "a", "b"], "“b” is one too many"),
        (["preview", "p", "--recods=r"], "did you mean --records?"),
        (["preview", "p", "--records"], "--records"),
        (["preview", "p", "--records", "r", "--sample", "s"], "not both"),
        (["preview", "p", "--limit", "0"], "--limit takes a whole number"),
        (["preview", "p", "--limit", "1e3"], "not “1e3”"),
        (["preview", "p", "--now", "today"], "--now takes a time"),
        (["preview", "p", "--target", "nosuch:x"], "A target must be one of"),
        (["eval", "a"], "--lang is missing"),
        (["eval", "--lang", "perl", "a"], "no language “perl”"),
    ],
)
def test_wrong_usage(penstock, arguments, message):
    done = penstock(*arguments, status=2)
    assert message in done.stderr
    assert not done.stdout


@pytest.mark.parametrize("locale", ["C", "POSIX", "tr_TR.ISO-8859-9"])
def test_text_is_utf8_in_any_locale(penstock, locale):
    env = {"LC_ALL": locale}
    done = penstock("eval", "--lang", "lat", "[upper_case('éi'), `1.5`]", stdin="{}", env=env)
    assert done.stdout == '["ÉI",1.5]\n'
    assert "“é”" in penstock("eval", "--lang", "é", "a", status=2, env=env).stderr
    assert "[OPTION…]" in penstock("eval", "--help", env=env).stdout


@pytest.mark.parametrize("arguments", [["--version"], ["check", "-h"], ["eval", "--lang=lat", "@"]])
def test_a_failed_write_is_an_error(penstock, arguments):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            [penstock.path, *arguments],
            input=b"1\n2\n",
            stdout=full,
            stderr=subprocess.PIPE,
            check=False,
        )
    assert done.returncode == 1
    assert done.stderr.count(b"cannot write the output") == 1
