"""@ShowSql lists what a load ran."""

import time

import pytest

pytestmark = pytest.mark.also_chained


def test_a_load_and_its_preview_list_their_statements(client):
    client.run("""CREATE TABLE dbo.Src (Id int, City varchar(9)); INSERT INTO dbo.Src VALUES (1, 'Oslo'), (2, 'Bern');
        CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), Id int, City varchar(9), Starts date, Ends date)""")
    client.run("""EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
        @ValidTo = 'Ends', @AfterLoad = 'UPDATE dbo.Src SET Id = Id'""")
    assert len(client.results("EXEC scd.LoadShop @AsOf = '2026-01-01'")) == 1
    client.run("UPDATE dbo.Src SET City = 'Riga' WHERE Id = 2")

    def writes(rows):
        starts = ("insert into [dbo].[dim]", "update t")
        return [(step, count) for step, _, count, text in rows if text.lower().startswith(starts)]

    _, edits, (names, previewed) = client.results("EXEC scd.LoadShop '2026-01-02', @Execute = 'N', @ShowSql = 'yes'")
    assert names == ["step", "milliseconds", "rows", "statement"]
    assert len(edits[1]) == 2
    assert writes(previewed) == []
    assert [(row[0], row[2]) for row in previewed if "bulk copy" in row[3]] == [("plan", 1)]
    assert any("[dbo].[src]" in row[3].lower() for row in previewed)

    began = time.monotonic()
    [(_, ran)] = client.results("EXEC scd.LoadShop '2026-01-02', @Output = 'NONE', @ShowSql = 'Y'")
    assert writes(ran) == [("apply", 1), ("apply", 1)]
    assert [(row[0], row[2]) for row in ran if row[3] == "UPDATE dbo.Src SET Id = Id"] == [("after load", 2)]
    assert sum(row[1] for row in ran) <= len(ran) + (time.monotonic() - began) * 1000

    _, (_, of_all) = client.results("EXEC scd.LoadAll @AsOf = '2026-01-03', @ShowSql = 'Y'")
    assert "Shop: narrow and capture" in [row[0] for row in of_all]
