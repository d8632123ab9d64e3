# SPDX-License-Identifier: MIT
"""Druid's time patterns, against Joda-Time."""

import json
import random
import subprocess
from pathlib import Path

import pytest

from rigs import cache, maven

DATES = [
    "yyyy-MM-dd", "YYYY/M/d", "dd.MM.yy", "yyyyMMdd", "d MMM yyyy", "MMMM d, yyyy", "yyyy-DDD",
    "EEE, dd MMM yyyy", "EEEE d MMMM y G", "xxxx-'W'ww-e", "yyyy-MM", "MM/dd",
]  # fmt: skip
TIMES = [
    "HH:mm:ss", "H:m:s", "HHmmssSSS", "hh:mm a", "K:mm:ss a", "kk:mm", "HH:mm:ss.SSSSSS",
    "HH:mm:ss.S", "HH 'o''clock'", "[HH]",
]  # fmt: skip
OFFSETS = ["", "", "Z", "ZZ", " ZZZ"]
ZONES = ["UTC", "Europe/Oslo", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "-03:30"]
FORMAT = "TIME_FORMAT(MILLIS_TO_TIMESTAMP(CAST(\"value\" AS BIGINT)), '{}', '{}')"
PARSE = "TIME_PARSE(\"value\", '{}', '{}')"


def ask_joda(verb, cases):
    jars = maven.classpath("joda-time:joda-time:2.12.7")
    command = [cache.program("java"), "-cp", jars, Path(__file__).with_name("JodaOracle.java")]
    lines = "".join(f"{verb}\t{c['pattern']}\t{c['zone']}\t{c['value']}\n" for c in cases)
    return subprocess.check_output(command, input=lines, text=True).splitlines()


def ask_penstock(penstock, expression, cases):
    text = "".join(json.dumps(case) + "\n" for case in cases)
    done = penstock("eval", "--lang", "druid", expression, stdin=text)
    return [json.loads(line) or "" for line in done.stdout.splitlines()]


def ask_for_each(penstock, frame, call, cases):
    """Druid takes only literals for them, so each pattern and zone is a branch of a CASE."""
    pairs = sorted({(case["pattern"], case["zone"]) for case in cases})
    branches = " ".join(
        f"WHEN {n} THEN " + call.format(pattern.replace("'", "''"), zone)
        for n, (pattern, zone) in enumerate(pairs)
    )
    numbered = [{**case, "n": pairs.index((case["pattern"], case["zone"]))} for case in cases]
    return ask_penstock(penstock, frame.format(f"CASE CAST(n AS BIGINT) {branches} END"), numbered)


def parse_with_penstock(penstock, cases):
    return ask_for_each(penstock, "CAST(TIMESTAMP_TO_MILLIS({}) AS VARCHAR)", PARSE, cases)


def differences(cases, ours, theirs):
    return [(case, a, b) for case, a, b in zip(cases, ours, theirs, strict=True) if a != b][:5]


@pytest.fixture(scope="module")
def moments():
    rng = random.Random(4)
    cases = [
        {
            "pattern": f"{rng.choice(DATES)} {rng.choice(TIMES)}{rng.choice(OFFSETS)}",
            "zone": rng.choice(ZONES),
            "value": str(rng.randrange(10**12, 17 * 10**11)),
        }
        for _ in range(1200)
    ]
    return cases, ask_joda("format", cases)


def test_formatting(penstock, moments):
    cases, texts = moments
    assert differences(cases, ask_for_each(penstock, "{}", FORMAT, cases), texts) == []


def test_parsing(penstock, moments):
    cases = [{**case, "value": text} for case, text in zip(*moments, strict=True)]
    theirs = ask_joda("parse", cases)
    assert sum(map(bool, theirs)) > 1100
    assert differences(cases, parse_with_penstock(penstock, cases), theirs) == []
