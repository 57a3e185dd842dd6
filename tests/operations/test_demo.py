"""The story of scripts/demo, through its own client and through sqlcmd."""

import os
import subprocess

from support import ROOT
from support.gateway import require_program

STORY = [
    "new customers 7819, new versions 0, expired 0, type 1 updates 0",
    "new customers 0, new versions 1, expired 1, type 1 updates 0",
    "new_customers|new_versions|expired_versions|type1_updates|customer_rows|current_rows",
    "0|1|1|0|7820|7819",
    "0|0|0|2|7820|7819",
    "42|Customer forty-two|Los Angeles|1900-01-01|2024-10-20|0",
    "7820|Customer forty-two|Seattle|2024-10-20|NULL|1",
]


def test_demo(program, tmp_path):
    require_program("tsql")
    command = [ROOT / "scripts/demo", program]
    result = subprocess.run(
        command, env={**os.environ, "TMPDIR": tmp_path}, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0 and set(STORY) <= set(result.stdout.splitlines()), result.stdout + result.stderr


def test_story_through_sqlcmd(gateway):
    result = gateway.sqlcmd((ROOT / "scripts/demo.sql").read_text())
    assert result.returncode == 0 and set(STORY) <= set(result.stdout.splitlines()), result.stdout


def test_a_refused_load_fails_sqlcmd(gateway):
    result = gateway.sqlcmd("EXEC scd.LoadDimension 'Missing'")
    assert result.returncode != 0 and "Level 16" in result.stdout and "Missing" in result.stdout
