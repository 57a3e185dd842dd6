"""A call in each form that an RPC can give it."""

import datetime
import struct

import pytest

from protocol import messages as m
from protocol import shops, wire
from protocol.messages import HANDLE, parameter


def test_rpc_by_name(shop, warehouse):
    reply = shop.call("scd.LoadShop", parameter("2020-01-01", "@AsOf"))
    assert reply.kinds == ["INFO", "COLUMNS", "ROW", "DONEINPROC", "STATUS", "DONEPROC"]
    assert reply.statuses == [m.MORE, 0]
    assert reply.all("COLUMNS") == [[(name, 0x26, 4) for name in shops.COLUMNS]]
    assert (reply.rows, reply.all("STATUS")) == ([shops.FIRST_LOAD], [0])

    june_first = datetime.date(2020, 6, 1).toordinal() - 1
    for day, typed in {
        "2020-06-01": b"\x28\x03" + june_first.to_bytes(3, "little"),
        "2020-06-02": b"\x6f\x08\x08" + struct.pack("<II", 43_982, 300 * 3600),
        "2020-06-03": b"\x2a\x00\x06" + bytes(3) + (june_first + 2).to_bytes(3, "little"),
        "2020-06-04": m.varchar(b"20200604"),
        "2020-06-05": m.nvarchar_max("2020-06-05"),
    }.items():
        shop.batch(f"UPDATE dbo.Src SET City = '{day}' WHERE Id = 1").ok()
        default = parameter(m.integer(None), "@Execute", default=True)
        shop.call("scd.LoadDimension", m.ntext("Shop"), parameter(typed, "@asof"), default).ok()
        assert shop.value(f"SELECT COUNT(*) FROM dbo.Dim WHERE City = '{day}' AND ValidFrom = '{day}'") == 1

    database = warehouse.database
    for name in [f'"{database}"."scd"."LoadShop";1', "[SCD].[loadshop]", f".{database}.scd.LoadShop", " .scd.LoadShop"]:
        assert shop.call(name).ok().rows == [(0, 0, 0, 0, 7, 2)], name
    assert shop.call("{call scd.LoadDimension(?)}", "Shop").ok().rows == [(0, 0, 0, 0, 7, 2)]

    windows_1251 = bytes.fromhex("1904D00000")
    assert "Москва" in shop.call("scd.LoadDimension", m.varchar("Москва".encode("cp1251"), windows_1251)).errors[0]


def test_output_parameters_take_the_callers_types(shop):
    reply = shop.call(
        "scd.LoadShop",
        parameter(m.nvarchar_max(""), "@NewMembers", output=True),
        parameter(m.integer(None, 1), "@NewVersions", output=True),
        parameter(b"\x6a\x05\x09\x02\x00", "@MemberRows", output=True),
        parameter(b"\x6d\x08\x00", "@CurrentRows", output=True),
    ).ok()
    assert reply.kinds[-6:] == ["STATUS", "VALUE", "VALUE", "VALUE", "VALUE", "DONEPROC"]
    assert reply.all("VALUE") == [
        (1, "@NewVersions", 0x26, 0),
        (2, "@MemberRows", 0x6A, struct.pack("<BI", 1, 200)),
        (3, "@CurrentRows", 0x6D, struct.pack("<d", 2)),
        (0, "@NewMembers", 0xE7, "2"),  # a large value goes last
    ]

    shop.batch("INSERT INTO dbo.Src VALUES (3, N'Rome')").ok()
    assert shop.call("scd.LoadShop", parameter(b"\x24\x10\x00", "@NewMembers", output=True)).errors
    assert shop.value(shops.COUNT) == 2


def test_a_failure_fails_the_calling_job(raw):
    for reply in [raw.call("scd.LoadNothing"), raw.batch("EXEC scd.Help @Wrong = 1"), raw.call("scd.Nope", 1)]:
        assert reply.kinds == ["ERROR", "DONEPROC"]
        assert reply.all("ERROR")[0][:2] == (50000, 16)
        assert reply.statuses == [m.FAILED]
    assert raw.value("SELECT 7") == 7


def test_several_rpcs_in_one_message(raw):
    relayed = m.rpc("executesql", "SELECT @P1 + 1", "@P1 int", 41)
    body = b"\xff".join([relayed, m.rpc("scd.Nope"), m.rpc("scd.Help", "Help"), relayed]) + b"\xff"
    reply = raw.send(m.RPC, body).reply()
    more = m.MORE | 0x80  # DONE_RPCINBATCH
    assert [status for status, _, _ in reply.all("DONEPROC")] == [more, more | m.FAILED, more, 0]
    assert [row[0] for row in reply.rows] == [42, "@Procedure", 42]

    reply = raw.send(m.RPC, m.rpc("scd.Help") + b"\xfe" + relayed).reply()
    assert (reply.rows, len(reply.errors)) == ([(42,)], 1)


