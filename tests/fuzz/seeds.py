# SPDX-License-Identifier: MIT
"""Each target's first inputs, and its dictionary."""

import io
import json
import random
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import fastavro
from google.protobuf import json_format, proto

from format import codecs, protos, test_asn1, test_avro, test_parquet, test_protobuf
from language import druid_specs
from rigs.penstock import PROJECT

Seeds = Iterator[bytes]

EXAMPLES = PROJECT / "data" / "examples"
WHOLE_PIPELINE = (3, 7, 11, 19, 23, 27)  # to each dialect, without and with a sample
ASN1_MODULES = """
M { 1 2 } DEFINITIONS EXTENSIBILITY IMPLIED ::= BEGIN EXPORTS ALL; IMPORTS Base FROM N;
  Call ::= SET { COMPONENTS OF Base, s VisibleString DEFAULT "x", ..., [[ 2: c [n] C.&id ]] }
  C ::= CLASS { &id INTEGER } /* passed /* over */ */
  n INTEGER ::= 5
END
N DEFINITIONS ::= BEGIN
  Base ::= SEQUENCE { i INTEGER { one(1) } DEFAULT one, b BIT STRING { x(3) } DEFAULT { x },
    o OCTET STRING DEFAULT '0F'H, l SET SIZE (1) OF REAL DEFAULT {},
    e ENUMERATED { p, q } DEFAULT q }
END"""


def join(options: int, *parts: str | bytes) -> bytes:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return bytes([options]) + b"\n%%\n".join(encoded)


def json_seeds(folder: Path) -> Seeds:
    record = r'{"a": [1, -2.5e+3, {"c": null}], "é\n": "\ud83d\ude00 \"", "e": true, "a": {}}'
    yield join(0, f"\ufeff{record}\r\n\n{{bad\n{record}")
    yield join(2, json.dumps([json.loads(record), {"g": 10**30}], indent=1))
    yield join(1, "[" * 513 + "]" * 513)
    yield join(4, record.encode("utf-16-le"))
    yield join(0, b"\x82SNAPPY\0\0\0\0\1\0\0\0\1\0\0\0\4\2\4{}")
    for suffix, compress in codecs.CODECS.items():
        yield join(8 if suffix == "snappy" else 0, compress(record.encode()) * 2)
    yield join(0, (EXAMPLES / "kafka" / "records.jsonl").read_bytes())


def delimited_seeds(folder: Path) -> Seeds:
    text = '\ufeffa,b,c\r\n1,"x ""y""\n,z",\n\n#no\r\\,, é ,"q"\n' + "long field " * 9 + ",2,3"
    for options, delimiter in enumerate([",", ";", "||", ""]):
        for more in (0, 0x04, 0x30, 0x48):
            yield bytes([options | more, more | options]) + text.replace(",", delimiter).encode()


def avro_seeds(folder: Path) -> Seeds:
    path, r = folder / "file", random.Random(1)
    for codec in ("null", "deflate", "snappy", "zstandard", "bzip2", "xz"):
        names = ("long", "map", "tree")
        test_avro.write(path, 3, names, codec=codec, sync_interval=1, sync_marker=b"m" * 16)
        yield join(0, path.read_bytes())
    for name, size in (("duration", 12), ("uuid", 16)):
        fixed = test_avro.logical("fixed", name, size=size) | {"name": "F"}
        yield join(1, json.dumps(fixed), bytes(range(size)))
    for name, (kind, make) in test_avro.FIELDS.items():
        schema, message = test_avro.record_of(a=kind, b="string"), io.BytesIO()
        fastavro.schemaless_writer(message, schema, {"a": make(r), "b": name})
        yield join(1, json.dumps(schema), message.getvalue())


def parquet_seeds(folder: Path) -> Seeds:
    scalars, path = list(test_parquet.SCALARS), folder / "file"
    kinds = scalars + test_parquet.NESTED
    plain = {"compression": "none", "use_dictionary": False}
    encoded = {"DELTA_BINARY_PACKED": 5, "DELTA_LENGTH_BYTE_ARRAY": 9, "DELTA_BYTE_ARRAY": 11}
    encoded |= {"BYTE_STREAM_SPLIT": 8, "RLE": 0}
    files = [(kinds[i : i + 2], plain) for i in range(0, len(kinds), 2)]
    files += [([kind], {"compression": "none"}) for kind in kinds[9::4]]
    files += [([scalars[i]], plain | {"column_encoding": name}) for name, i in encoded.items()]
    files += [(kinds[-1:], {"compression": c}) for c in ("snappy", "gzip", "brotli", "lz4", "zstd")]
    files += [(kinds[-3:-2], {"data_page_version": "2.0", "compression": "snappy"})]
    files += [(scalars[-1:], plain | {"use_deprecated_int96_timestamps": True})]
    for columns, options in files:
        test_parquet.write(path, columns, 7, store_schema=False, write_statistics=False, **options)
        yield join(0, path.read_bytes())


