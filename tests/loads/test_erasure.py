"""After an erasure the value is nowhere, whatever is loaded or undone next."""

import pytds
import pytest

KEYS = ["int IDENTITY(1,1)", "uniqueidentifier DEFAULT NEWID()"]
TABLES = "dbo.Dim dbo.Now scd.Dimensions scd.Revisions scd.Loads scd.Facts scd.Rejects scd.Failures".split()
TABLES += ["scd.Journal_Client", "scd.Memory_Client"]
DEFINITION = """EXEC scd.DefineDimension 'Client', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'Name', @Type2 = 'City',
    @Type1Current = 'Phone', @Type0 = 'Born', @Type3 = 'OldCity = City', @Type6 = 'CityNow = City',
    @Computed = 'Label = CONCAT(Name, City)', @CurrentTable = 'Now', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @ChangeTime = 'At', @SourceKind = '{}'{}"""


def places_with(client, word):
    return [table for table in TABLES if word in str(client.rows(f"SELECT * FROM {table}")).lower()]


def stage(client, day, city, mark="secret"):
    rows = [(1, f"{mark}-{city}", mark), (12, "Riga", "other")]
    values = ", ".join(
        f"({key}, '{text}-n{day}', '{place}', '{text}-p{day}', '{text}-b', '{text}-f', '2026-01-0{day}')"
        for key, place, text in rows
    )
    client.run(f"DELETE FROM dbo.Src; INSERT INTO dbo.Src VALUES {values}")


@pytest.fixture(params=["SNAPSHOT", "FEED"])
def loaded(request, client):
    """Three loads, a column that is gone since, a rejected row, and two failures."""
    kind = request.param
    client.run(f"""
        CREATE TABLE dbo.Src (Id int, Name varchar(20), City varchar(50), Phone varchar(20), Born varchar(20),
            Fax varchar(20), At date);
        CREATE TABLE dbo.Dim (SK {KEYS[kind == "FEED"]}, Id int, Name varchar(20), City varchar(20), Phone varchar(20),
            Born varchar(20), Fax varchar(20), OldCity varchar(20), CityNow varchar(20), Label varchar(50),
            Starts date, Ends date, CONSTRAINT NoAtlantis CHECK (City <> 'secret-Atlantis'));
        CREATE TABLE dbo.Now (Id bigint, Name nvarchar(30), City varchar(20), Label varchar(50))""")
    client.run(DEFINITION.format(kind, ", @Untracked = 'Fax'"))
    stage(client, 1, "Oslo")
    client.run("EXEC scd.LoadClient @AsOf = '2026-01-01'; ALTER TABLE dbo.Src ADD Unused int")
    client.run("ALTER TABLE dbo.Src DROP COLUMN Unused; ALTER TABLE dbo.Dim DROP COLUMN Fax")
    client.run(DEFINITION.format(kind, ""))
    for day, city in [(3, "Bern"), (5, "Rome")]:
        stage(client, day, city)
        client.run(f"EXEC scd.LoadClient @AsOf = '2026-01-0{day}'")
    for city in ["Atlantis", "Llanfairpwllgwyngyll"]:
        stage(client, 7, city)
        with pytest.raises(pytds.DatabaseError, match="Id = 1"):
            client.run("EXEC scd.LoadClient @AsOf = '2026-01-07', @RunID = 'night-7'")
    client.run("EXEC scd.LoadClient @AsOf = '2026-01-07', @MaxRejects = 1; DELETE FROM dbo.Src")
    kept_in = {"dbo.Dim", "dbo.Now", "scd.Rejects", "scd.Failures", "scd.Journal_Client"}
    assert set(places_with(client, "secret")) >= kept_in | ({"scd.Memory_Client"} if kind == "FEED" else set())
    return kind


def test_an_erased_member_is_in_no_table_and_no_log_and_no_undo_brings_it_back(client, gateway, loaded):
    others = "SELECT * FROM dbo.Dim WHERE Id = 12"
    before = client.rows(others)
    foretold = client.rows("EXEC scd.EraseMember 'Client', '1', @Execute = 'N'")
    assert "dbo.Dim" in places_with(client, "secret")
    assert client.rows("EXEC scd.EraseMember 'Client', '1'") == foretold
    assert places_with(client, "secret") == []
    assert client.rows(others) == before

    if loaded == "FEED":
        stage(client, 4, "Graz", mark="late")
        client.run("EXEC scd.LoadClient; EXEC scd.UndoLoad 'Client'; DELETE FROM dbo.Src")
    for versions in [3, 2, 1]:
        client.run("EXEC scd.UndoLoad 'Client'")
        assert client.value("SELECT COUNT(*) FROM dbo.Dim WHERE Id = 1") == versions
        assert places_with(client, "secret") == []
    assert [row[8] for row in client.rows("EXEC scd.ShowLoads 'Client'") if row[2] == "erase"] == ["final"]
    gateway.logged(r'outcome="failed".*run_id="night-7"')
    gateway.logged("scd.ShowLoads")
    assert "secret" not in gateway.log.read_text().lower()


def test_named_columns_take_what_follows_from_them_along(client, loaded):
    client.run("EXEC scd.EraseMember 'Client', '1', @Values = 'City = ''gone'''")
    assert client.rows("SELECT DISTINCT City, OldCity, CityNow, Label FROM dbo.Dim WHERE Id = 1") == [
        ("gone", None, "gone", "secret-n5gone")
    ]
    client.run("EXEC scd.UndoLoad 'Client'; EXEC scd.UndoLoad 'Client'")
    assert client.rows("SELECT DISTINCT Label FROM dbo.Dim WHERE Id = 1") == [("secret-n3gone",)]
    for city in ["oslo", "bern", "rome", "atlantis", "llanfair"]:
        assert places_with(client, city) == []


def test_a_renamed_member_keeps_its_past_and_is_erased_under_its_new_key(client, loaded):
    client.run("EXEC scd.RenameMember 'Client', '1', '7'")
    assert [row[1] for row in client.rows("EXEC scd.ShowRejects 'Client'")] == ["Id = 7"]
    assert client.rows("SELECT Id FROM dbo.Now ORDER BY Id") == [(7,), (12,)]
    client.run("EXEC scd.UndoLoad 'Client'; EXEC scd.UndoLoad 'Client'")
    assert client.rows("SELECT Id, City FROM dbo.Now ORDER BY Id") == [(7, "secret-Bern"), (12, "Riga")]
    client.run("EXEC scd.EraseMember 'Client', '7'")
    assert places_with(client, "secret") == []
