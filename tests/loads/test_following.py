"""Seeded runs of a dimension that follows itself and another one, checked at every day against the source's truth."""

import datetime
import os
import random

import pytest

DAYS = range(12)
STAFF = range(1, 7)
SHOPS = range(1, 4)
SEEDS = int(os.environ.get("SCD_TEST_SEEDS", "0"))


def day(number):
    return datetime.date(2026, 1, 1) + datetime.timedelta(days=number)


def cell(value):
    return "NULL" if value is None else f"'{value}'"


def state_at(events, member, when):
    """Events are {(member, day): state}, and a state of None is a delete."""
    days = [number for each, number in events if each == member and number <= when]
    return events[member, max(days)] if days else None


class Run:
    def __init__(self, client, seed):
        self.client, self.name, self.dice = client, f"F{seed}", random.Random(seed)
        self.kind = ["SNAPSHOT", "FEED", "HISTORY"][seed % 3]
        self.inclusive = self.dice.random() < 0.5
        self.shops, self.staff = {}, {}
        shop_key = self.dice.choice(["int IDENTITY(1,1)", "uniqueidentifier DEFAULT NEWID()"])
        dates = "Starts date, Ends date"
        self.run(f"""
            CREATE TABLE dbo.$ShopSrc (Id int, City varchar(9), At date);
            CREATE TABLE dbo.$Shop (SK {shop_key} PRIMARY KEY, Id int, City varchar(9), {dates});
            CREATE TABLE dbo.$Src (Id int, BossId int, ShopId varchar(9), Role varchar(9), At date, Op char(1));
            CREATE TABLE dbo.$ (SK int IDENTITY(1,1) PRIMARY KEY, Id int, BossKey int REFERENCES dbo.$ (SK),
                ShopKey {shop_key.split()[0]} REFERENCES dbo.$Shop (SK), Role varchar(9), Number int, {dates})""")
        times = "@ValidFrom = 'Starts', @ValidTo = 'Ends', @ChangeTime = 'At', @JournalLoads = 99"
        self.run(f"""
            EXEC scd.DefineDimension '$Shop', '$Shop', '$ShopSrc', 'SK', 'Id', @Type2 = 'City', {times},
                @SourceKind = 'FEED';
            EXEC scd.DefineDimension '$', '$', '$Src', 'SK', 'Id', @Type2 = 'Role', {times},
                @SourceKind = '{self.kind}', @Follows = 'BossKey = $(BossId), ShopKey = $Shop(ShopId)',
                @Deletes = 'CLOSE', @DeleteWhen = 'Op = ''D''',
                @EndDate = '{"INCLUSIVE" if self.inclusive else "EXCLUSIVE"}', @VersionNumber = 'Number';
            EXEC scd.LoadUnknownMember '$Shop'; EXEC scd.LoadUnknownMember '$'""")

    def run(self, sql):
        return self.client.run(sql.replace("$", self.name))

    def rows(self, sql):
        return self.client.rows(sql.replace("$", self.name))

    def random_state(self, member):
        # A boss has a lower number, so there is no cycle.
        return self.dice.choice([None, *range(1, member)]), self.dice.choice([None, *SHOPS]), self.dice.choice("aab")

    def load_shops(self, must_list=()):
        events = {
            (shop, self.dice.choice(DAYS)): self.dice.choice("xy") for shop in [*must_list, self.dice.choice(SHOPS)]
        }
        self.shops.update(events)
        rows = ", ".join(f"({shop}, '{city}', '{day(when)}')" for (shop, when), city in events.items())
        self.run(f"DELETE FROM dbo.$ShopSrc; INSERT INTO dbo.$ShopSrc VALUES {rows}; EXEC scd.Load$Shop")

    def stage(self, events):
        def spelled(member, when, state):
            cells = ", ".join(map(cell, state or [None] * 3))
            return f"; INSERT INTO dbo.$Src VALUES ({member}, {cells}, '{day(when)}', '{'U' if state else 'D'}')"

        self.run("DELETE FROM dbo.$Src" + "".join(spelled(*key, state) for key, state in events.items()))

    def load_staff(self, today):
        dice = self.dice
        if self.kind == "SNAPSHOT":
            changed = [member for member in STAFF if today == 0 or dice.random() < 0.3]
            self.staff.update({(member, today): self.random_state(member) for member in changed})
            self.stage({(member, today): state_at(self.staff, member, today) for member in STAFF})
        else:
            events = {}
            for member in dice.choices(STAFF, k=5):
                events[member, dice.choice(DAYS)] = self.random_state(member) if dice.random() < 0.85 else None
            if self.kind == "HISTORY":
                # A parent that arrives is found only for the members that a history lists.
                events = {**{key: state for key, state in self.staff.items() if dice.random() < 0.8}, **events}
                events.update({(member, dice.choice(DAYS)): self.random_state(member) for member in STAFF})
                self.staff = {}
            self.staff.update(events)
            self.stage(events)
        call = f"EXEC scd.Load$ @AsOf = '{day(today)}'"
        before = self.rows("SELECT * FROM dbo.$ ORDER BY SK")
        foretold = self.rows(call + ", @Execute = 'N'")
        assert self.rows(call) == foretold
        if dice.random() < 0.4 and any(foretold[0][:4]):
            self.run("EXEC scd.UndoLoad '$'")
            assert self.rows("SELECT * FROM dbo.$ ORDER BY SK") == before
            self.run(call)
        assert self.rows(call)[0][:4] == (0, 0, 0, 0)

    def versions(self, table, inclusive):
        """By member: (start, end, row), without the withdrawn rows."""
        found = {}
        for member, start, end, *row in self.rows(
            f"SELECT Id, Starts, Ends, * FROM dbo.{table} WHERE Id > 0 ORDER BY 1, 2"
        ):
            end = end and end + datetime.timedelta(days=inclusive)
            if end != start:
                found.setdefault(member, []).append((start, end or datetime.date.max, row))
        return found

    def compare(self):
        shops, staff = self.versions("$Shop", 0), self.versions("$", self.inclusive)
        unknown_shop = self.rows("SELECT SK FROM dbo.$Shop WHERE Id = -1")[0][0]

        def key_of(versions, member, when, unknown):
            begun = [row[0] for start, _, row in versions.get(member, []) if start <= day(when)]
            return member and (begun[-1] if begun else versions[member][0][2][0] if member in versions else unknown)

        for member in STAFF:
            starts, before = [], None
            for when in DAYS:
                state = state_at(self.staff, member, when)
                held = state and [
                    key_of(staff, state[0], when, -1),
                    key_of(shops, state[1], when, unknown_shop),
                    state[2],
                ]
                stored = [row[2:5] for start, end, row in staff.get(member, []) if start <= day(when) < end]
                assert stored == ([held] if held else []), (member, when)
                starts += [day(when)] if held and held != before else []
                before = held
            assert [start for start, *_ in staff.get(member, [])] == starts, member


@pytest.mark.parametrize("part", range(3))
def test_each_version_points_at_the_versions_in_effect(client, warehouse, part):
    count = SEEDS or (18 if warehouse.kind == "embedded" else 3)
    for seed in range(part * count // 3, (part + 1) * count // 3):
        print(f"seed {seed}")
        run = Run(client, seed)
        run.load_shops(SHOPS if run.kind == "SNAPSHOT" else ())
        for today in range(0, len(DAYS), 2):
            run.load_staff(today)
            run.compare()
            run.load_shops()
        checks = "ends_before_start, overlaps, several_current, repeated_versions, wrong_version_numbers"
        run.run(f"EXEC scd.CheckDimension '$', '{checks}', @FailOnViolation = 'Y'")
