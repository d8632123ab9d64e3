# SPDX-License-Identifier: MIT
"""Avro and Protobuf messages whose schemas lie in a registry."""

import io
import json

import fastavro
import pytest
from google.protobuf import descriptor_pb2, type_pb2

from format.protos import compile_proto, compile_shop, files_in, message_class
from format.reading import preview, rows_of
from rigs.kafka import Record
from rigs.logins import CLIENT_ID, CLIENT_SECRET, Issuer, Registry, basic, guid_of
from rigs.web import serve
from runner.loading import Target, kafka_pipeline, running
from source.sampling import sample_error, write_connection

PLACE = {"type": "record", "name": "geo.Place", "fields": [{"name": "city", "type": "string"}]}
FIRST = {"type": "record", "name": "Order", "fields": [{"name": "id", "type": "long"}]}
SECOND = FIRST | {"fields": [{"name": "to", "type": ["null", "geo.Place"]}, *FIRST["fields"]]}
TABLES = {"t": {"columns": {"id": "id", "city": "to.city"}}}


def encode(schema, record):
    named, out = {}, io.BytesIO()
    fastavro.parse_schema(PLACE, named)
    fastavro.schemaless_writer(out, fastavro.parse_schema(schema, named), record)
    return out.getvalue()


@pytest.fixture
def registry():
    registry = Registry()
    registry.add("geo/place", 7, PLACE)
    return registry


@pytest.fixture
def site(registry):
    with serve(registry) as site:
        yield site


@pytest.fixture
def topic(kafka, registry):
    """Of two versions of a schema, in turn."""
    name = kafka.create_topic()
    old = registry.add("old", 41, FIRST) + encode(FIRST, {"id": 1})
    new = registry.add("new", 42, SECOND, "geo/place") + encode(
        SECOND, {"id": 2, "to": {"city": "Graz"}}
    )
    kafka.produce(name, [old, new] * 300)
    return name


ROWS = [[1, None], [2, "Graz"]] * 300


@pytest.fixture
def avro(tmp_path, kafka, topic):
    def write(url, config=None, **more):
        extract = {
            "record_type": "avro",
            "schema_registry": url,
            "schema_registry_config": config or {},
        }
        return kafka_pipeline(
            tmp_path, kafka.bootstrap, {topic: TABLES}, extract={topic: extract | more}
        )

    return write


def test_each_schema_is_fetched_once_and_stays_with_the_sample(penstock, avro, site, tmp_path):
    pipeline, sample = avro(site.url), tmp_path / "a.sample"
    penstock("sample", pipeline, "-o", sample)
    assert len(site.requests) == 3
    assert rows_of(preview(penstock, pipeline, "--sample", sample)) == ROWS
    assert len(site.requests) == 3


def test_in_sql(penstock, kafka, topic, site, registry, tmp_path):
    registry.authorization = basic("key", "registry-secret")
    config = json.dumps({"basic.auth.user.info": "key:${env:REGISTRY_SECRET}"})
    pipeline = tmp_path / "p.sql"
    pipeline.write_text(
        f"CREATE PIPELINE p SOURCE KAFKA BOOTSTRAP_SERVERS '{kafka.bootstrap}' TOPIC '{topic}' "
        f"AUTO_OFFSET_RESET 'earliest' EXTRACT FORMAT avro "
        f"SCHEMA {{ URL '{site.url}' CONFIG '{config}' }} "
        "INTO t SELECT $id AS id, $to.city AS city"
    )
    done = penstock("preview", pipeline, "--json", env={"REGISTRY_SECRET": "registry-secret"})
    assert rows_of(json.loads(done.stdout)) == ROWS
    done = penstock("preview", pipeline, env={"REGISTRY_SECRET": "another-secret"}, status=1)
    assert "refused the login" in done.stderr and "another-secret" not in done.stderr


