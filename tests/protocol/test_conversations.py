"""What a linked server and SSMS are reported to send, played in order. Neither program itself is run."""

import pytest

from protocol import messages as m
from protocol import shops, wire
from protocol.messages import HANDLE, parameter

# MSOLEDBSQL on a linked server: fODBC, a distributed-query login, fOLEDB; session recovery, classification, UTF-8.
LINKED_SERVER = {
    "application": "Microsoft SQL Server",
    "library": "OLEDB",
    "flags": b"\xe0\x23\x10\0",
    "features": {0x01: b"", 0x09: b"\2", 0x0A: b""},
}
PRELOGIN = {m.ENCRYPTION: b"\0", m.INSTANCE: b"\0", m.THREAD: bytes(4), m.TRACE: bytes(36)}


def test_linked_server(gateway, warehouse):
    with wire.Connection(gateway.host, gateway.port, mars=True, options=PRELOGIN) as link:
        version = link.prelogin.pop(m.VERSION)
        assert version[0] >= 13
        assert link.prelogin == {m.ENCRYPTION: b"\3", m.INSTANCE: b"\0", m.THREAD: b"", m.MARS: b"\1", m.TRACE: b""}
        login = link.log_in(**wire.credentials(warehouse), **LINKED_SERVER).ok()
        ((version, program),) = login.all("LOGINACK")
        assert (version, program.rstrip("\0")) == (0x74000004, "Microsoft SQL Server")
        assert {1, 7} <= set(login.changes)
        assert not any({0x01, 0x09} & set(features) for features in login.all("FEATURES"))

        session = link.session()
        assert session.call("[sys].sp_oledb_ro_usrname").ok().rows[0][0] == "N"
        if warehouse.kind == "embedded":  # Babelfish cannot answer these as SQL Server does
            assert session.value("select collationname(0x0904D00034)") == "SQL_Latin1_General_CP1_CI_AS"
            assert session.batch("select @@SPID").all("COLUMNS")[0][0][1:] == (0x26, 2)
        session.batch("SET XACT_ABORT OFF").ok()
        session.batch("SET TRANSACTION ISOLATION LEVEL READ COMMITTED").ok()
        shops.create(lambda sql: session.batch(sql).ok())  # EXEC (...) AT

        # OPENQUERY: describe, then read inside a transaction that is always rolled back.
        for query, may_run in [("EXEC scd.LoadShop @Execute = 'N'", True), ("EXEC scd.LoadShop", False)]:
            described = session.call("prepare", HANDLE, m.nvarchar(None), m.ntext(query), 1).ok()
            session.transact(5, b"\2\0").ok()
            reply = session.call("execute", described.outputs[0])
            if may_run:
                assert (reply.ok().all("COLUMNS")[0], reply.rows[0]) == (described.all("COLUMNS")[0], shops.FIRST_LOAD)
            else:
                assert "OPENQUERY" in reply.errors[0]
            session.call("unprepare", described.outputs[0]).ok()
            session.transact(8).ok()

        # INSERT ... EXEC, while transaction promotion is still on.
        assert "sp_serveroption" in session.transact(0).errors[0]

        # A four-part EXEC by the next user of the pooled session.
        assert session.call("sp_reset_connection").ok().kinds[-2:] == ["STATUS", "DONEPROC"]
        procedure = f'"{warehouse.database}"."scd"."LoadDimension";1'
        reply = session.call(procedure, m.varchar(b"Shop"), parameter(m.integer(None), "@NewMembers", output=True))
        assert (reply.ok().rows, reply.all("STATUS"), reply.outputs) == ([shops.FIRST_LOAD], [0], [2])
        assert session.call(procedure, m.varchar(b"Shoe")).kinds == ["ERROR", "DONEPROC"]

        # EXEC ('... ?', ...) AT
        text = "EXEC scd.LoadDimension @P1, @MemberRows = @P2 OUTPUT"
        reply = session.call("prepexec", HANDLE, "@P1 nvarchar(4),@P2 int OUTPUT", text, "Shop", HANDLE, first_status=8)
        assert (reply.ok().changes.count(m.RESET), reply.outputs[1]) == (1, 2)
        session.close()


