# SPDX-License-Identifier: MIT
"""A broker with TLS, every kind of login, and rights."""

import base64
import datetime
import re
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

import confluent_kafka
import pytest
from botocore.auth import SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from confluent_kafka import admin

import rigs.kafka
from rigs.logins import CLIENT_ID, CLIENT_SECRET, Issuer
from rigs.process import HOST, reserved_port
from rigs.web import serve
from runner.loading import Target, numbered, running
from source.balancer import balancing
from source.sampling import id_pipeline, sample_error, sample_ids, write_connection

MODULES = "org.apache.kafka.common.security"
AMAZON = "software.amazon.msk.auth.iam"
PASSWORD = rigs.kafka.PASSWORD
UNSIGNED_TOKENS = (
    f'{MODULES}.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";'
)


@pytest.fixture(scope="module")
def balancer():
    with balancing() as running:
        yield running


@pytest.fixture(scope="module")
def broker(tmp_path_factory, certificates, balancer):
    listeners = {"TLS": "SSL", "MUTUAL": "SSL", "SECURE": "SASL_SSL", "ASTRAY": "PLAINTEXT"}
    listeners["BALANCED"] = "SSL"
    secure = "listener.name.secure"
    settings = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": certificates.server.both,
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": certificates.authority.certificate,
        "listener.name.mutual.ssl.client.auth": "required",
        f"{secure}.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
        f"{secure}.plain.sasl.jaas.config": f"{MODULES}.plain.PlainLoginModule required "
        f'user_tester="{PASSWORD}" user_reader="{PASSWORD}";',
        f"{secure}.scram-sha-256.sasl.jaas.config": f"{MODULES}.scram.ScramLoginModule required;",
        f"{secure}.scram-sha-512.sasl.jaas.config": f"{MODULES}.scram.ScramLoginModule required;",
        f"{secure}.oauthbearer.sasl.jaas.config": UNSIGNED_TOKENS,
        # So a connection ends when its token does.
        f"{secure}.oauthbearer.connections.max.reauth.ms": "600000",
        "listener.name.login.sasl.enabled.mechanisms": "OAUTHBEARER",
        "listener.name.login.oauthbearer.sasl.jaas.config": UNSIGNED_TOKENS,
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:tester;User:CN=client",
    }
    folder = tmp_path_factory.mktemp("secured")
    with (
        reserved_port() as closed,
        rigs.kafka.start(
            folder,
            listeners,
            settings,
            {"ASTRAY": f"{HOST}:{closed}", "BALANCED": balancer.address},
        ) as kafka,
    ):
        balancer.upstream = kafka.addresses["BALANCED"]
        for kind in (admin.ScramMechanism.SCRAM_SHA_256, admin.ScramMechanism.SCRAM_SHA_512):
            info = admin.ScramCredentialInfo(kind, 4096)
            change = admin.UserScramCredentialUpsertion("tester", info, PASSWORD.encode())
            kafka.admin.alter_user_scram_credentials([change])["tester"].result(60)
        yield kafka


@pytest.fixture
def topic(broker):
    name = broker.create_topic()
    broker.produce(name, numbered(0, 3))
    return name


@pytest.fixture
def through(tmp_path, broker, topic, certificates):
    """A pipeline that reads the topic through a listener, with a Java client's properties."""

    def write(listener, properties):
        trust = {
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": certificates.authority.certificate,
        }
        protocol = "SASL_SSL" if listener == "SECURE" else "SSL"
        common = {"bootstrap.servers": broker.addresses[listener], "security.protocol": protocol}
        given = {k: v for k, v in {**common, **trust, **properties}.items() if v is not None}
        write_connection(tmp_path, "prod", given)
        return id_pipeline(tmp_path, {"type": "kafka", "connection": "prod"}, topic)

    return write


def login(mechanism="PLAIN", user="tester", password=PASSWORD):
    module = "plain.PlainLoginModule" if mechanism == "PLAIN" else "scram.ScramLoginModule"
    config = f'{MODULES}.{module} required \\\n  username="{user}" \\\n  password="{password}";'
    return {"sasl.mechanism": mechanism, "sasl.jaas.config": config}


def oauth(site, secret=CLIENT_SECRET):
    module = f"{MODULES}.oauthbearer.OAuthBearerLogin"
    return {
        "sasl.mechanism": "OAUTHBEARER",
        "sasl.login.callback.handler.class": f"{module}CallbackHandler",
        "sasl.oauthbearer.token.endpoint.url": f"{site.url}/token",
        "sasl.jaas.config": f"{module}Module required clientId='{CLIENT_ID}' "
        f"clientSecret='{secret}' scope='read all' extension_pool='p1';",
    }