def test_a_connection_brings_its_registry(
    penstock, kafka, topic, avro, registry, tmp_path, certificates, closed_port
):
    issuer = Issuer()
    with (
        serve(registry, certificates.server, certificates.authority) as site,
        serve(issuer) as logins,
    ):
        properties = {
            "bootstrap.servers": kafka.bootstrap,
            "schema.registry.url": f"https://127.0.0.1:{closed_port},{site.url}",
            "schema.registry.ssl.truststore.location": certificates.authority.certificate,
            "schema.registry.ssl.keystore.location": certificates.client.both,
            "bearer.auth.issuer.endpoint.url": logins.url,
            "bearer.auth.client.id": CLIENT_ID,
            "bearer.auth.client.secret": CLIENT_SECRET,
        }
        write_connection(tmp_path, "test", properties)
        pipeline = avro(f"http://127.0.0.1:{closed_port}")
        assert rows_of(preview(penstock, pipeline, "--connection=test")) == ROWS
        assert {r.headers["Authorization"] for r in site.requests} == {f"Bearer {issuer.tokens[0]}"}
        assert "3 subjects" in penstock("connections", "test", cwd=tmp_path).stdout


def test_another_cluster_is_not_read_by_this_ones_registry(penstock, kafka, avro, site, tmp_path):
    write_connection(tmp_path, "test", {"bootstrap.servers": kafka.bootstrap})
    answer = preview(penstock, avro(site.url), "--connection=test")
    assert "set a registry" in answer["failures"][0]["message"] and not site.requests


def test_without_a_registry_the_message_says_what_it_needs(penstock, kafka, topic, tmp_path):
    answer = preview(penstock, kafka_pipeline(tmp_path, kafka.bootstrap, {topic: TABLES}))
    assert "Avro with schema id 42; set a registry" in answer["failures"][1]["message"]


def test_a_server_that_is_no_registry_fails_no_record(penstock, avro):
    with serve(lambda request: (404, b"<html>")) as site:
        assert "as a registry does" in sample_error(penstock, avro(site.url))


def test_a_run_waits_out_the_registry(penstock, avro, site, registry, tmp_path):
    registry.is_down, target = True, Target("sqlite", tmp_path / "out.db")
    pipeline = avro(site.url)
    with running(penstock, pipeline, target) as run:
        run.wait_for(lambda: "503" in run.output(), "a complaint")
        registry.is_down = False
        run.wait_for(lambda: len(target.rows("t")) == len(ROWS), "the rows")
    assert [list(row.values()) for row in target.rows("t")] == ROWS and target.failures() == []


def test_an_unknown_id_is_set_aside_and_replays_once_it_is_registered(
    penstock, kafka, topic, avro, site, registry, tmp_path
):
    kafka.produce(topic, [b"\0\0\0\0\x63" + encode(FIRST, {"id": 3}), b"junk", None])
    pipeline, target = avro(site.url), Target("sqlite", tmp_path / "out.db")
    penstock("run", pipeline, target.option, "--until-end", status=3)
    unknown, junk = target.failures()
    assert "has no schemas/ids/99" in unknown["reason"] and "schema id" in junk["reason"]
    registry.add("late", 99, FIRST)
    penstock("replay", pipeline, target.option, status=3)
    assert target.ids("t")[-1] == 3 and len(target.failures()) == 1


@pytest.mark.parametrize("way", ["schema", "schema_file", "subject"])
def test_messages_with_no_id(penstock, kafka, site, registry, tmp_path, way):
    topic = kafka.create_topic()
    kafka.produce(topic, [encode(FIRST, {"id": 5})])
    registry.add("orders-value", 1, FIRST)
    (tmp_path / "order.avsc").write_text(json.dumps(FIRST))
    extract = {
        "schema": {"schema": FIRST},
        "schema_file": {"schema_file": "order.avsc"},
        "subject": {
            "schema_registry": site.url,
            "schema_subject": "orders-value",
            "schema_id": False,
        },
    }[way]
    pipeline = kafka_pipeline(
        tmp_path,
        kafka.bootstrap,
        {topic: TABLES},
        extract={topic: {"record_type": "avro", **extract}},
    )
    assert rows_of(preview(penstock, pipeline)) == [[5, None]]


