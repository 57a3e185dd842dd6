"""Bulk copy into the embedded warehouse."""

import os
import struct
import subprocess
from pathlib import Path

import pytds
import pytest

from protocol import messages as m
from protocol import wire
from support.gateway import require_program

pytestmark = [pytest.mark.only("embedded"), pytest.mark.concurrent]
COUNT = "SELECT COUNT(*) FROM dbo.T"


def integers(*numbers):
    """The message for one column of int."""
    columns = struct.pack("<BHIHBBB", 0x81, 1, 0, 1, 0x26, 4, 0)
    return columns + b"".join(struct.pack("<BBi", 0xD1, 4, number) for number in numbers)


def announce(session):
    session.batch("INSERT BULK dbo.T ([n] int) WITH (TABLOCK)").ok()
    return session


def test_freebcp_brings_back_what_it_wrote_out(gateway, client, warehouse, tmp_path):
    columns = """(Id int IDENTITY PRIMARY KEY, a bit, b bigint, c decimal(20,3), d money, e float, f date, g datetime,
        h datetime2(3), i datetimeoffset(0), j nvarchar(9), k varchar(max), l varbinary(4), m uniqueidentifier,
        n AS b + 1)"""
    client.run(f"""
        CREATE TABLE dbo.A {columns}; CREATE TABLE dbo.B {columns};
        INSERT INTO dbo.A VALUES (1, 5000000000, -12.345, 1.25, 0.1, '2026-03-04', '2026-03-04 05:06:07.997',
            '2026-03-04 05:06:07.891', '2026-03-04 05:06:07 +00:00', N'Zürich 東京',
            REPLICATE('é', 9000), 0x00FF, NEWID());
        INSERT INTO dbo.A DEFAULT VALUES""")
    login = ["-S", gateway.address, "-U", warehouse.user, "-P", warehouse.password]
    for table, direction in [("dbo.A", "out"), ("dbo.B", "in")]:
        command = [require_program("freebcp"), table, direction, tmp_path / "rows", "-c", *login]
        result = subprocess.run(
            command, env={**os.environ, "TDSVER": "7.4"}, capture_output=True, text=True, timeout=60
        )
        assert "2 rows copied" in result.stdout, result.stdout + result.stderr
    assert client.rows("SELECT * FROM dbo.B ORDER BY Id") == client.rows("SELECT * FROM dbo.A ORDER BY Id")
    assert client.value("SELECT COUNT(*) FROM dbo.A JOIN dbo.B ON A.g = B.g AND A.c = B.c AND A.l = B.l") == 1


def test_sqlbulkcopy(gateway, client, warehouse):
    client.run("CREATE TABLE dbo.T (Id int IDENTITY, n int, Wide nvarchar(9), Narrow varchar(9))")
    settings = (
        f"Server=tcp:127.0.0.1,{gateway.port};User ID={warehouse.user};Password={warehouse.password};"
        "Encrypt=True;TrustServerCertificate=True;Connect Timeout=60"
    )
    pwsh = Path(require_program("pwsh")).resolve()  # conda-forge's is a script that finds its files by its own path
    command = [pwsh, "-NoProfile", Path(__file__).parent / "sqlbulkcopy.ps1"]
    result = subprocess.run(command, env={**os.environ, "SETTINGS": settings}, capture_output=True, timeout=300)
    assert result.returncode == 0, result.stderr.decode()
    assert client.rows("SELECT * FROM dbo.T ORDER BY Id") == [(1, 7, "東京", "Zürich"), (2, 8, None, None)]


def test_the_tables_own_rules_apply(client):
    client.run("CREATE TABLE dbo.T (Id int IDENTITY(5,5), n int UNIQUE, Name varchar(3) DEFAULT 'new')")

    def copy(*rows, **options):
        with client.connection.cursor() as cursor:
            cursor.copy_to(table_or_view="T", columns=["n", "Name"], data=rows, **options)

    copy(["2", "two"], ["1", None])
    copy(["3", None], keep_nulls=True)
    for row, error in [(["1", "one"], "duplicate"), (["x", "one"], "Conversion failed"), (["5", "five"], "truncated")]:
        with pytest.raises(pytds.DatabaseError, match=error):
            copy(["4", "ok"], row)
    assert client.rows("SELECT * FROM dbo.T ORDER BY Id") == [(5, 2, "two"), (10, 1, "new"), (15, 3, None)]


@pytest.mark.parametrize("mars", [False, True])
def test_a_load_is_streamed_past_the_request_limit(start_gateway, mars):
    with wire.connect(start_gateway("--max-request-mib", 1), mars=mars) as connection:
        session = connection.session() if mars else connection
        session.batch("CREATE TABLE dbo.T (n int)").ok()
        announce(session).send(m.BULK, integers(*range(200_000))).reply().ok()
        assert session.batch("SELECT COUNT(*), MAX(n) FROM dbo.T").rows == [(200_000, 199_999)]

        one_endless_value = struct.pack("<BHIHBHBBQI", 0x81, 1, 0, 1, 0xA5, 0xFFFF, 0, 0xD1, 2**31, 2**31)
        assert "limit" in announce(session).send(m.BULK, one_endless_value + bytes(4_000_000)).reply().errors[0]
        assert session.value(COUNT) == 200_000


def test_a_broken_or_abandoned_load_inserts_nothing(raw):
    raw.batch("CREATE TABLE dbo.T (n int, other int)").ok()
    assert "ends too early" in announce(raw).send(m.BULK, integers(1, 2)[:-1]).reply().errors[0]
    assert "one list of columns" in announce(raw).send(m.BULK, integers(1) + integers(2)).reply().errors[0]
    raw.batch("INSERT BULK dbo.T (n int, other int)").ok()
    assert "INSERT BULK named 2" in raw.send(m.BULK, integers(1)).reply().errors[0]
    announce(raw).batch("SELECT 1").ok()
    assert "no INSERT BULK" in raw.send(m.BULK, integers(1)).reply().errors[0]
    assert announce(raw).send(m.BULK, integers(*range(5000)), last_status=0x03).reply().statuses == [m.FAILED]
    assert not any(reply.errors for reply in announce(raw).send(m.BULK, integers(1), last_status=0).cancel())
    assert raw.value(COUNT) == 0

    raw.transact(5).ok()
    announce(raw).send(m.BULK, integers(1)).reply().ok()
    assert raw.value(COUNT) == 1
    raw.batch("ROLLBACK").ok()
    assert raw.value(COUNT) == 0
