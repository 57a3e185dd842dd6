"""An empty database on each kind of warehouse."""

import contextlib
import dataclasses
import os
import time
import uuid

import pytds

from support.client import Client

SERVER = os.environ.get("SCD_TEST_WAREHOUSE", "")
USER = os.environ.get("SCD_TEST_USER", "scd")
PASSWORD = os.environ.get("SCD_TEST_PASSWORD", "Test-only-1")


def split_address(address):
    host, port = address.rsplit(":", 1)
    return host, int(port)


@dataclasses.dataclass
class Warehouse:
    kind: str  # "embedded", "t-sql" or "chained"
    database: str
    address: str = ""  # of a T-SQL server, or of the gateway that stands in its place
    path: str = ""  # of an embedded file
    user: str = USER
    password: str = PASSWORD

    def flags(self):
        """What `scd-gateway serve` needs in order to reach it."""
        return (
            ["--embedded", self.path] if self.path else ["--warehouse", self.address, "--warehouse-trust-certificate"]
        )

    def at(self, address):
        """The same T-SQL database by another route, such as a proxy."""
        return dataclasses.replace(self, address=address)

    def connect(self, **options):
        """Connect to a T-SQL server without a gateway."""
        login = {"user": self.user, "password": self.password, "database": self.database}
        return Client(*split_address(self.address), **{**login, **options})


class Server:
    """The T-SQL server. It keeps one connection, since a new one is slow to warm up."""

    def __init__(self):
        self.master = Warehouse("t-sql", "master", SERVER).connect()

    @contextlib.contextmanager
    def scratch_database(self):
        name = f"scd_test_{uuid.uuid4().hex[:12]}"
        self.master.run(f"CREATE DATABASE {name}")
        try:
            yield Warehouse("t-sql", name, SERVER)
        finally:
            self.drop("DATABASE", name)

    def drop(self, kind, name):
        # The server needs a moment to notice that a connection has closed.
        deadline = time.monotonic() + 60
        while True:
            try:
                self.master.run(f"DROP {kind} {name}")
                return
            except pytds.DatabaseError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)