def test_protobuf_with_references_and_message_indexes(penstock, kafka, site, registry, tmp_path):
    descriptors = compile_shop(tmp_path)
    files = files_in(descriptors)
    registry.add("common.proto", 1, files["common.proto"])
    start = registry.add("orders-value", 2, files["order.proto"], "common.proto")
    order = message_class(descriptors, "shop.Order")(
        id=1, address={"city": "Graz"}, placed_at={"seconds": 1}
    )
    refund = message_class(descriptors, "shop.Refund")(id=2)
    topic = kafka.create_topic()
    kafka.produce(
        topic,
        [
            start + b"\0" + order.SerializeToString(),
            start + b"\x02\x02" + refund.SerializeToString(),
        ],
    )
    tables = {"t": {"columns": {"id": "id", "city": "address.city", "at": "placed_at"}}}
    extract = {topic: {"record_type": "protobuf", "schema_registry": site.url}}
    pipeline = kafka_pipeline(tmp_path, kafka.bootstrap, {topic: tables}, extract=extract)
    assert rows_of(preview(penstock, pipeline)) == [
        [1, "Graz", "1970-01-01T00:00:01.000Z"],
        [2, None, None],
    ]

    pipeline.write_text(pipeline.read_text().replace('"protobuf"', '"avro"'))
    assert "is PROTOBUF, not Avro" in preview(penstock, pipeline)["failures"][0]["message"]


def rows_from(penstock, kafka, folder, topic, extract, tables=TABLES):
    pipeline = kafka_pipeline(folder, kafka.bootstrap, {topic: tables}, extract={topic: extract})
    answer = preview(penstock, pipeline)
    return answer["tables"][0]["rows"], [failure["message"] for failure in answer["failures"]]


@pytest.mark.parametrize("subject", [None, ":.eu:orders"])
def test_an_id_and_its_references_are_those_of_the_subjects_context(
    penstock, kafka, site, registry, tmp_path, subject
):
    topic = kafka.create_topic()
    registry.add("other", 42, FIRST)
    registry.add(":.eu:place", 8, PLACE)
    registry.add("place", 9, PLACE | {"fields": [{"name": "street", "type": "string"}]})
    start = registry.add(subject or f":.eu:{topic}-value", 42, SECOND, "place")
    kafka.produce(topic, [start + encode(SECOND, {"id": 2, "to": {"city": "Graz"}})])
    extract = {"record_type": "avro", "schema_registry": site.url}
    extract |= {"schema_subject": subject} if subject else {}
    assert rows_from(penstock, kafka, tmp_path, topic, extract) == ([[2, "Graz"]], [])


def test_a_registry_that_finds_an_id_only_under_its_own_subject(penstock, avro, registry):
    def strictly(request):
        return (404, {"error_code": 40403}) if "subject=" in request.path else registry(request)

    with serve(strictly) as site:
        assert rows_of(preview(penstock, avro(site.url))) == ROWS


def test_a_subject_alone_says_what_bare_messages_need(penstock, kafka, site, tmp_path):
    topic = kafka.create_topic()
    kafka.produce(topic, [encode(FIRST, {"id": 5})])
    extract = {"record_type": "avro", "schema_registry": site.url, "schema_subject": "s"}
    assert "set schema_id to false" in rows_from(penstock, kafka, tmp_path, topic, extract)[1][0]


def with_guid(subject, value, indexes=b""):
    return Record(value, headers=[("__value_schema_id", b"\1" + guid_of(subject).bytes + indexes)])