def test_parameterized_and_prepared_calls(shop):
    text = "SET NOCOUNT ON; EXEC @P1 = scd.LoadDimension @P2, @NewMembers = @P3 OUTPUT; SET @P3 = @P3 * 10"
    declarations = "@P1 int OUTPUT, @P2 nvarchar(20), @P3 bigint OUTPUT"
    values = [HANDLE, "Shop", parameter(m.integer(None, 8), output=True)]
    reply = shop.call("executesql", m.nvarchar_max(text), declarations, *values).ok()
    assert (reply.rows, reply.outputs) == ([shops.FIRST_LOAD], [0, 20])
    assert reply.kinds.count("STATUS") == reply.kinds.count("DONEPROC") == 1 and "DONE" not in reply.kinds
    assert shop.batch("SELECT 1").statuses == [m.COUNTED], "NOCOUNT ended with the statement"

    handle, *outputs = shop.call("prepexec", HANDLE, declarations, m.ntext(text), *values).ok().outputs
    assert outputs == [0, 0]
    own_handle = shop.call("prepexec", HANDLE, "@P1 int", "SELECT @P1", 5).ok().outputs[0]
    assert shop.call("execute", handle, *values).ok().rows == [shops.NO_CHANGE]
    assert shop.call("execute", own_handle, 6).ok().rows == [(6,)]
    shop.call("unprepare", handle).ok()
    assert shop.call("execute", handle, *values).errors

    for call, values in [("{? = call scd.LoadDimension(?,)}", [HANDLE, "Shop"]), ("scd.LoadDimension", ["Shop"])]:
        reply = shop.call("prepexecrpc", HANDLE, call, *values).ok()
        assert (reply.rows, reply.outputs[1:]) == ([shops.NO_CHANGE], [0] * (len(values) - 1))
        assert shop.call("execute", reply.outputs[0], *values).ok().rows == [shops.NO_CHANGE]
    assert shop.call("[sys].sp_executesql", "EXEC scd.LoadShop", m.nvarchar(None)).ok().rows == [shops.NO_CHANGE]
    assert "@P2" in shop.call("executesql", "EXEC scd.LoadDimension @P2", "@P2 sysname").errors[0]


def test_describing_a_call_runs_nothing(shop):
    call = "EXEC scd.LoadShop"
    for reply in [
        shop.call("prepare", HANDLE, m.nvarchar(None), call, 1),
        shop.call("prepare", HANDLE, "@day date", f"DECLARE @rc int; {call} @AsOf = @day", 1),
        shop.batch(f"SET FMTONLY ON {call} SET FMTONLY OFF"),
        shop.call("executesql", f"SET FMTONLY ON; {call}"),
        shop.batch("SET FMTONLY ON") and shop.call("scd.LoadShop"),
        shop.batch(call),
    ]:
        assert (reply.ok().names, reply.rows) == (shops.COLUMNS, [])
    shop.batch("SET FMTONLY OFF").ok()

    for reply in [
        shop.call("[sys].sp_describe_first_result_set", call, m.nvarchar(None), 0),
        shop.batch(f"EXEC sp_describe_first_result_set @tsql = N'{call}'"),
        shop.call("executesql", "exec sys.sp_describe_first_result_set @P1", "@P1 nvarchar(99)", call),
    ]:
        assert len(reply.ok().names) == 39
        assert [row[1:7] for row in reply.rows] == [(at + 1, n, 1, 56, "int", 4) for at, n in enumerate(shops.COLUMNS)]
    assert shop.call("prepare", HANDLE, "", f"SELECT 1 AS first; {call}", 1).ok().names == ["first"]
    assert "COLUMNS" not in shop.call("prepare", HANDLE, "", f"{call} @Output = 'NONE'", 1).ok().kinds
    assert shop.value(shops.COUNT) == 0


@pytest.mark.only("t-sql")
def test_a_call_runs_nothing_under_showplan(shop):
    shop.batch(
        "SET BABELFISH_SHOWPLAN_ALL ON" if "Babelfish" in shop.value("SELECT @@VERSION") else "SET SHOWPLAN_ALL ON"
    )
    assert "was not run" in shop.batch("EXEC scd.LoadShop").ok().messages[0]


