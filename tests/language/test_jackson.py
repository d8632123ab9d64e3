# SPDX-License-Identifier: MIT
"""pipeline.json's expressions beside jmespath-jackson, the library that LAT builds on.

PENSTOCK_SEEDS=100-199 tries those seeds instead of the usual few; `-s` shows the counts."""

import json
import os
import random
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from language.jackson_cases import make_expression, make_record
from rigs import java, maven

FIRST, _, LAST = os.environ.get("PENSTOCK_SEEDS", "0-2").partition("-")
N_EXPRESSIONS, N_RECORDS, N_IN_A_PIPELINE = 200, 8, 20
FAILED = "the record fails"
# The second is for a form that LAT documents, although its library gives null.
WARNINGS = {"vendor-differs", "implicit-projection"}


@pytest.fixture(scope="module")
def library():
    classpath = maven.classpath("io.burt:jmespath-jackson:0.6.0")
    with java.harness(classpath, Path(__file__).with_name("Jackson.java")) as harness:
        yield harness


def read(text):
    """Numbers are alike if their values are, and neither is like a boolean."""

    def number(digits):
        return ("number", Decimal(digits))

    return json.loads(text, parse_float=number, parse_int=number)


def read_theirs(text):
    """Java 17 writes some doubles with more digits than they need."""
    return read(json.dumps(json.loads(text)))


def preview(penstock, folder, expressions, records):
    """Each expression's results, or None if one is refused; and the diagnostics."""
    tables = {f"t{n}": {"columns": {"id": "id", "v": e}} for n, e in enumerate(expressions)}
    (folder / "p.json").write_text(json.dumps({"version": 2, "transform": {"tables": tables}}))
    (folder / "in.jsonl").write_text("\n".join(records) + "\n")
    done = penstock("preview", "p.json", "--records=in.jsonl", "--json", cwd=folder, status=None)
    report = read(done.stdout)
    if not report.get("tables"):
        return None, report["diagnostics"]
    rows = [dict(table["rows"]) for table in report["tables"]]
    ids = [read(record)["id"] for record in records]
    return [[values.get(id_, FAILED) for id_ in ids] for values in rows], report["diagnostics"]


def judge_alone(penstock, folder, expression, record, theirs):
    results, diagnostics = preview(penstock, folder, [expression], [record])
    codes = {diagnostic["code"] for diagnostic in diagnostics}
    if (results[0][0] if results else FAILED) == theirs:
        return "same"
    # A literal of the wrong type is an error here, also where the library would never come to it.
    if not results and "argument-type" in codes:
        return "refused"
    if results and codes & WARNINGS:
        return "warned"
    return f"{expression} on {record} gives {results or diagnostics}, not {theirs}"


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_no_silent_difference(penstock, library, tmp_path, seed):
    rng = random.Random(seed)
    records = [make_record(rng, number) for number in range(N_RECORDS)]
    expressions = [make_expression(rng) for _ in range(N_EXPRESSIONS)]
    answers = library.ask({"expression": e, "records": records} for e in expressions)
    expected, verdicts = {}, Counter()
    for expression, answer in zip(expressions, answers, strict=True):
        if "rejected" in answer:
            results, _ = preview(penstock, tmp_path, [expression], records)
            verdicts["same" if not results else f"{expression} is rejected: {answer}"] += N_RECORDS
        else:
            results = answer["results"]
            expected[expression] = [
                read_theirs(r["json"]) if "json" in r else FAILED for r in results
            ]
    accepted = list(expected)
    for start in range(0, len(accepted), N_IN_A_PIPELINE):
        some = accepted[start : start + N_IN_A_PIPELINE]
        together, _ = preview(penstock, tmp_path, some, records)
        for n, expression in enumerate(some):
            alone = (
                [together[n]] if together else preview(penstock, tmp_path, [expression], records)[0]
            )
            ours = alone[0] if alone else [FAILED] * N_RECORDS
            for record, mine, theirs in zip(records, ours, expected[expression], strict=True):
                same = mine == theirs
                verdicts[
                    "same" if same else judge_alone(penstock, tmp_path, expression, record, theirs)
                ] += 1
    counts = {verdict: verdicts.pop(verdict, 0) for verdict in ("same", "warned", "refused")}
    print(counts)
    assert not verdicts, "\n".join(sorted(verdicts, key=len)[:5])
    assert counts["same"] > 0.85 * sum(counts.values())
    assert (
        sum(r not in (None, FAILED) for rs in expected.values() for r in rs)
        > N_EXPRESSIONS * N_RECORDS / 3
    )


def write_pipeline(folder, columns, records, name="in.jsonl", **more):
    pipeline = {
        "version": 2,
        "transform": {"file_groups": {"g": {"tables": {"t": {"columns": columns}}}}},
    }
    pipeline["source"] = {"type": "local", "file_groups": {"g": {"prefix": name}}}
    (folder / "p.json").write_text(json.dumps(pipeline | more))
    (folder / name).write_text(records)
    return folder / "p.json"


@pytest.mark.parametrize(
    ("expression", "record", "value", "code"),
    [
        ("sum(x)", "[0.1, 0.2]", "0.30000000000000004", "as-doubles"),
        ("sum(map(&add(@, `0`), x))", "[0.1, 0.2]", "0.3", None),
        ("x == `9007199254740992`", "9007199254740993", "true", "as-doubles"),
        ("contains(x, to_number('1'))", "[1]", "false", "unlike-numbers"),
        ("to_number(x)", '"9007199254740993"', "9007199254740993", "vendor-differs"),
        ("x", "0.1234567890123456789", "0.1234567890123456789", "vendor-differs"),
        ("x", "9007199254740993", "9007199254740993", None),
    ],
)
def test_traps_get_a_hint_and_digits_are_kept(penstock, tmp_path, expression, record, value, code):
    path = write_pipeline(tmp_path, {"v": expression}, f'{{"x": {record}}}\n')
    report = read(penstock("preview", path, "--json").stdout)
    assert report["tables"][0]["rows"] == [[read(value)]]
    assert [diagnostic["code"] for diagnostic in report["diagnostics"]] == [code] * bool(code)
    penstock("export", path, "--as=vendor", status=int(code == "vendor-differs"))
