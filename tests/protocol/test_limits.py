"""Each stated limit, input that is not TDS, and growth."""

import contextlib
import re
import resource
import socket
import threading
from pathlib import Path

import pytest

from protocol import messages as m
from protocol import shops, wire
from protocol.monitor import metric


def resident_mib(gateway, measure="VmRSS"):
    return int(re.search(rf"{measure}:\s*(\d+)", Path(f"/proc/{gateway.pid}/status").read_text())[1]) / 1024


def descriptors(gateway):
    return len(list(Path(f"/proc/{gateway.pid}/fd").iterdir()))


def is_hung_up_on(connection):
    with contextlib.suppress(ConnectionError):
        while connection.recv(65536):
            pass
    return True


@pytest.mark.uninstrumented
def test_large_messages_do_not_fill_memory(start_gateway):
    gateway = start_gateway("--max-request-mib", 4)
    with wire.connect(gateway, packet_size=32000) as connection:
        assert "limit of 4 MiB" in connection.batch(" " * 50_000_000, size=32000).errors[0]
        connection.batch(shops.TABLES).ok()
        connection.send(m.BATCH, m.wide(f"SELECT REPLICATE(N'x', 4000) {shops.digits(4)}"))
        assert len(wire.read_message(connection.read_packet)) > 80_000_000
        assert resident_mib(gateway, "VmHWM") < 60


@pytest.mark.uninstrumented
@pytest.mark.only("embedded")
@pytest.mark.parametrize("relays", [False, True], ids=["embedded", "relay"])
def test_a_large_batch_takes_a_small_multiple_of_its_size(gateway, start_gateway, relays):
    front = start_gateway("--warehouse", gateway.address, "--warehouse-trust-certificate") if relays else gateway
    dense = "SELECT 1 FROM scd.Loads WHERE 1 IN (" + "1," * 4_500_000 + "1)"  # 18 MB on the wire
    with wire.connect(front, packet_size=32000) as connection:
        assert "several batches" in connection.batch(f"EXEC scd.Help; {dense}", size=32000).errors[0]
        assert "several batches" in connection.batch(dense, size=32000).errors[0]
    assert resident_mib(front, "VmHWM") < 220


@pytest.mark.only("embedded")
def test_connections_share_one_memory_budget(start_gateway):
    gateway = start_gateway("--max-buffer-mib", 2, "--metrics", "127.0.0.1:0")
    with wire.connect(gateway) as hoarder, wire.connect(gateway) as other:
        large = "SELECT 1" + " " * 750_000
        hoarder.send(m.BATCH, m.wide(large), last_status=0)
        shops.wait_until(lambda: metric(gateway, "buffered_bytes") > 1_500_000, "the unfinished request")
        assert "memory for requests" in other.batch(large).errors[0]
        assert other.value("SELECT 2") == 2
        hoarder.cancel()
        assert other.value(large) == 1


@pytest.mark.only("embedded")
def test_connection_limit_and_login_time(start_gateway):
    gateway = start_gateway("--max-connections", 1)
    with wire.connect(gateway), wire.Connection(gateway.host, gateway.port) as surplus:
        assert "limit of 1 connections" in surplus.log_in().errors[0]

    gateway = start_gateway("--login-seconds", 0.2)
    with socket.create_connection((gateway.host, gateway.port), timeout=60) as silent:
        assert is_hung_up_on(silent)

    with socket.create_server(("127.0.0.1", 0)) as mute:
        gateway = start_gateway("--login-seconds", 1, "--warehouse", f"127.0.0.1:{mute.getsockname()[1]}")
        with wire.Connection(gateway.host, gateway.port) as connection:
            assert "did not answer in time" in connection.log_in().errors[0]


@pytest.mark.only("embedded")
def test_running_out_of_descriptors_is_a_refusal_and_no_hang(start_gateway, program, tmp_path):
    limited = tmp_path / "limited"
    limited.write_text(f'#!/bin/sh\nulimit -n 146\nexec "{program}" "$@"\n')
    limited.chmod(0o755)
    gateway = start_gateway(program=limited)
    with contextlib.ExitStack() as open_connections:
        for _ in range(10):
            assert open_connections.enter_context(wire.connect(gateway)).value("SELECT 1") == 1
        with wire.Connection(gateway.host, gateway.port) as surplus:
            assert "limit of 10 connections" in surplus.log_in().errors[0]
    assert gateway.logged("event=too_few_descriptors")


