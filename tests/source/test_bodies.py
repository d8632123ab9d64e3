# SPDX-License-Identifier: MIT
"""Servers that cut, shift, repeat or withhold what they send. MinIO stands behind each."""

import gzip
import json
import re
import time
from email.utils import formatdate

import pytest

from rigs.process import HOST
from runner.loading import Target, columns, running, to_lines, write_pipeline
from source.relay import relay_to
from source.sampling import id_pipeline, s3_source, sample_error, sample_ids

IDS = list(range(900))
BODY = to_lines({"id": i} for i in IDS).encode()


def error(code):
    return f'<?xml version="1.0"?>\n<Error><Code>{code}</Code></Error>'.encode()


@pytest.fixture
def bucket(minio):
    name = minio.create_bucket(public=True)
    minio.put(name, "a.jsonl", BODY)
    return name


@pytest.fixture
def relay(minio):
    with relay_to(minio.port) as running:
        yield running


@pytest.fixture
def target(tmp_path):
    return Target("sqlite", tmp_path / "out.db")


@pytest.fixture
def s3(minio, bucket, relay, tmp_path):
    return id_pipeline(tmp_path, s3_source(minio, bucket, endpoint=relay.endpoint))


def http_pipeline(folder, *addresses):
    source = json.dumps({"type": "http", "uris": addresses})
    path = folder / "p.sql"
    path.write_text(
        f"""INSERT INTO t SELECT "id" FROM TABLE(EXTERN('{source}', '{{"type": "json"}}'))"""
        ' EXTEND ("id" BIGINT) PARTITIONED BY ALL'
    )
    return path


@pytest.fixture
def http(bucket, relay, tmp_path):
    return http_pipeline(tmp_path, f"{relay.endpoint}/{bucket}/a.jsonl")


@pytest.fixture(params=["s3", "http"])
def either(request):
    return request.getfixturevalue(request.param)


def downloads(relay):
    return [exchange for exchange in relay.exchanges if "list-type" not in exchange.path]


def spoil_downloads(relay, *steps, rest=None):
    """Each step spoils one download in turn, and `rest` all that follow."""
    left = iter(steps)

    def spoil(exchange):
        if "list-type" not in exchange.path and (step := next(left, rest)):
            step(exchange)

    relay.spoil = spoil


def becomes(**changes):
    return lambda exchange: vars(exchange).update(changes)


def previewed_ids(penstock, pipeline, status=0):
    done = penstock("preview", pipeline, "--json", "--limit", 5000, status=status)
    answer = json.loads(done.stdout)
    assert not answer.get("failures")
    return [row[-1] for table in answer.get("tables", []) for row in table["rows"]], done.stderr


@pytest.mark.parametrize("framing", ["chunks", "length", "close"])
@pytest.mark.parametrize("cut_at", [0, BODY.index(b'{"id": 300}'), 4000, len(BODY) - 1])
def test_a_cut_download_is_never_taken_for_whole(penstock, http, relay, target, framing, cut_at):
    spoil_downloads(relay, rest=becomes(framing=framing, cut_at=cut_at))
    ids, said = previewed_ids(penstock, http, status=1)
    assert ids == IDS[: len(ids)] and "a.jsonl to its end" in said
    penstock("run", http, target.option, "--retries=0", status=1)
    spoil_downloads(relay, rest=becomes(framing=framing))
    penstock("run", http, target.option)
    assert target.ids("t") == IDS and target.failures() == []


HALF = BODY.index(b'{"id": 300}')


def test_a_server_with_no_lengths_or_ranges_is_asked_twice(penstock, http, relay, target):
    plain = {"framing": "close", "status": 200, "body": BODY}
    spoil_downloads(relay, becomes(**plain, cut_at=HALF), rest=becomes(**plain))
    assert "another length" in penstock("run", http, target.option).stderr
    assert target.ids("t") == IDS


def test_a_body_that_is_cut_twice_in_one_place_is_completed_later(penstock, http, relay, target):
    spoil_downloads(relay, rest=becomes(framing="close", status=200, body=BODY, cut_at=HALF))
    penstock("run", http, target.option)
    spoil_downloads(relay, rest=becomes(framing="close"))
    penstock("run", http, target.option)
    assert target.ids("t") == IDS