def test_tls_with_an_authority_of_ones_own(penstock, through, certificates):
    assert sample_ids(penstock, through("TLS", {})) == [0, 1, 2]
    for trusted in (None, certificates.stranger.certificate):
        assert "TLS handshake" in sample_error(
            penstock, through("TLS", {"ssl.truststore.location": trusted})
        )


def test_the_brokers_name_is_verified(penstock, through, broker):
    other_name = broker.addresses["TLS"].replace(HOST, "localhost")
    pipeline = through("TLS", {"bootstrap.servers": other_name, "broker.address.family": "v4"})
    assert "TLS handshake" in sample_error(penstock, pipeline)


def test_client_certificates(penstock, through, certificates):
    own = {"ssl.keystore.type": "PEM", "ssl.keystore.location": certificates.client.both}
    assert sample_ids(penstock, through("MUTUAL", own)) == [0, 1, 2]
    assert "TLS handshake" in sample_error(penstock, through("MUTUAL", {}))


def test_plain_over_tls(penstock, through):
    assert sample_ids(penstock, through("SECURE", login())) == [0, 1, 2]
    said = sample_error(penstock, through("SECURE", login(password="not-the-password")))
    assert "refused the login" in said and "not-the-password" not in said


@pytest.mark.parametrize("mechanism", ["SCRAM-SHA-256", "SCRAM-SHA-512"])
def test_scram(penstock, through, mechanism, monkeypatch):
    pipeline = through("SECURE", login(mechanism))
    old = penstock("preview", pipeline, status=None)
    assert old.returncode == 0 or "needs librdkafka 2.6.1" in old.stderr

    [newer] = (Path(confluent_kafka.__file__).parents[1] / "confluent_kafka.libs").glob(
        "librdkafka*"
    )
    monkeypatch.setenv("LD_PRELOAD", str(newer))
    monkeypatch.setenv("ASAN_OPTIONS", "abort_on_error=1:verify_asan_link_order=0")
    assert sample_ids(penstock, pipeline) == [0, 1, 2]
    said = sample_error(penstock, through("SECURE", login(mechanism, password="wrong")))
    assert "refused the login" in said and "2.6.1" not in said


def let_reader_read(broker, topic):
    right = admin.AclBinding(
        admin.ResourceType.TOPIC,
        topic,
        admin.ResourcePatternType.LITERAL,
        "User:reader",
        "*",
        admin.AclOperation.READ,
        admin.AclPermissionType.ALLOW,
    )
    broker.admin.create_acls([right])[right].result(60)


def test_a_right_to_read_the_topic_is_enough_to_sample_and_to_run(
    penstock, through, broker, topic, tmp_path
):
    pipeline = through("SECURE", login(user="reader"))
    assert f"no right to the topic “{topic}”" in sample_error(penstock, pipeline)
    let_reader_read(broker, topic)
    assert sample_ids(penstock, pipeline) == [0, 1, 2]
    assert "shows this login 1 topic" in penstock("connections", "prod", cwd=tmp_path).stdout

    target = Target("sqlite", tmp_path / "out.db")
    done = penstock("run", pipeline, target.option, "--until-end")
    assert target.ids("t") == [0, 1, 2] and "group" in done.stderr


def test_a_missing_right_to_the_group_is_named(
    penstock, through, broker, topic, tmp_path, postgres
):
    let_reader_read(broker, topic)
    pipeline = through("SECURE", login(user="reader"))
    done = penstock("run", pipeline, f"--target={postgres.create_database().uri}", status=1)
    assert "does not let this runner into the consumer group" in done.stderr


def test_oauth_tokens_are_renewed_while_it_runs(
    penstock, through, broker, topic, tmp_path, certificates
):
    issuer, target = Issuer(seconds=3), Target("sqlite", tmp_path / "out.db")
    with serve(issuer, certificates.server) as site:
        trust = {"https.ca.location": certificates.authority.certificate}
        said = sample_error(penstock, through("SECURE", oauth(site, "wrong-secret") | trust))
        assert "login failed" in said and "invalid_client" in said and "wrong-secret" not in said
        with running(penstock, through("SECURE", oauth(site) | trust), target) as run:
            run.wait_for(lambda: target.ids("t") == [0, 1, 2], "the first rows")
            n_tokens = len(issuer.tokens)
            run.wait_for(lambda: len(issuer.tokens) >= n_tokens + 4, "the first tokens to expire")
            broker.produce(topic, numbered(3, 5))
            run.wait_for(lambda: target.ids("t") == [0, 1, 2, 3, 4], "the later rows")
    assert site.requests[-1].form["scope"] == "read all"


