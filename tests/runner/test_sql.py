# SPDX-License-Identifier: MIT
"""SQL pipelines from their sources into targets."""

import json

import pytest

from rigs.kafka import Record
from runner.loading import Target, to_lines

ORDER_COLUMNS = [
    "id",
    "user_id",
    "product_id",
    "subtotal",
    "tax",
    "total",
    "discount",
    "created_at",
    "quantity",
]
ORDERS = (
    ",".join(ORDER_COLUMNS)
    + "\n1,1,14,37.65,2.07,39.72,,2019-02-11T21:40:27.892Z,2\n"
    + "2,1,123,110.93,6.1,117.03,,2018-05-15,3\n"
)


def write(folder, text):
    (folder / "p.sql").write_text(text)
    return folder / "p.sql"


def s3_clause(minio, bucket):
    return (
        f"SOURCE S3 ENDPOINT '{minio.endpoint}' BUCKET '{bucket}'"
        f" ACCESS_KEY_ID '{minio.access_key}' SECRET_ACCESS_KEY '{minio.secret_key}'"
    )


@pytest.mark.parametrize(
    ("pattern", "metadata", "expected"),
    [
        ("metabase_samples/csv/orders.csv", "'filename'", "metabase_samples/csv/orders.csv"),
        ("/year=2019/**", "'hive_partition','year'", "2019"),
    ],
)
def test_csv_from_s3_with_metadata(
    penstock, minio, tmp_path, database, pattern, metadata, expected
):
    bucket = minio.create_bucket()
    keys = ["metabase_samples/csv/orders.csv", "year=2019/month=2/a.csv", "year=2020/a.csv"]
    minio.put_many(bucket, dict.fromkeys(keys, ORDERS))
    columns = ", ".join(f"${n} as {name}" for n, name in enumerate(ORDER_COLUMNS, 1))
    pipeline = write(
        tmp_path,
        f"CREATE PIPELINE orders_pipeline {s3_clause(minio, bucket)} FILTER '{pattern}'"
        " EXTRACT FORMAT csv NUM_HEADER_LINES 1"
        f" INTO public.orders SELECT {columns}, METADATA({metadata}) AS found;",
    )
    sampled = json.loads(penstock("preview", pipeline, "--json").stdout)["tables"][0]["rows"]
    penstock("run", pipeline, database.option)
    loaded = database.rows("orders")
    assert [list(row.values()) for row in loaded] == sampled
    assert [(row["total"], row["discount"]) for row in loaded] == [
        ("39.72", None),
        ("117.03", None),
    ]
    assert all(row["found"].endswith(expected) for row in loaded)


def test_kafka_metadata(penstock, kafka, tmp_path, database):
    topic = kafka.create_topic(partitions=2)
    kafka.produce(topic, [Record('{"a": [1, 2]}', b"\xff", 1, 1500), Record("{ }", None, 1, 2000)])
    keys = [
        "topic",
        "partition",
        "offset",
        "key",
        "record_timestamp",
        "record",
        "row_id",
        "source_record_id",
    ]
    columns = ", ".join(f"METADATA('{key}') AS \"{key}\"" for key in keys)
    pipeline = write(
        tmp_path,
        f"CREATE PIPELINE p SOURCE KAFKA BOOTSTRAP_SERVERS '{kafka.bootstrap}' TOPIC '{topic}'"
        " AUTO_OFFSET_RESET 'earliest' EXTRACT FORMAT json"
        f" INTO t SELECT {columns}, EXPLODE_OUTER($a[]) AS a",
    )
    penstock("run", pipeline, database.option, "--until-end")
    rows = database.rows("t")
    assert [[row[key] for key in keys[:6]] for row in rows[1:]] == [
        [topic, 1, 0, b"\xff", "1970-01-01T00:00:01.500Z", '{"a": [1, 2]}'],
        [topic, 1, 1, None, "1970-01-01T00:00:02.000Z", "{ }"],
    ]
    row_ids, record_ids = ([row[key] for row in rows] for key in keys[6:])
    assert len(set(row_ids)) == 3
    assert record_ids[0] == record_ids[1] != record_ids[2]
    sampled = json.loads(penstock("preview", pipeline, "--json").stdout)["tables"][0]["rows"]
    assert [row[6:8] for row in sampled] == [[r["row_id"], r["source_record_id"]] for r in rows]


