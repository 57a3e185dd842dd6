import contextlib

import pytest

from protocol import shops, wire
from protocol.front_server import FrontServer


@pytest.fixture
def raw(gateway):
    """A connection that shows tokens."""
    with wire.connect(gateway) as connection:
        yield connection


@pytest.fixture
def shop(raw):
    """The same, with scd.LoadShop defined and not yet run."""
    shops.create(lambda sql: raw.batch(sql).ok())
    return raw


@pytest.fixture
def start_front(start_gateway, warehouse, certificate):
    """Behind it stands the T-SQL server, or a gateway on the embedded warehouse."""
    behind = warehouse.address or start_gateway().address
    with contextlib.ExitStack() as running:

        def start(certificate=certificate, **options):
            front = FrontServer(certificate, behind, wire.credentials(warehouse), **options)
            return running.enter_context(contextlib.closing(front))

        yield start


@pytest.fixture
def gateway_to(start_gateway, certificate):
    return lambda front, *flags: start_gateway(
        "--warehouse", f"localhost:{front.port}", *(flags or ["--warehouse-ca", certificate.path])
    )
