"""SMP frames. wire.MarsSession checks the sequence and window of each one."""

import struct

import pytest

from protocol import messages as m
from protocol import shops, wire
from protocol.wire import ACK, DATA, FIN

pytestmark = pytest.mark.concurrent


def wide_rows(digits):
    return f"SELECT REPLICATE(N'x', 100) {shops.digits(digits)}"


def test_frames(gateway):
    with wire.connect(gateway) as plain:
        assert plain.prelogin[m.MARS] == b"\0"
    with wire.connect(gateway, mars=True) as connection:
        assert connection.prelogin[m.MARS] == b"\1"
        session = connection.session()
        for number in range(1, 7):
            assert session.value(f"SELECT {number}") == number
        # No answer to SYN, and no ACK where DATA follows.
        assert [frame[:4] for frame in session.frames] == [(DATA, 0, n, n + 4) for n in range(1, 7)]

        session.frames.clear()
        assert session.value("SELECT 1 --" + "x" * 20_000) == 1, "ten packets need the window reopened"
        assert [frame.kind for frame in session.frames] == [ACK] * 4 + [DATA]

        session.close()
        assert session.frames[-1].kind == FIN
        reused = connection.session()
        assert (reused.number, reused.value("SELECT 2"), reused.frames[0].sequence) == (0, 2, 1)

        connection.stream.write(struct.pack("<BBHIII", 0x53, DATA, 0, 16, 9, 4))
        with pytest.raises(ConnectionError):
            connection.read_frame()
    shops.wait_until(lambda: "out of sequence" in gateway.log.read_text(), "the cause in the log")


def test_sessions_share_a_transaction_and_take_turns(gateway, client, warehouse):
    with wire.connect(gateway, mars=True) as connection:
        reader, loader, other = (connection.session() for _ in range(3))
        shops.create_slow(lambda sql: loader.batch(sql).ok(), warehouse)
        other.transact(5).ok()
        reader.send(m.BATCH, m.wide(wide_rows(4)))
        assert loader.call("scd.LoadShop").ok().rows == [shops.FIRST_LOAD]
        assert len(reader.unread) == 4, "the unread reply stopped at its window"
        assert len(reader.reply().rows) == 10_000
        other.transact(8).ok()
        assert reader.value(shops.COUNT) == 0

        loader.send(m.RPC, m.rpc("scd.LoadSlow"))
        shops.wait_until_stuck(client)
        assert len(other.send(m.RPC, m.rpc("scd.LoadShop")).cancel()) == 1, "a waiting request is withdrawn at once"
        reader.send(m.BATCH, m.wide(f"SELECT ({shops.COUNT}), COUNT(*) FROM dbo.Stuck"))
        loader.close()  # which cancels its load
        assert reader.reply().rows == [(0, 0)]


def test_limits(start_gateway):
    gateway = start_gateway("--max-spool-mib", 1, "--max-mars-sessions", 2)
    with wire.connect(gateway, mars=True) as connection:
        reader, other = connection.session(), connection.session()
        other.batch(shops.TABLES).ok()
        reader.send(m.BATCH, m.wide(wide_rows(4)))
        assert "unread results" in other.batch("DELETE FROM dbo.Src").errors[0]
        assert len(reader.reply().rows) == 10_000
        assert other.value("SELECT COUNT(*) FROM dbo.Src") == 2

        surplus = connection.session()
        assert "at most 2 MARS sessions" in surplus.batch("SELECT 1").errors[0]
        assert other.value("SELECT 1") == 1
