"""Settings as people type them."""

import os
import subprocess

import pytest

TRUST = "warehouse-trust-certificate"
# This pair is refused before anything starts, which shows that the flag is on.
CONFLICT = "not both"


@pytest.fixture
def serve(program, tmp_path):
    """What serve says as it refuses to start, with an authority file that is missing."""

    def run(*flags, config=b"", **variables):
        (tmp_path / "gateway.conf").write_bytes(config)
        command = [program, "serve", "--config", "gateway.conf", "--warehouse-ca", "missing.pem", *flags]
        environment = {**os.environ, "SCD_GATEWAY_WAREHOUSE": "127.0.0.1:1", **variables}
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60)
        assert result.returncode != 0
        return result.stderr

    return run


@pytest.mark.parametrize(
    "value, said",
    [
        *((value, CONFLICT) for value in ["true", "Yes", "1", '"true"', "ON "]),
        *((value, "missing.pem") for value in ["false", "No", "0", "'false'"]),
        *((value, "neither true nor false") for value in ["2", "1st", "flase"]),
    ],
)
def test_only_a_plain_yes_turns_certificate_checking_off(serve, value, said):
    assert said in serve(f"--{TRUST}={value}")
    assert said in serve(config=f"{TRUST} = {value}".encode())
    assert said in serve(SCD_GATEWAY_WAREHOUSE_TRUST_CERTIFICATE=value)


def test_an_empty_value_does_not(serve):
    assert "no value" in serve(f"--{TRUST}=")
    for value in ["", '""', " # true"]:
        assert "needs a value" in serve(config=f"{TRUST} ={value}\n".encode())
    assert "missing.pem" in serve(SCD_GATEWAY_WAREHOUSE_TRUST_CERTIFICATE="")
    assert "neither" in serve(SCD_GATEWAY_WAREHOUSE_TRUST_CERTIFICATE=" ")


@pytest.mark.parametrize(
    "config, cause",
    [
        (b"\nembedded = dw#1.db", "Line 2 of the config file: If the # is part of the value"),
        (b'embedded = "dw.db', 'closing " is missing'),
        (b'embedded = "dw".db', "Only a comment may follow"),
        ("embedded = “dw.db”".encode(), "curly quotes"),
        ("embedded = dw.db".encode("utf-16"), "Save it as UTF-8"),
        (b"# Settings\rtrace = a\r", "CR alone"),
        (b"trace = a\ntrace = b", "trace is set twice"),
        (b"[serve]", "no sections"),
        (b"warehouse: dw", "not NAME = VALUE"),
        (b"lisen = 1", "Did you mean listen?"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(serve, config, cause):
    assert cause in serve(config=config)


@pytest.mark.parametrize(
    "lines, name",
    [
        ('embedded = "{}" # the trial\nlisten = "127.0.0.1:0"', "dw#1.db"),
        ("\ufeffembedded = {}\r\nlisten = 127.0.0.1,0\r\n", "my dw, 2.db"),
        ("; Settings\n\tEmbedded='{}'\n--listen\u00a0= tcp:127.0.0.1, 0 ; any\nlog_level = INFO", "file:dw?x#y"),
    ],
)
def test_a_config_file_opens_the_file_that_it_names(program, tmp_path, lines, name):
    (tmp_path / "gateway.conf").write_bytes(lines.format(name).encode())
    environment = {**os.environ, "SCD_GATEWAY_USER": "scd", "SCD_GATEWAY_PASSWORD": "x"}
    command = [program, "serve", "--config", "gateway.conf"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as process:
        said = process.stdout.readline()
        process.terminate()
    assert said.startswith("listening on 127.0.0.1:")
    assert {path.name for path in tmp_path.iterdir()} == {"gateway.conf", name}
