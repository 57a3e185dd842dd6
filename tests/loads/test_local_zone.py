"""Times with and without an offset, on a warehouse nine hours east of UTC."""

import pytest

pytestmark = pytest.mark.only("embedded")


@pytest.fixture
def load(start_gateway):
    """load(source type, validity type, *times) gives one member a version at each time, and returns the client."""
    with start_gateway(env={"TZ": "Asia/Tokyo"}).connect() as client:

        def run(source_type, validity_type, *times):
            client.run(f"""CREATE TABLE dbo.Src (Id int, N int, At {source_type});
                CREATE TABLE dbo.Dim (SK int, Id int, N int, Starts {validity_type}, Ends {validity_type})""")
            rows = ", ".join(f"(1, {number}, '{time}')" for number, time in enumerate(times))
            client.run(f"""INSERT INTO dbo.Src VALUES {rows};
                EXEC scd.DefineDimension 'D', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'N', @ValidFrom = 'Starts',
                    @ValidTo = 'Ends',
                    @SourceKind = 'FEED', @ChangeTime = 'At'; EXEC scd.LoadD""")
            return client

        yield run


def starts(client):
    return client.run("SELECT Starts FROM dbo.Dim ORDER BY Starts")[1:]


@pytest.mark.parametrize("fact_type, suffix", [("datetimeoffset(0)", " +09:00"), ("datetime2(0)", "")])
def test_facts_follow_a_zoned_source_into_utc(load, fact_type, suffix):
    client = load("datetimeoffset(0)", "datetime2(0)", "2026-01-01 00:00 +09:00", "2026-01-01 12:00 +09:00")
    assert starts(client) == ["2025-12-31 15:00:00", "2026-01-01 03:00:00"]
    client.run(f"CREATE TABLE dbo.Facts (Id int, At {fact_type}, SK int)")
    client.run(
        f"INSERT INTO dbo.Facts VALUES (1, '2026-01-01 11:59{suffix}', NULL), (1, '2026-01-01 12:00{suffix}', NULL)"
    )
    client.run("EXEC scd.AssignFactKeys 'D', 'Facts', 'SK', 'Id', 'At'")
    assert client.rows("SELECT SK FROM dbo.Facts ORDER BY At") == [(1,), (2,)]
    client.run(client.rows("EXEC scd.ShowDimensions")[0][-1])


def test_text_is_shifted_once_whether_or_not_it_has_an_offset(load):
    client = load(
        "varchar(40)", "datetimeoffset(0)", "2026-01-01T12:00:00Z", "2026-01-02 12:00", "2026-01-03 12:00 -05:00"
    )
    assert starts(client) == ["2026-01-01 12:00:00+00:00", "2026-01-02 03:00:00+00:00", "2026-01-03 17:00:00+00:00"]


def test_a_zoned_history_is_backfilled_in_local_time(load):
    client = load("datetime2(0)", "datetime2(0)", "2026-01-01 00:00")
    client.run("CREATE TABLE dbo.History (Id int, N int, Since datetimeoffset(0))")
    client.run("INSERT INTO dbo.History VALUES (1, 7, '2026-01-05 03:00 +00:00')")
    client.run("EXEC scd.BackfillAttribute 'D', 'N', 'History', 'Since'")
    assert starts(client) == ["2026-01-01 00:00:00", "2026-01-05 12:00:00"]
