# SPDX-License-Identifier: MIT
"""Stand-ins for a schema registry and an OAuth server, written from their references."""

import base64
import json
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from rigs.web import Answer, Request

CLIENT_ID = "tester"
CLIENT_SECRET = "oauth-rig-secret"


def basic(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def _encode(part: dict[str, Any]) -> str:
    return base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")


@dataclass
class Issuer:
    """Gives the unsigned tokens that Kafka takes by default."""

    seconds: int = 600
    tokens: list[str] = field(default_factory=list)
    is_stale: Callable[[], bool] = lambda: False  # then a token has expired, whatever we answer

    def __call__(self, request: Request) -> Answer:
        if request.headers["Authorization"] != basic(CLIENT_ID, CLIENT_SECRET):
            return 401, {"error": "invalid_client"}
        if (request.method, request.form["grant_type"]) != ("POST", "client_credentials"):
            return 400, {"error": "unsupported_grant_type"}
        claims = {"sub": CLIENT_ID, "iat": time.time() - 1, "exp": time.time() + self.seconds}
        if self.is_stale():
            claims |= {"iat": time.time() - 61, "exp": time.time() - 60}
        self.tokens.append(f"{_encode({'alg': 'none'})}.{_encode(claims)}.")
        return 200, {"access_token": self.tokens[-1], "expires_in": self.seconds}


def guid_of(subject: str) -> uuid.UUID:
    return uuid.uuid5(uuid.NAMESPACE_OID, subject)


@dataclass
class Registry:
    authorization: str | None = None
    is_down: bool = False
    schemas: dict[str, dict[str, Any]] = field(default_factory=dict)

    def add(self, subject: str, number: int, schema: Any, *references: str) -> bytes:
        """Takes an Avro schema, or a FileDescriptorProto. Returns the start of its messages."""
        entry: dict[str, Any] = {"references": [{"subject": s, "version": 1} for s in references]}
        entry["subject"] = subject
        if isinstance(schema, dict):
            entry["schema"] = json.dumps(schema)
        else:
            entry["schemaType"] = "PROTOBUF"
            entry["schema"] = base64.b64encode(schema.SerializeToString()).decode()
        for version in ("1", "latest"):
            self.schemas[f"/subjects/{subject}/versions/{version}"] = entry
        context = subject[: subject.rfind(":") + 1]
        self.schemas[f"/schemas/ids/{number}{context}"] = entry
        self.schemas[f"/schemas/ids/{number}?{subject.removeprefix(context)}"] = entry
        self.schemas[f"/schemas/guids/{guid_of(subject)}"] = entry
        return b"\0" + number.to_bytes(4)

    def __call__(self, request: Request) -> Answer:
        address = urlsplit(request.path)
        path, subject = unquote(address.path), parse_qs(address.query).get("subject", [""])[0]
        # An id is looked for in the subject's context, or in any that has it under that subject.
        context = subject[: subject.rfind(":") + 1]
        entry = self.schemas.get(f"{path}?{subject}") or self.schemas.get(path + context)
        if self.is_down:
            return 503, b"<html>"
        if self.authorization not in (None, request.headers["Authorization"]):
            return 401, {"error_code": 401, "message": "Unauthorized"}
        if address.path == "/subjects":
            return 200, sorted({p.split("/")[2] for p in self.schemas if p.startswith("/subjects")})
        if entry is None:
            return 404, {"error_code": 40403, "message": "Schema not found"}
        if "schemaType" in entry and parse_qs(address.query).get("format") != ["serialized"]:
            return 200, entry | {"schema": 'syntax = "proto3";'}
        return 200, entry
