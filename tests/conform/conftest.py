"""The Python implementation as a module, as an adapter, and with a fault planted in it."""

import json
import socketserver
import threading
import types

import pytest

from planted_faults import HELPERS


def pytest_configure(config):
    config.addinivalue_line("markers", "many_runs: starts an adapter hundreds of times")


@pytest.fixture(scope="session")
def implementation(source):
    """implementation((old, new), ...) is vectors/reference.py with those edits to its source."""

    def load(*edits):
        code = (source / "vectors/reference.py").read_text()
        for old, new in edits:
            assert old in code, old
            code = code.replace(old, new)
        module = types.ModuleType("reference")
        vars(module).update(HELPERS if edits else {})
        exec(code, vars(module))
        return module

    return load


@pytest.fixture(scope="session")
def reference(implementation):
    return implementation()


@pytest.fixture(scope="session")
def vectors(source):
    return {name: json.loads((source / f"vectors/{name}.json").read_text())
            for name in ("valid", "invalid", "invalid-text")}


@pytest.fixture(scope="session")
def adapter(binary, tmp_path_factory):
    """adapter(answer) is a command that replies with answer(operation, input), run in here."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            operation, _, given = self.rfile.read().partition(b"\n")
            status, output, message = self.server.answer(operation.decode(), given)
            self.wfile.write(bytes([status]) + output + message.encode())

    path = str(tmp_path_factory.mktemp("relay") / "socket")
    with socketserver.UnixStreamServer(path, Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()

        def command(answer):
            server.answer = answer
            return [binary("conform_relay"), path]

        yield command
        server.shutdown()


@pytest.fixture
def conform(canon, tmp_path):
    """Runs conform on a command. Gives the JSON report, with the printed one as "text"."""

    def run(command, *options, status):
        done = canon("conform", "--json", "report.json", *options, "--", *command, status=status)
        return json.loads((tmp_path / "report.json").read_text()) | {"text": done.stdout.decode()}

    return run
