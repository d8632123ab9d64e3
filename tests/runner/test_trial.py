# SPDX-License-Identifier: MIT
"""A preview shows what the target would refuse, and leaves the target as it was."""

import json

import pytest

from runner.loading import Target, columns, local_pipeline, new_target, to_lines


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    return new_target(request.param, tmp_path, request.getfixturevalue)


def preview(penstock, pipeline, *options):
    return json.loads(penstock("preview", pipeline, "--json", *options).stdout)


def refused(shown):
    return sorted((f["record"], f["table"], f["message"]) for f in shown["failures"])


def unchecked(shown):
    return [d["message"] for d in shown["diagnostics"] if d["code"] == "unchecked"]


def check(penstock, pipeline, target, expected, *options, same_words=True):
    """The preview fails just those records, and the run then sets the same ones aside."""
    shown = preview(penstock, pipeline, target.option, *options)
    assert [record for record, *_ in refused(shown)] == expected
    assert unchecked(shown) == []
    penstock("run", pipeline, target.option, *options, status=3 if expected else 0)
    stored = sorted((f["record_offset"], f["table_name"], f["reason"]) for f in target.failures())
    width = 3 if same_words else 2
    assert [f[:width] for f in stored] == [f[:width] for f in refused(shown)]
    return shown


def pairs(tmp_path, *rows):
    records = [{"id": a, "v": b} for a, b in rows]
    return local_pipeline(tmp_path, {"t": columns("id", "v")}, records)


BOTH = {
    "a check and NOT NULL": (
        "CREATE TABLE t (id integer, v integer NOT NULL CHECK (v > 0))",
        [(1, 1), (2, 0), (3, None), (4, "x"), (5, 5)],
        [1, 2, 3],
    ),
    "a key, within the sample and against stored rows": (
        "CREATE TABLE t (id integer PRIMARY KEY, v integer); INSERT INTO t VALUES (2, 0), (9, 0)",
        [(1, 1), (2, 2), (1, 3), (3, 4)],
        [1, 2],
    ),
    "a refused row frees its other key": (
        "CREATE TABLE t (id integer UNIQUE, v integer UNIQUE); INSERT INTO t VALUES (1, 0), (0, 7)",
        [(1, 5), (2, 5), (2, 6), (3, 7), (3, 8), (None, None), (None, None)],
        [0, 2, 3],
    ),
    "a partial index": (
        "CREATE TABLE t (id integer, v integer); CREATE UNIQUE INDEX few ON t (id) WHERE v > 0;"
        "INSERT INTO t VALUES (1, 1), (2, 0)",
        [(1, 0), (1, 2), (2, 2), (2, 3)],
        [1, 3],
    ),
    "a key with a column that only its default fills": (
        "CREATE TABLE t (id integer, v integer, kind text DEFAULT 'a', UNIQUE (id, kind));"
        "INSERT INTO t VALUES (1, 0, 'a'), (2, 0, 'b')",
        [(1, 1), (2, 2)],
        [0],
    ),
    "a foreign key": (
        "CREATE TABLE p (k integer PRIMARY KEY); INSERT INTO p VALUES (1), (2);"
        "CREATE TABLE t (id integer, v integer REFERENCES p)",
        [(1, 1), (2, 3), (3, None), (4, 2)],
        [1],
    ),
    "a deferred foreign key": (
        "CREATE TABLE p (k integer UNIQUE); INSERT INTO p VALUES (1);"
        "CREATE TABLE t (id integer, v integer REFERENCES p (k) DEFERRABLE INITIALLY DEFERRED)",
        [(1, 2), (2, 1)],
        [0],
    ),
    "a table that refers to itself": (
        "CREATE TABLE t (id integer PRIMARY KEY, v integer REFERENCES t);"
        "INSERT INTO t VALUES (1, NULL), (2, 1)",
        [(3, 2), (4, 3), (5, 99), (2, 1)],
        [2, 3],
    ),
    "a generated column": (
        "CREATE TABLE t (id integer UNIQUE, v integer,"
        " twice integer GENERATED ALWAYS AS (v * 2) STORED CHECK (twice < 10));"
        "INSERT INTO t (id, v) VALUES (3, 1)",
        [(1, 4), (2, 5), (3, 1)],
        [1, 2],
    ),
}


@pytest.mark.parametrize("case", BOTH)
def test_constraints_of_both_databases(penstock, db, tmp_path, case):
    ddl, rows, expected = BOTH[case]
    db.execute(ddl)
    check(penstock, pairs(tmp_path, *rows), db, expected)


