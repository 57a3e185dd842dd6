"""Attention, and callers or warehouses that go away."""

import pytest

from protocol import messages as m
from protocol import shops, wire
from support.proxy import Proxy

pytestmark = pytest.mark.concurrent
STUCK_ROWS = "SELECT COUNT(*) FROM dbo.Stuck"


@pytest.mark.also_chained
def test_attention_rolls_a_load_back(raw, client, warehouse):
    shops.create_slow(lambda sql: raw.batch(sql).ok(), warehouse)
    raw.send(m.RPC, m.rpc("scd.LoadSlow"))
    shops.wait_until_stuck(client)  # which also shows that the load stalls no other connection
    interrupted, acknowledgement = raw.cancel()
    assert not interrupted.errors and interrupted.statuses[-1] == m.FAILED
    assert acknowledgement.statuses == [m.ACKNOWLEDGED]
    assert raw.batch(f"SELECT @@TRANCOUNT, ({STUCK_ROWS})").rows == [(0, 0)]

    slow = shops.slow_query(warehouse)
    for batch in [slow, f"{slow}; EXEC scd.LoadShop"]:
        assert not any(reply.errors for reply in raw.send(m.BATCH, m.wide(batch)).cancel())
    assert len(raw.cancel()) == 1, "an idle connection answers too"
    assert raw.batch("EXEC scd.LoadShop", last_status=0x03).statuses == [m.FAILED], "a withdrawn request"
    assert raw.call("scd.LoadShop").ok().rows == [shops.FIRST_LOAD]

    raw.send(m.RPC, m.rpc("scd.LoadSlow"))
    shops.wait_until_stuck(client)
    raw.stream.socket.close()
    shops.wait_until(lambda: not shops.running_calls(client), "the end of a load whose caller left")
    assert client.value(STUCK_ROWS) == 0


@pytest.mark.only("t-sql")
def test_attention_interrupts_the_statement_that_is_running(start_front, gateway_to, warehouse):
    front = start_front()
    with wire.connect(gateway_to(front)) as caller:
        shops.create_slow(lambda sql: caller.batch(sql).ok(), warehouse)
        caller.transact(5).ok()
        for batch in ["EXEC scd.LoadSlow", "EXEC scd.Help; DELETE FROM dbo.Digits", "DELETE FROM dbo.Digits"]:
            front.stalled = "INSERT INTO dbo.Digits" if "Slow" in batch else "DELETE FROM dbo.Digits"
            caller.send(m.BATCH, m.wide(batch))
            shops.wait_until(lambda: front.stalled is None, "the statement")
            assert not any(reply.errors for reply in caller.cancel())
            assert caller.batch(f"SELECT @@TRANCOUNT, ({STUCK_ROWS})").rows == [(1, 0)]


@pytest.mark.only("t-sql", "chained")
def test_a_lost_warehouse_ends_the_connection(start_gateway, warehouse):
    with Proxy(warehouse.address) as proxy:
        gateway = start_gateway(warehouse=warehouse.at(proxy.address))
        with wire.connect(gateway) as idle, wire.connect(gateway) as busy:
            busy.call("scd.Help").ok()
            proxy.tamper = lambda data, to_server: proxy.cut()
            reply = busy.call("scd.LoadShop")
            assert "connection to the warehouse was lost" in reply.errors[0] and reply.statuses == [m.FAILED]
            for connection in (idle, busy):
                with pytest.raises(ConnectionError):
                    connection.read_packet()
