"""python-tds, pymssql (db-lib), and FreeTDS's ODBC driver through pyodbc."""

import contextlib
import datetime
import decimal
import importlib
import os

import pytds
import pytest

from protocol import shops

TYPED = "SELECT * FROM dbo.Typed"
TYPED_ROW = (
    5 * 10**9,
    decimal.Decimal("-12.50"),
    "Zürich 東京",
    datetime.datetime(2026, 3, 4, 5, 6, 7, 890_000),
    True,
    None,
)


def driver(name):
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)


def first_row(cursor, sql, *parameters):
    cursor.execute(sql, *parameters)
    return tuple(cursor.fetchall()[0])


def test_python_tds_with_mars(shop, cancels):
    with shop.connect(use_mars=True, autocommit=False, timeout=1 if cancels else 300) as client:
        connection = client.connection
        assert connection.mars_enabled
        reader, cursor = connection.cursor(), connection.cursor()
        reader.execute(f"SELECT REPLICATE(N'x', 100) {shops.digits(3)}")
        cursor.callproc("scd.LoadDimension", {"@NewMembers": pytds.output(param_type="bigint"), "@Dimension": "Shop"})
        assert [tuple(row) for row in cursor.fetchall()] == [shops.FIRST_LOAD]
        assert (cursor.get_proc_outputs(), cursor.get_proc_return_status()) == ([2], 0)
        assert len(reader.fetchall()) == 1000
        connection.rollback()
        assert first_row(cursor, "EXEC scd.LoadShop @AsOf = %s", [datetime.date(2020, 1, 1)]) == shops.FIRST_LOAD
        connection.commit()
        with pytest.raises(pytds.DatabaseError, match="Shoe"):
            cursor.callproc("scd.LoadDimension", ["Shoe"])
        if cancels:
            with pytest.raises(pytds.TimeoutError):
                cursor.execute("EXEC scd.LoadSlow")
        assert first_row(cursor, TYPED) == TYPED_ROW


def test_pymssql(shop, warehouse):
    pymssql = driver("pymssql")
    login = {"user": warehouse.user, "password": warehouse.password, "database": warehouse.database}
    with pymssql.connect(shop.host, port=shop.port, tds_version="7.3", **login) as connection:
        cursor = connection.cursor()
        assert first_row(cursor, "EXEC scd.LoadDimension %s", ("Shop",)) == shops.FIRST_LOAD
        connection.commit()
        cursor.callproc("scd.LoadDimension", ("Shop",))
        cursor.nextset()
        assert cursor.fetchall() == [shops.NO_CHANGE]
        with pytest.raises(pymssql.DatabaseError, match="Shoe"):
            cursor.execute("EXEC scd.LoadShoe")
        # It cancels what is left of a result when the next statement comes.
        cursor.execute(f"SELECT REPLICATE(N'x', 100) {shops.digits(4)}")
        assert cursor.fetchone() == ("x" * 100,)
        assert first_row(cursor, TYPED) == TYPED_ROW


def test_freetds_odbc_with_mars(shop, start_gateway, warehouse, cancels):
    port = start_gateway("--progress-seconds", 0).port
    pyodbc = driver("pyodbc")
    login = {"uid": warehouse.user, "pwd": warehouse.password, "database": warehouse.database}
    options = {"TDS_Version": "7.4", "MARS_Connection": "Yes", "Encryption": "require", "ClientCharset": "UTF-8"}
    connection = pyodbc.connect(driver="FreeTDS", server=shop.host, port=port, autocommit=True, **login, **options)
    with contextlib.closing(connection):
        reader, cursor = connection.cursor(), connection.cursor()
        reader.execute(f"SELECT REPLICATE(N'x', 100) {shops.digits(3)}")  # left unread, which takes MARS
        day = datetime.date(2020, 1, 1)
        assert first_row(cursor, "{CALL scd.LoadDimension (?, ?)}", "Shop", day) == shops.FIRST_LOAD
        # A new cursor each time: FreeTDS 1.3 uses a freed socket when a second MARS statement is prepared again.
        assert first_row(connection.cursor(), "EXEC scd.LoadDimension @Dimension = ?", "Shop") == shops.NO_CHANGE
        assert len(reader.fetchall()) == 1000
        with pytest.raises(pyodbc.Error, match="Shoe"):
            connection.execute("EXEC scd.LoadDimension ?", "Shoe")
        with pytest.raises(pyodbc.Error, match="Shoe"):
            connection.execute("SET NOCOUNT ON; EXEC scd.LoadShop @Output = 'NONE'; EXEC scd.LoadShoe")
        if cancels:
            connection.timeout = 1
            with pytest.raises(pyodbc.Error, match="HYT00"):
                connection.execute("EXEC scd.LoadSlow")
        assert first_row(connection.cursor(), TYPED) == TYPED_ROW
