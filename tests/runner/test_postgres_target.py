# SPDX-License-Identifier: MIT
import json
from decimal import Decimal

import pytest

from rigs.postgres import ESCAPED_PASSWORD, PASSWORD
from runner.loading import ORDERS, columns, local_pipeline, quote, to_lines

AWKWARD_TEXT = 'tab\t line\n return\r back\\slash "quote" {brace}, \\N \\. é 😀'


def types_of(pg, table):
    return pg.database.execute(
        "SELECT string_agg(format_type(atttypid, atttypmod), ', ' ORDER BY attnum) "
        f"FROM pg_attribute WHERE attrelid = '{table}'::regclass AND attnum > 0"
    ).strip()


def test_new_columns_lose_nothing(penstock, pg, tmp_path):
    first = {
        "n": 1,
        "s": AWKWARD_TEXT,
        "b": True,
        "xs": [1, None],
        "ss": [AWKWARD_TEXT, "NULL", ""],
    }
    first |= {"none": None, "mixed": 1, "nested": [[1], [2, 3]], "o": {"k": AWKWARD_TEXT}}
    second = '{"n": 18446744073709551615.000000000000000001, "mixed": "1", "xs": [0.5], "ss": []}'
    pipeline = local_pipeline(tmp_path, {"shop.sales.t": columns(*first)}, [first, second])
    penstock("run", pipeline, pg.option)
    assert types_of(pg, "sales.t") == (
        "numeric, text, boolean, numeric[], text[], jsonb, jsonb, jsonb, jsonb"
    )
    assert pg.database.query("SELECT * FROM sales.t") == [
        first,
        dict.fromkeys(first) | json.loads(second, parse_float=Decimal),
    ]


def test_an_existing_table_gives_the_types(penstock, pg, tmp_path):
    pg.database.execute(
        "CREATE DOMAIN price AS numeric(6,2); CREATE TYPE mood AS ENUM ('good', 'bad');"
        "CREATE TABLE T (userId int, p price, at timestamptz, day date, u uuid, raw bytea, j jsonb,"
        "  grid int[][], ps price[], js jsonb[], raws bytea[], f float8, m mood, serial serial)"
    )
    record = {
        "userId": "7",
        "p": 1.5,
        "at": "2031-05-09T16:30:00.123456+02:00",
        "day": "2031-05-09",
        "u": "0123456789ABCDEF0123456789ABCDEF",
        "raw": "0x005c",
        "j": "text",
        "grid": [[1, 2], [3, None]],
        "ps": [1, "2.25"],
        "js": [{"a": '"'}, [1]],
        "raws": ["ff"],
        "f": "NaN",
        "m": "good",
    }
    pipeline = local_pipeline(tmp_path, {"T": columns(*record)}, [record, {"p": 1.005}])
    done = penstock("run", pipeline, pg.option, status=3)
    assert "1.005" in done.stderr
    del record["userId"]
    assert pg.rows("t") == [
        record
        | {"userid": 7, "p": Decimal("1.50"), "at": "2031-05-09T14:30:00.123456+00:00", "serial": 1}
        | {"u": "01234567-89ab-cdef-0123-456789abcdef", "raw": "\\x005c", "raws": ["\\xff"]}
        | {"ps": [1, Decimal("2.25")]}
    ]
    preview = json.loads(penstock("preview", pipeline, pg.option, "--json").stdout)
    assert preview["tables"][0]["columns"][1]["type"] == "DECIMAL(6,2)"


def test_refused_rows_are_set_aside_and_the_rest_load(penstock, pg, tmp_path):
    pg.database.execute(
        "CREATE TABLE orders (id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED);"
        "CREATE TABLE lines (id int, sku varchar(3) CHECK (sku <> 'bad'))"
    )
    records = [{"id": i, "skus": ["a", "b"]} for i in range(500)]
    records[7]["skus"][1] = "bad"
    records[300]["skus"][0] = "a\0"
    records[301]["skus"][1] = "long"
    records[499]["id"] = 0
    penstock("run", local_pipeline(tmp_path, ORDERS, records), pg.option, status=3)
    assert pg.ids("orders") == list(range(499))
    assert pg.ids("lines") == sorted([i for i in [*range(499), 0] if i not in (7, 300, 301)] * 2)
    failures = {f["line"] - 1: (f["table_name"], f["reason"]) for f in pg.failures()}
    assert sorted(failures) == [7, 300, 301, 499]
    assert "check constraint" in failures[7][1]
    assert "NUL" in failures[300][1]
    assert "too long" in failures[301][1]
    assert failures[499][0] == "orders"
    assert "(id)=(0) already exists" in failures[499][1]