def test_a_guid_in_a_header_also_replays(penstock, kafka, topic, avro, site, registry, tmp_path):
    # Its first bytes look like an id.
    zeros = FIRST | {"fields": [{"name": name, "type": "long"} for name in (*"abcde", "id")]}
    kafka.produce(
        topic,
        [
            with_guid("old", encode(FIRST, {"id": 3})),
            with_guid("late", encode(zeros, dict.fromkeys("abcde", 0) | {"id": 4})),
            Record(encode(FIRST, {"id": 5}), headers=[("__value_schema_id", b"\1short")]),
        ],
    )
    pipeline, target = avro(site.url), Target("sqlite", tmp_path / "out.db")
    penstock("run", pipeline, target.option, "--until-end", status=3)
    unknown, damaged = (failure["reason"] for failure in target.failures())
    assert str(guid_of("late")) in unknown and "holds no schema id or GUID" in damaged
    registry.add("late", 99, zeros)
    penstock("replay", pipeline, target.option, status=3)
    assert target.ids("t")[-3:] == [2, 3, 4]


def test_protobufs_indexes_follow_the_guid(penstock, kafka, site, registry, tmp_path):
    text = "message A { string city = 1; } message B { sint64 id = 1; }"
    descriptors = compile_proto(tmp_path, {"p.proto": f'syntax = "proto3"; {text}'})
    registry.add("p", 1, files_in(descriptors)["p.proto"])
    topic = kafka.create_topic()
    message = message_class(descriptors, "B")(id=-7).SerializeToString()
    kafka.produce(topic, [with_guid("p", message, b"\2\2")])
    extract = {"record_type": "protobuf", "schema_registry": site.url}
    assert rows_from(penstock, kafka, tmp_path, topic, extract) == ([[-7, None]], [])


STANDARD_IMPORTS = {
    "google/type/parts.proto": """syntax = "proto3"; package google.type;
        message LatLng { double latitude = 1; double longitude = 2; }
        enum DayOfWeek { DAY_OF_WEEK_UNSPECIFIED = 0; MONDAY = 1; TUESDAY = 2; }""",
    "confluent/type/variant.proto": """syntax = "proto3"; package confluent.type;
        message Variant { bytes metadata = 1; bytes value = 2; }""",
    "p.proto": """syntax = "proto3";
        import "google/type/parts.proto";
        import "confluent/type/variant.proto";
        import "google/protobuf/descriptor.proto";
        import "google/protobuf/struct.proto";
        import "google/protobuf/type.proto";
        message M {
          google.type.LatLng place = 1;
          google.type.DayOfWeek day = 2;
          google.protobuf.NullValue nothing = 3;
          google.protobuf.Field field = 4;
          confluent.type.Variant variant = 5;
          google.protobuf.FileOptions options = 6;
        }""",
}


def test_standard_imports_need_no_reference(penstock, kafka, site, registry, tmp_path):
    descriptors = compile_proto(tmp_path, STANDARD_IMPORTS)
    start = registry.add("p", 1, files_in(descriptors)["p.proto"])
    message = message_class(descriptors, "M")(
        place={"longitude": 15.5},
        day="TUESDAY",
        field={"kind": type_pb2.Field.TYPE_SINT64, "json_name": "j"},
        variant={"value": b"v"},
        options={"java_package": "x"},
    )
    topic = kafka.create_topic()
    kafka.produce(topic, [start + b"\0" + message.SerializeToString()])
    paths = [
        "place.longitude",
        "day",
        "nothing",
        "field.kind",
        "field.json_name",
        "variant.value",
        "options",
    ]
    tables = {"t": {"columns": {f"c{i}": path for i, path in enumerate(paths)}}}
    extract = {"record_type": "protobuf", "schema_registry": site.url}
    [row], _ = rows_from(penstock, kafka, tmp_path, topic, extract, tables)
    assert row[:5] == [15.5, "TUESDAY", "NULL_VALUE", "TYPE_SINT64", "j"]
    options = descriptor_pb2.FileOptions(java_package="x").SerializeToString()
    assert row[5:] == [f"0x{raw.hex()}" for raw in (b"v", options)]


def test_without_a_registry_an_id_in_a_header_says_what_it_needs(penstock, kafka, tmp_path):
    topic = kafka.create_topic()
    kafka.produce(topic, [with_guid("old", encode(FIRST, {"id": 3}))])
    [reason] = rows_from(penstock, kafka, tmp_path, topic, {})[1]
    assert "Avro with its schema id in a header" in reason
