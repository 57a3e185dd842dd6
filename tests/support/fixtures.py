"""The pytest plugin. A test that uses `warehouse`, directly or not, runs once on each kind."""

import contextlib
import itertools
from pathlib import Path

import pytest

from support import ROOT
from support.gateway import Certificate, Gateway
from support.warehouses import SERVER, Server, Warehouse

KINDS = ["embedded", "t-sql"]
# A second gateway, on the embedded warehouse, stands where the server would. Loads reach it through FreeTDS.
CHAINED = pytest.param("chained", marks=pytest.mark.concurrent)


def pytest_addoption(parser):
    parser.addoption("--build", default=ROOT / "build", type=Path, help="the folder that holds scd-gateway")


def pytest_generate_tests(metafunc):
    only = metafunc.definition.get_closest_marker("only")
    chosen = any("warehouse" in mark.args[0] for mark in metafunc.definition.iter_markers("parametrize"))
    if "warehouse" in metafunc.fixturenames and not chosen:
        kinds = list(only.args) if only else [*KINDS]
        kinds += ["chained"] if metafunc.definition.get_closest_marker("also_chained") else []
        metafunc.parametrize("warehouse", [CHAINED if kind == "chained" else kind for kind in kinds], indirect=True)


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats:
        passed, failed, errors, skipped = (
            len(reporter.stats.get(key, [])) for key in ["passed", "failed", "error", "skipped"]
        )
        print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")


@pytest.fixture(scope="session")
def program(request):
    """The path of scd-gateway."""
    return str(request.config.getoption("--build").resolve() / "scd-gateway")


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return Certificate.create(tmp_path_factory.mktemp("certificate"))


@pytest.fixture(scope="session")
def server():
    """The T-SQL server; `server.master` is a connection to it."""
    if not SERVER:
        pytest.skip("SCD_TEST_WAREHOUSE names no T-SQL server")
    server = Server()
    with server.master:
        yield server


@pytest.fixture
def warehouse(request, program, certificate, tmp_path):
    """An empty database."""
    embedded = Warehouse("embedded", "warehouse", path=str(tmp_path / "warehouse.db"))
    if request.param == "embedded":
        yield embedded
    elif request.param == "chained":
        behind = Gateway(program, embedded, certificate, tmp_path / "behind.log")
        yield Warehouse("chained", embedded.database, behind.address)
        behind.stop()
    else:
        with request.getfixturevalue("server").scratch_database() as database:
            yield database


@pytest.fixture
def start_gateway(program, warehouse, certificate, tmp_path):
    """start_gateway(*flags, env={}, warehouse=...) starts one more, which is stopped after the test."""
    numbers = itertools.count(1)
    with contextlib.ExitStack() as running:

        def start(*flags, env=None, warehouse=warehouse, program=program):
            gateway = Gateway(program, warehouse, certificate, tmp_path / f"gateway-{next(numbers)}.log", flags, env)
            running.callback(gateway.stop)
            return gateway

        yield start


@pytest.fixture
def gateway(start_gateway):
    return start_gateway()


@pytest.fixture
def client(gateway):
    """A connection through `gateway`."""
    with gateway.connect() as connection:
        yield connection