def test_a_time_that_would_be_rounded_fails(penstock, pg, tmp_path):
    pg.database.execute(
        "CREATE TABLE t (fine timestamptz, coarse timestamp(0), whole time, at timestamptz)"
    )
    fits = {
        "fine": "2031-12-31T23:59:59.999999+00:00",
        "coarse": "2031-12-31T23:59:59",
        "whole": "10:00:00.000001",
    }
    finer = {
        "fine": "2031-12-31T23:59:59.999999999Z",
        "coarse": "2031-12-31T23:59:59.5Z",
        "whole": "10:00:00.0000001",
    }
    table = {"columns": columns(*fits)["columns"] | {"at": "now()"}}
    records = [fits, *(fits | {name: value} for name, value in finer.items())]
    penstock("run", local_pipeline(tmp_path, {"t": table}, records), pg.option, status=3)
    assert pg.database.query("SELECT fine, coarse, whole FROM t") == [fits]
    assert [f["column_name"] for f in pg.failures()] == list(finer)
    assert "would round 2031-12-31T23:59:59.500Z" in pg.failures()[1]["reason"]


def test_names_stay_names(penstock, any_target, tmp_path):
    table = "a-b" if any_target.scheme == "kafka" else 'x"); DROP TABLE t; --/../\\'
    names = ['a"b', "c'd", "../..", "e,f"]
    selected = {"columns": {quote(name): "id" for name in names}}
    pipeline = local_pipeline(tmp_path, {quote(table): selected}, [{"id": "v"}])
    penstock("run", pipeline, any_target.option)
    if any_target.scheme in ("jsonl", "csv"):
        (table,) = {folder.name for folder in any_target.path.iterdir()} - {"_penstock"}
    assert any_target.rows(table) == [dict.fromkeys(names, "v")]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"t" * 64: columns("id")}, "1 to 63 bytes"),
        ({"t": columns("c" * 64)}, "1 to 63 bytes"),
        ({"a.s.t": columns("id"), "b.s.t": columns("id")}, "the same name"),
        ({"old": columns("id", "added")}, "has no column “added”"),
    ],
)
def test_tables_that_cannot_be_loaded_stop_the_run(penstock, pg, tmp_path, tables, message):
    pg.database.execute("CREATE TABLE old (id int)")
    pipeline = local_pipeline(tmp_path, tables, [{"id": 1}])
    assert message in penstock("run", pipeline, pg.option, status=1).stderr
    assert pg.rows("old") == []


def test_the_password_comes_from_a_variable_and_is_never_shown(penstock, pg, tmp_path, closed_port):
    pipeline = local_pipeline(tmp_path, {"t": columns("id")}, [{"id": 1}])
    option = pg.option.replace(ESCAPED_PASSWORD, "${env:PW}")
    outputs = [
        penstock("run", pipeline, option, env={"PW": PASSWORD}),
        wrong := penstock("run", pipeline, option, env={"PW": "wrong word"}, status=1),
        penstock("run", pipeline, pg.option + "?nonsense=1", status=1),
        penstock(
            "run", pipeline, pg.option.replace(str(pg.database.port), str(closed_port)), status=1
        ),
    ]
    assert "password authentication failed" in wrong.stderr
    assert not any("word" in (d.stdout + d.stderr).replace("password", "") for d in outputs)
    assert pg.ids("t") == [1]


def test_an_empty_source_creates_no_table(penstock, pg, tmp_path):
    pipeline = local_pipeline(tmp_path, {"t": columns("id")}, [])
    assert "no records" in penstock("run", pipeline, pg.option).stdout
    (tmp_path / "in" / "b.jsonl").write_text(to_lines([{"id": "a"}]))
    penstock("run", pipeline, pg.option)
    assert types_of(pg, "t") == "text"


REPLACE = """REPLACE INTO t OVERWRITE {} SELECT TIME_PARSE("at") AS __time, id
FROM TABLE(EXTERN('{{"type": "local", "files": ["in.jsonl"]}}', '{{"type": "json"}}'))
EXTEND ("at" VARCHAR, id BIGINT) PARTITIONED BY DAY"""


def test_replace_swaps_all_rows_or_none(penstock, pg, tmp_path):
    def replace(which, rows, status=0):
        (tmp_path / "in.jsonl").write_text(to_lines({"at": at, "id": i} for at, i in rows))
        (tmp_path / "t.sql").write_text(REPLACE.format(which))
        penstock("run", tmp_path / "t.sql", pg.option, status=status)
        return pg.ids("t")

    assert replace("ALL", [("2031-01-01", 1), ("2031-01-02", 2)]) == [1, 2]
    assert replace("ALL", [("2031-01-01", 3), ("never", 4)], status=1) == [1, 2]
    second_day = "WHERE __time >= TIMESTAMP '2031-01-02' AND __time < TIMESTAMP '2031-01-03'"
    assert replace(second_day, [("2031-01-02", 5)]) == [1, 5]
    assert replace("ALL", [("2031-01-09", 6)]) == [6]


def test_tls_is_required_of_any_address_not_known_to_be_this_computer(penstock, pg, tmp_path):
    """127.1 is the same server, under a name that only the system's resolver understands."""
    pipeline = local_pipeline(tmp_path, {"t": columns("id")}, [{"id": 1}])
    for option in (pg.option.replace("127.0.0.1", "127.1"), f"{pg.option}?hostaddr=127.1"):
        assert "choose another sslmode" in penstock("run", pipeline, option, status=1).stderr
    penstock("run", pipeline, f"{pg.option}?hostaddr=127.1&sslmode=disable")
    assert pg.ids("t") == [1]