POSTGRES = {
    "narrow types": (
        "CREATE TYPE mood AS ENUM ('a', 'b'); CREATE TABLE t (id varchar(2), v mood)",
        [("ab", "a"), ("abc", "a"), ("a", "c")],
        [1, 2],
    ),
    "a domain": (
        "CREATE DOMAIN small AS integer CHECK (VALUE < 3);CREATE TABLE t (id small UNIQUE, v text)",
        [(1, "a"), (3, "a"), (2, "a\0")],
        [1, 2],
    ),
    "an index of an expression": (
        'CREATE TABLE t (id integer, v text); CREATE UNIQUE INDEX "by USING ""v" ON t (lower(v));'
        "INSERT INTO t VALUES (0, 'Ann')",
        [(1, "ANN"), (2, "Bo"), (3, "bo")],
        [0, 2],
    ),
    "a check that stored rows break": (
        "CREATE TABLE t (id integer UNIQUE, v integer); INSERT INTO t VALUES (1, -1);"
        "ALTER TABLE t ADD CHECK (v > 0) NOT VALID",
        [(1, 1), (2, -1), (3, 1)],
        [0, 1],
    ),
    "a check that reads the table by name": (
        "CREATE TABLE t (id integer, v integer); INSERT INTO t VALUES (5, 0);"
        "CREATE FUNCTION known(integer) RETURNS boolean LANGUAGE sql"
        " AS 'SELECT EXISTS (SELECT FROM t WHERE id = $1 AND v = 0)';"
        "ALTER TABLE t ADD CHECK (known(v)) NOT VALID",
        [(1, 5), (2, 6)],
        [1],
    ),
}


@pytest.mark.parametrize("case", POSTGRES)
def test_constraints_of_postgres(penstock, pg, tmp_path, case):
    ddl, rows, expected = POSTGRES[case]
    pg.execute(ddl)
    check(penstock, pairs(tmp_path, *rows), pg, expected)


def test_a_row_must_fit_a_partition(penstock, pg, tmp_path):
    pg.execute(
        "CREATE TABLE t (id integer PRIMARY KEY, v integer) PARTITION BY RANGE (id);"
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10);"
        "CREATE TABLE high PARTITION OF t FOR VALUES FROM (20) TO (30);"
        "INSERT INTO t VALUES (1, 0), (21, 0)",
    )
    pipeline = pairs(tmp_path, (1, 1), (2, 1), (15, 1), (21, 1), (22, 1))
    check(penstock, pipeline, pg, [0, 2, 3], same_words=False)


SQLITE = {
    "affinity": ("CREATE TABLE t (id, v STRING)", [(1, "007"), (2, "x7")], [0]),
    "a collation": (
        "CREATE TABLE t (id, v TEXT, UNIQUE (v COLLATE NOCASE)); INSERT INTO t VALUES (0, 'Ann')",
        [(1, "ANN"), (2, "Bo")],
        [0],
    ),
    "a strict table without a rowid": (
        "CREATE TABLE t (id ANY PRIMARY KEY, v INT, w TEXT DEFAULT ('a' || 'b'), x TEXT DEFAULT y)"
        " STRICT, WITHOUT ROWID; INSERT INTO t (id) VALUES ('007')",
        [("007", 1), (7, 1)],
        [0],
    ),
}


@pytest.mark.parametrize("case", SQLITE)
def test_constraints_of_sqlite(penstock, tmp_path, case):
    ddl, rows, expected = SQLITE[case]
    database = Target("sqlite", tmp_path / "it's #1?.db")
    database.execute(ddl)
    check(penstock, pairs(tmp_path, *rows), database, expected)


def test_a_child_finds_its_parent_in_the_same_sample(penstock, db, tmp_path):
    db.execute(
        "CREATE TABLE p (id integer PRIMARY KEY CHECK (id <> 2)); INSERT INTO p VALUES (7);"
        "CREATE TABLE c (v integer REFERENCES p)",
    )
    records = [{"id": 1, "v": 1}, {"id": 2, "v": 2}, {"id": 3, "v": 7}]
    pipeline = local_pipeline(tmp_path, {"p": columns("id"), "c": columns("v")}, records)
    before = check(penstock, pipeline, db, [1, 1])

    # What is loaded by now is not held against itself, and what is new is held against it.
    (tmp_path / "in" / "b.jsonl").write_text(to_lines([{"id": 1, "v": 3}]))
    after = preview(penstock, pipeline, db.option)
    assert refused(after)[:2] == refused(before)
    assert [f[:2] for f in refused(after)[2:]] == [(3, "p")]
    assert "has read 3 of these records already" in unchecked(after)[0]


