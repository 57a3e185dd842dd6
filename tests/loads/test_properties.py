"""Seeded random loads through the whole pipeline, with every kind of column at once."""

import itertools
import random

import pytest

FIELDS = "Code varchar(5), City varchar(9), Phone varchar(9), Mood varchar(9), Born int, Note varchar(9)"
DERIVED = "Before varchar(9), Now varchar(9), Durable int, Gone bit"
HISTORY = "Starts date, Ends date, Latest char(1), Version int, Hash varbinary(16)"
DEFINITION = """EXEC scd.DefineDimension 'D', 'Dim', 'Src', 'SK', 'Code', @Type2 = 'City', @Type1 = 'Phone',
    @Type1Current = 'Mood',
    @Untracked = 'Note', @Type3 = 'Before = City', @Type6 = 'Now = City', @DurableKey = 'Durable',
        @VersionNumber = 'Version',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentFlag = 'Latest', @FlagValues = 'Y, N', @ChangeTime = 'At',
    @Computed = 'Hash = HASHBYTES(''MD5'', CONCAT(City, Phone))', @CurrentTable = 'Mirror', @JournalLoads = 50"""
FEED = ", @SourceKind = 'FEED', @DeleteWhen = 'Gone = 1'"
TOMBSTONES = (
    ", @Type0 = 'Born', @Deletes = 'TOMBSTONE', @DeletedFlag = 'Gone', @EndDate = 'INCLUSIVE', @OpenEnd = '9999-12-31'"
)
CLOSES = ", @Deletes = 'CLOSE', @FirstValidFrom = '1900-01-01', @ControlTable = 'Control'"
VARIANTS = {"tombstones": TOMBSTONES, "control-table": CLOSES}


def define(client, options):
    own_history = "" if "@ControlTable" in options else ", " + HISTORY
    client.run(f"""
        CREATE TABLE dbo.Src ({FIELDS}, At date, Gone bit);
        CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, {FIELDS}, {DERIVED}{own_history});
        CREATE TABLE dbo.Control (SK int, {HISTORY});
        CREATE TABLE dbo.Mirror (SK int, Code varchar(5), City varchar(9), Phone varchar(9), Starts date)""")
    client.run(DEFINITION + options)


def random_row(dice, code, day):
    values = [dice.choice(["'a'", "'A'", "'b'", "NULL"]) for _ in range(3)]
    return f"""('{code}', {", ".join(values)}, {dice.randrange(3)}, 'n{dice.randrange(99)}', '202601{day:02}',
        {int(dice.random() < 0.2)})"""


def load(client, rows, day):
    client.run(f"DELETE FROM dbo.Src; INSERT INTO dbo.Src VALUES {', '.join(rows)}")
    return client.rows(f"EXEC scd.LoadD @AsOf = '202601{day:02}', @AllowMassDelete = 'Y'")[0]


def every_table(client):
    tables = ["dbo.Dim", "dbo.Control", "dbo.Mirror", "scd.Memory_D", "scd.Journal_D"]
    return [
        sorted(map(repr, rows)) for _, rows in client.results("; ".join(f"SELECT * FROM {table}" for table in tables))
    ]


@pytest.mark.parametrize("kind", ["", FEED], ids=["snapshot", "feed"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_any_load_and_its_undo_restore_every_table(client, warehouse, kind, variant):
    dice = random.Random(f"{kind}{variant}")
    define(client, VARIANTS[variant] + kind)
    states = [every_table(client)]
    undone = 0
    for step in range(60 if warehouse.kind == "embedded" else 20):
        day = 1 + step // 3
        keys = [
            (code, dice.randint(1, day)) for code in "pqrstu" for _ in range(2 if kind else 1) if dice.random() < 0.8
        ]
        counts = load(client, [random_row(dice, *key) for key in dict.fromkeys(keys)], day)
        assert counts[4] == client.value("SELECT COUNT(*) FROM dbo.Dim")
        client.run(
            """EXEC scd.CheckDimension 'D', 'flag_disagrees, overlaps, several_current, stale_hashes,
                wrong_version_numbers, ends_before_start', 'Y'"""
        )
        if (state := every_table(client)) != states[-1]:
            states.append(state)
        while len(states) > 1 and dice.random() < 0.3:
            client.run("EXEC scd.UndoLoad 'D'")
            states.pop()
            undone += 1
            assert every_table(client) == states[-1]
    while len(states) > 1:
        client.run("EXEC scd.UndoLoad 'D'")
        states.pop()
        assert every_table(client) == states[-1]
    assert undone > 2 and not any(states[0])


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_order_and_batching_of_a_feed_gives_one_history(client, variant):
    dice = random.Random(variant)
    define(client, VARIANTS[variant] + FEED)
    control = " JOIN dbo.Control AS c ON c.SK = d.SK" if "@ControlTable" in VARIANTS[variant] else ""
    for _ in range(4):
        events = [random_row(dice, "?", day) for day in dice.sample(range(1, 9), 4)]
        # Each member gets the same four events, in an order and a batching of its own.
        orders = itertools.product(itertools.permutations(events), itertools.product([0, 1], repeat=3))
        batches = [[] for _ in events]
        for member, (order, cuts) in enumerate(orders):
            for event, batch in zip(order, itertools.accumulate([0, *cuts]), strict=True):
                batches[batch].append(event.replace("?", str(member)))
        client.run("DELETE FROM dbo.Dim; DELETE FROM dbo.Control; DELETE FROM dbo.Mirror; DELETE FROM scd.Memory_D")
        for rows in batches:
            load(client, rows, 20)
        rows = client.rows(f"""SELECT Code, City, Phone, Mood, Born, Note, Before, Now, Gone, Starts, Ends, Latest,
            Version, Hash
            FROM dbo.Dim AS d{control} ORDER BY Code, Starts""")
        histories = [tuple(row[1:] for row in versions) for _, versions in itertools.groupby(rows, lambda row: row[0])]
        assert len(histories) == 24 * 8
        assert len(set(histories)) == 1