@pytest.mark.only("t-sql")
def test_a_call_may_name_another_database(shop, warehouse):
    shop.batch("USE master").ok()
    reply = shop.call(f"[{warehouse.database}].scd.LoadShop").ok()
    assert (reply.rows, reply.changes) == ([shops.FIRST_LOAD], [])
    assert shop.batch(f"EXEC {warehouse.database}.scd.LoadNothing").errors
    assert "no_such_database" in shop.batch("EXEC no_such_database.scd.LoadShop").errors[0]
    assert shop.value("SELECT DB_NAME()") == "master"
    assert shop.batch(f"EXEC ('USE {warehouse.database}; EXEC scd.LoadShop')").ok().rows == [shops.NO_CHANGE]


def test_transaction_requests_and_reset(shop, warehouse):
    assert shop.transact(5).ok().changes == [m.BEGAN]
    shop.call("scd.LoadShop").ok()
    assert shop.transact(8, b"\0\1\0\0").ok().changes == [m.ROLLED_BACK, m.BEGAN]
    assert shop.call("scd.LoadShop").ok().rows == [shops.FIRST_LOAD]
    assert shop.transact(7).ok().changes == [m.COMMITTED]

    for kind in (0, 1, 6):
        assert "remote proc transaction promotion" in shop.transact(kind).errors[0]

    for reset in [
        lambda: shop.call("sp_reset_connection"),
        lambda: shop.call("scd.Help", first_status=0x08),
        lambda: shop.batch("SELECT 1", first_status=0x08),
    ]:
        shop.batch("CREATE TABLE #mine (n int)").ok()  # which fails if the last one is still there
        if warehouse.kind == "embedded":  # Babelfish's own reset leaves @@TRANCOUNT wrong
            shop.batch("BEGIN TRANSACTION; DELETE FROM dbo.Dim").ok()
        handle = shop.call("prepare", HANDLE, "", "EXEC scd.Help", 0).outputs[0]
        reply = reset().ok()
        assert reply.kinds[-2:] == ["STATUS", "DONEPROC"] or m.RESET in reply.changes
        assert shop.batch(f"SELECT @@TRANCOUNT, ({shops.COUNT})").rows == [(0, 2)]
        assert shop.call("execute", handle).errors
    assert shop.call("scd.LoadShop", first_status=0x08).ok().changes.count(m.RESET) == 1


def test_a_long_call_prints_its_steps(start_gateway):
    with start_gateway("--progress-seconds", 0).connect() as client:
        shops.create(client.run)
        assert client.rows("EXEC scd.LoadShop") == [shops.FIRST_LOAD]
        assert client.messages[0] == "scd.LoadShop: lock (after 0 s)"
        assert client.messages[-1].startswith("new members 2")
        client.run("EXEC scd.LoadAll")
        assert client.messages[0] == "scd.LoadAll: Shop, lock (after 0 s)"


def test_only_messages_come_before_a_calls_rows_or_its_error(start_gateway):
    """Microsoft's ODBC driver returns at the first DONE, and its caller may then cancel the rest."""
    with wire.connect(start_gateway("--progress-seconds", 0), library="ODBC") as connection:
        shops.create(lambda sql: connection.batch(sql).ok())
        for source, outcome in [("(3, N'Rome')", "COLUMNS"), ("(3, N'Twin')", "ERROR")]:
            connection.batch(f"INSERT INTO dbo.Src VALUES {source}").ok()
            for reply in [
                connection.batch("EXEC scd.LoadShop"),
                connection.batch("SET NOCOUNT ON; PRINT 'go'; EXEC scd.LoadShop"),
                connection.call("scd.LoadShop"),
                connection.call("prepexec", HANDLE, "@P1 sysname", "EXEC scd.LoadDimension @P1", "Shop"),
            ]:
                assert reply.messages[0].endswith("lock (after 0 s)")
                assert reply.kinds[: len(reply.messages) + 1] == ["INFO"] * len(reply.messages) + [outcome]


def test_progress_sends_no_earlier_result_while_a_call_runs(start_gateway):
    with wire.connect(start_gateway("--progress-seconds", 0)) as connection:
        shops.create(lambda sql: connection.batch(sql).ok())
        batch = "DELETE FROM dbo.Src WHERE Id = 2; EXEC scd.LoadShop; EXEC scd.LoadShop"
        connection.send(m.BATCH, m.wide(batch))
        early = b""
        while not (packet := connection.read_packet())[1] & 1:
            early += packet[8:]
        assert set(m.Reply(early).kinds) == {"INFO"}
        assert m.Reply(packet[8:]).ok().rows == [(1, 0, 0, 0, 1, 1), (0, 0, 0, 0, 1, 1)]