def test_a_token_that_expires_on_its_way_does_not_end_the_run(
    penstock, through, broker, topic, tmp_path
):
    issuer, target = Issuer(seconds=3), Target("sqlite", tmp_path / "out.db")
    issuer.is_stale = lambda: not issuer.tokens
    with serve(issuer) as site:
        pipeline = through("SECURE", oauth(site))
        assert "refused the login" in sample_error(penstock, pipeline)
        with running(penstock, pipeline, target) as run:
            run.wait_for(lambda: target.ids("t") == [0, 1, 2], "the first rows")
            issuer.is_stale = lambda: "invalid_token" not in run.output()
            run.wait_for(lambda: "invalid_token" in run.output(), "the broker to refuse a token")
            broker.produce(topic, numbered(3, 5))
            run.wait_for(lambda: target.ids("t") == [0, 1, 2, 3, 4], "the later rows")


@pytest.mark.parametrize("hang_up", ["close", "reset"])
def test_a_connection_that_closes_in_the_handshake_does_not_end_the_run(
    penstock, through, broker, topic, balancer, tmp_path, hang_up
):
    target = Target("sqlite", tmp_path / "out.db")
    pipeline = through("BALANCED", {"bootstrap.servers": balancer.address})
    with running(penstock, pipeline, target) as run:
        run.wait_for(lambda: target.ids("t") == [0, 1, 2], "the first rows")
        with balancer.outage(hang_up):
            run.wait_for(lambda: "Trying again" in run.output(), "a complaint")
        broker.produce(topic, numbered(3, 5))
        run.wait_for(lambda: target.ids("t") == [0, 1, 2, 3, 4], "the later rows")


def test_the_token_for_msk_is_signed_as_botocore_signs_it(penstock, through, broker, monkeypatch):
    keys = Credentials("AKIDEXAMPLE", "secret/key+1", "session/token+=")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", keys.access_key)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", keys.secret_key)
    monkeypatch.setenv("AWS_SESSION_TOKEN", keys.token)
    with balancing(broker.addresses["LOGIN"]) as way:
        properties = {
            "bootstrap.servers": way.address,
            "security.protocol": "SASL_PLAINTEXT",
            "sasl.mechanism": "AWS_MSK_IAM",
            "sasl.jaas.config": f"{AMAZON}.IAMLoginModule required;",
            "sasl.client.callback.handler.class": f"{AMAZON}.IAMClientCallbackHandler",
            "aws.region": "eu-west-3",
        }
        # Only Amazon's brokers take it.
        assert "refused the login" in sample_error(penstock, through("LOGIN", properties))
    token = re.search(rb"auth=Bearer ([\w-]+)\x01", way.heard)[1]
    ours = urlsplit(base64.urlsafe_b64decode(token + b"==").decode())
    query = dict(parse_qsl(ours.query))

    request = AWSRequest(
        "GET", "https://kafka.eu-west-3.amazonaws.com/", params={"Action": "kafka-cluster:Connect"}
    )
    then = datetime.datetime.strptime(query["X-Amz-Date"], "%Y%m%dT%H%M%SZ")
    with mock.patch("botocore.auth.get_current_datetime", return_value=then):
        SigV4QueryAuth(keys, "kafka-cluster", "eu-west-3", expires=900).add_auth(request)
    theirs = urlsplit(request.url)
    assert query.pop("User-Agent").startswith("penstock/")
    assert (ours[:3], query) == (theirs[:3], dict(parse_qsl(theirs.query)))


def test_an_advertised_address_that_cannot_be_reached(penstock, through):
    assert "address that it advertises" in sample_error(
        penstock, through("ASTRAY", {"security.protocol": None})
    )


def test_a_wrong_protocol_is_suspected(penstock, through):
    assert "security.protocol" in sample_error(
        penstock, through("TLS", {"security.protocol": None})
    )


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("sasl.mechanism", "GSSAPI", "Kerberos"),
        (
            "sasl.jaas.config",
            "com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true;",
            "sasl.jaas.config",
        ),
        ("sasl.login.callback.handler.class", "com.example.Handler", "only Java"),
        ("ssl.truststore.type", "JKS", "keytool"),
        ("ssl.endpoint.identification.algorithm", "", "always verified"),
        ("plugin.library.paths", "x.so", "run code"),
    ],
)
def test_what_cannot_be_translated_is_refused_by_name(penstock, through, name, value, said):
    assert said in penstock("check", through("SECURE", {name: value}), status=1).stderr
