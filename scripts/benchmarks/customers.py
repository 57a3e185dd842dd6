"""The customer dimension, loaded by the gateway and by each baseline, each in a database of its own."""

import contextlib
import dataclasses
import datetime
import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks import dbt
from benchmarks.harness import (
    Connection,
    Gateway,
    Settings,
    gateway,
    numbers,
    print_header,
    print_row,
    require_same_rows,
    scratch,
    seconds,
)

ROOT = Path(__file__).resolve().parents[2]
DEFINITION = """
EXEC scd.DefineDimension 'DimCustomer', 'Dimension.Customer', 'stg.Customer', 'CustomerKey', 'CustomerAlternateKey',
    @Type1 = 'FirstName, LastName, FullName', @Type2 = 'City, State, Statename, Zip',
    @Map = N'CustomerAlternateKey = CustomerID, FullName = CONCAT(FirstName, N'' '', LastName),
             State = StateCode, Statename = LEFT(StateName, 20), Zip = PostalCode',
    @Computed = N'RowHash = HASHBYTES(''SHA2_256'', CONCAT_WS(N''|'', City, State, Statename, Zip))',
    @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @CurrentFlag = 'IsCurrent',
    @ChangeTime = 'SourceModifiedDate', @FirstValidFrom = '1900-01-01'"""
WATERMARK = f"""
IF @@VERSION LIKE 'Babelfish%' EXEC sp_babelfish_configure 'escape_hatch_rowversion', 'ignore'
GO
ALTER TABLE Dimension.Customer ADD RowStamp rowversion;
CREATE INDEX ByMark ON stg.Customer (SourceModifiedDate)
GO
{DEFINITION}, @Watermark = 'SourceModifiedDate'"""
TABLES = (ROOT / "tests/tables/customer.sql").read_text() + "GO\n" + (ROOT / "tests/tables/audit.sql").read_text()
COLUMNS = """CustomerAlternateKey, FirstName, LastName, FullName, City, State, Statename, Zip, ValidFrom, ValidTo,
    IsCurrent, RowHash"""
SEED = f"""
INSERT INTO Dimension.Customer ({COLUMNS})
SELECT CustomerID, FirstName, LastName, CONCAT(FirstName, N' ', LastName), City, StateCode, StateName, PostalCode,
       '19000101', NULL, 1, HASHBYTES('SHA2_256', CONCAT_WS(N'|', City, StateCode, StateName, PostalCode))
FROM stg.Customer ORDER BY CustomerID"""


@dataclasses.dataclass
class Contender:
    name: str
    connection: Connection
    load: str

    @property
    def is_gateway(self) -> bool:
        return self.name.startswith("gateway")

    def timed_load(self, reconnects: bool = False) -> float:
        if self.name == "dbt":
            return dbt.snapshot(self.connection)
        return seconds(self.connection.run_on_new_connection if reconnects else self.connection.run, self.load)


def stage(connection: Connection, members: int, first: int = 0) -> None:
    connection.run(f"""
        INSERT INTO stg.Customer
        SELECT i + {first}, CONCAT(N'Given', i % 977), CONCAT(N'Family', i % 1999), CONCAT(N'City ', i % 499), 'WA',
            N'Washington',
               CAST(10000 + i % 80021 AS char(5)), DATEADD(second, i % 999983, CAST('20250101' AS datetime2(3)))
        FROM {numbers(members)} ORDER BY i""")


