"""What SQL Server and FreeTDS ask of the gateway, where Babelfish would let a mistake pass."""

import struct

import pytest

from protocol import messages as m
from protocol import shops, wire

pytestmark = pytest.mark.only("t-sql")


@pytest.fixture
def front(start_front):
    return start_front()


@pytest.fixture
def caller(front, gateway_to):
    with wire.connect(gateway_to(front)) as connection:
        shops.create(lambda sql: connection.batch(sql).ok())
        yield connection


def test_preparing_over_a_handle_releases_it_where_it_was_made(caller):
    def prepare_over(handle, statement, value):
        kind = "int" if isinstance(value, int) else "nvarchar(9)"
        return caller.call("prepexec", m.parameter(m.integer(handle), output=True), f"@P1 {kind}", statement, value)

    call = "EXEC scd.LoadDimension @P1"
    ours = prepare_over(None, call, "Shop").ok().outputs[0]
    reply = prepare_over(ours, "SELECT @P1", 5).ok()
    assert reply.rows == [(5,)] and caller.call("execute", reply.outputs[0], 6).ok().rows == [(6,)]
    assert prepare_over(reply.outputs[0], call, "Shop").ok().rows == [shops.NO_CHANGE]
    assert caller.call("execute", reply.outputs[0], 7).errors


def test_a_refused_bulk_load_sends_no_rows(caller, front):
    caller.batch("EXEC scd.LoadShop @AsOf = '2026-01-01'; UPDATE dbo.Src SET City = N'Rome'").ok()
    caller.batch("INSERT INTO dbo.Src SELECT * FROM dbo.Src").ok()  # so that they are planned by member
    front.refused = "insert bulk"
    assert "Refused on purpose" in caller.batch("EXEC scd.LoadShop").errors[0]
    assert caller.batch("EXEC scd.LoadShop").ok().rows == [(0, 2, 2, 0, 4, 2)]


def test_a_statement_that_fails_before_a_call_gives_its_error_and_no_count(caller, front):
    begin_try, begin_catch, update = 0x15D, 0x15E, 0xC5
    counted = m.MORE | m.COUNTED
    dones = [(m.MORE, begin_try, 0), (counted, update, 2), (counted, update, 0), (m.MORE, begin_catch, 0)]
    front.refused = "BEGIN TRY"
    front.refusal = b"".join(struct.pack("<BHHQ", 0xFD, *done) for done in dones) + front.refusal
    reply = caller.batch("UPDATE dbo.Src SET City = N'Rome'; UPDATE dbo.Src SET Id = 1 / 0; EXEC scd.LoadShop")
    assert reply.kinds == ["DONE", "ERROR", "DONE"] and reply.all("DONE")[0][2] == 2


def test_text_that_is_quoted_as_an_expression_can_be_run_and_described(caller):
    statement = "SET NOCOUNT ON; -- from C:\\feeds\\\nSELECT 1 AS one; EXEC scd.LoadShop"
    assert caller.call("executesql", statement).ok().rows == [(1,), shops.FIRST_LOAD]


def test_xml_is_carried_across_a_call_as_text(caller):
    reply = caller.batch("DECLARE @x xml = '<a/>'; EXEC scd.LoadShop @Output = 'NONE'; SELECT CAST(@x AS varchar(9))")
    assert reply.ok().rows == [("<a/>",)]


def test_the_hosts_freetds_settings_do_not_reach_a_load(start_gateway, tmp_path):
    settings = tmp_path / "freetds.conf"
    settings.write_text("[global]\ntext size = 10\nencryption = require\n")
    gateway = start_gateway(env={"FREETDSCONF": str(settings), "TDSVER": "5.0"})
    with wire.connect(gateway) as caller:
        shops.create(lambda sql: caller.batch(sql).ok())
        assert caller.batch("EXEC scd.LoadShop").ok().rows == [shops.FIRST_LOAD]
        assert caller.value("SELECT REPLICATE(CAST('x' AS varchar(max)), 50)") == "x" * 50