def test_a_file_with_no_tag_is_resumed_only_if_it_starts_alike(penstock, http, relay, target):
    spoil_downloads(relay, rest=becomes(headers={}, cut_at=HALF))
    penstock("run", http, target.option, "--retries=0", status=1)
    others = BODY.replace(b'{"id": 0}', b'{"id": 9}')
    spoil_downloads(relay, rest=becomes(headers={}, body=others))
    assert "has changed" in penstock("run", http, target.option, status=1).stderr
    assert target.ids("t") == IDS[:300]
    spoil_downloads(relay, rest=becomes(headers={}))
    penstock("run", http, target.option)
    assert target.ids("t") == IDS


@pytest.mark.parametrize("framing", ["chunks", "close"])
def test_a_cut_object_is_resumed_however_it_is_framed(penstock, s3, relay, framing):
    spoil_downloads(relay, rest=becomes(framing=framing, cut_at=5000))
    assert sample_ids(penstock, s3) == IDS


@pytest.mark.parametrize("framing", ["chunks", "close", "length"])
def test_a_cut_listing_is_asked_for_again(penstock, s3, relay, framing):
    def spoil(exchange):
        if len(relay.exchanges) == 1:
            exchange.framing, exchange.cut_at = framing, 100

    relay.spoil = spoil
    assert sample_ids(penstock, s3) == IDS


def part(first, last=None, said=None):
    last = last or len(BODY) - 1
    headers = {"Content-Range": said or f"bytes {first}-{last}/{len(BODY)}"}
    return becomes(status=206, headers=headers, body=BODY[first : last + 1])


@pytest.mark.parametrize(
    "answer", [part(0), part(1234), part(4000, 4999), becomes(status=200, headers={}, body=BODY)]
)
def test_another_range_that_holds_the_next_byte_is_read_from_there(penstock, s3, relay, answer):
    spoil_downloads(relay, becomes(cut_at=4000), answer)
    assert sample_ids(penstock, s3) == IDS


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (part(4100), "sent another part"),
        (part(0, said=f"bytes 4000-{len(BODY) - 1}/{len(BODY)}"), "sent another part"),
        (becomes(status=206, headers={}, body=BODY), "sent another part"),
        (part(4000, said=f"bytes 4000-{len(BODY) - 1}/99999"), "is listed with"),
        (lambda exchange: exchange.headers.update(ETag='"other"'), "was replaced"),
    ],
)
def test_any_other_range_is_refused(penstock, s3, relay, answer, words):
    spoil_downloads(relay, becomes(cut_at=4000), rest=answer)
    ids, said = previewed_ids(penstock, s3, status=1)
    assert ids == IDS[: len(ids)] and words in said


@pytest.mark.parametrize("framing", ["length", "chunks", "close"])
def test_a_body_that_is_longer_than_listed(penstock, s3, relay, target, framing):
    spoil_downloads(relay, rest=becomes(framing=framing, body=BODY[:-2] + b'9}\n{"id": 1}\n'))
    assert "listed with" in penstock("run", s3, target.option, status=1).stderr
    relay.spoil = lambda exchange: None
    penstock("run", s3, target.option)
    assert target.ids("t") == IDS and target.failures() == []


def test_a_store_that_unzips_unless_it_is_asked_not_to(penstock, minio, bucket, s3, relay):
    def transcode(exchange):
        if "gzip" in exchange.request_headers.get("Accept-Encoding", ""):
            exchange.headers["Content-Encoding"] = "gzip"
        else:
            exchange.body, exchange.framing = BODY, "chunks"

    minio.put(bucket, "a.jsonl", gzip.compress(BODY))
    spoil_downloads(relay, rest=transcode)
    assert sample_ids(penstock, s3) == IDS


def test_a_proxy_that_zips_if_it_may(penstock, s3, relay):
    def compress(exchange):
        if "gzip" in exchange.request_headers.get("Accept-Encoding", ""):
            exchange.headers["Content-Encoding"] = "gzip"
            exchange.body, exchange.framing = gzip.compress(exchange.body), "chunks"

    spoil_downloads(relay, rest=compress)
    assert sample_ids(penstock, s3) == IDS


