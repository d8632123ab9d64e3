# SPDX-License-Identifier: MIT
"""Where AWS keys come from. Every service that gives keys is MinIO or a stand-in on loopback."""

import datetime
import json
import sys
from contextlib import ExitStack

import pytest
from botocore.auth import S3SigV4Auth, SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

import rigs.minio
from rigs.web import serve
from runner.loading import Target, running
from source.relay import relay_to
from source.sampling import id_pipeline, s3_source, sample_error, sample_ids, write_connection

ROLE = "arn:aws:iam::123456789012:role/reader"


@pytest.fixture
def bucket(minio):
    name = minio.create_bucket()
    minio.put(name, "a b/é+1.jsonl", '{"id": 1}')
    return name


def keyless(minio, bucket, **changes):
    source = s3_source(minio, bucket, **changes)
    return {key: value for key, value in source.items() if "access_key" not in key}


@pytest.fixture
def pipeline(tmp_path, minio, bucket):
    return id_pipeline(tmp_path, keyless(minio, bucket))


@pytest.fixture
def aws(tmp_path, monkeypatch):
    """Sets variables, and writes ~/.aws."""
    (tmp_path / ".aws").mkdir()
    monkeypatch.delenv("AWS_CONFIG_FILE")
    monkeypatch.delenv("AWS_SHARED_CREDENTIALS_FILE")
    monkeypatch.setenv("HOME", str(tmp_path))

    def set_up(credentials="", config="", **variables):
        (tmp_path / ".aws" / "credentials").write_text(credentials)
        (tmp_path / ".aws" / "config").write_text(config)
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    return set_up


@pytest.fixture
def stand_in():
    with ExitStack() as stack:
        yield lambda answer: stack.enter_context(serve(answer))


def keys_of(minio, seconds=3600):
    expiry = datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds=seconds)
    return {
        "AccessKeyId": minio.access_key,
        "SecretAccessKey": minio.secret_key,
        "Expiration": expiry.isoformat(),
    }


def sts_giving(minio, seconds=3600):
    def answer(request):
        keys = "".join(f"<{k}>{v}</{k}>" for k, v in keys_of(minio, seconds).items())
        return (
            200,
            f"<Response><Result><Credentials>{keys}</Credentials></Result></Response>".encode(),
        )

    return answer


def in_ini(minio):
    return f"aws_access_key_id = {minio.access_key}\naws_secret_access_key={minio.secret_key}\n"


def botocore_signature(signer, method, url, headers, body=b""):
    names = headers["Authorization"].split("SignedHeaders=")[1].split(",")[0].split(";")
    given = {name.lower(): value for name, value in headers.items()}
    request = AWSRequest(method, url, {name: given[name] for name in names}, body)
    request.context["timestamp"] = given["x-amz-date"]
    return signer.signature(
        signer.string_to_sign(request, signer.canonical_request(request)), request
    )


def test_profiles_as_people_write_them(penstock, pipeline, minio, aws):
    aws(f"\ufeff; mine\n[default] # the usual\n{in_ini(minio)}".replace("\n", "\r\n"))
    assert sample_ids(penstock, pipeline) == [1]
    aws("[default]\n" + in_ini(minio).replace("aws_access_key_id", "AWS_ACCESS_KEY_ID"))
    assert sample_ids(penstock, pipeline) == [1]
    key, secret = minio.access_key, minio.secret_key
    aws(
        f"[default]\naws_access_key_id: '{key}'\t; old\naws_secret_access_key = \"{secret}\" # Al's"
    )
    assert sample_ids(penstock, pipeline) == [1]
    aws("\0".join(f"[default]\n{in_ini(minio)}"))
    assert "save it as UTF-8" in sample_error(penstock, pipeline)
    aws(
        config=f"[profile work]\ns3 =\n  max_concurrent_requests = 9\n{in_ini(minio)}",
        AWS_PROFILE="work",
    )
    assert sample_ids(penstock, pipeline) == [1]
    aws(AWS_PROFILE="work")
    assert "no AWS profile “work”" in sample_error(penstock, pipeline)
    aws(config="[work]\nrole_arn=a\nsource_profile=b\n[b]\nrole_arn=a\nsource_profile=work")
    assert "form a loop" in sample_error(penstock, pipeline)
    aws(config="[profile work]\nsso_session=mine")
    assert "single sign-on" in sample_error(penstock, pipeline)


def test_credential_process(penstock, pipeline, minio, aws, tmp_path):
    script = tmp_path / "my keys.py"
    script.write_text(f"print({json.dumps(keys_of(minio) | {'Version': 1})!r})")
    aws(config=f'[default]\ncredential_process = {sys.executable} "{script}"')
    assert sample_ids(penstock, pipeline) == [1]
    script.write_text("raise SystemExit(4)")
    assert "credential_process failed" in sample_error(penstock, pipeline)


def test_minio_over_tls_with_an_assumed_role(penstock, tmp_path, certificates):
    with rigs.minio.start(tmp_path, certificates) as minio:
        bucket = minio.create_bucket()
        minio.put(bucket, "a.jsonl", '{"id": 1}')
        assert "TLS handshake" in sample_error(
            penstock, id_pipeline(tmp_path, s3_source(minio, bucket))
        )
        properties = {
            "s3.endpoint": minio.endpoint,
            "s3.ca.location": certificates.authority.certificate,
            "aws.access.key.id": minio.access_key,
            "aws.secret.access.key": minio.secret_key,
            "aws.role.arn": ROLE,
        }
        write_connection(tmp_path, "store", properties)
        source = {"type": "s3", "connection": "store", "bucket": bucket, "file_groups": {"g": {}}}
        assert sample_ids(penstock, id_pipeline(tmp_path, source)) == [1]
        assert "list its buckets" in penstock("connections", "store", cwd=tmp_path).stdout
        write_connection(tmp_path, "store", properties | {"aws.secret.access.key": "wrong-secret"})
        assert f"does not give the role {ROLE}" in sample_error(
            penstock, id_pipeline(tmp_path, source)
        )