def test_a_declared_key_is_created_and_previewed(penstock, db, tmp_path):
    (schema := tmp_path / "tables.sql").write_text(
        "CREATE TABLE t (CONSTRAINT k PRIMARY KEY (id, v), id INT, v INT)"
    )
    pipeline = pairs(tmp_path, (1, 1), (1, 2), (1, 1), (None, 1))
    check(penstock, pipeline, db, [2, 3], f"--schema={schema}")
    ddl = penstock("export", pipeline, "--as=ddl", db.option, f"--schema={schema}").stdout
    assert '"id" integer NOT NULL' in ddl.replace("INTEGER", "integer")
    assert 'PRIMARY KEY ("id", "v")' in ddl


def test_replaced_rows_are_no_rivals(penstock, db, tmp_path):
    db.execute(
        'CREATE TABLE t ("__time" timestamp, id bigint UNIQUE); INSERT INTO t VALUES (NULL, 1)'
    )
    (tmp_path / "in.jsonl").write_text(to_lines([{"id": 1}]))
    (pipeline := tmp_path / "p.sql").write_text(
        """REPLACE INTO t OVERWRITE ALL SELECT id FROM TABLE(EXTERN(
        '{"type": "local", "files": ["in.jsonl"]}', '{"type": "json"}')) EXTEND (id BIGINT)
        PARTITIONED BY ALL"""
    )
    check(penstock, pipeline, db, [])


def test_postgres_is_left_as_it_was(penstock, pg, tmp_path):
    pg.execute(
        """CREATE SEQUENCE fired; CREATE SEQUENCE invoice;
        CREATE TABLE t (n serial PRIMARY KEY, m integer GENERATED ALWAYS AS IDENTITY UNIQUE,
          label text UNIQUE DEFAULT 'no. ' || nextval('invoice'), id integer UNIQUE, v integer);
        INSERT INTO t (id) VALUES (1), (2);
        CREATE FUNCTION fire() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN PERFORM nextval(''fired''); RETURN NEW; END';
        CREATE TRIGGER audit BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION fire();
        CREATE TRIGGER touch BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION fire();""",
    )
    state = "TABLE t; SELECT sequencename, last_value FROM pg_sequences ORDER BY 1;"
    state += "SELECT count(*) FROM pg_class"
    before = pg.execute(state)
    shown = preview(penstock, pairs(tmp_path, (3, 0), (4, 0), (1, 0), (2, 0)), pg.option)
    assert [f[0] for f in refused(shown)] == [2, 3]
    assert unchecked(shown) == [
        "Not checked in t: the trigger audit (which may refuse or mend rows)."
    ]
    assert pg.execute(state) == before


def test_a_default_that_would_write_is_not_run(penstock, pg, tmp_path):
    pg.execute(
        """CREATE SEQUENCE hidden;
        CREATE FUNCTION next() RETURNS bigint LANGUAGE plpgsql
          AS 'BEGIN RETURN nextval(''hidden''); END';
        CREATE TABLE t (n bigint DEFAULT next(), id smallint, v integer)""",
    )
    shown = preview(penstock, pairs(tmp_path, (1, 1), (99999, 1)), pg.option)
    assert [f[0] for f in refused(shown)] == [1]
    assert "could not be checked" in unchecked(shown)[0]
    assert pg.database.query("SELECT is_called FROM hidden") == [{"is_called": False}]


def test_sqlite_is_left_as_it_was(penstock, database, tmp_path):
    pipeline = pairs(tmp_path, (1, "a"), (2, "b"))
    preview(penstock, pipeline, database.option)
    assert not database.path.exists()
    database.execute(
        """CREATE TABLE t (n INTEGER PRIMARY KEY AUTOINCREMENT, id UNIQUE, v); CREATE TABLE log (n);
        INSERT INTO t (id) VALUES (2); CREATE UNIQUE INDEX folded ON t (lower(v));
        CREATE TRIGGER audit AFTER INSERT ON t BEGIN INSERT INTO log VALUES (1); END""",
    )
    before = database.path.read_bytes()
    shown = preview(penstock, pipeline, database.option)
    assert [f[0] for f in refused(shown)] == [1]
    assert unchecked(shown) == [
        "Not checked in t: the trigger audit (which may refuse or mend rows), "
        "the index folded against the stored rows."
    ]
    assert database.path.read_bytes() == before


def test_a_row_too_large_for_kafka_needs_no_broker(penstock, closed_port, tmp_path):
    pipeline = pairs(tmp_path, (1, "x" * 1_000_001), (2, "x"))
    shown = preview(penstock, pipeline, f"--target=kafka://127.0.0.1:{closed_port}/p.")
    assert [f[0] for f in refused(shown)] == [0]


