"""How a batch that holds a call is split."""

import pytest

from protocol import messages as m
from protocol import shops


def test_variables_last_across_calls(shop):
    reply = shop.batch("""
        DECLARE @name varchar(10) = 'Sh' + 'op', @rc int = -1, @new int, @long nvarchar(max), @none date
        DECLARE @price decimal(9,2) = -12.5, @at datetime = '2026-01-02T03:04:05.007', @bytes varbinary(4) = 0x00FF
        DECLARE @id uniqueidentifier = '01020304-0506-0708-090A-0B0C0D0E0F10', @ratio float = 0.1
        SELECT @long = REPLICATE(CAST(N'é''' AS nvarchar(max)), 5000)
        EXEC @rc = scd.LoadDimension @name, @Output = NONE, @NewMembers = @new OUT
        SET @new = @new + 1
        EXECUTE scd.LoadShop @Output = 'none', @AsOf = @none
        PRINT @name
        SELECT @rc, @new, CAST(LEN(@long) AS int), CAST(@price AS varchar(9)), CONVERT(varchar(30), @at, 121), @bytes,
            CAST(@id AS varchar(36)), CASE WHEN @ratio = 0.1E0 AND @none IS NULL THEN 1 END""").ok()
    guid = "01020304-0506-0708-090A-0B0C0D0E0F10"
    assert reply.rows == [(0, 3, 10000, "-12.50", "2026-01-02 03:04:05.007", b"\0\xff", guid, 1)]
    assert reply.messages[-1] == "Shop"


def test_the_statements_around_a_call_keep_their_order_and_effects(shop):
    reply = shop.batch("""
        CREATE TABLE #seen (n int)
        BEGIN TRANSACTION
        INSERT INTO dbo.Src VALUES (3, N'EXEC scd.Help') -- EXEC scd.Nope
        EXEC scd.LoadShop /* EXEC scd.Nope */ SELECT COUNT(*) FROM dbo.Dim
        ROLLBACK
        INSERT INTO #seen SELECT COUNT(*) FROM dbo.Dim""").ok()
    assert reply.rows == [(3, 0, 0, 0, 3, 3), (3,)]
    assert (shop.value("SELECT n FROM #seen"), shop.transaction) == (0, 0)

    for batch, rows in {
        "scd.LoadShop": shops.FIRST_LOAD,
        "{call scd.LoadDimension('Shop', {d '2001-12-31'})}": None,
        "EXEC ('EXEC scd.LoadShop')": shops.NO_CHANGE,
        "exec sp_executesql N'EXEC scd.LoadDimension @d', N'@d sysname', @d = N'Shop'": shops.NO_CHANGE,
        'DROP TABLE IF EXISTS dbo.Gone EXEC "scd" . [LoadShop];1 WITH RECOMPILE;': shops.NO_CHANGE,
    }.items():
        reply = shop.batch(batch)
        assert reply.ok().rows == [rows] if rows else "2001-12-31" in reply.errors[0], batch


@pytest.mark.only("t-sql")
def test_the_callers_options_neither_change_nor_affect_a_split(shop):
    shop.batch("SET NOCOUNT ON; SET ROWCOUNT 1; SET TEXTSIZE 2; SET DATEFORMAT dmy; SET IMPLICIT_TRANSACTIONS ON").ok()
    before = shop.value("SELECT @@OPTIONS")
    reply = shop.batch("DECLARE @name nvarchar(max) = 'Shop'; EXEC scd.LoadDimension @name").ok()
    assert reply.rows == [shops.FIRST_LOAD]
    assert shop.batch("SELECT @@OPTIONS, @@TRANCOUNT").rows == [(before, 1)]
    shop.batch("ROLLBACK").ok()