def protobuf_seeds(folder: Path) -> Seeds:
    descriptors = protos.compile_shop(folder)
    kind = protos.message_class(descriptors, "shop.Order")
    pool, file = kind.DESCRIPTOR.file.pool, io.BytesIO()
    order = json_format.ParseDict(test_protobuf.WRITTEN, kind(), descriptor_pool=pool)
    for message in (order, kind(card="c")):
        proto.serialize_length_prefixed(message, file)
    yield join(8, descriptors.read_bytes(), file.getvalue())
    yield join(11, descriptors.read_bytes(), order.SerializeToString())
    yield join(13, descriptors.read_bytes(), b"\0\0\0\0\1\0" + order.SerializeToString())
    common = protos.files_in(descriptors)["common.proto"].SerializeToString()
    yield join(1, bytes([0x0A, len(common)]) + common, order.address.SerializeToString())
    known = {"google.type.Date": "080c10021803", "google.type.TimeOfDay": "0801100218032004"}
    for name, value in (known | {"confluent.type.Decimal": "0a02ff0110051802"}).items():
        held = kind(anything={"type_url": name, "value": bytes.fromhex(value)})
        yield join(9, descriptors.read_bytes(), held.SerializeToString())


def asn1_seeds(folder: Path) -> Seeds:
    for tagging in ("EXPLICIT", "IMPLICIT", "AUTOMATIC"):
        path = test_asn1.write(folder, [test_asn1.WRITTEN, test_asn1.LEAST], tagging)
        yield join(0, (folder / "calls.asn").read_bytes(), path.read_bytes())
    yield join(0, ASN1_MODULES, bytes.fromhex("3180 020107 3a80 040161 0000 0000 ffff"))
    scalars = {"REAL": "090403312e35", "RELATIVE-OID": "0d028101", "ANY": "3003020101"}
    scalars |= {"UniversalString": "1c040001f600", "DATE": "1f1f08" + b"20300102".hex()}
    scalars |= {"TIME-OF-DAY": "1f2006" + b"030405".hex(), "TeletexString": "1401e9"}
    for name, value in scalars.items():
        yield join(1, f"M DEFINITIONS ::= BEGIN Call ::= {name} END", bytes.fromhex(value))


def xml_seeds(folder: Path) -> Seeds:
    record = """<r a='>' n:b="&lt;"><c>é&#33;</c><c/>text<![CDATA[</r>]]><!-- <r> --><r/></r>"""
    start = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE all [<!ELEMENT r ANY>]>\n'
    document = f'{start}<all xmlns:n="urn:n">\r\n{record}\n{record}<?pi ?></all>\n'
    yield from (join(options, document) for options in range(3))


def function_examples(title: str) -> Iterator[str]:
    """Those under that heading of the reference."""
    reference = (PROJECT / "docs" / "functions.md").read_text()
    section = next(part for part in reference.split("\n## ") if part.startswith(title))
    for row in re.findall(r"^\| `.*", section, re.MULTILINE):
        cell = row.split(" | ")[-2].replace(r"\|", "|")
        yield cell[3:-3] if cell.startswith("`` ") else cell[1:-1]


def pipelines(suffix: str) -> Seeds:
    """The examples with their first records, and all that the manual shows."""
    for path in sorted(EXAMPLES.glob(f"*/pipeline.{suffix}")):
        records = next(file for file in path.parent.iterdir() if file.suffix in (".jsonl", ".csv"))
        lines = records.read_text().splitlines(keepends=True)[:2]
        yield from (join(n, path.read_text(), "".join(lines)) for n in WHOLE_PIPELINE)
    for path in sorted((PROJECT / "tests" / "language" / "layouts").glob(f"*.{suffix}")):
        yield join(3, path.read_text())
    for page in sorted((PROJECT / "docs").glob("*.md")):
        for block in re.findall(rf"```{suffix}\n(.*?)```", page.read_text(), re.DOTALL):
            yield join(3, block)


def jmespath_seeds(folder: Path) -> Seeds:
    yield from pipelines("json")
    for i, example in enumerate(function_examples("pipeline.json")):
        transform = {"transform": {"tables": {"t": {"columns": {"c": example}}}}}
        yield join(1, example)
        yield join(WHOLE_PIPELINE[i % 6], json.dumps(transform))
    yield from (join(2, expression) for expression in druid_specs.EXPRESSIONS)
    for i, case in enumerate(druid_specs.CASES):
        spec = case.write(folder).read_bytes()
        yield join(WHOLE_PIPELINE[i % 6], spec, (folder / "records").read_bytes())


def sql_seeds(folder: Path) -> Seeds:
    source = "SOURCE FILESYSTEM FILTER 'f' EXTRACT FORMAT json"
    extern = """EXTERN('{"type": "local", "files": ["f"]}', '{"type": "json"}')"""
    table = f"TABLE({extern}) EXTEND (id BIGINT, s VARCHAR, n DOUBLE)"
    yield from pipelines("sql")
    for i, example in enumerate(function_examples("Ocient")):
        statement = f"CREATE PIPELINE p {source} INTO t SELECT {example} AS c, $xs[].a AS d"
        yield join(0, example)
        yield join(WHOLE_PIPELINE[i % 6], statement)
    for i, example in enumerate(function_examples("Druid")):
        statement = f"INSERT INTO t SELECT {example} AS c, s FROM {table} PARTITIONED BY ALL"
        yield join(1, example)
        yield join(WHOLE_PIPELINE[i % 6], statement)