@pytest.mark.parametrize("turn", [1, 2], ids=["listing", "object"])
@pytest.mark.parametrize(
    "answer",
    [
        becomes(status=408, body=b""),
        becomes(status=400, body=error("RequestTimeout")),
        becomes(body=error("InternalError")),
        becomes(body=b" \n" + error("SlowDown"), framing="chunks"),
    ],
)
def test_what_s3_says_may_pass_is_tried_again(penstock, s3, relay, turn, answer):
    relay.spoil = lambda exchange: len(relay.exchanges) == turn and answer(exchange)
    assert sample_ids(penstock, s3) == IDS


def test_an_object_may_look_like_an_error(penstock, minio, bucket, s3, relay):
    minio.put(bucket, "a.jsonl", error("SlowDown"))
    spoil_downloads(relay, rest=becomes(framing="chunks"))
    assert "looks like XML" in sample_error(penstock, s3)


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True), (408, False)])
def test_retry_after_is_obeyed(penstock, either, relay, status, as_date):
    def throttle(exchange):
        wait = formatdate(time.time() + 2, usegmt=True) if as_date else "1"
        exchange.status, exchange.headers, exchange.body = status, {"Retry-After": wait}, b""

    spoil_downloads(relay, throttle)
    assert previewed_ids(penstock, either)[0] == IDS
    first, second = downloads(relay)
    assert second.asked_at - first.asked_at >= 1


def test_a_wait_that_outlasts_a_sample_is_named(penstock, either, relay):
    spoil_downloads(relay, rest=becomes(status=429, headers={"Retry-After": "600"}, body=b""))
    assert "429" in sample_error(penstock, either, "--timeout", 2)
    assert len(downloads(relay)) == 1


def test_a_temporary_redirect_is_followed_and_signed_anew(penstock, minio, relay, tmp_path):
    def redirect(exchange):
        exchange.status, exchange.body = 307, error("TemporaryRedirect")
        exchange.headers = {"Location": minio.endpoint + exchange.path}

    private = minio.create_bucket()
    minio.put(private, "a b.jsonl", BODY)
    relay.spoil = redirect
    pipeline = id_pipeline(tmp_path, s3_source(minio, private, endpoint=relay.endpoint))
    assert sample_ids(penstock, pipeline) == IDS


def test_redirects_in_a_circle_end(penstock, s3, relay):
    spoil_downloads(
        relay,
        rest=lambda e: becomes(status=307, headers={"Location": e.path}, body=b"")(e),
    )
    assert "307" in sample_error(penstock, s3)


def paged(relay, minio, bucket, pages):
    """`pages` gives the keys and the token of each page, by its number."""
    minio.put_many(bucket, {key: f'{{"id": {key}}}\n' for key in "123"})
    entries = {}

    def spoil(exchange):
        if "list-type" not in exchange.path:
            return
        for entry in re.findall("<Contents>.*?</Contents>", exchange.body.decode()):
            entries[re.search("<Key>(.*?)<", entry)[1]] = entry
        keys, token = pages(sum("list-type" in e.path for e in relay.exchanges) - 1)
        more = f"<IsTruncated>{str(bool(token)).lower()}</IsTruncated>"
        more += f"<NextContinuationToken>{token}</NextContinuationToken>"
        listed = "".join(entries[key] for key in keys)
        exchange.status = 200
        exchange.body = f"<ListBucketResult>{more}{listed}</ListBucketResult>".encode()

    relay.spoil = spoil


@pytest.mark.parametrize(
    "pages",
    [
        lambda n: ("12", "same"),
        lambda n: ("12", f"new{n}"),
        lambda n: ("12"[n % 2], "ab"[n % 2]),
        lambda n: ("" if n else "12", "ab"[n % 2]),
    ],
)
def test_a_listing_in_a_circle_fails_and_doubles_nothing(
    penstock, minio, bucket, s3, relay, target, pages
):
    paged(relay, minio, bucket, pages)
    assert "goes in a circle" in penstock("run", s3, target.option, status=1).stderr
    assert target.ids("t") == [1, 2]


def test_pages_that_overlap_give_each_object_once(penstock, minio, bucket, s3, relay):
    paged(relay, minio, bucket, lambda n: [("12", "a"), ("", "b"), ("23", "")][n])
    assert sample_ids(penstock, s3) == [1, 2, 3]


