"""What format 1 stored must open whole in every later release. Never regenerate the fixture; add one beside it."""

import lzma
from pathlib import Path

import pytest

from support import ROOT
from support.cases import run_script

FIXTURES = ROOT / "tests/formats"


def require_whole(client):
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


def test_the_scd_tables_of_format_1(client):
    run_script(client, (FIXTURES / "format-1.sql").read_text())
    require_whole(client)


@pytest.mark.only("embedded")
def test_an_embedded_file_of_format_1(warehouse, start_gateway):
    Path(warehouse.path).write_bytes(lzma.decompress((FIXTURES / "format-1.db.xz").read_bytes()))
    with start_gateway().connect() as client:
        require_whole(client)
