"""Microsoft's ODBC driver, used as a scheduler uses pyodbc: execute, commit, close, and never nextset()."""

import contextlib
import os

import pytest

from protocol import shops

DRIVER = os.environ.get("SCD_TEST_ODBC_DRIVER")
pyodbc = pytest.importorskip("pyodbc")
CALLS = {
    "batch": ["EXEC scd.LoadShop"],
    "nocount": ["SET NOCOUNT ON; DECLARE @name sysname = 'Shop'; EXEC scd.LoadDimension @name"],
    "parameterized": ["EXEC scd.LoadDimension @Dimension = ?", "Shop"],
    "escape": ["{CALL scd.LoadDimension (?)}", "Shop"],
}

pytestmark = [
    pytest.mark.skipif(not DRIVER, reason="SCD_TEST_ODBC_DRIVER names no library"),
    pytest.mark.parametrize("autocommit", [True, False], ids=["autocommit", "manual"]),
]


@pytest.fixture
def gateway(start_gateway):
    """To this one every load is slow, and prints its steps."""
    return start_gateway("--progress-seconds", 0)


@pytest.fixture
def odbc(gateway, client, warehouse, autocommit):
    shops.create(client.run)
    login = {"uid": warehouse.user, "pwd": warehouse.password, "database": warehouse.database}
    server = f"{gateway.host},{gateway.port}"
    connection = pyodbc.connect(
        driver=DRIVER, server=server, TrustServerCertificate="yes", autocommit=autocommit, **login
    )
    with contextlib.closing(connection):
        yield connection


def test_a_slow_load_is_kept_and_returns_its_summary(odbc, client):
    for member, call in enumerate(CALLS.values(), 3):
        client.run(f"INSERT INTO dbo.Src VALUES ({member}, N'Rome')")
        odbc.execute(*call).close()
        odbc.commit()
        assert client.value(shops.COUNT) == member, call
        assert [tuple(row) for row in odbc.execute(*call).fetchall()] == [(0, 0, 0, 0, member, member)], call
        odbc.commit()


def test_a_late_failure_raises(odbc, client):
    client.run("CREATE TABLE dbo.Audit (n int NOT NULL)")
    client.run(shops.DEFINITION.format("Shop", "Dim") + ", @AfterLoad = 'INSERT INTO dbo.Audit VALUES (@RunID)'")
    for call in CALLS.values():
        with pytest.raises(pyodbc.Error, match="@AfterLoad failed"):
            odbc.execute(*call)
        odbc.rollback()
    assert client.value(shops.COUNT) == 0

    client.run(shops.DEFINITION.format("Shop", "Dim"))
    with pytest.raises(pyodbc.Error, match="Shoe"):
        odbc.execute("EXEC scd.LoadShop @Output = 'NONE'; EXEC scd.LoadShoe")


def test_an_earlier_result_does_not_cut_a_load_short(odbc, client):
    odbc.execute("EXEC scd.LoadShop; INSERT INTO dbo.Src VALUES (3, N'Rome'); EXEC scd.LoadShop").close()
    odbc.commit()
    assert client.value(shops.COUNT) == 3