def test_a_roles_session_signs_the_requests(penstock, minio, bucket, tmp_path, aws):
    aws(
        f"[base]\n{in_ini(minio)}",
        f"[default]\nrole_arn={ROLE}\nsource_profile=base",
        AWS_ENDPOINT_URL_STS=minio.endpoint,
    )
    with relay_to(minio.port) as relay:
        assert sample_ids(
            penstock, id_pipeline(tmp_path, keyless(minio, bucket, endpoint=relay.endpoint))
        ) == [1]
    for exchange in relay.exchanges:
        assert "x-amz-security-token" in exchange.request_headers
        assert f"Credential={minio.access_key}/" not in exchange.request_headers["Authorization"]


def test_requests_are_signed_as_botocore_signs_them(
    penstock, minio, bucket, tmp_path, aws, stand_in
):
    sts = stand_in(sts_giving(minio))
    first = Credentials("AKIDEXAMPLE", "secret/key+1", "session/token+=")
    aws(
        f"[base]\naws_access_key_id={first.access_key}\naws_secret_access_key={first.secret_key}\naws_session_token={first.token}",
        f"[default]\nregion=eu-west-3\nrole_arn={ROLE}\nexternal_id=a&b c\nsource_profile=base",
        AWS_ENDPOINT_URL_STS=sts.url,
    )
    with relay_to(minio.port) as relay:
        assert sample_ids(
            penstock, id_pipeline(tmp_path, keyless(minio, bucket, endpoint=relay.endpoint))
        ) == [1]
    [asked] = sts.requests
    assert (asked.form["Action"], asked.form["RoleArn"], asked.form["ExternalId"]) == (
        "AssumeRole",
        ROLE,
        "a&b c",
    )
    theirs = botocore_signature(
        SigV4Auth(first, "sts", "eu-west-3"),
        "POST",
        sts.url + asked.path,
        asked.headers,
        asked.body,
    )
    assert asked.headers["Authorization"].endswith(f"Signature={theirs}")
    signer = S3SigV4Auth(Credentials(minio.access_key, minio.secret_key), "s3", "eu-west-3")
    assert len(relay.exchanges) == 2
    for exchange in relay.exchanges:
        theirs = botocore_signature(
            signer, "GET", relay.endpoint + exchange.path, exchange.request_headers
        )
        assert exchange.request_headers["Authorization"].endswith(f"Signature={theirs}")


def test_web_identity_is_renewed_with_the_newest_token(
    penstock, pipeline, minio, bucket, aws, stand_in, tmp_path
):
    sts, token = stand_in(sts_giving(minio, seconds=2)), tmp_path / "token"
    token.write_text("first-token\n")
    aws(AWS_ROLE_ARN=ROLE, AWS_WEB_IDENTITY_TOKEN_FILE=token, AWS_ENDPOINT_URL_STS=sts.url)
    target = Target("sqlite", tmp_path / "out.db")
    with running(penstock, pipeline, target, "--watch-every=1") as run:
        run.wait_for(lambda: target.ids("t") == [1], "the first row")
        (tmp_path / "newer").write_text("second-token")
        (tmp_path / "newer").replace(token)
        run.wait_for(
            lambda: sts.requests[-1].form["WebIdentityToken"] == "second-token", "a renewal"
        )
        minio.put(bucket, "b.jsonl", '{"id": 2}')
        run.wait_for(lambda: target.ids("t") == [1, 2], "the second row")
    assert sts.requests[0].form["WebIdentityToken"] == "first-token"


def test_a_containers_service_is_asked_only_when_turned_on(
    penstock, pipeline, minio, aws, stand_in
):
    service = stand_in(lambda request: (200, keys_of(minio)))
    aws(
        AWS_CONTAINER_CREDENTIALS_FULL_URI=f"{service.url}/keys",
        AWS_CONTAINER_AUTHORIZATION_TOKEN="pod-token",
    )
    assert "no keys were found" in sample_error(penstock, pipeline) and not service.requests
    aws(PENSTOCK_AWS_METADATA="true")
    assert sample_ids(penstock, pipeline) == [1]
    assert [(r.path, r.headers["Authorization"]) for r in service.requests] == [
        ("/keys", "pod-token")
    ]


def test_an_instances_service_is_asked_only_when_turned_on(
    penstock, pipeline, minio, aws, stand_in, tmp_path
):
    def answer(request):
        roles = "/latest/meta-data/iam/security-credentials/"
        if (request.method, request.path) == ("PUT", "/latest/api/token"):
            return 200, b"session"
        if request.headers["X-aws-ec2-metadata-token"] != "session":
            return 401, b""
        return 200, {roles: b"reader\n", f"{roles}reader": keys_of(minio)}[request.path]

    service = stand_in(answer)
    aws(AWS_EC2_METADATA_SERVICE_ENDPOINT=service.url)
    assert "no keys were found" in sample_error(penstock, pipeline) and not service.requests
    write_connection(tmp_path, "here", {"s3.endpoint": minio.endpoint, "aws.metadata": "true"})
    assert sample_ids(penstock, pipeline, "--connection=here") == [1]
