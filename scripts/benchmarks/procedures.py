"""Every procedure, and shapes of data that the loads were not tuned to, on both warehouses."""

import dataclasses
import statistics
from collections.abc import Callable, Iterator

from benchmarks.harness import (
    SERVER,
    Connection,
    Gateway,
    Settings,
    Unequal,
    gateway,
    numbers,
    print_header,
    print_row,
    scratch,
    seconds,
)

DATES = "ValidFrom datetime2(0) NOT NULL, ValidTo datetime2(0)"
FEED = ", @SourceKind = 'FEED', @ChangeTime = 'At'"


@dataclasses.dataclass
class Step:
    name: str
    procedure: str
    arguments: dict[str, str]
    expected: int  # somewhere in the first row, so that a call that did nothing is not timed
    prepare: str = ""


Story = Callable[[int], Iterator[Step]]


def dimension(attributes: dict[str, str], keys: dict[str, str] | None = None, options: str = "") -> str:
    keys = keys or {"Id": "int"}
    columns = ", ".join(f"{name} {type_}" for name, type_ in {**keys, **attributes}.items())
    return f"""
CREATE TABLE dbo.Src ({columns}, At datetime2(0));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, {columns}, {DATES});
CREATE INDEX ByKey ON dbo.Dim ({", ".join(keys)}, ValidFrom);
GO
EXEC scd.DefineDimension 'D', 'Dim', 'Src', 'SK', '{", ".join(keys)}', @Type2 = '{", ".join(attributes)}',
    @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo'{options};
GO
"""


def load(name: str, day: int, expected: int, prepare: str, **arguments: str) -> Step:
    return Step(name, "LoadD", {"AsOf": f"2026-01-{day:02}", **arguments}, expected, prepare)


def facts(rows: int, members: int, first: int = 0) -> Step:
    prepare = f"""CREATE TABLE dbo.Facts (Id int, At datetime2(0), SK int, Amount int);
        INSERT INTO dbo.Facts SELECT {first} + i % {members}, DATEADD(minute, i % 9973,
            CAST('20260101' AS datetime2(0))), NULL, 1 FROM {numbers(rows)}"""
    arguments = {"Dimension": "D", "Fact": "Facts", "FactKey": "SK", "FactBusinessKey": "Id", "FactTime": "At"}
    return Step("fact keys", "AssignFactKeys", arguments, rows, prepare)


def first_load(rows: int, options: str = "") -> Step:
    fill = f"INSERT INTO dbo.Src SELECT i, CONCAT(N'City ', i % 499), i % 7, '20260101' FROM {numbers(rows)} ORDER BY i"
    return load("first load", 1, rows, dimension({"City": "nvarchar(30)", "Band": "int"}, options=options) + fill)


def moves(rows: int, day: int, column: str = "City", key: str = "Id") -> Step:
    return load(
        "load, 1% changed",
        day,
        len(range(day, rows, 100)),
        f"UPDATE dbo.Src SET {column} = N'Town {day}' WHERE {key} % 100 = {day}",
    )


def procedures_story(rows: int) -> Iterator[Step]:
    name = {"Dimension": "D"}
    yield first_load(rows)
    yield moves(rows, 2)
    yield Step("undo of that", "UndoLoad", name, len(range(2, rows, 100)))
    yield load("preview of that", 2, len(range(2, rows, 100)), "", Execute="N")
    history = f"""CREATE TABLE dbo.History (Id int, Band int, Since date); INSERT INTO dbo.History SELECT i, 9,
        '20250101' FROM {numbers(rows)};
        INSERT INTO dbo.History SELECT Id, 10, '20260103' FROM dbo.History WHERE Id % 10 = 0"""
    yield Step(
        "backfill, 10% split",
        "BackfillAttribute",
        {**name, "Columns": "Band", "Source": "History", "ChangeTime": "Since"},
        rows,
        history,
    )
    yield facts(rows, rows)
    yield Step("check", "CheckDimension", name, 0)
    yield Step(
        "repair, 1% broken",
        "RepairDimension",
        {**name, "Execute": "Y"},
        len(range(0, rows, 100)),
        "UPDATE dbo.Dim SET ValidTo = NULL WHERE Id % 100 = 0",
    )
    days = min(rows, 1_000_000) // 1461 * 4 or 4
    calendar = """CREATE TABLE dbo.Days (DateKey int PRIMARY KEY, FullDate date, DayName varchar(9), IsoWeek int,
        FiscalYear int)"""
    yield Step(
        "calendar",
        "LoadDimDate",
        {"Target": "Days", "From": "2001-01-01", "To": f"{2000 + days}-12-31"},
        days * 365 + days // 4 - days // 100 + days // 400,
        calendar,
    )
    events = f"""DELETE FROM dbo.Src; INSERT INTO dbo.Src SELECT i / 4, CONCAT(N'City ', i), 1, DATEADD(day,
        5 + i * 7 % 4, CAST('20260101' AS date)) FROM {numbers(rows)};
        EXEC scd.DefineDimension 'D', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Band', @ValidFrom = 'ValidFrom',
            @ValidTo = 'ValidTo'{FEED}"""
    yield dataclasses.replace(load("feed, 4 events a member", 20, rows, events))


