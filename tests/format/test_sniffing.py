# SPDX-License-Identifier: MIT
"""Bytes in a format other than the declared one."""

import gzip
from functools import reduce

import pytest

from format.reading import complaint


@pytest.mark.parametrize(
    ("content", "record_type", "said"),
    [
        (b"Obj\x01\x00" + b"x" * 16, "json", "an Avro container file"),
        (b"PAR1\x15\x04", "delimited", "a Parquet file"),
        (b'<?xml version="1.0"?><a/>', "json", "looks like XML"),
        (b"<a><b>1</b></a>\n", "json", "looks like XML"),
        (b'{"id": 1}\n', "avro", "looks like JSON"),
        (b'{"id": 1}\n', "parquet", "looks like JSON"),
        (b'{"id": 1}\n', "xml", "looks like JSON"),
        (b"id,name\n1,a\n", "json", "delimited text"),
        (b"PK\x03\x04\x14\x00", "json", "ZIP"),
        (b"\x00\x00\x00\x00\x2a\x02\x04ab", "json", "Avro with schema id 42; set a registry"),
        (b"\x30\x06\x02\x01\x07\x01\x01\xff", "json", "ASN.1"),
        (reduce(lambda data, _: gzip.compress(data), range(5), b"{}"), "json", "gzip"),
        ('{"id": 1}'.encode("utf-16-le"), "json", "UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_named(penstock, tmp_path, content, record_type, said):
    path = tmp_path / "records"
    path.write_bytes(content)
    assert said in complaint(penstock, path, record_type=record_type)