def druid(source, head="INSERT INTO t", columns="*", tail=""):
    return (
        f"{head} SELECT {columns}"
        f" FROM TABLE(EXTERN('{json.dumps(source)}', '{{\"type\": \"json\"}}'))"
        f" EXTEND (__time BIGINT, n BIGINT) {tail} PARTITIONED BY DAY"
    )


def inline(*pairs):
    records = ({"__time": day * 86_400_000, "n": n} for day, n in pairs)
    return {"type": "inline", "data": to_lines(records)}


def test_rollup_is_loaded_once(penstock, tmp_path, target):
    text = druid(inline((0, 1), (1, 5), (0, 2)), columns="__time, SUM(n) AS n", tail="GROUP BY 1")
    for _ in range(2):
        penstock("run", write(tmp_path, text), target.option)
        assert target.column("t", "n") == [3, 5]


def test_replace_all(penstock, tmp_path, target):
    for numbers in ([1, 2], [3], [3]):
        text = druid(inline(*enumerate(numbers)), "REPLACE INTO t OVERWRITE ALL")
        penstock("run", write(tmp_path, text), target.option)
        assert target.column("t", "n") == numbers


def test_replace_a_range(penstock, tmp_path, database):
    penstock("run", write(tmp_path, druid(inline((0, 1), (1, 2), (2, 3)))), database.option)
    head = (
        "REPLACE INTO t OVERWRITE WHERE __time >= TIMESTAMP '1970-01-02'"
        " AND __time < TIMESTAMP '1970-01-03'"
    )
    penstock("run", write(tmp_path, druid(inline((1, 20)), head)), database.option)
    assert sorted(database.column("t", "n")) == [1, 3, 20]

    outside = write(tmp_path, druid(inline((1, 21), (5, 6)), head))
    assert "OVERWRITE" in penstock("run", outside, database.option, status=1).stderr
    assert sorted(database.column("t", "n")) == [1, 3, 20]


def test_druid_reads_s3_and_http(penstock, minio, tmp_path):
    bucket = minio.create_bucket(public=True)
    minio.put(bucket, "in/a.json", inline((0, 7))["data"])
    s3 = {
        "type": "s3",
        "prefixes": [f"s3://{bucket}/in/"],
        "endpointConfig": {"url": minio.endpoint},
        "properties": {"accessKeyId": minio.access_key, "secretAccessKey": minio.secret_key},
    }
    for source in (s3, {"type": "http", "uris": [f"{minio.endpoint}/{bucket}/in/a.json"]}):
        target = Target("sqlite", tmp_path / source["type"])
        penstock("run", write(tmp_path, druid(source)), target.option)
        assert target.column("t", "n") == [7]
    absent = write(tmp_path, druid({"type": "http", "uris": [f"{minio.endpoint}/{bucket}/no"]}))
    assert "404" in penstock("preview", absent, status=1).stderr


@pytest.mark.parametrize(("limit", "status"), [(0, 1), (1, 3)])
def test_error_limit(penstock, tmp_path, database, limit, status):
    (tmp_path / "a.csv").write_text("1\nx\n")
    pipeline = write(
        tmp_path,
        "CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'a.csv' EXTRACT FORMAT csv"
        f" INTO t SELECT INT($1) AS n; START PIPELINE p ERROR LIMIT {limit};",
    )
    penstock("run", pipeline, database.option, status=status)


@pytest.mark.parametrize(("separator", "name"), [(";", "semicolons"), ("\t", "tabs")])
def test_another_delimiter_is_named(penstock, tmp_path, database, separator, name):
    (tmp_path / "a.csv").write_text(f"a{separator}1\nb{separator}2\n")
    pipeline = write(
        tmp_path,
        "CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'a.csv' EXTRACT FORMAT csv"
        " INTO t SELECT $1 AS a, $2 AS b",
    )
    assert name in penstock("run", pipeline, database.option, status=1).stderr
    assert database.rows("t") == []