SERVER_PROBE = """DECLARE @edition sysname;
SET @edition = cast(SERVERPROPERTY(N'EDITION') as sysname);
SELECT case when @edition = N'SQL Azure' then 2 else 1 end as 'DatabaseEngineType',
SERVERPROPERTY('EngineEdition') AS DatabaseEngineEdition, SERVERPROPERTY('ProductVersion') AS ProductVersion,
@@MICROSOFTVERSION AS MicrosoftVersion;
select host_platform from sys.dm_os_host_info
if @edition = N'SQL Azure' select 'TCP' as ConnectionProtocol
else exec ('select CONVERT(nvarchar(40),CONNECTIONPROPERTY(''net_transport'')) as ConnectionProtocol')"""
WINDOW_OPTIONS = """SET ROWCOUNT 0 SET TEXTSIZE 2147483647 SET NOCOUNT OFF SET CONCAT_NULL_YIELDS_NULL ON
SET ARITHABORT ON SET LOCK_TIMEOUT -1 SET TRANSACTION ISOLATION LEVEL READ COMMITTED SET ANSI_NULLS ON
SET ANSI_NULL_DFLT_ON ON SET ANSI_PADDING ON SET ANSI_WARNINGS ON SET CURSOR_CLOSE_ON_COMMIT OFF
SET IMPLICIT_TRANSACTIONS OFF SET QUOTED_IDENTIFIER ON"""


def test_ssms_query_window(gateway, warehouse):
    with wire.connect(gateway, application="Microsoft SQL Server Management Studio - Query") as window:
        probe = window.batch(SERVER_PROBE).ok()
        assert [columns[0][0].lower() for columns in probe.all("COLUMNS")] == [
            "databaseenginetype",
            "host_platform",
            "connectionprotocol",
        ]
        assert (probe.rows[0][0], probe.rows[2]) == (1, ("TCP",))
        window.batch(WINDOW_OPTIONS).ok()
        assert window.value("select @@spid;") > 0
        assert window.value("SELECT SYSTEM_USER") == warehouse.user
        databases = window.batch("SELECT dtb.name AS [Name], dtb.state AS [State] FROM master.sys.databases dtb")
        assert (warehouse.database, 0) in databases.ok().rows
        window.batch(f"USE [{warehouse.database}]").ok()

        shops.create(lambda sql: window.batch(sql).ok())
        # SSMS's template for "Execute Stored Procedure".
        script = "DECLARE\t@return_value int\r\n\r\nEXEC\t@return_value = [scd].[LoadShop]\r\n\r\n"
        reply = window.batch(script + "SELECT\t'Return Value' = @return_value\r\n").ok()
        assert reply.rows == [shops.FIRST_LOAD, (0,)]
        assert reply.kinds[:2] == ["INFO", "COLUMNS"] or reply.kinds[:2] == ["DONE", "INFO"]


@pytest.mark.only("embedded")
def test_clients_that_cannot_be_served_are_told_why(gateway, warehouse):
    for fields, cause in [
        ({"version": 0x72090002}, "TDS 7.3"),
        ({"flags": b"\xe0\x83\0\0"}, "Windows logins"),
        ({"database": "elsewhere"}, warehouse.database),
    ]:
        with wire.Connection(gateway.host, gateway.port) as connection:
            assert cause in connection.log_in(**{**wire.credentials(warehouse), **fields}).errors[0]
    with wire.connect(gateway, version=0x730B0003, packet_size=512) as older:
        assert older.login_reply.all("LOGINACK")[0][0] == 0x730B0003
        assert len(older.send(m.RPC, m.rpc("scd.Help")).read_packet()) == 512
