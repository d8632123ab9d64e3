# SPDX-License-Identifier: MIT
"""Records that are too large or too deep, bombs, and lengths that lie."""

import io
import json
import re
import struct
import zlib

import cramjam
import pyarrow
import pyarrow.parquet
import pytest

from format.codecs import CODECS
from limits.capped import FOR_A_RECORD, FOR_VALUES, MIB
from limits.pipelines import each, lat, ocient_select
from limits.shapes import asn1, ber, protobuf

RECORD_LIMIT = "limit of 64 MiB"
BLOCK_LIMIT = "limit of 256 MiB"
CHUNK = 16 * MIB
SYNC = b"0123456789abcdef"


def mostly_long(names, *quick):
    return [n if n in quick else pytest.param(n, marks=pytest.mark.long) for n in names]


def varint(number):
    more = number >> 7
    return bytes([number & 127 | 128]) + varint(more) if more else bytes([number])


def long(number):
    return varint(number << 1 ^ number >> 63)


def bomb(suffix, start, end, filling=b"a"):
    """Expands to more than the cap on memory."""
    pack = CODECS[suffix]
    return (
        pack(start)
        + pack(filling * (CHUNK // len(filling))) * (FOR_A_RECORD * MIB // CHUNK + 1)
        + pack(end)
    )


@pytest.mark.parametrize("suffix", mostly_long(CODECS, "gz"))
def test_a_bomb_in_each_codec(run, suffix):
    (run.folder / f"in.{suffix}").write_bytes(bomb(suffix, b'{"a": "', b'"}\n{"a": 1}\n'))
    assert RECORD_LIMIT in run.sets_aside(lat("a"))
    assert run.values == [1]


BOMB_SIZE = FOR_A_RECORD * MIB + CHUNK
CSV = ocient_select("$1 AS x", "FORMAT csv")
TOO_LARGE = {
    "csv": (CSV, b"", b"\n1\n"),
    "csv quote": (CSV, b'"', b"\n1\n"),
    "asn.1": (
        asn1("", b"")[0],
        b"\x30\x80" + ber(4, b"")[:2] + BOMB_SIZE.to_bytes(4),
        b"\0\0\x30\3\x80\1\1",
        asn1("R ::= SEQUENCE { a INTEGER }", b"")[2],
    ),
    "protobuf": (protobuf(0, 0)[0], varint(BOMB_SIZE), b"\2\x08\1", protobuf(0, 0)[2]),
}


@pytest.mark.parametrize("case", mostly_long(TOO_LARGE, "asn.1", "protobuf"))
def test_a_bomb_in_each_format(run, case):
    pipeline, start, end, *schema = TOO_LARGE[case]
    assert RECORD_LIMIT in run.sets_aside(pipeline, bomb("zst", start, end), *schema)
    assert run.values == [{"a": 1} if schema else "1"]


@pytest.mark.long
def test_the_largest_record_loads_and_one_byte_more_does_not(run):
    def of_size(size):
        return '{"a": "'.ljust(size - 2, "a") + '"}\n'

    records = of_size(64 * MIB + 1) + of_size(64 * MIB)
    assert RECORD_LIMIT in run.sets_aside(lat("starts_with(a, 'a')"), records, mib=FOR_VALUES)
    assert run.values == [True]


def avro_file(schema, *blocks, codec="null"):
    """Each block is its count of records and its bytes, with perhaps a length that it claims."""
    settings = [b"avro.schema", json.dumps(schema).encode(), b"avro.codec", codec.encode()]
    header = b"Obj\1" + long(2) + b"".join(long(len(s)) + s for s in settings) + b"\0" + SYNC
    return header + b"".join(
        long(count) + long(claim[0] if claim else len(data)) + data + SYNC
        for count, data, *claim in blocks
    )


AVRO = lat("@", record_type="avro")
CHAIN = {"type": "record", "name": "r", "fields": [{"name": "a", "type": ["null", "r"]}]}


def nested_ber(depth):
    return b"\x30\x80" * depth + b"\0\0" * depth


def nested_protobuf(depth):
    """Groups, which have no lengths, of a field that the schema lacks."""
    message = b"\x13" * depth + b"\x14" * depth
    return varint(len(message)) + message


TOO_DEEP = {
    "json": (lat("a"), '{"a": ' + "[" * 9999 + "]" * 9999 + '}\n{"a": 1}\n'),
    "json, unread": (lat("a"), '{"b": ' + '{"b": ' * 9999 + "1" + "}" * 9999 + '}\n{"a": 1}\n'),
    "avro": (AVRO, avro_file(CHAIN, (2, b"\2" * 999 + b"\0\0"))),
    "avro, last of its block": (AVRO, avro_file(CHAIN, (1, b"\2" * 99_999 + b"\0"), (1, b"\0"))),
    "protobuf": (protobuf(0, 0)[0], nested_protobuf(9999) + b"\0", protobuf(0, 0)[2]),
    "asn.1": asn1("R ::= SEQUENCE OF R", nested_ber(9999) + nested_ber(1)),
}


@pytest.mark.parametrize("case", TOO_DEEP)
def test_nesting(run, case):
    assert "limit of 512" in run.sets_aside(*TOO_DEEP[case])
    assert len(run.values) == 1


def test_the_deepest_record_loads(run):
    run(lat("length(to_string(@))"), '{"a":' * 512 + "1" + "}" * 512)
    assert run.values == [6 * 512 + 1]


XML_LIMITS = {
    "limit of 256": "<r>" + "<b>" * 9999 + "</b>" * 9999 + "</r>",
    "limit of 1,024": "<r " + each("k#='>'", 100_000, " ") + "/>",
    "limit of 10,000,000 bytes": "<r>" + "a" * 10_100_000 + "</r>",
}


@pytest.mark.parametrize("limit", XML_LIMITS)
def test_xml_past_a_limit_fails_its_document(run, limit):
    attributes = each('k#="=\'"', 1024, " ")
    good = f"<r {attributes}>{attributes}<!-- {attributes * 2} --></r>"
    assert limit in run.sets_aside(lat("length(r)", record_type="xml"), XML_LIMITS[limit] + good)
    assert run.values == [1025]
    elements = lat("length(r)", record_type="xml", record_element="r")
    assert limit in run.sets_aside(elements, f"<a>{XML_LIMITS[limit]}{good}</a>")
    assert run.values == [1025]


@pytest.mark.parametrize("limit", ["limit of 256", "limit of 1,024"])
def test_xml_past_a_limit_between_records_stops_the_run(run, limit):
    elements = lat("s", record_type="xml", record_element="s")
    assert limit in run(elements, f"<a><s>1</s>{XML_LIMITS[limit]}</a>", status=1)
    assert run.values == ["1"]


@pytest.mark.parametrize("element", [{}, {"record_element": "r"}])
def test_a_bomb_in_xml(run, element):
    start, end = (b"<all>", b"</all>") if element else (b"", b"")
    filling = b"<a>" + b"a" * 1016 + b"</a>\n"
    content = bomb("zst", start + b"<r>", b"</r><r>1</r>" + end, filling)
    pipeline = ocient_select(
        "ARRAY[$r, CHAR(METADATA('line_number'))] AS x",
        "FORMAT xml" + " RECORD_ELEMENT 'r'" * len(element),
    )
    assert RECORD_LIMIT in run.sets_aside(pipeline, content)
    assert run.values == [["1", str(BOMB_SIZE // len(filling) + 1)]]


def test_the_most_xml_names_load_and_one_more_does_not(run):
    def record(n_names):
        return "<r>" + "".join(f'<a k{i} = "{i}"/>' for i in range(n_names - 2)) + "</r>"

    pipeline = lat("length(r.a)", record_type="xml")
    assert "limit of 65,536" in run.sets_aside(pipeline, record(65_537) + record(65_536))
    assert run.values == [65_534]


@pytest.mark.long
def test_the_most_xml_elements_load_and_one_more_does_not(run):
    records = "".join("<r>" + "<a/>" * (n - 1) + "</r>" for n in (2_000_001, 2_000_000))
    pipeline = lat("length(r.a)", record_type="xml")
    assert "limit of 2,000,000" in run.sets_aside(pipeline, records, mib=FOR_VALUES)
    assert run.values == [1_999_999]


def test_too_many_fields(run):
    assert "limit of 65,536 fields" in run.sets_aside(CSV, "a" + "," * MIB + "\n1\n")
    assert run.values == ["1"]


@pytest.mark.long
def test_lines_that_each_open_a_quote_to_the_end_of_the_file(run):
    assert "never closed exceeds the limit of 256 MiB" in run(
        CSV, "1\n" + 'a","\n' * 200_000, status=1
    )
    assert run.values == ["1"]


def deflate(data):
    return zlib.compress(data, 1, wbits=-15)


def avro_snappy(data):
    return bytes(cramjam.snappy.compress_raw(data)) + struct.pack(">I", zlib.crc32(data))


AVRO_CODECS = {
    "deflate": deflate,
    "snappy": avro_snappy,
    "zstandard": CODECS["zst"],
    "bzip2": CODECS["bz2"],
    "xz": CODECS["xz"],
}


def check_refused(run, files, limit, numbers, mib=FOR_A_RECORD):
    """The records of those numbers fail, each with a reason that names them all."""
    run(*files, status=3, mib=mib)
    failures = run.target.failures()
    assert [failure["line"] for failure in failures] == list(numbers)
    (reason,) = {failure["reason"] for failure in failures}
    assert limit in reason
    assert f"the {len(numbers)} records from {numbers[0]} to {numbers[-1]} fail" in reason


@pytest.mark.parametrize("codec", mostly_long(AVRO_CODECS, "zstandard"))
def test_a_bomb_in_avro(run, codec):
    pack = AVRO_CODECS[codec]
    size = FOR_VALUES * MIB
    # Of the codecs' members, only these two kinds cannot follow each other.
    if codec in ("deflate", "snappy"):
        large = pack(long(size) + bytes(size + 2))
    else:
        large = pack(long(size)) + pack(bytes(CHUNK)) * (size // CHUNK) + pack(bytes(2))
    file = avro_file("string", (1, pack(b"\2a")), (3, large), (1, pack(b"\2b")), codec=codec)
    check_refused(run, (AVRO, file), BLOCK_LIMIT, [2, 3, 4], FOR_VALUES)
    assert run.values == ["a", "b"]


def test_an_avro_block_past_the_limit_is_passed_over(run):
    start = avro_file("string", (1, b"\2a")) + long(2) + long(BOMB_SIZE)
    content = bomb("zst", start, SYNC + long(1) + long(2) + b"\2b" + SYNC)
    check_refused(run, (AVRO, content), BLOCK_LIMIT, [2, 3])
    assert run.values == ["a", "b"]


def test_an_avro_record_with_no_end_takes_the_rest_of_its_block(run):
    file = avro_file(CHAIN, (3, b"\0" + b"\2" * 99_999 + b"\0\0"), (1, b"\2\0"))
    check_refused(run, (AVRO, file), "limit of 512", [2, 3])
    assert run.values == [{"a": None}, {"a": {"a": None}}]


def test_a_run_resumes_among_refused_records(run, penstock):
    """Such a failure has no bytes, and must not load as an empty record when it is replayed."""
    blocks = (2, b"no deflate"), (20_000, b"no deflate"), (1, deflate(b""))
    (run.folder / "p").write_text(AVRO)
    (run.folder / "in").write_bytes(avro_file("null", (1, deflate(b"")), *blocks, codec="deflate"))
    command = run.folder / "p", run.target.option
    penstock("run", *command, "--max-errors=15000", status=1)
    assert 2 < len(run.target.failures()) < 20_002
    penstock("run", *command, status=3)
    penstock("replay", *command, status=3)
    assert sorted(failure["line"] for failure in run.target.failures()) == list(range(2, 20_004))
    assert run.values == [None, None]


def parquet_bomb(codec, mib):
    out = io.BytesIO()
    table = pyarrow.table({"a": ["a" * mib * MIB, "b"]})
    options = {"row_group_size": 1, "use_dictionary": False, "write_statistics": False}
    level = None if codec == "snappy" else 1
    pyarrow.parquet.write_table(table, out, compression=codec, compression_level=level, **options)
    return lat("a", record_type="parquet"), out.getvalue()


PARQUET_CODECS = ["zstd", "gzip", "snappy", "brotli", "lz4"]


@pytest.mark.parametrize("codec", mostly_long(PARQUET_CODECS, "zstd"))
def test_a_parquet_row_past_the_limit_fails_alone(run, codec):
    assert RECORD_LIMIT in run.sets_aside(*parquet_bomb(codec, 65))
    assert run.values == ["b"]


def in_pages_of_two(**columns):
    """Two groups of six rows."""
    out = io.BytesIO()
    options = {
        "row_group_size": 6,
        "max_rows_per_page": 2,
        "write_batch_size": 1,
        "use_dictionary": ["n"],
        "write_statistics": False,
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), out, compression="zstd", **options)
    return lat("@", record_type="parquet"), out.getvalue()


def test_a_parquet_page_past_the_limit_fails_only_its_rows(run):
    rows = [{"xs": [i, None, i][: i % 4], "a": str(i), "n": i % 5 or None} for i in range(12)]
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    columns["a"][3] = "a" * 257 * MIB
    check_refused(run, in_pages_of_two(**columns), BLOCK_LIMIT, [3, 4])
    assert run.values == rows[:2] + rows[4:]


def test_in_a_parquet_list_it_fails_the_rest_of_its_group(run):
    """Nothing tells whether the row before that page ends with its own."""
    lists = [[{"a": "a", "n": i}, {"a": "b", "n": 0}] for i in range(12)]
    lists[3][1]["a"] = "a" * 257 * MIB
    check_refused(run, in_pages_of_two(xs=lists), BLOCK_LIMIT, [2, 3, 4, 5, 6])
    assert run.values == [{"xs": xs} for xs in lists[:1] + lists[6:]]


@pytest.mark.long
@pytest.mark.parametrize("codec", PARQUET_CODECS)
def test_a_bomb_in_parquet(run, codec):
    assert BLOCK_LIMIT in run.sets_aside(*parquet_bomb(codec, 257))
    assert run.values == ["b"]


HUGE = 2**40
NULLS = {"type": "array", "items": "null"}
LIES_IN_A_RECORD = {
    "avro text": (AVRO, avro_file("string", (1, long(HUGE)), (1, b"\0"))),
    "avro negative text": (AVRO, avro_file("string", (1, long(-5)), (1, b"\0"))),
    "avro items": (AVRO, avro_file(NULLS | {"items": "int"}, (1, long(HUGE)), (1, b"\0"))),
    "avro nulls": (AVRO, avro_file(NULLS, (1, long(HUGE) + b"\0"), (1, b"\0"))),
    "avro map": (AVRO, avro_file({"type": "map", "values": "null"}, (1, long(HUGE)), (1, b"\0"))),
    "avro snappy": (
        AVRO,
        avro_file(
            "int", (1, varint(2**32 - 1) + bytes(9)), (1, avro_snappy(b"\0")), codec="snappy"
        ),
    ),
    "protobuf field": (protobuf(0, 0)[0], b"\7\x12" + varint(HUGE) + b"\0", protobuf(0, 0)[2]),
    "asn.1 element": asn1(
        "R ::= SEQUENCE OF R", ber(0x30, b"\x30\x84\x7f\xff\xff\xff") + b"\x30\0"
    ),
}


@pytest.mark.parametrize("case", LIES_IN_A_RECORD)
def test_a_length_that_lies_within_a_record(run, case):
    reason = run.sets_aside(*LIES_IN_A_RECORD[case])
    assert re.search("end in the middle of a value|than the limit|past the limit", reason)
    assert len(run.values) == 1


def parquet_with(change):
    out = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"a": [["b"]]}), out, store_schema=False)
    return lat("a", record_type="parquet"), change(out.getvalue())


LIES_OF_A_FILE = {
    "avro schema": ((AVRO, b"Obj\1\2" + long(HUGE)), "header is cut short or damaged"),
    "avro block": ((AVRO, avro_file("int", (1, b"\0", HUGE))), "limit of 256 MiB"),
    "avro block within the limit": (
        (AVRO, avro_file("int", (1, b"\0", 255 * MIB))),
        "cut short after record 0",
    ),
    "avro count": ((AVRO, avro_file("null", (HUGE, b""))), "fewer records than it says"),
    "avro count of a damaged block": (
        (AVRO, avro_file("null", (HUGE, b"no deflate"), codec="deflate")),
        "limit for setting them aside is 1,048,576",
    ),
    "parquet footer": (
        parquet_with(lambda data: data[:-8] + b"\xff\xff\xff\x7fPAR1"),
        "no Parquet footer",
    ),
    "protobuf record": (
        (protobuf(0, 0)[0], varint(HUGE) + b"\x08\1", protobuf(0, 0)[2]),
        "goes past the end of the file",
    ),
    "asn.1 record": (
        asn1("R ::= NULL", b"\5\x86" + HUGE.to_bytes(6)),
        "goes past the end of the file",
    ),
    "snappy chunk": (
        (lat("a"), CODECS["sz"](b"{}") + b"\0\x09\0\0crc!" + varint(2**32 - 1)),
        "snappy data is damaged",
    ),
    "zstd window": ((lat("a"), b"\x28\xb5\x2f\xfd\0\xa8\x11\0\0{}"), "limit of memory"),
    "lz4 block": (
        (lat("a"), CODECS["lz4"](b"{}")[:7] + b"\xff\xff\xff\x7f" + bytes(99)),
        "lz4 data is damaged",
    ),
}


@pytest.mark.parametrize("case", LIES_OF_A_FILE)
def test_a_length_that_lies_about_the_rest_of_a_file(run, case):
    files, cause = LIES_OF_A_FILE[case]
    assert cause in run(*files, status=1)


@pytest.mark.long
def test_any_number_of_a_parquet_file_may_lie(run):
    """Each byte in turn becomes a varint of two thousand million, or of a thousand million."""
    pipeline, data = parquet_with(lambda data: data)
    footer = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    n_refused = 0
    for at in range(4, len(data) - 8):
        length = len(data) - 8 - footer + (4 if at >= footer else 0)
        lying = data[:at] + varint(2**31 - 2) + data[at + 1 : -8] + length.to_bytes(4, "little")
        said = run(pipeline, lying + b"PAR1", status=None)
        n_refused += "error: Cannot read" in said
    assert n_refused > 100