def change(connection: Connection, members: int, percent: int, day: int) -> None:
    """Of the changes, 60% are moves, 15% new names, 5% both, 10% new members and 10% members who leave the source."""
    if percent == 0:
        return
    place = f"(CAST(CustomerID AS bigint) * 7919 + {day * 733}) % 2000"
    when = f"SourceModifiedDate = '{datetime.date(2026, 1, 1) + datetime.timedelta(day):%Y%m%d}'"
    connection.run(f"""
        UPDATE stg.Customer SET City = N'Town {day}', {when} WHERE {place} < {13 * percent};
        UPDATE stg.Customer SET LastName = N'Name{day}', {when}
        WHERE {place} BETWEEN {12 * percent} AND {16 * percent - 1};
        DELETE FROM stg.Customer WHERE {place} BETWEEN {16 * percent} AND {18 * percent - 1}""")
    stage(connection, max(1, members * percent // 1000), first=members * day)
    connection.run(f"UPDATE stg.Customer SET {when} WHERE CustomerID >= {members * day}")


@contextlib.contextmanager
def contenders(
    settings: Settings, baselines: list[Path], watermark: bool = False, with_dbt: bool = False
) -> Iterator[tuple[list[Contender], Gateway]]:
    with contextlib.ExitStack() as stack:
        running = stack.enter_context(gateway(settings))
        field = []
        setups = {"gateway": DEFINITION, "gateway, watermark": WATERMARK}
        for name, setup in list(setups.items())[: 2 if watermark else 1]:
            field.append(Contender(name, stack.enter_context(scratch(running)), "EXEC scd.LoadDimCustomer"))
            field[-1].connection.run(f"{TABLES}GO\n{setup}")
        for path in baselines:
            # In a scope of its own, so that its temporary tables end with it.
            load = "EXEC sp_executesql N'{}'".format(path.read_text().replace("'", "''"))
            field.append(Contender(path.name, stack.enter_context(scratch()), load))
            field[-1].connection.run(TABLES)
        if with_dbt and dbt.PROGRAM:
            field.append(Contender("dbt", stack.enter_context(scratch()), ""))
            field[-1].connection.run(TABLES)
        yield field, running


def require_agreement(field: list[Contender]) -> None:
    """dbt is left out: it has no Type 1, and columns of its own."""
    for other in field[1:]:
        if other.name != "dbt":
            require_same_rows(field[0].connection, other.connection, other.name, COLUMNS, "Dimension.Customer")


def daily_loads(
    settings: Settings, field: list[Contender], members: int, percents: list[int], reconnects: bool = False
) -> None:
    for each in field:
        stage(each.connection, members)
        if each.is_gateway or each.name == "dbt":
            each.timed_load()
        else:
            each.connection.run(SEED)
    title = f"{members:,} members{' on a new connection' if reconnects else ''}, seconds"
    print_header(title, ["Changed", *(each.name for each in field), "Gateway's steps, ms"])
    day = 0
    for percent in percents:
        times: list[list[float]] = [[] for _ in field]
        # The first round warms each connection, and is not counted.
        for _ in range(settings.rounds + int(percent == percents[0])):
            day += 1
            for each in field:
                change(each.connection, members, percent, day)
            settings.maintain()
            for each, taken in zip(field, times, strict=True):
                taken.append(each.timed_load(reconnects))
        medians = [statistics.median(taken[-settings.rounds :]) for taken in times]
        steps = " / ".join(each.connection.last_steps() for each in field if each.is_gateway)
        print_row([f"{percent}%", *medians, steps])
    require_agreement(field)


def million(settings: Settings) -> None:
    with contenders(settings, settings.baselines, watermark=True, with_dbt=True) as (field, running):
        daily_loads(settings, field, settings.size(1_000_000), [1, 0, 25])
        print(f"\nThe gateway's peak memory: {running.peak_megabytes()} MB")


def small(settings: Settings) -> None:
    for reconnects in (False, True):
        with contenders(settings, settings.baselines) as (field, _):
            daily_loads(dataclasses.replace(settings, rounds=settings.rounds * 3), field, 7819, [1], reconnects)


def ten_million(settings: Settings) -> None:
    """Beside the last baseline alone, which shows how the server itself scales."""
    for members in (1_000_000, 10_000_000):
        with contenders(settings, settings.baselines[-1:]) as (field, running):
            daily_loads(settings, field, settings.size(members), [1])
            print(f"\nThe gateway's peak memory: {running.peak_megabytes()} MB")


def warm_up(contender: Contender) -> None:
    """Runs each statement of a first load once, and leaves the tables empty."""
    if contender.name == "dbt":
        return
    stage(contender.connection, 10)
    contender.timed_load()
    if contender.is_gateway:
        contender.connection.run("EXEC scd.UndoLoad 'DimCustomer'")
    contender.connection.run("TRUNCATE TABLE stg.Customer; TRUNCATE TABLE Dimension.Customer")


def first_load(settings: Settings) -> None:
    # A script that probes the table that it is filling can take hours on a first load.
    baselines = [path for path in settings.baselines if "NOT EXISTS" not in path.read_text()]
    members = settings.size(1_000_000)
    times: dict[str, list[float]] = {}
    for _ in range(settings.rounds):
        with contenders(settings, baselines, with_dbt=True) as (field, running):
            for each in field:
                warm_up(each)
                stage(each.connection, members)
            settings.maintain()
            for each in field:
                times.setdefault(each.name, []).append(each.timed_load())
            require_agreement(field)
            steps, memory = field[0].connection.last_steps(), running.peak_megabytes()
    print_header(f"A first load of {members:,} members, seconds", [*times, "Gateway's steps, ms", "Peak MB"])
    print_row([*map(statistics.median, times.values()), steps, memory])