def time_pattern_seeds(folder: Path) -> Seeds:
    for options in (0, 5):
        yield join(options, "yyyy-MM-dd'T'HH:mm:ss.SSSZ", "2030-01-02T03:04:05.678+0100")
        yield join(options, "EEE, d MMMM yy G h:mm a z", "Wed, 2 January 30 AD 3:04 PM UTC")
    yield join(8, "uuuu-DDD[ kk[:mm]][ VV][XXX]", "2011-364 24:30 Pacific/Apia")
    yield join(12, "YYYY-'W'ww-e QQQ A ppH nnn O", "2030-W01-4 Q1 0  0 000 GMT+2")
    yield join(1, "xxxx-ww-e CC KK ZZZ", "2030-01-3 20 03 Europe/Oslo")
    yield join(2, "YYYY-MM-DD HH24:MI:SS.US", "2030-01-02 03:04:05.000006")


def sample_seeds(folder: Path) -> Seeds:
    headers = [["h", None], ["i", {"base64": "/w=="}]]
    lines = [
        {"penstock_sample": 1, "records": 3},
        {"origin": 0, "topic": "t", "partition": 2},
        {"from": 0, "offset": 7, "timestamp": -1, "key": "k", "headers": headers, "value": None},
        {"origin": 1, "file": "/f", "modified": 5, "header": "a,b"},
        {"from": 1, "stream": "s", "offset": 0, "line": 2, "value": '{"a": 1}'},
        {"from": 1, "offset": 1, "problem": "why", "value": {"base64": "AP8="}},
    ]
    yield "".join(json.dumps(line) + "\n" for line in lines).encode()
    manual = (PROJECT / "docs" / "testing.md").read_text()
    yield from (block.encode() for block in re.findall(r"```json\n(.*?)```", manual, re.DOTALL))


def api_seeds(folder: Path) -> Seeds:
    spec = {"pipeline": "{}", "file": "/é/p.json", "target": "sqlite:t.db", "threads": 2}
    body = json.dumps({"spec": spec | {"until_end": True}, "environment": ["A=b"]})
    deploy = f"\0PUT /v1/deployments/d\n{body}"
    yield join(0, "\1GET /healthz", "\1GET /metrics", "\0GET /v1/deployments")
    yield join(0, deploy, "\0GET /metrics", "\0GET /v1/deployments")
    yield join(1, deploy, "\2DELETE /v1/deployments/d", deploy, "\0GET /v1/deployments/d")
    for action in ("preflight", "start", "stop", "replay", "query"):
        yield join(1, deploy, f"\0POST /v1/deployments/d/{action}\n{body}")
    for action in ("log", "errors", "sample", "spec"):
        yield join(0, deploy, f"\0GET /v1/deployments/d/{action}")


# With the sources from whose short strings the target's dictionary is made.
TARGETS: dict[str, tuple[Callable[[Path], Seeds], str]] = {
    "json": (json_seeds, "format/json/* format/sniff.c"),
    "jmespath": (jmespath_seeds, "language/[jld]*/*.c language/*settings.c transform/functions/*"),
    "sql": (sql_seeds, "language/sql/*.c language/*settings.c transform/functions/*"),
    "time-patterns": (time_pattern_seeds, "value/time-pattern* value/zone*"),
    "delimited": (delimited_seeds, "format/delimited/* format/sniff.c"),
    "avro": (avro_seeds, "format/avro/*"),
    "parquet": (parquet_seeds, "format/parquet/*"),
    "protobuf": (protobuf_seeds, "format/protobuf/*"),
    "asn1": (asn1_seeds, "format/asn1/*"),
    "xml": (xml_seeds, "format/xml/*"),
    "samples": (sample_seeds, "source/sample/sample-reader.c testing/reader.c"),
    "api": (api_seeds, "deploy/host/routes.c deploy/spec.c"),
}
EXTREMES = ["9223372036854775807", "-9223372036854775808", "2147483648", "1e999", r"\\u0000"]


def write_seeds(target: str, folder: Path) -> None:
    """With the inputs that once showed a fault."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in Path(__file__).parent.glob(f"findings/{target}/*"):
        shutil.copy(path, folder)
    with tempfile.TemporaryDirectory() as scratch:
        for i, seed in enumerate(TARGETS[target][0](Path(scratch))):
            (folder / f"seed-{i}").write_bytes(seed)


def make_dictionary(target: str) -> str:
    paths = [path for glob in TARGETS[target][1].split() for path in (PROJECT / "src").glob(glob)]
    text = "".join(path.read_text() for path in paths)
    words = {*re.findall(r'(?<=[ ({])"([ !#-\[\]-~]{2,30})"', text), *EXTREMES}
    return "".join(f'"{word}"\n' for word in sorted(words) if not word.endswith(".h"))
