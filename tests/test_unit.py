"""Runs each doctest case of tests/unit, so that one run counts every test."""

import subprocess


def pytest_generate_tests(metafunc):
    program = metafunc.config.getoption("--build").resolve() / "unit-tests"
    listing = subprocess.run([program, "--list-test-cases"], capture_output=True, text=True, check=True).stdout
    names = [line for line in listing.splitlines() if not line.startswith(("[doctest]", "====="))]
    commands = [[program, "--duration", f"--first={at + 1}", f"--last={at + 1}"] for at in range(len(names))]
    metafunc.parametrize("name, command", zip(names, commands, strict=True), ids=names)


def test_unit(name, command):
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=900)
    assert result.returncode == 0 and f" s: {name}\n" in result.stdout, result.stdout + result.stderr