def shape(
    name: str, rows: int, attributes: dict[str, str], values: str, keys: dict[str, str] | None = None, key: str = "Id"
) -> Iterator[Step]:
    yield load(
        f"{name}: first load",
        1,
        rows,
        dimension(attributes, keys) + f"INSERT INTO dbo.Src SELECT {values}, NULL FROM {numbers(rows)}",
    )
    yield dataclasses.replace(moves(rows, 2, next(iter(attributes)), key), name=f"{name}: 1% changed")


def wide_story(rows: int) -> Iterator[Step]:
    attributes = {f"C{i}": "nvarchar(20)" if i % 2 == 0 else "int" for i in range(100)}
    values = ", ".join(f"CONCAT(N'v', i % {i + 2})" if i % 2 == 0 else f"i % {i + 2}" for i in range(100))
    return shape("100 columns", rows, attributes, f"i, {values}")


def text_key_story(rows: int) -> Iterator[Step]:
    keys = {"Region": "varchar(10)", "Code": "nvarchar(30)"}
    return shape(
        "composite text key",
        rows,
        {"City": "nvarchar(30)", "N": "int"},
        "CONCAT('r', i % 7), CONCAT(N'account-', i), N'Oslo', i",
        keys,
        "N",
    )


def long_text_story(rows: int) -> Iterator[Step]:
    return shape(
        "nvarchar(max) of 2,000", rows, {"Notes": "nvarchar(max)"}, "i, CONCAT(i, REPLICATE(N'lorem ipsu', 200))"
    )


def deep_story(rows: int) -> Iterator[Step]:
    start = "DATEADD(day, i % 20 {}, CAST('20250101' AS date))"
    fill = f"""INSERT INTO dbo.Dim (Id, City, ValidFrom, ValidTo) SELECT i / 20, CONCAT(N'City ', i % 20),
        {start.format("")},
        CASE WHEN i % 20 < 19 THEN {start.format("+ 1")} END FROM {numbers(rows * 20)};
        INSERT INTO dbo.Src SELECT i, N'City 19', NULL FROM {numbers(rows)};"""
    step = moves(rows, 2)
    yield dataclasses.replace(
        step, name="20 versions a member: 1% changed", prepare=dimension({"City": "nvarchar(30)"}) + fill + step.prepare
    )


def busy_member_story(rows: int) -> Iterator[Step]:
    events = """DELETE FROM dbo.Src; INSERT INTO dbo.Src SELECT 1, CONCAT(N'City ', i, N'{0}'), DATEADD(second,
            i * 2 + {0}, CAST('20250101' AS datetime2(0))) FROM """ + numbers(rows)
    yield load("one member: events", 1, rows - 1, dimension({"City": "nvarchar(30)"}, options=FEED) + events.format(0))
    yield load("one member: as many late ones", 2, rows, events.format(1))
    yield dataclasses.replace(facts(rows, 1, first=1), name="one member: as many facts")


def created_story(rows: int) -> Iterator[Step]:
    source = f"""CREATE TABLE dbo.Src (Id int NOT NULL, City nvarchar(30), Band int);
        INSERT INTO dbo.Src SELECT i, CONCAT(N'City ', i % 499), i % 7 FROM {numbers(rows)};
        EXEC scd.CreateDimension @Dimension = 'D', @Source = 'Src', @BusinessKey = 'Id'"""
    yield load("scd.CreateDimension's table: first load", 1, rows, source)
    yield dataclasses.replace(moves(rows, 2), name="scd.CreateDimension's table: 1% changed")


def altered_story(name: str, *replacements: tuple[str, str]) -> Story:
    """The usual table and definition, with some of their text replaced."""

    def story(rows: int) -> Iterator[Step]:
        first = first_load(rows)
        for old, new in replacements:
            assert old in first.prepare, old
            first.prepare = first.prepare.replace(old, new)
        yield dataclasses.replace(first, name=f"{name}: first load")
        yield dataclasses.replace(moves(rows, 2), name=f"{name}: 1% changed")

    return story


