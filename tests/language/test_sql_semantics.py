# SPDX-License-Identifier: MIT
"""What the two SQL dialects share, against DuckDB on generated expressions."""

import json
import random
import re

import duckdb
import pytest

ROWS = [
    {"i": i, "j": j, "s": s}
    for i, j, s in [
        (3, -2, "ab"), (0, None, "a_b"), (None, None, None), (-7, 5, ""),
        (2, 2, " É%"), (1, 0, None),
    ]
]  # fmt: skip
# Each form's holes are filled with an integer (I), a text (S) or a boolean (B).
FORMS = {
    "I": [
        "(I + I)", "I - I", "I * I", "(- I)", "ABS(I)", "CHAR_LENGTH(S)", "STRPOS(S, 'b')",
        "COALESCE(I, I)", "NULLIF(I, I)", "CASE WHEN B THEN I WHEN B THEN I END",
        "CASE I WHEN I THEN I ELSE I END", "MOD(I, 3)",
    ],
    "S": [
        "(S || S)", "UPPER(S)", "LOWER(S)", "TRIM(S)", "REVERSE(S)",
        "REPLACE(S, 'a', COALESCE(S, 'c'))",

        "LEFT(S, 2)", "RIGHT(S, 1)", "COALESCE(SUBSTRING(S, 2, 2), '')",
        "CAST(I AS VARCHAR)", "COALESCE(S, S)",
        "CASE WHEN B THEN S ELSE S END",
    ],
    "B": [
        "B AND B", "B OR B", "(B OR B)", "NOT B", "I = I", "I <> I", "I < I", "I >= I", "S = S",
        "S > S", "I IS NULL", "S IS NOT NULL", "(B) IS TRUE", "(B) IS NOT FALSE", "I IN (I, I)",
        "I NOT IN (1, I)", "(I BETWEEN I AND I)", "(I NOT BETWEEN I AND I)", "S LIKE 'a%'",
        "S NOT LIKE '_b'", "S LIKE '%!_%' ESCAPE '!'", "(I IS DISTINCT FROM I)",
    ],
}  # fmt: skip
LEAVES = {"I": ["{i}", "{j}", "0", "1", "2"], "S": ["{s}", "'a'", "'B '"], "B": ["TRUE", "{i} > 0"]}
PIPELINES = {
    "ocient": (
        "CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'f' EXTRACT FORMAT json INTO t SELECT {}",
        {"i": "BIGINT($i)", "j": "BIGINT($j)", "s": "$s"},
    ),
    "druid": (
        """INSERT INTO t SELECT {} FROM TABLE(EXTERN('{{"type": "inline", "data": "x"}}',
        '{{"type": "json"}}')) EXTEND (i BIGINT, j BIGINT, s VARCHAR) PARTITIONED BY ALL""",
        {"i": "i", "j": "j", "s": "s"},
    ),
}


def generate(rng, kind, depth):
    if depth == 0:
        return rng.choice(LEAVES[kind])
    return re.sub(
        r"\b[ISB]\b",
        lambda hole: generate(rng, hole[0], rng.randrange(depth)),
        rng.choice(FORMS[kind]),
    )


@pytest.mark.parametrize("dialect", PIPELINES)
def test_generated_expressions(penstock, tmp_path, dialect):
    rng = random.Random(5)
    expressions = [generate(rng, kind, 4) for kind in "ISBB" for _ in range(400)]
    frame, fields = PIPELINES[dialect]
    columns = ",\n".join(f"{e.format(**fields)} AS c{n}" for n, e in enumerate(expressions))
    (tmp_path / "p.sql").write_text(frame.format(columns))
    (tmp_path / "r.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    done = penstock("preview", "p.sql", "--records", "r.jsonl", "--json", cwd=tmp_path)
    ours = [row[-len(expressions) :] for row in json.loads(done.stdout)["tables"][0]["rows"]]

    database = duckdb.connect()
    database.execute("CREATE TABLE r (i BIGINT, j BIGINT, s VARCHAR)")
    database.executemany("INSERT INTO r VALUES ($i, $j, $s)", ROWS)
    selected = ", ".join(e.format(i="i", j="j", s="s") for e in expressions)
    theirs = database.execute(f"SELECT {selected} FROM r").fetchall()
    differences = [
        (expression, row, a, b)
        for row, our_row, their_row in zip(ROWS, ours, theirs, strict=True)
        for expression, a, b in zip(expressions, our_row, their_row, strict=True)
        if a != b
    ]
    assert sorted(differences, key=lambda found: len(found[0]))[:5] == []


@pytest.mark.parametrize(
    "cast", ["BYTE({})", "BIGINT({})", "DECIMAL({}, 4, 2)", "FLOAT({})", "TIMESTAMP({})"]
)
def test_a_cast_of_a_delimited_field_is_that_of_any_text(penstock, tmp_path, cast):
    texts = ["7", " 007 ", "-128", "128", "1.50", "01.5", "1.", ".5", "-0.00", "1e1", "1.5e1"]
    texts += ["0.015", "9223372036854775808", "NaN", "x", "2031-05-09", "2031-05-09 10:00+02"]
    (tmp_path / "f.csv").write_text("".join(f"{i},{text}\n" for i, text in enumerate(texts)))

    def preview(operand):
        (tmp_path / "p.sql").write_text(
            "CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'f.csv' EXTRACT FORMAT csv"
            f" INTO t SELECT INT($1) AS id, {cast.format(operand)} AS x"
        )
        done = penstock("preview", "p.sql", "--json", cwd=tmp_path, status=None)
        return json.loads(done.stdout, parse_float=str)["tables"][0]["rows"]

    rows = preview("$2")
    assert 0 < len(rows) < len(texts)
    assert rows == preview("COALESCE($2, '')")
