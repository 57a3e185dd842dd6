"""Settings, logs, the trace, monitoring and stopping."""

import os
import re
import socket
import subprocess

import pytest

from protocol import messages as m
from protocol import shops, wire
from protocol.monitor import fetch
from support.proxy import Proxy


def test_bad_settings_name_the_cause(program, tmp_path):
    (tmp_path / "typo.conf").write_text("lisen = 1\n")
    embedded = ["--embedded", tmp_path / "dw.db"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for flags, password, cause in [
            ([], "x", "exactly one of --warehouse"),
            (embedded, "", "SCD_GATEWAY_PASSWORD"),
            ([*embedded, "--tls-cert", "a.crt"], "x", "--tls-key"),
            ([*embedded, "--tls-cert", "a.crt", "--tls-key", "a.key"], "x", "a.crt: No such file"),
            ([*embedded, "--listen", f"127.0.0.1:{taken.getsockname()[1]}"], "x", "already in use"),
            ([*embedded, "--max-connections", "0"], "x", "--max-connections"),
            (["--embedded", tmp_path / "missing" / "dw.db"], "x", "missing"),
            (["--warehouse", "localhost\\SQL2019"], "", "names an instance"),
            (["--config", tmp_path / "typo.conf"], "", "lisen"),
        ]:
            login = {"SCD_GATEWAY_USER": "scd", "SCD_GATEWAY_PASSWORD": password, "SCD_GATEWAY_LISTEN": "127.0.0.1:0"}
            result = subprocess.run(
                [program, "serve", *flags], env={**os.environ, **login}, capture_output=True, text=True, timeout=60
            )
            assert result.returncode != 0 and cause in result.stderr and not result.stdout, result


@pytest.mark.only("embedded")
def test_a_flag_beats_the_config_file_and_that_the_environment(start_gateway, tmp_path):
    config = tmp_path / "gateway.conf"
    config.write_text("# A comment.\nmax-request-mib = 2\n")
    environment = {"SCD_GATEWAY_MAX_REQUEST_MIB": "3"}
    for flags, limit in [([], 3), (["--config", config], 2), (["--config", config, "--max-request-mib", 1], 1)]:
        with wire.connect(start_gateway(*flags, env=environment)) as connection:
            assert f"limit of {limit} MiB" in connection.batch(" " * 2_000_000).errors[0]


def test_the_trace_shows_shapes_and_no_values(start_gateway, warehouse, tmp_path):
    gateway = start_gateway("--trace", tmp_path / "trace.log")
    with wire.connect(gateway, application="Some\nTool") as connection:
        connection.batch("SELECT 'hush1', 0xABCDEF, 424242 /* hush2 */; EXEC dbo.SetPassword hush3, [hush4]")
        connection.call("executesql", "SELECT @a, N'hush5'", "@a nvarchar(9)", "hush6")
        connection.call("[scd].Help;1", m.parameter("Help", "@Procedure"))
    gateway.stop()
    trace = (tmp_path / "trace.log").read_text()
    assert not re.search("hush|ABCDEF|424242", trace) and warehouse.password not in trace
    assert len(trace.splitlines()) == 4
    for shape in ['"Some\\nTool"', "batch: SELECT '' , 0x , 0", "SELECT @a , N''", "[scd].Help;1(@Procedure 0xE7"]:
        assert shape in trace


def test_a_value_in_a_warehouse_error_reaches_only_the_caller(gateway, shop):
    after_load = "SELECT CAST(City AS int) FROM dbo.Src WHERE Id = 1"
    shop.batch(shops.DEFINITION.format("Shop", "Dim") + f", @AfterLoad = '{after_load}'").ok()
    [(number, _, text)] = shop.call("scd.LoadShop").all("ERROR")
    assert number == 50000 and "Oslo" in text
    assert gateway.logged(r'outcome="failed" .* error="Warehouse error \d+\..*" step="after load"')
    assert "Oslo" not in gateway.log.read_text()


@pytest.mark.only("embedded")
def test_a_log_and_a_trace_that_nobody_reads_hold_up_no_caller(start_gateway, program, tmp_path):
    pipe = tmp_path / "unread"
    os.mkfifo(pipe)
    redirected = tmp_path / "redirected"
    redirected.write_text(f'#!/bin/sh\nexec "{program}" "$@" 2>"{pipe}"\n')
    redirected.chmod(0o755)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as reader:
        gateway = start_gateway("--trace", pipe, program=redirected)
        with wire.connect(gateway) as connection:

            def overflow():
                for _ in range(6):
                    assert len(connection.batch("EXEC scd.Help Help " * 1000).ok().rows) == 1000
                for _ in range(100):
                    connection.batch("PRINT 1 " * 100).ok()

            def reports_the_loss():
                connection.call("scd.Help", "Help").ok()
                return b"event=lines_dropped" in (reader.read(1 << 20) or b"")

            overflow()
            shops.wait_until(reports_the_loss, "the count of dropped lines")
            overflow()
        gateway.stop()
    assert gateway.process.returncode == 0


def test_metrics_and_health(start_gateway, warehouse):
    gateway = start_gateway("--metrics", "127.0.0.1:0")
    with wire.connect(gateway) as connection:
        connection.call("scd.Help")
        connection.call("scd.Nope")
        status, metrics = fetch(gateway, "/metrics")
        summary = connection.call("scd.Status").ok().rows[0]
    assert status == 200
    for line in ["connections 1", 'calls_total{outcome="succeeded"} 1', 'calls_total{outcome="failed"} 1']:
        assert f"\nscd_gateway_{line}\n" in metrics
    assert summary[3:] == (1, 0, 1, 1)
    assert (fetch(gateway, "/health"), fetch(gateway, "/")[0]) == ((200, "ok\n"), 404)
    assert fetch(gateway, "/health?verbose")[0] == 200
    assert [fetch(gateway, "/health", method)[0] for method in ["POST", "NOT(HTTP"]] == [404, 404]
    assert gateway.logged(r'^time=\S+Z level=warning event=call .* procedure="scd.Nope"')

    with Proxy(gateway.address) as proxy:
        outer = start_gateway("--metrics", "127.0.0.1:0", "--warehouse", proxy.address, "--warehouse-trust-certificate")
        assert fetch(outer, "/health")[0] == 200
    status, text = fetch(outer, "/health")
    assert status == 503 and "cannot reach the warehouse" in text


@pytest.mark.concurrent
def test_sigterm_lets_running_requests_end(start_gateway):
    gateway = start_gateway()
    with wire.connect(gateway, mars=True) as busy, wire.connect(gateway) as idle:
        session = busy.session()
        session.batch(shops.TABLES).ok()
        first_packet = session.send(m.BATCH, m.wide(f"SELECT REPLICATE(N'x', 100) {shops.digits(4)}")).read_packet()
        gateway.process.terminate()
        with pytest.raises(ConnectionError):
            idle.read_packet()
        with pytest.raises(ConnectionRefusedError):
            wire.connect(gateway)
        assert len(m.Reply(first_packet[8:] + wire.read_message(session.read_packet)).rows) == 10_000
        assert gateway.process.wait(60) == 0


@pytest.mark.concurrent
def test_a_load_that_outlasts_the_drain_is_rolled_back(start_gateway, client, warehouse):
    gateway = start_gateway("--drain-seconds", 0.1)
    with wire.connect(gateway) as loader, gateway.connect() as watcher:
        shops.create_slow(lambda sql: loader.batch(sql).ok(), warehouse)
        loader.send(m.RPC, m.rpc("scd.LoadSlow"))
        shops.wait_until_stuck(watcher)
        gateway.process.terminate()
        assert gateway.process.wait(60) == 0
    assert 'outcome="cancelled"' in gateway.log.read_text()
    assert client.value("SELECT COUNT(*) FROM dbo.Stuck") == 0
