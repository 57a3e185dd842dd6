"""What each format stored must open whole in every later release. Never regenerate a sample; add one beside it."""

import lzma
from pathlib import Path

import pytest

from support import ROOT
from support.cases import run_script

FIXTURES = ROOT / "tests/formats"


def require_whole(client):
    if client.value("SELECT Version FROM scd.Format") > 1:
        assert [row[1] for row in client.rows("EXEC scd.ShowRejects 'Shop'")] == ["Id = 2"]
        assert [row[4] for row in client.rows("EXEC scd.ShowFailures 'Shop'")] == ["night-2"]
    assert [row[:3] for row in client.rows("EXEC scd.ShowLoads 'Shop'")] == [("Shop", 2, "load"), ("Shop", 1, "load")]
    assert "@SourceKind = N'FEED'" in client.rows("EXEC scd.ShowDimensions")[0][-1]
    history = "SELECT City, Note, Starts, Ends FROM dbo.Dim ORDER BY Starts"

    # Only the memory knows that the shop was seen in Oslo on the 5th.
    client.run(
        "DELETE FROM dbo.Src; INSERT INTO dbo.Src VALUES (1, N'Riga', 'x', 'late', '2026-01-03'); EXEC scd.LoadShop"
    )
    assert client.run(history)[1:] == [
        "Oslo|first|2026-01-01|2026-01-03",
        "Riga|late|2026-01-03|2026-01-05",
        "Oslo|again|2026-01-05|2026-01-09",
        "Bern|moved|2026-01-09|NULL",
    ]
    client.run("EXEC scd.UndoLoad 'Shop'; EXEC scd.UndoLoad 'Shop'")
    assert client.run(history)[1:] == ["Oslo|first|2026-01-01|NULL"]


@pytest.mark.parametrize("number", [1, 2])
def test_the_scd_tables_of_each_format(client, number):
    run_script(client, (FIXTURES / f"format-{number}.sql").read_text())
    require_whole(client)


@pytest.mark.only("embedded")
@pytest.mark.parametrize("number", [1, 2])
def test_an_embedded_file_of_each_format(warehouse, start_gateway, number):
    Path(warehouse.path).write_bytes(lzma.decompress((FIXTURES / f"format-{number}.db.xz").read_bytes()))
    with start_gateway().connect() as client:
        require_whole(client)


@pytest.mark.only("embedded")  # which wrote the sample: another server would have misconverted them otherwise
def test_values_that_format_1_misconverted_make_no_new_version(client):
    run_script(client, (FIXTURES / "format-1-values.sql").read_text())
    for _ in range(2):
        assert [row[:4] for row in client.rows("EXEC scd.LoadAll @AsOf = '2026-01-06'")] == [
            ("Shop", 0, 0, 0),
            ("Feed", 0, 0, 0),
        ]
    for table in ["Dim", "Feed"]:
        assert client.rows(f"SELECT SK, Staff, Rent FROM dbo.{table} WHERE Ends IS NULL ORDER BY SK") == [
            (1, None, "5.00"),
            (3, 3, "1.2345"),
            (4, 0, "7.00"),
        ]
    # From here on a 0 that turns blank is a change like any other.
    client.run("UPDATE dbo.Src SET Staff = '', At = '2026-01-07' WHERE Id = 3")
    assert [row[2] for row in client.rows("EXEC scd.LoadAll @AsOf = '2026-01-07'")] == [1, 1]


def test_a_load_of_format_1_is_undone_with_its_current_table(client):
    run_script(client, (FIXTURES / "format-1-values.sql").read_text())
    client.run("EXEC scd.UndoLoad 'Shop', @Execute = 'N'")
    assert client.value("SELECT Version FROM scd.Format") == 1
    client.run("EXEC scd.UndoLoad 'Shop'")
    assert client.rows("SELECT * FROM dbo.Now ORDER BY Id") == [(1, 1, "Oslo"), (2, 2, "Bern")]
    client.run("UPDATE dbo.Src SET Id = 4 WHERE Id = 3; EXEC scd.LoadShop @AsOf = '2026-01-06'")
    assert client.value("SELECT Shop FROM dbo.Dim WHERE Id = 4") == 4