def test_malformed_input_ends_only_its_own_connection(gateway, raw):
    for junk in [
        b"GET / HTTP/1.1\r\n\r\n",
        b"\x12\x01\x00\x04\0\0\0\0",
        b"".join(wire.packets(m.PRELOGIN, bytes(200_000))),
    ]:
        with socket.create_connection((gateway.host, gateway.port), timeout=60) as stranger:
            with contextlib.suppress(ConnectionError):
                stranger.sendall(junk)
            assert is_hung_up_on(stranger)
    with wire.connect(gateway) as confused:
        confused.stream.send_message(m.LOGIN, m.login7())
        assert is_hung_up_on(confused.stream.socket)
    assert raw.value("SELECT 1") == 1


@pytest.mark.only("embedded")
def test_unreadable_or_deeply_nested_requests_get_an_error(raw):
    assert "ends too early" in raw.send(m.RPC, m.rpc("scd.Help", "Help")[:-3]).reply().errors[0]
    assert "too many parameters" in raw.call("scd.Help", *[1] * 3000).errors[0]
    assert "no INSERT BULK" in raw.send(m.BULK, bytes(2_000_000)).reply().errors[0]
    assert "at most 10000 scd calls" in raw.batch("EXEC scd.Help " * 10_001).errors[0]
    nested = "EXEC scd.Help"
    for depth in range(1, 10):
        nested = "EXEC ('{}')".format(nested.replace("'", "''"))
        assert bool(raw.batch(nested).errors) == (depth > 8)


@pytest.mark.uninstrumented
@pytest.mark.only("embedded")
def test_500_connections(gateway, client):
    open_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if open_files < 4096:
        pytest.skip("this system allows too few open files")
    resource.setrlimit(resource.RLIMIT_NOFILE, [open_files] * 2)
    client.run("EXEC scd.Status")
    before = descriptors(gateway)
    with contextlib.ExitStack() as open_connections:
        connections = [open_connections.enter_context(wire.connect(gateway)) for _ in range(500)]
        for number, connection in enumerate(connections):
            connection.send(m.BATCH, m.wide(f"EXEC scd.Help Help; SELECT {number}"))
        assert [connection.reply().ok().rows[-1][0] for connection in connections] == list(range(500))
        assert client.rows("EXEC scd.Status")[0][3] == 501
        assert resident_mib(gateway) < 256
    shops.wait_until(lambda: client.rows("EXEC scd.Status")[0][3] == 1, "the connections end")
    client.close()  # SQLite keeps a file's descriptors while any connection has it open
    shops.wait_until(lambda: descriptors(gateway) <= before, "their descriptors close")


@pytest.mark.uninstrumented
def test_10000_calls_without_growth(start_gateway):
    gateway = start_gateway("--log-level", "warning")
    with wire.connect(gateway) as connection:
        shops.create(lambda sql: connection.batch(sql).ok())

        def call(times):
            for number in range(times):
                connection.call(*(["scd.LoadShop"] if number % 1000 == 0 else ["scd.Help", "Help"])).ok()
            return resident_mib(gateway), descriptors(gateway)

        memory, files = call(500)
        memory_after, files_after = call(10_000)
    assert memory_after - memory < 2 and files_after == files


@pytest.mark.concurrent
def test_callers_do_not_mix(gateway):
    sums = {}

    def work(caller):
        with wire.connect(gateway, mars=caller % 2 == 0) as connection:
            session = connection.session() if caller % 2 == 0 else connection
            batch = f"DECLARE @n int = {caller}; EXEC scd.Status; SELECT @n"
            sums[caller] = sum(session.batch(batch).ok().rows[-1][0] for _ in range(20))

    threads = [threading.Thread(target=work, args=(caller,)) for caller in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sums == {caller: 20 * caller for caller in range(4)}
