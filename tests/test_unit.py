"""Runs each doctest case of tests/unit, so that one run counts every test."""

import subprocess

import pytest

from support.warehouses import SERVER


def pytest_generate_tests(metafunc):
    program = metafunc.config.getoption("--build").resolve() / "unit-tests"
    listing = subprocess.run([program, "--no-skip", "-ltc"], capture_output=True, text=True, check=True).stdout
    names = [line for line in listing.splitlines() if not line.startswith(("[doctest]", "====="))]
    cases = [
        pytest.param(
            name,
            [program, "--no-skip", "--duration", f"--first={number}", f"--last={number}"],
            id=name,
            marks=[pytest.mark.concurrent] if "concurrent" in name else [],
        )
        for number, name in enumerate(names, 1)
    ]
    metafunc.parametrize("name, command", cases)


def test_unit(name, command):
    if name.endswith(": t-sql") and not SERVER:
        pytest.skip("SCD_TEST_WAREHOUSE names no T-SQL server")
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=900)
    assert result.returncode == 0 and f" s: {name}\n" in result.stdout, result.stdout + result.stderr
