# SPDX-License-Identifier: MIT
"""The pipelines in a release's folder `loads`, their sources, and dumps of their targets.

Each pipeline fills the table of its name. Its records have an `id`, a `day` and a `due` date, and
one fails because its `day` is no date. Files in `later` arrive after the release has run."""

import gzip
import hashlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from rigs import postgres, web
from rigs.kafka import Kafka, Record
from rigs.minio import Minio
from runner.loading import SCHEMES, KafkaTarget, PostgresTarget, Target

# Where the release ran, as far as it knew.
HOME = Path("/srv/shop")
FILE_TIME = 1_700_000_000
BUCKET = "stored"


@dataclass(frozen=True)
class Load:
    file: str
    server: str | None = None
    options: Sequence[str] = ()
    schemes: Sequence[str] = ("sqlite",)

    @property
    def name(self) -> str:
        return Path(self.file).stem


# The release read these to their end.
FINISHED = [
    Load("files.sql", schemes=SCHEMES),
    Load("topic.sql", "kafka", ["--until-end"], SCHEMES),
    Load("csv.sql", schemes=SCHEMES),
    Load("parquet.json", schemes=SCHEMES),
    Load("avro.json"),
    Load("pipeline.json"),
    Load("druid.sql"),
    Load("grouped.sql"),
    Load("spec.json"),
    Load("inline.sql"),
    Load("above.json"),
    Load("absolute.json"),
    Load("records.json", options=["--records=in/a.jsonl"]),
    Load("s3.json", "minio"),
    Load("http.sql", "site"),
    Load("lat_topic.json", "kafka", ["--until-end"]),
    Load("recreated.json", "kafka", ["--until-end"]),
]
# It was stopped in the middle of a file in `long`.
STOPPED = [
    Load("part_plain.json"),
    Load("part_gzip.json"),
    Load("part_csv.sql"),
    Load("part_parquet.json"),
    Load("part_s3.json", "minio"),
    Load("part_http.sql", "site"),
]
LOADS = {load.name: load for load in [*FINISHED, *STOPPED]}


def lay_out_files(folder: Path) -> None:
    """Gives a copy of `loads` its large file, its files' times, and a folder beside it."""
    long = folder / "long"
    (long / "a.jsonl").write_bytes(gzip.decompress((long / "a.jsonl.gz").read_bytes()))
    for path in [*folder.glob("in/*"), *long.iterdir()]:
        os.utime(path, (FILE_TIME, FILE_TIME))
    shutil.copytree(folder / "in", folder.parent / "elsewhere")


def message(number: int, partition: int) -> Record:
    day = "soon" if number == 2 else f"2031-05-0{number}"
    value = json.dumps({"id": number, "day": day, "due": f"2031-06-0{number}"})
    stamp = (FILE_TIME + number) * 1000
    return Record(value, b"\xff%d" % number, partition, stamp, [("by", "till"), ("none", None)])


@contextmanager
def topics(kafka: Kafka, *, later: bool) -> Iterator[dict[str, str]]:
    """Later, `orders` has one more message, and `returns` is another topic of that name."""
    orders = [message(1, 1), message(2, 1), message(3, 0)]
    contents = {
        "orders": [*orders, message(4, 1)] if later else orders,
        "returns": [message(n, 0) for n in ([5, 6, 7, 8] if later else [1, 2, 3])],
    }
    for name, messages in contents.items():
        kafka.produce(kafka.create_topic(2, name=name), messages)
    yield {"KAFKA": kafka.bootstrap}
    for name in contents:
        kafka.delete_topic(name)


@contextmanager
def bucket(minio: Minio, folder: Path, *, later: bool) -> Iterator[dict[str, str]]:
    objects = {f"{p.parent.name}/{p.name}": p.read_bytes() for p in folder.glob("*/a.jsonl*")}
    objects |= {f"in/{p.name}": p.read_bytes() for p in folder.glob("in/*")}
    if later:
        objects |= {f"in/{p.name}": p.read_bytes() for p in folder.glob("later/*")}
    minio.client.make_bucket(BUCKET)
    minio.put_many(BUCKET, objects)
    keys = {"AWS_ACCESS_KEY_ID": minio.access_key, "AWS_SECRET_ACCESS_KEY": minio.secret_key}
    yield {"S3": minio.endpoint, **keys}
    for key in objects:
        minio.client.remove_object(BUCKET, key)
    minio.client.remove_bucket(BUCKET)


@contextmanager
def site(folder: Path) -> Iterator[dict[str, str]]:
    def answer(request: web.Request) -> web.Answer:
        content = (folder / unquote(urlsplit(request.path).path[1:])).read_bytes()
        served.headers["ETag"] = f'"{hashlib.sha256(content).hexdigest()[:16]}"'
        return 200, content

    with web.serve(answer) as served:
        yield {"SITE": served.url}


def replace_address(text: str, address: str) -> str:
    """A test's server has another port than the release's had."""
    return re.sub(r"127\.0\.0\.1:\d+", address.removeprefix("http://"), text)


DUMPS = {"sqlite": "sqlite.sql", "postgresql": "postgresql.sql", "kafka": "kafka.json"}


def find_dump(release: Path, scheme: str) -> Path:
    return release / "targets" / DUMPS.get(scheme, scheme)


def _dump_topic(kafka: Kafka, topic: str) -> object:
    messages = [
        {"key": m.key(), "value": m.value(), "headers": m.headers() or []}
        for m in kafka.read(topic)
    ]
    return {"config": kafka.config(topic), "messages": messages}


def dump(target: Target, path: Path) -> None:
    if isinstance(target, PostgresTarget):
        command = [postgres.program("pg_dump"), "--no-owner", target.uri]
        lines = subprocess.check_output(command, encoding="utf-8").splitlines(keepends=True)
        # An older psql does not know \restrict.
        path.write_text("".join(n for n in lines if not re.match(r"--|\n|\\(un)?restrict ", n)))
    elif isinstance(target, KafkaTarget):
        names = sorted(name for name in target.kafka.topics() if name.startswith(target.prefix))
        dumped = {n.removeprefix(target.prefix): _dump_topic(target.kafka, n) for n in names}
        text = json.dumps(dumped, indent=1, ensure_ascii=False, default=bytes.decode)
        path.write_text(text + "\n")
    elif target.scheme == "sqlite":
        with closing(sqlite3.connect(target.path)) as database:
            path.write_text("".join(f"{line}\n" for line in database.iterdump()))
    else:
        shutil.copytree(target.path, path)


def restore(target: Target, path: Path) -> None:
    if isinstance(target, PostgresTarget):
        target.database.execute(path.read_text())
    elif isinstance(target, KafkaTarget):
        for name, topic in json.loads(path.read_text()).items():
            records = [
                Record(m["value"], m["key"], headers=[(k, v) for k, v in m["headers"]])
                for m in topic["messages"]
            ]
            name_here = target.kafka.create_topic(1, topic["config"], target.prefix + name)
            target.kafka.produce(name_here, records)
    elif target.scheme == "sqlite":
        with closing(sqlite3.connect(target.path)) as database:
            database.executescript(path.read_text())
    else:
        shutil.copytree(path, target.path)
