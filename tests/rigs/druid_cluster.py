# SPDX-License-Identifier: MIT
"""A real Apache Druid cluster with its Kafka extension, on loopback and in one JVM."""

import json
import signal
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rigs import cache, druid
from rigs.java import JAVA_OPTIONS, compile_java
from rigs.process import HOST, Daemon, daemon, free_ports

JARS = replace(
    druid.PLANNER,
    modules=(*druid.PLANNER.modules, "org.apache.druid.extensions:druid-kafka-indexing-service"),
)
LAUNCHER = Path(__file__).with_name("DruidCluster.java")
JAVA_OPTIONS = [
    *JAVA_OPTIONS,
    "-Xmx1g",
    "-XX:-UsePerfData",
    "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED",
]
LOGGING = """<Configuration>
<Appenders><Console name="out"><PatternLayout pattern="%d %p %c{1} %m%n"/></Console></Appenders>
<Loggers><Root level="info"><AppenderRef ref="out"/></Root></Loggers>
</Configuration>"""

COMMON = {
    "host": HOST,
    "bindOnHost": "true",
    "extensions.loadList": "[]",  # the Kafka extension is found on the class path
    "metadata.storage.connector.host": HOST,
    "processing.buffer.sizeBytes": "8MiB",
    "processing.numThreads": "1",
    "processing.numMergeBuffers": "2",
    "server.http.numThreads": "12",
    "sql.avatica.enable": "false",
    "lookup.enableLookupSyncOnStartup": "false",
}
# Each period is short, so that a task's rows can be queried as soon as it has ended.
SERVICES = {
    "Coordinator": {
        "coordinator.asOverlord.enabled": "true",
        "coordinator.asOverlord.overlordService": "druid/overlord",
        "coordinator.startDelay": "PT0S",
        "coordinator.period": "PT0.5S",
        "manager.segments.pollDuration": "PT0.5S",
        "manager.rules.pollDuration": "PT1S",
        "indexer.queue.startDelay": "PT0S",
        "indexer.storage.type": "metadata",
    },
    "Indexer": {"worker.capacity": "4"},
    "Historical": {},
    "Broker": {"sql.planner.metadataRefreshPeriod": "PT0.2S"},
    "Router": {"router.managementProxy.enabled": "true"},
}


@dataclass(frozen=True)
class Cluster:
    url: str  # the Router's
    server: Daemon

    def call(self, path: str, body: Any = None) -> Any:
        """A GET, or with a body a POST."""
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            f"{self.url}/{path}", data, {"Content-Type": "application/json"}
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)

    def poll(self, path: str, body: Any = None) -> Any:
        """The same, but None while that is refused."""
        try:
            return self.call(path, body)
        except (urllib.error.URLError, ConnectionError):
            return None

    def tasks(self, datasource: str) -> list[Any]:
        return list(self.call(f"druid/indexer/v1/tasks?datasource={datasource}"))

    def wait_for_rows(self, datasource: str, count: int) -> list[Any]:
        """The stored rows, once at least so many can be queried. `__time` is in milliseconds."""
        scan = {"queryType": "scan", "dataSource": datasource, "intervals": ["1000/3000"]}

        def probe() -> list[Any] | None:
            rows = [row for part in self.poll("druid/v2", scan) or [] for row in part["events"]]
            return rows if len(rows) >= count else None

        return self.server.wait_for(probe, f"{count} rows in {datasource}")


def _write_properties(path: Path, settings: Mapping[str, object], prefix: str = "") -> Path:
    path.write_text("".join(f"{prefix}{key}={value}\n" for key, value in settings.items()))
    return path


def _configure(folder: Path) -> tuple[list[Path], int]:
    """The launcher's arguments, and the Router's port."""
    keeper, derby, *ports = free_ports(2 + len(SERVICES))
    zookeeper = {
        "dataDir": folder / "zookeeper",
        "clientPort": keeper,
        "clientPortAddress": HOST,
        "admin.enableServer": "false",
        "forceSync": "no",
    }
    common = COMMON | {
        "zk.service.host": f"{HOST}:{keeper}",
        "metadata.storage.connector.port": derby,
        "metadata.storage.connector.connectURI": (
            f"jdbc:derby://{HOST}:{derby}/memory:druid;create=true"
        ),
        "storage.storageDirectory": folder / "deep",
        "indexer.logs.directory": folder / "tasks",
        "segmentCache.locations": json.dumps([{"path": f"{folder}/cache", "maxSize": "100M"}]),
    }
    files = [_write_properties(folder / "zoo.cfg", zookeeper)]
    for (name, own), port in zip(SERVICES.items(), ports, strict=True):
        settings = common | own | {"plaintextPort": port}
        if name != "Historical":  # any service with a cache would announce that it serves segments
            del settings["segmentCache.locations"]
        files.append(_write_properties(folder / f"{name}.properties", settings, "druid."))
    return files, ports[-1]


@contextmanager
def start(folder: Path) -> Iterator[Cluster]:
    jars = JARS.classpath()
    classes = compile_java(jars, [LAUNCHER])
    files, port = _configure(folder)
    (folder / "log4j2.xml").write_text(LOGGING)
    places = [f"-Djava.io.tmpdir={folder}", f"-Dderby.system.home={folder}"]
    java = [cache.program("java"), *JAVA_OPTIONS, *places, "-cp", f"{folder}:{classes}:{jars}"]
    # Druid's AWS module must not ask for an instance's metadata.
    env = {"AWS_EC2_METADATA_DISABLED": "true"}
    command: list[str | Path] = [*java, f"org.apache.druid.cli.{LAUNCHER.stem}", *files]
    with daemon(command, folder / "log", env, signal.SIGKILL) as server:
        cluster = Cluster(f"http://{HOST}:{port}", server)
        server.wait_for(
            lambda: (
                cluster.poll("druid/indexer/v1/workers")
                and cluster.poll("druid/coordinator/v1/servers")
                and cluster.poll("druid/v2/sql", {"query": "SELECT 1"})
            ),
            "Druid was ready",
            timeout=280,
        )
        yield cluster
