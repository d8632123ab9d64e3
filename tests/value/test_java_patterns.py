# SPDX-License-Identifier: MIT
"""Time patterns, against the JDK's DateTimeFormatter."""

import json
import random
import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest

from rigs import cache

DATES = [
    "yyyy-MM-dd", "uuuu/M/d", "dd.MM.yy", "yyyyMMdd", "d MMM yyyy", "MMMM d, yyyy", "yyyy-DDD",
    "EEE, dd MMM yyyy", "EEEE d MMMM y G", "YYYY-'W'ww-e", "yyyy QQQ MM dd",
]  # fmt: skip
TIMES = [
    "HH:mm:ss", "H:m:s", "HHmmssSSS", "hh:mm a", "K:mm:ss a", "kk:mm", "HH:mm:ss.SSSSSSSSS",
    "HH:mm[:ss[.SSS]]", "HH:mm:ss.n", "A", "HH 'o''clock'",
]  # fmt: skip
OFFSETS = ["", "", "X", "XX", "XXX", "XXXXX", "xxx", " Z", " ZZZZ", " ZZZZZ", " O", " VV", "[XXX]"]
ZONES = ["UTC", "Europe/Oslo", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "-03:30"]


def ask_jdk(verb, cases):
    command = [cache.program("java"), Path(__file__).with_name("TimeOracle.java")]
    lines = "".join(f"{verb}\t{c['pattern']}\t{c['zone']}\t{c['value']}\n" for c in cases)
    return subprocess.check_output(command, input=lines, text=True).splitlines()


def ask_penstock(penstock, expression, cases):
    """An empty answer stands for a failure."""
    text = "".join(json.dumps({**case, "n": n}) + "\n" for n, case in enumerate(cases))
    done = penstock("eval", "--lang", "lat", f"[n, {expression}]", stdin=text, status=None)
    answers = dict(map(json.loads, done.stdout.splitlines()))
    return [answers.get(n, "") for n in range(len(cases))]


@pytest.fixture(scope="module")
def moments():
    rng = random.Random(2)

    def make():
        second = datetime.fromtimestamp(rng.randrange(10**9, 17 * 10**8), UTC)
        pattern = (
            rng.choice(DATES) + rng.choice([" ", "'T'"]) + rng.choice(TIMES) + rng.choice(OFFSETS)
        )
        value = f"{second:%Y-%m-%dT%H:%M:%S}.{rng.randrange(10**9):09}Z"
        return {"pattern": pattern, "zone": rng.choice(ZONES), "value": value}

    cases = [make() for _ in range(3000)]
    return cases, ask_jdk("format", cases)


def differences(cases, ours, theirs):
    return [(case, a, b) for case, a, b in zip(cases, ours, theirs, strict=True) if a != b][:5]


def test_formatting(penstock, moments):
    cases, texts = moments
    ours = ask_penstock(penstock, "format_timestamp(value, pattern, zone)", cases)
    assert differences(cases, ours, texts) == []


def trim(instants):
    return [re.sub(r"\.0+Z", "Z", instant) for instant in instants]


def test_parsing(penstock, moments):
    cases = [{**case, "value": text} for case, text in zip(*moments, strict=True)]
    theirs = ask_jdk("parse", cases)
    ours = ask_penstock(penstock, "to_timestamp(value, pattern, zone)", cases)
    assert sum(map(bool, theirs)) > 2900
    assert differences(cases, trim(ours), theirs) == []


def test_damaged_text_is_never_read_as_another_time(penstock, moments):
    rng = random.Random(3)
    cases = []
    for case, text in zip(*moments, strict=True):
        at = rng.randrange(len(text))
        cases.append(
            {
                **case,
                "value": text[:at] + rng.choice(["", "0", "3", "9", "x", " "]) + text[at + 1 :],
            }
        )
    theirs = ask_jdk("parse", cases)
    ours = trim(ask_penstock(penstock, "to_timestamp(value, pattern, zone)", cases))
    assert sum(map(bool, ours)) > 0.9 * sum(map(bool, theirs))
    # Before 1970 the system's zone rules and the JDK's differ.
    theirs = [b if a >= "1970" else a for a, b in zip(ours, theirs, strict=True)]
    assert differences(cases, ours, theirs) == []


def test_zone_names(penstock):
    names = ["UTC", "GMT", "PST", "EDT", "CET", "JST"]
    days = ["2021-01-15", "2021-01-15", "2021-01-15", "2021-07-15", "2021-01-15", "2021-07-15"]
    pattern = "yyyy-MM-dd HH:mm z"
    cases = [
        {"pattern": pattern, "zone": "UTC", "value": f"{d} 12:00 {n}"}
        for d, n in zip(days, names, strict=True)
    ]
    ours = ask_penstock(penstock, "to_timestamp(value, pattern, zone)", cases)
    assert trim(ours) == ask_jdk("parse", cases)
