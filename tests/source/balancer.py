# SPDX-License-Identifier: MIT
"""A TCP relay in front of a test's own server, which listens in and can lose that server."""

import socket
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from rigs.process import HOST


@dataclass
class Balancer:
    address: str
    upstream: str
    heard: bytearray = field(default_factory=bytearray)  # all that clients have sent
    clients: list[socket.socket] = field(default_factory=list)
    hang_up: str = ""

    @contextmanager
    def outage(self, hang_up: str) -> Iterator[None]:
        """Drops every client, and each new one after its first bytes, by `close` or `reset`."""
        self.hang_up = hang_up
        for client in self.clients:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)
        try:
            yield
        finally:
            self.hang_up = ""

    def serve(self, near: socket.socket) -> None:
        with suppress(OSError), near:
            if self.hang_up:
                near.recv(65536)
                linger = struct.pack("ii", self.hang_up == "reset", 0)
                near.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
                return
            host, port = self.upstream.split(":")
            self.clients.append(near)
            with socket.create_connection((host, int(port))) as far:
                answers = threading.Thread(
                    target=_carry, args=(far, near, bytearray()), daemon=True
                )
                answers.start()
                _carry(near, far, self.heard)
                answers.join()


def _carry(source: socket.socket, sink: socket.socket, log: bytearray) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            log.extend(data)
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


@contextmanager
def balancing(upstream: str = "") -> Iterator[Balancer]:
    def accept() -> None:
        with suppress(OSError):
            while True:
                near = listener.accept()[0]
                threading.Thread(target=balancer.serve, args=(near,), daemon=True).start()

    with socket.create_server((HOST, 0)) as listener:
        balancer = Balancer(f"{HOST}:{listener.getsockname()[1]}", upstream)
        threading.Thread(target=accept, daemon=True).start()
        try:
            yield balancer
        finally:
            listener.shutdown(socket.SHUT_RDWR)
