"""TLS on both sides, and the logins of Azure SQL and Fabric, against local stand-ins."""

import contextlib
import shutil
import signal
import socket
import ssl
import time

import pytest

from protocol import messages as m
from protocol import shops, wire
from protocol.front_server import TOKEN_IN_LOGIN, TOKEN_ON_REQUEST, counted
from support.gateway import Certificate

TOKEN = "entra-token-" + "x" * 5000


def refusal(gateway, **fields):
    with wire.Connection(gateway.host, gateway.port) as connection:
        return connection.log_in(**{**wire.credentials(gateway.warehouse), **fields}).errors[0]


def test_strict_and_wrapped_clients_share_a_port(gateway, tmp_path):
    with wire.connect(gateway, strict=True, mars=True, version=0x08000000) as strict, wire.connect(gateway) as wrapped:
        assert (strict.stream.tls.version(), strict.stream.tls.selected_alpn_protocol()) == ("TLSv1.3", "tds/8.0")
        assert wrapped.stream.tls.version() == "TLSv1.2"
        assert strict.login_reply.all("LOGINACK")[0][0] == 0x08000000
        assert strict.session().call("scd.Help").ok().rows == wrapped.call("scd.Help").rows != []
    result = gateway.sqlcmd(
        "SELECT 'strict'", "-N", "strict", "-J", shutil.copy(gateway.certificate, tmp_path / "a.pem")
    )
    assert result.returncode == 0 and "strict" in result.stdout, result.stdout


@pytest.mark.only("embedded")
def test_a_client_must_encrypt(gateway, warehouse):
    for offer in (b"\0", b"\2"):
        with socket.create_connection((gateway.host, gateway.port)) as plain:
            stream = wire.Stream(plain)
            stream.send_message(m.PRELOGIN, m.prelogin({m.VERSION: bytes(6), m.ENCRYPTION: offer}))
            assert m.parse_prelogin(stream.read_message())[m.ENCRYPTION] == b"\3"
            with pytest.raises(ConnectionError):
                stream.send_message(m.LOGIN, m.login7(**wire.credentials(warehouse)))
                stream.read_message()


@pytest.mark.only("embedded")
def test_an_untrusted_warehouse_never_sees_the_password(start_front, gateway_to, tmp_path):
    other = Certificate.create(tmp_path, "other.invalid", "DNS:other.invalid")
    for front, flags, cause in [
        (start_front(other), ["--warehouse-ca", other.path], "hostname mismatch"),
        (start_front(), ["--warehouse-ca", other.path], "self-signed certificate"),
        (start_front(), ["--log-level", "info"], "self-signed certificate"),  # the default: the system's authorities
        (start_front(encryption=0), ["--warehouse-trust-certificate"], "declines encryption"),
        (start_front(encryption=2), ["--warehouse-trust-certificate"], "declines encryption"),
    ]:
        assert cause in refusal(gateway_to(front, *flags))
        assert not front.logins

    elsewhere = start_front(other)
    assert "not trusted" in refusal(gateway_to(start_front(redirect=("localhost", elsewhere.port))))
    assert not elsewhere.logins