def test_saved_schemas_serve_offline(penstock, db, tmp_path):
    loose = "STRING" if db.scheme == "sqlite" else "timestamp(0)"
    db.execute(f"CREATE TABLE t (v {loose}, id numeric(3,1) NOT NULL DEFAULT 2, PRIMARY KEY (id))")
    odd = "007" if db.scheme == "sqlite" else "2031-05-09T10:00:00.5Z"
    pipeline = pairs(tmp_path, (1, None), (1.25, None), (None, None), (2, odd))
    (saved := tmp_path / "saved.json").write_text(penstock("schema", pipeline, db.option).stdout)
    table = json.loads(saved.read_text())["tables"][0]
    assert table["key"] == ["id"]
    assert [table["columns"][1][key] for key in ("type", "not_null", "default")] == [
        "DECIMAL(3,1)",
        True,
        "2",
    ]
    assert "pass" not in saved.read_text()

    live = preview(penstock, pipeline, db.option)
    assert [f[0] for f in refused(live)] == [1, 2, 3]
    assert preview(penstock, pipeline, f"--schema={saved}") == live

    folder = Target("jsonl", tmp_path / "files")
    check(penstock, pipeline, folder, [1, 2], f"--schema={saved}")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"penstock_schemas": 2}', "saved by a newer Penstock"),
        ('{"tables": []}', "not written by “penstock schema”"),
        ('{"penstock_schemas": 1, "system": "sqlite", "tables": [{}]}', "table 1 of the saved"),
        ("{", "saved.json"),
    ],
)
def test_bad_saved_schemas_are_named(penstock, tmp_path, text, problem):
    (saved := tmp_path / "saved.json").write_text(text)
    assert problem in penstock("check", pairs(tmp_path), f"--schema={saved}", status=1).stderr


@pytest.mark.parametrize(
    ("ddl", "problem"),
    [
        ("CREATE TABLE b (id integer, v integer); CREATE VIEW t AS SELECT * FROM b", "is a view"),
        ("CREATE TABLE t (id integer, v integer GENERATED ALWAYS AS (id) STORED)", "is generated"),
    ],
)
def test_a_table_that_takes_no_row_is_an_error(penstock, db, tmp_path, ddl, problem):
    db.execute(ddl)
    pipeline = pairs(tmp_path, (1, 1))
    for command in ["preview", "run"]:
        assert problem in penstock(command, pipeline, db.option, status=1).stderr


@pytest.mark.parametrize(
    "ddl",
    [
        "CREATE TABLE t (id UNIQUE ON CONFLICT ROLLBACK, v)",
        "CREATE TABLE t (id, v REFERENCES missing)",
        "CREATE TABLE p (k); CREATE TABLE t (id, v REFERENCES p (k))",
    ],
)
def test_what_would_end_a_run_in_sqlite_is_an_error(penstock, database, tmp_path, ddl):
    database.execute(ddl)
    pipeline = pairs(tmp_path, (1, 1), (1, 1))
    for command in ["preview", "run"]:
        penstock(command, pipeline, database.option, status=1)


def test_a_missing_folder_is_named(penstock, tmp_path):
    done = penstock(
        "preview", pairs(tmp_path, (1, 1)), f"--target=sqlite:{tmp_path}/no/a", status=1
    )
    assert "no/a: No such file or directory" in done.stderr


@pytest.mark.parametrize("key", ["serial", "integer GENERATED BY DEFAULT AS IDENTITY"])
def test_a_sequence_that_is_behind_its_table(penstock, pg, tmp_path, key):
    pg.execute(f"CREATE TABLE t (k {key} PRIMARY KEY, id integer, v integer)")
    pipeline = pairs(tmp_path, (1, 1), (2, 2), (3, 3))
    assert refused(preview(penstock, pipeline, pg.option)) == []
    pg.execute("INSERT INTO t (k) SELECT generate_series(1, 100)")
    check(penstock, pipeline, pg, [0, 1, 2], same_words=False)


def test_a_saved_schema_shows_a_missing_column(penstock, db, tmp_path):
    db.execute("CREATE TABLE t (id integer)")
    pipeline = pairs(tmp_path, (1, 1))
    (saved := tmp_path / "saved.json").write_text(penstock("schema", pipeline, db.option).stdout)
    for command in ["check", "preview"]:
        done = penstock(command, pipeline, f"--schema={saved}", status=1)
        assert "has no column “v”" in done.stderr