def chain_story(rows: int) -> Iterator[Step]:
    """Each member is the parent of the next, 50 deep. A change at the top makes a version all the way down."""
    first = first_load(rows, ", @Follows = 'Link = D(CASE WHEN Id % 50 > 0 THEN Id - 1 END)'")
    yield dataclasses.replace(
        first, name="a chain 50 deep: first load", prepare=first.prepare.replace("SK int I", "Link int, SK int I")
    )
    tops = len(range(0, rows, 5000))
    yield load("a chain 50 deep: 1% changed", 2, 50 * tops, "UPDATE dbo.Src SET City = N'Town' WHERE Id % 5000 = 0")


def nights_story(rows: int) -> Iterator[Step]:
    changed = len(range(2, rows, 100))
    first = first_load(rows)
    yield dataclasses.replace(first, prepare=first.prepare.replace("Band int, Valid", "Band tinyint, Valid"))
    yield moves(rows, 4)
    missed = moves(rows, 2)
    yield dataclasses.replace(
        missed, name="restate, 2% changed", arguments={**missed.arguments, "Restate": "Y"}, expected=2 * changed
    )
    spoil = """UPDATE dbo.Src SET City = N'Town 6' WHERE Id % 100 = 6;
        UPDATE dbo.Src SET Band = -1 WHERE Id % 1000 = 0"""
    yield load("load, 2% changed and 0.1% rejected", 6, 2 * changed, spoil, MaxRejects=str(rows // 1000 + 1))
    yield Step("show loads", "ShowLoads", {"Dimension": "D"}, 2 * changed)
    yield Step("erase", "EraseMember", {"Dimension": "D", "Key": "7"}, 1)
    yield Step("rename", "RenameMember", {"Dimension": "D", "Key": "7", "To": "-7"}, 1)


def kind_story(name: str, options: str, key: str = "int IDENTITY(1,1)", before: str = "") -> Story:
    def story(rows: int) -> Iterator[Step]:
        first = first_load(rows, options)
        prepare = before + first.prepare.replace("SK int IDENTITY(1,1)", f"Link int, SK {key}")
        yield dataclasses.replace(first, name=f"{name}: first load", prepare=prepare)
        step = moves(rows, 2)
        if "SNAPSHOTS" in options:
            step.prepare += "; UPDATE dbo.Src SET At = '20260102'"
        if "HISTORY" in options:
            step.prepare = "INSERT INTO dbo.Src SELECT Id, N'Town', Band, '20260102' FROM dbo.Src WHERE Id % 100 = 2"
        yield dataclasses.replace(step, name=f"{name}: 1% changed")

    return story


BANDS = """CREATE TABLE dbo.BandSrc (Id int); CREATE TABLE dbo.Bands (SK int IDENTITY(1,1), Id int);
    INSERT INTO dbo.BandSrc VALUES (0), (1), (2), (3), (4), (5), (6);
GO
EXEC scd.DefineDimension 'Band', 'Bands', 'BandSrc', 'SK', 'Id'; EXEC scd.LoadBand;
GO
"""
KINDS = [
    kind_story("integer key", ""),
    kind_story("GUID key", "", key="uniqueidentifier DEFAULT NEWID()"),
    altered_story("no surrogate key", ("SK int IDENTITY(1,1) PRIMARY KEY, ", ""), ("'SK'", "NULL")),
    altered_story("no indexes", (" PRIMARY KEY", ""), ("CREATE INDEX ByKey ON dbo.Dim (Id, ValidFrom);", "")),
    created_story,
    kind_story("@KeepWhenNull", ", @KeepWhenNull = 'City'"),
    kind_story("@Follows another", ", @Follows = 'Link = Band(Band)'", before=BANDS),
    kind_story("@Follows itself", ", @Follows = 'Link = D(NULLIF(Id - Id % 10, Id))'"),
    chain_story,
    kind_story("SNAPSHOTS", ", @SourceKind = 'SNAPSHOTS', @ChangeTime = 'At'"),
    kind_story("HISTORY", ", @SourceKind = 'HISTORY', @ChangeTime = 'At'"),
]


def perform(settings: Settings, running: Gateway, connection: Connection, step: Step, interface: str) -> float:
    if step.prepare:
        connection.run(step.prepare)
    if connection.database:
        settings.maintain()
    if interface != "RPC":
        arguments = ", ".join(f"@{name} = '{value}'" for name, value in step.arguments.items())
        script = f"EXEC scd.{step.procedure} {arguments}"
        if interface == "run":
            return seconds(running.run_command, connection.database, script)
        return seconds(connection.sqlcmd, script)
    rows: list[tuple[object, ...]] = []
    taken = seconds(lambda: rows.extend(connection.call(f"scd.{step.procedure}", step.arguments)))
    if step.expected not in rows[0]:
        raise Unequal(f"{step.name} gave {rows[0]}, without the expected {step.expected}")
    return taken


def through(size: int, *interfaces: str) -> list[tuple[int, str]]:
    return [(size, interface) for interface in interfaces or ("RPC", "sqlcmd", "run")]


def tabulate(settings: Settings, title: str, stories: list[Story], calls: list[tuple[int, str]]) -> None:
    warehouses = ["T-SQL", "embedded"] if SERVER else ["embedded"]
    runs = [(warehouse, settings.size(size), interface) for warehouse in warehouses for size, interface in calls]
    print_header(
        f"{title}, seconds", ["Call", *(f"{warehouse}, {size:,}, {interface}" for warehouse, size, interface in runs)]
    )
    for story in stories:
        times: dict[str, list[float]] = {}
        for warehouse, size, interface in runs:
            embedded = warehouse == "embedded"
            with gateway(settings, embedded) as running, scratch(running, embedded) as connection:
                for step in story(size):
                    times.setdefault(step.name, []).append(perform(settings, running, connection, step, interface))
        for name, taken in times.items():
            print_row([name, *taken])


def every_procedure(settings: Settings) -> None:
    tabulate(settings, "Each procedure", [procedures_story], through(10_000) + through(1_000_000))


# An interface adds the same time at any size, as the table of procedures shows.
SMALL_AND_LARGE = through(10_000) + through(1_000_000, "RPC")


def kinds(settings: Settings) -> None:
    tabulate(settings, "Kinds of table and source", [*KINDS, wide_story, text_key_story], SMALL_AND_LARGE)


def nights(settings: Settings) -> None:
    tabulate(settings, "Bad nights", [nights_story], SMALL_AND_LARGE)


def shapes(settings: Settings) -> None:
    stories: list[Story] = [long_text_story, deep_story, busy_member_story]
    tabulate(settings, "Other shapes", stories, through(10_000, "RPC") + through(100_000, "RPC"))


def aging(settings: Settings) -> None:
    """Each load brings one event for each of the same 1,200 members."""
    marks = (10, 100, 300)
    print_header("1,200 feed events, seconds", ["Warehouse", "Each event", *(f"After {mark} loads" for mark in marks)])
    for embedded in [False, True] if SERVER else [True]:
        for name, city in [("changes its member", "Town {:03}"), ("changes nothing", "Oslo")]:
            with gateway(settings, embedded) as running, scratch(running, embedded) as connection:
                connection.run(dimension({"City": "nvarchar(30)"}, options=FEED))
                times = []
                for number in range(marks[-1] + 5):
                    connection.run(f"""TRUNCATE TABLE dbo.Src; INSERT INTO dbo.Src SELECT i, N'{city.format(number)}',
                        DATEADD(day, {number}, CAST('20250101' AS date)) FROM {numbers(settings.size(1200))}""")
                    if number in marks and not embedded:
                        settings.maintain()
                    times.append(seconds(connection.run, "EXEC scd.LoadD @Output = 'NONE'"))
                medians = [statistics.median(times[mark : mark + 5]) for mark in marks]
                print_row(["embedded" if embedded else "T-SQL", name, *medians])


def many_facts(settings: Settings) -> None:
    tabulate(
        settings,
        "Facts, ten to a member",
        [lambda rows: iter([first_load(rows // 10), facts(rows, rows // 10)])],
        through(10_000_000, "RPC"),
    )


def feed_scaling(settings: Settings) -> None:
    print_header("1,000 feed events, seconds", ["Members", "With the summary", "@Output = 'NONE'"])
    for members in map(settings.size, (100_000, 10_000_000)):
        with gateway(settings) as running, scratch(running) as connection:
            connection.run(dimension({"City": "nvarchar(30)"}, options=FEED))
            connection.run(
                f"""INSERT INTO dbo.Dim (Id, City, ValidFrom) SELECT i, N'Oslo', '20250101'
                    FROM {numbers(members)} ORDER BY i"""
            )
            times: dict[str, list[float]] = {"SUMMARY": [], "NONE": []}
            for day in range(2 * settings.rounds + 2):
                connection.run(f"""TRUNCATE TABLE dbo.Src; INSERT INTO dbo.Src
                    SELECT (i * {members // 1000 or 1} + {day}) % {members}, N'Town {day}', '202601{day + 1:02}'
                        FROM {numbers(1000)}""")
                settings.maintain()
                output = list(times)[day % 2]
                times[output].append(seconds(connection.run, f"EXEC scd.LoadD @Output = '{output}'"))
            print_row([f"{members:,}", *(statistics.median(taken[1:]) for taken in times.values())])