def test_strict_warehouse_behind_a_redirect(start_front, gateway_to, certificate, warehouse):
    worker = start_front(strict=True)
    entrance = start_front(strict=True, redirect=("localhost\\node", worker.port))
    gateway = gateway_to(entrance, "--warehouse-strict", "--warehouse-ca", certificate.path)
    with wire.connect(gateway, features={0x01: b"", 0x04: b"\1", 0x0A: b""}) as connection:
        assert m.ROUTING not in connection.login_reply.changes
        assert connection.value("SELECT 1 --" + "x" * 5000) == 1
        assert (entrance.server_names, entrance.logins[0]["server"]) == (["localhost"], "localhost")
        assert worker.logins[0]["server"] == f"localhost\\node,{worker.port}"
        assert list(worker.logins[0]["features"]) == [0x0A]
        if warehouse.kind == "t-sql":
            # The stand-in checks the descriptor and the packets of each request that db-lib makes.
            shops.create(lambda sql: connection.batch(sql).ok())
            connection.batch("INSERT INTO dbo.Src SELECT 100 + 100 * d0.n + 10 * d1.n + d2.n, 'x' " + shops.digits(3))
            connection.batch("EXEC scd.LoadShop; UPDATE dbo.Src SET City = 'y'").ok()
            connection.transact(5).ok()
            connection.batch("EXEC scd.LoadShop").ok()
            assert (m.BULK, connection.transaction) in worker.requests and connection.transaction != 0
            assert connection.batch("EXEC scd.LoadNothing").errors
            assert connection.batch("EXEC scd.Help; SELECT @@TRANCOUNT").ok().rows[-1] == (1,)

    entrance.redirect = ("localhost", entrance.port)
    assert "keeps redirecting" in refusal(gateway)


@pytest.mark.only("embedded")
def test_entra_token_passes_through(start_front, gateway_to, certificate, tmp_path):
    worker = start_front(token=TOKEN)
    entrance = start_front(token=TOKEN, redirect=("localhost", worker.port))
    trace = tmp_path / "trace.log"
    gateway = gateway_to(entrance, "--warehouse-ca", certificate.path, "--trace", trace, "--log-level", "debug")

    def log_in(library, token):
        with wire.Connection(gateway.host, gateway.port, options={m.FEDERATED: b"\1"}) as connection:
            assert connection.prelogin[m.FEDERATED] == b"\1"
            rest = counted(m.wide(token)) if library == TOKEN_IN_LOGIN else b"\1"
            reply = connection.log_in(features={2: bytes([library << 1 | 1]) + rest})
            if library == TOKEN_ON_REQUEST:
                assert reply.kinds == ["FEDAUTHINFO"]
                connection.stream.send_message(m.TOKEN, counted(counted(m.wide(token))))
                reply = m.Reply(connection.stream.read_message())
            return reply.errors or [*reply.all("FEATURES")[0], connection.value("SELECT 7")]

    for library in (TOKEN_IN_LOGIN, TOKEN_ON_REQUEST):
        assert log_in(library, TOKEN) == [2, 7]
        assert log_in(library, "entra-token-expired") == ["Login failed."]
    gateway.stop()
    assert "entra-token" not in trace.read_text() + gateway.log.read_text()


def test_failed_logins_are_slowed(gateway, warehouse):
    start = time.monotonic()
    for _ in range(2):
        assert warehouse.user in refusal(gateway, password="Wrong-password-1")
    assert time.monotonic() - start >= 0.25 + 0.5
    with gateway.connect() as client:
        assert client.value("SELECT 1") == 1
    gateway.stop()
    log = gateway.log.read_text()
    assert log.count("event=login_failed") == 2 and "Wrong-password" not in log and warehouse.password not in log


@pytest.mark.only("embedded")
def test_sighup_reloads_the_certificate(start_gateway, certificate, tmp_path):
    live = Certificate(shutil.copy(certificate.path, tmp_path / "live.crt"), shutil.copy(certificate.key, tmp_path))
    gateway = start_gateway("--tls-cert", live.path, "--tls-key", live.key)
    renewed = Certificate.create(tmp_path, "renewed")

    def reload(event):
        gateway.process.send_signal(signal.SIGHUP)
        shops.wait_until(lambda: f"event={event} " in gateway.log.read_text(), event)

    def is_served(authority):
        with contextlib.suppress(ssl.SSLCertVerificationError):
            with wire.Connection(gateway.host, gateway.port, authority=authority.path):
                return True

    with wire.connect(gateway) as earlier:
        shutil.copy(renewed.path, live.path)
        reload("reload_failed")  # the key does not match yet
        assert is_served(certificate) and not is_served(renewed)
        shutil.copy(renewed.key, live.key)
        reload("reloaded")
        assert is_served(renewed) and not is_served(certificate)
        assert earlier.value("SELECT 1") == 1