def test_a_split_batch_stops_at_its_first_error(shop):
    failing = "INSERT INTO dbo.Dim (Id, ValidFrom) VALUES (NULL, '2026-01-01')"
    later = "DELETE FROM dbo.Src"
    for batch in [f"{failing}; {later}; EXEC scd.LoadShop", f"{failing} EXEC scd.LoadShop", f"EXEC scd.Nope; {later}"]:
        assert len(shop.batch(batch).errors) == 1
        assert shop.batch(f"SELECT ({shops.COUNT}), COUNT(*) FROM dbo.Src").rows == [(0, 2)]


def test_reading_variables_back_after_an_error_counts_no_row(shop):
    reply = shop.batch("""DECLARE @id int, @name sysname; EXEC scd.LoadShop @Output = 'NONE'
        INSERT INTO dbo.Dim (Id, ValidFrom) VALUES (@id, '2026-01-01'); EXEC scd.LoadDimension @name, @RunID = @id""")
    assert len(reply.errors) == 1 and not any(status & m.COUNTED for status in reply.statuses)


def test_a_bad_call_or_an_unfaithful_split_runs_nothing(shop):
    for batch, cause in {
        "EXEC scd.LoadShop @AsOf = GETDATE()": "constant or a variable",
        "EXEC scd.LoadShop @AsOf = @day": "@day",
        "EXEC scd.LoadShop @Execute = 'Y' @Output = 'NONE'": "commas",
        "EXEC scd.LoadShop SELECT @@ROWCOUNT": "@@ROWCOUNT",
        "EXEC scd.LoadShop SELECT SCOPE_IDENTITY()": "identity",
        "DECLARE @t TABLE (n int) EXEC scd.LoadShop SELECT * FROM @t": "@t",
    }.items():
        assert cause in shop.batch(f"DELETE FROM dbo.Src; {batch}").errors[0]
    assert "implicit" in shop.call("executesql", "SET IMPLICIT_TRANSACTIONS ON; EXEC scd.LoadShop").errors[0]
    assert "temporary table" in shop.call("executesql", "CREATE TABLE #t (n int) EXEC scd.LoadShop").errors[0]
    assert shop.batch(f"SELECT ({shops.COUNT}), COUNT(*) FROM dbo.Src").rows == [(0, 2)]


@pytest.mark.only("t-sql")
def test_a_call_under_control_flow_is_left_to_the_wrappers(raw):
    reply = raw.batch("IF 1 = 1 EXEC scd.Help")
    assert reply.errors and "wrapper" in reply.messages[-1]

    raw.batch("CREATE SCHEMA scd").ok()
    raw.batch("CREATE PROCEDURE scd.Help AS SELECT 'wrapper'").ok()
    raw.batch("CREATE PROCEDURE dbo.Job AS EXEC scd.Help").ok()
    for batch in [
        "IF 1 = 0 PRINT 'no' ELSE EXEC scd.Help",
        "BEGIN TRY EXEC scd.Help END TRY BEGIN CATCH END CATCH",
        "IF 1 = 0 RETURN; EXEC scd.Help",
        "CREATE TABLE #t (word varchar(9)); INSERT INTO #t EXEC scd.Help; SELECT * FROM #t",
        "EXEC dbo.Job",
    ]:
        assert raw.batch(batch).ok().rows == [("wrapper",)], batch
    # What a wrapper sends is never forwarded again.
    assert raw.call("scd.Help", "Help").ok().rows[0][0] == "@Procedure"

    job = "DECLARE @rc int IF 1 = 1 SET @rc = 5 EXEC @rc = scd.Help Help IF @rc <> 0 THROW 50001, 'failed', 1"
    assert raw.batch(job).ok().rows[0][0] == "@Procedure"


@pytest.mark.only("embedded")
def test_the_embedded_warehouse_says_that_it_has_no_wrappers(raw):
    assert "statement of its own" in raw.batch("IF 1 = 1 EXEC scd.Help").errors[0]


def test_an_output_parameter_survives_return(raw):
    number = m.parameter(m.integer(None), "@n", output=True)
    assert raw.call("sp_executesql", "SET @n = 1; RETURN; SET @n = 2", "@n int OUTPUT", number).ok().outputs == [1]
