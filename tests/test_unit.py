"""Runs each doctest case of tests/unit, so that one run counts every test."""

import subprocess

import pytest


def pytest_generate_tests(metafunc):
    program = metafunc.config.getoption("--build").resolve() / "unit-tests"
    listing = subprocess.run([program, "--list-test-cases"], capture_output=True, text=True, check=True).stdout
    names = [line for line in listing.splitlines() if not line.startswith(("[doctest]", "====="))]
    cases = [
        pytest.param(
            name,
            [program, "--duration", f"--first={number}", f"--last={number}"],
            id=name,
            marks=[pytest.mark.concurrent] if "concurrent" in name else [],
        )
        for number, name in enumerate(names, 1)
    ]
    metafunc.parametrize("name, command", cases)


def test_unit(name, command):
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=900)
    assert result.returncode == 0 and f" s: {name}\n" in result.stdout, result.stdout + result.stderr
