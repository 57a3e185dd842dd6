"""Runs each doctest case of tests/unit, so that one run counts every test."""

import subprocess


def pytest_generate_tests(metafunc):
    program = metafunc.config.getoption("--build").resolve() / "unit-tests"
    listing = subprocess.run([program, "--list-test-cases"], capture_output=True, text=True, check=True).stdout
    names = [line for line in listing.splitlines() if not line.startswith(("[doctest]", "====="))]
    commands = [[program, f"--first={number}", f"--last={number}"] for number in range(1, len(names) + 1)]
    metafunc.parametrize("command", commands, ids=names)


def test_unit(command):
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", timeout=900
    )
    assert result.returncode == 0 and " 1 passed " in result.stdout, result.stdout