@pytest.mark.parametrize(
    "form", ["http://{host}:{port}/{bucket}/", "http://{bucket}.localhost:{port}"]
)
def test_an_endpoint_that_holds_the_bucket(penstock, minio, bucket, tmp_path, form):
    endpoint = form.format(host=HOST, port=minio.port, bucket=bucket)
    pipeline = id_pipeline(tmp_path, s3_source(minio, bucket, endpoint=endpoint))
    assert sample_ids(penstock, pipeline) == IDS


def test_an_endpoint_that_holds_something_else(penstock, minio, bucket, tmp_path):
    source = s3_source(minio, "other", endpoint=f"{minio.endpoint}/{bucket}")
    assert "endpoint without a bucket" in sample_error(penstock, id_pipeline(tmp_path, source))


def archive(relay, *keys):
    def spoil(exchange):
        if exchange.path.endswith(keys):
            exchange.status, exchange.body = 403, error("InvalidObjectState")

    relay.spoil = spoil


def test_archived_objects_are_named_and_the_others_load(penstock, minio, bucket, s3, relay, target):
    minio.put_many(bucket, {"0.jsonl": '{"id": -2}', "z.jsonl": '{"id": -1}'})
    archive(relay, "0.jsonl", "z.jsonl")
    ids, said = previewed_ids(penstock, s3, status=1)
    assert ids == IDS and f"s3://{bucket}/0.jsonl is archived" in said
    assert "is archived" in penstock("preview", s3, "--limit", 5, status=1).stderr
    for _ in range(2):
        said = penstock("run", s3, target.option, status=1).stderr
        assert "0.jsonl is archived" in said and "z.jsonl is archived" in said
        assert target.ids("t") == IDS
    archive(relay)
    penstock("run", s3, target.option)
    assert target.ids("t") == [-2, -1, *IDS]


def test_a_held_back_object_stops_no_other_stream(penstock, minio, bucket, relay, target, tmp_path):
    minio.put_many(bucket, {"cold/1": '{"id": 1}', "cold/2": '{"id": 2}'})
    minio.put_many(bucket, {f"warm/{i}": f'{{"id": {i}}}' for i in range(40)})
    archive(relay, "cold/2")
    groups = {name: {"prefix": f"{name}/"} for name in ("cold", "warm")}
    source = s3_source(minio, bucket, endpoint=relay.endpoint, file_groups=groups)
    pipeline = write_pipeline(tmp_path, source, {name: {name: columns("id")} for name in groups})
    assert "cold/2 is archived" in penstock("run", pipeline, target.option, status=1).stderr
    assert (target.ids("cold"), target.ids("warm")) == ([1], list(range(40)))


def test_a_watch_names_an_archived_object_at_once_and_loads_it_when_it_is_restored(
    penstock, minio, bucket, s3, relay, target
):
    minio.put(bucket, "0.jsonl", '{"id": -1}')
    archive(relay, "0.jsonl")
    with running(penstock, s3, target, "--watch-every=1") as run:
        run.wait_for(lambda: "0.jsonl is archived" in run.output(), "its name")
        run.wait_for(lambda: target.ids("t") == IDS, "the others")
        archive(relay)
        run.wait_for(lambda: target.ids("t") == [-1, *IDS], "the restored one")
    assert run.process.returncode == 0


def test_a_watch_goes_on_in_a_held_back_object_where_it_stopped(penstock, s3, relay, target):
    target.query("CREATE TABLE t (id INTEGER)")
    spoil_downloads(relay, becomes(cut_at=4000), becomes(status=403, body=error("AccessDenied")))
    with running(penstock, s3, target, "--watch-every=1") as run:
        run.wait_for(lambda: IDS[-1] in target.ids("t"), "the rest")
    assert "AccessDenied" in run.output() and target.ids("t") == IDS


def test_a_missing_address_is_named_and_the_others_load(penstock, bucket, relay, target, tmp_path):
    addresses = [f"{relay.endpoint}/{bucket}/{name}" for name in ("gone", "a.jsonl")]
    said = penstock("run", http_pipeline(tmp_path, *addresses), target.option, status=1).stderr
    assert "gone answered with HTTP status 404" in said and target.ids("t") == IDS


def test_a_sample_in_the_wrong_format_does_not_try_every_object(penstock, minio, bucket, s3, relay):
    minio.put_many(bucket, {f"{i:02}.jsonl": error("XML") for i in range(40)})
    assert "10 files are held back" in sample_error(penstock, s3)
    assert len(downloads(relay)) == 10
