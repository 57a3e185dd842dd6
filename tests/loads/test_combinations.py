"""Seeded runs that combine the features at random, and compare every step with a naive model."""

import datetime
import os
import random

import pytest

from loads.model import Model

ORIGIN = datetime.datetime(2026, 1, 1)
FIRST_START = -5
MEMBERS = range(1, 6)
# By the validity columns' type: @Grain, and the length of a tick.
GRAINS = {
    "date": ("COLUMN", datetime.timedelta(days=1)),
    "int": ("COLUMN", datetime.timedelta(days=1)),
    "datetime": ("DAY", datetime.timedelta(days=1)),
    "smalldatetime": ("COLUMN", datetime.timedelta(minutes=1)),
    "datetime2(0)": ("COLUMN", datetime.timedelta(seconds=1)),
    "datetime2(3)": ("SECOND", datetime.timedelta(seconds=1)),
}
ATTRIBUTES = "City varchar(9), Tier int, Phone varchar(9), Mood int, Born int, Note varchar(9)"
COLUMNS = "SK Id City Tier Phone Mood Born Note OldCity CityNow Durable Gone Starts Ends Latest Number"
CHECKS = "ends_before_start, overlaps, several_current, flag_disagrees, stale_hashes, wrong_version_numbers"
KEYS = ["int IDENTITY(1,1) PRIMARY KEY", "bigint", "uniqueidentifier DEFAULT NEWID()", "varchar(36)", None]
UNKNOWN_KEYS = ["-1", "00000000-0000-0000-0000-000000000000"]
SEEDS = int(os.environ.get("SCD_TEST_SEEDS", "0"))


def literal(value):
    return "NULL" if value is None else f"'{value}'"


class Run:
    def __init__(self, client, seed):
        self.client, self.name = client, f"D{seed}"
        self.dice = dice = random.Random(seed)
        self.kind = ["SNAPSHOT", "FEED", "SNAPSHOT", "FEED", "HISTORY"][seed % 5]
        self.has_events = self.kind != "SNAPSHOT"
        self.key = dice.choice(KEYS)
        self.is_numbered = self.key in KEYS[:2]
        self.is_flag_only = self.is_numbered and not self.has_events and dice.random() < 0.4
        self.has_sequence, self.has_end_times, self.has_soft_deletes, self.has_scope = (
            dice.random() < 0.4 for _ in range(4)
        )
        self.time_type = dice.choice(sorted(GRAINS))
        self.grain, self.tick = GRAINS[self.time_type]
        self.inclusive, self.open_end, self.has_control, self.has_current, self.is_text = (
            dice.random() < 0.5 for _ in range(5)
        )
        self.has_control &= self.is_numbered
        self.optional = [
            name for name in ["Mood", "Born", "Note", "OldCity", "CityNow", "Number"] if dice.random() < 0.6
        ]
        self.model = Model(
            dice.choice(["IGNORE", "CLOSE", "TOMBSTONE"]),
            None if self.is_flag_only else dice.choice([None, FIRST_START]),
            int(self.inclusive),
            dice.choice([(), (), ("City", "Phone"), ("Tier",)]),
        )
        self.has_scope &= not self.has_events and self.model.deletes != "IGNORE"
        self.now, self.loads = 0, 0
        self.earlier = []  # the model and the load's time before each change that can be undone
        self.durable_keys = {}
        self.define()

    def run(self, sql):
        return self.client.run(sql.replace("$", self.name))

    def rows(self, sql):
        return self.client.rows(sql.replace("$", self.name))

    def time(self, tick, place=0):
        return (ORIGIN + self.tick * tick + self.tick * place / 100).isoformat(" ")

    def tick_of(self, time):
        return (datetime.datetime.fromisoformat(str(time)) - ORIGIN) // self.tick

    def define(self):
        history = f"Starts {self.time_type}, Ends {self.time_type}, Latest bit, Number int, Hash varbinary(16)"
        staged = ATTRIBUTES.replace(" int", " varchar(9)") if self.is_text else ATTRIBUTES
        at = "varchar(30)" if self.is_text else "datetime2(6)"
        key = self.key or "int"
        key_type = key.split()[0]
        self.run(f"""
            CREATE TABLE dbo.$Src (Id int, {staged}, At {at}, Op char(1), Seq int, Until {at});
            CREATE TABLE dbo.$ (SK {key}, Id int, Half int, {ATTRIBUTES}, OldCity varchar(9), CityNow varchar(9),
                Durable int, Gone bit, Own int{"" if self.has_control else ", " + history});
            CREATE TABLE dbo.$Control (SK bigint, {history});
            CREATE TABLE dbo.$Now (Id int, SK {key_type}, City varchar(9), Phone varchar(9));
            CREATE TABLE dbo.$Facts (Id int, At datetime2(6), SK {key_type});
            CREATE TABLE dbo.$Tiers (Id int, Tier int, Since datetime2(6))""")
        roles = {
            "Mood": "@Type1Current = 'Mood'",
            "Born": "@Type0 = 'Born'",
            "Note": "@Untracked = 'Note'",
            "OldCity": "@Type3 = 'OldCity = City'",
            "CityNow": "@Type6 = 'CityNow = City'",
            "Number": "@VersionNumber = 'Number'",
        }
        settings = [roles[name] for name in self.optional] + [
            setting
            for applies, setting in [
                (self.key, "@SurrogateKey = 'SK'"),
                (not self.is_flag_only, "@ValidFrom = 'Starts', @ValidTo = 'Ends'"),
                (self.inclusive, "@EndDate = 'INCLUSIVE'"),
                (self.open_end and not self.is_flag_only, "@OpenEnd = '2079-01-01'"),
                (self.has_sequence, "@Sequence = 'Seq'"),
                (self.has_scope, "@DeleteScope = 'Half'"),
                (self.model.sparse, f"@KeepWhenNull = '{', '.join(self.model.sparse)}'"),
                (self.has_events and self.has_end_times, "@EndTime = 'Until'"),
                (self.has_control, "@ControlTable = '$Control'"),
                (self.has_current, "@CurrentTable = '$Now'"),
                (self.model.deletes == "TOMBSTONE", "@DeletedFlag = 'Gone'"),
                (self.model.first_start is not None, f"@FirstValidFrom = '{self.time(FIRST_START)}'"),
                (self.has_events, "@ChangeTime = 'At'"),
                (self.has_events or self.has_soft_deletes, "@DeleteWhen = 'Op = ''D'''"),
            ]
            if applies
        ]
        self.run(f"""EXEC scd.DefineDimension '$', '$', '$Src', @BusinessKey = 'Id', @Type1 = 'Phone, Half',
            @Type2 = 'City, Tier', @Map = 'Half = Id % 2{", SK = NEWID()" if self.key == KEYS[3] else ""}',
            @SourceKind = '{self.kind}', @CurrentFlag = 'Latest', @Grain = '{self.grain}',
            @Deletes = '{self.model.deletes}', @DurableKey = 'Durable', @JournalLoads = 99,
            @Computed = 'Hash = HASHBYTES(''MD5'', CONCAT(City, Phone))'{"".join(", " + each for each in settings)}""")
        if self.key:
            self.run("EXEC scd.LoadUnknownMember '$'")

    def random_values(self):
        pick = self.dice.choice
        return {
            "City": pick(["Oslo", "oslo", "Bern", None]),
            "Tier": pick([1, 1, 1, None]),
            "Phone": pick(["a", "b", None]),
            "Mood": pick([1, 2]),
            "Born": pick([1990, 1991]),
            "Note": f"n{self.dice.randrange(9)}",
        }

    def stage(self, rows):
        def spelled(member, time, values, sequence=1):
            cells = [
                "' '" if value is None and self.is_text and column == "Tier" else literal(value)
                for column, value in (values or dict.fromkeys(range(6))).items()
                if column != "Until"
            ]
            until = (
                self.time(*values["Until"])
                if values and values.get("Until")
                else self.dice.choice([None, "9999-12-31"])
            )
            ending = f"{literal(time)}, '{'U' if values else 'D'}', {sequence}, {literal(until)}"
            return f"({member}, {', '.join(cells)}, {ending})"

        self.run("DELETE FROM dbo.$Src" + "".join(f"; INSERT INTO dbo.$Src VALUES {spelled(*row)}" for row in rows))

    def changes(self):
        return self.rows("SELECT COUNT(*) FROM scd.Loads WHERE Changed = 1 AND UndoneAt IS NULL")[0][0]

    def change(self, call, apply, as_of=None):
        """Previews the call, which must write nothing and foretell its counts, and then runs it."""
        before, changes = self.model.copy(), self.changes()
        foretold = self.rows(call + ", @Execute = 'N'")
        self.compare()
        assert self.rows(call) == foretold
        apply()
        if self.changes() > changes:
            self.earlier.append((before, as_of))

    def random_events(self):
        dice = self.dice
        times = {
            (dice.choice(MEMBERS), (dice.randrange(6), dice.choice([0, 50]), dice.randrange(1 + self.has_sequence)))
            for _ in range(8)
        }
        events = {key: self.random_values() if dice.random() < 0.75 else None for key in sorted(times)}
        for (_, (tick, _, _)), values in events.items():
            if values and self.has_end_times and dice.random() < 0.5:
                values["Until"] = (tick + dice.choice([1, 2]), dice.choice([0, 50]))
        return events

    def load(self):
        dice = self.dice
        self.now += 2 if self.is_flag_only else dice.choice([0, 0, 1, 2])
        self.loads += 1
        as_of = self.time(self.now, self.loads)
        call = f"EXEC scd.Load$ @AsOf = '{as_of}', @AllowMassDelete = 'Y'"
        if self.has_events:
            events = self.random_events()
            self.stage([(member, self.time(*time), values, last) for (member, (*time, last)), values in events.items()])
            load = self.model.load_feed if self.kind == "FEED" else self.model.load_history
            self.change(call, lambda: load(events), as_of)
        else:
            rows = {member: self.random_values() for member in MEMBERS if dice.random() < 0.7}
            staged = [(member, None, values) for member, values in rows.items()]
            if self.has_soft_deletes:
                staged += [(member, None, None) for member in MEMBERS if member not in rows and dice.random() < 0.5]
            if self.has_sequence:
                staged += [(member, None, self.random_values(), 0) for member, *_ in staged if dice.random() < 0.3]
            if self.has_soft_deletes and self.model.deletes == "IGNORE":
                rows.update({member: values for member, _, values, *_ in staged if values and member not in rows})
            self.stage(staged)
            scope = {member % 2 for member, *_ in staged} if self.has_scope else {0, 1}
            self.change(call, lambda: self.model.load_snapshot(self.now, rows, lambda each: each % 2 in scope), as_of)
        assert self.rows(call)[0][:4] == (0, 0, 0, 0)

    def backfill(self):
        members = [member for member, versions in self.model.members.items() if versions]
        # A feed's model has only events, so there the backfill is taken back at once.
        if members and self.now > 1 and not self.is_flag_only:
            member = self.dice.choice(members)
            since = self.dice.randrange(self.model.members[member][0].start, max(self.now, 6) + 2)
            if self.has_events or since < self.now:
                depth = len(self.earlier)
                self.run(f"DELETE FROM dbo.$Tiers; INSERT INTO dbo.$Tiers VALUES ({member}, 7, '{self.time(since)}')")
                call = "EXEC scd.BackfillAttribute '$', 'Tier', '$Tiers', 'Since', @Confirm = 'Y'"
                self.change(call, lambda: self.model.backfill_tier(member, since, 7))
                self.compare()
                if self.has_events and len(self.earlier) > depth:
                    self.undo()

    def undo(self):
        if self.earlier:
            self.run("EXEC scd.UndoLoad '$'")
            self.model, _ = self.earlier.pop()

    def undo_back_to(self):
        if len(self.earlier) > 2 and all(as_of for _, as_of in self.earlier[-3:]):
            for _ in range(2):
                self.run(f"EXEC scd.UndoLoad '$', @BackTo = '{self.earlier[-3][1]}'")
            self.model, _ = self.earlier[-2]
            del self.earlier[-2:]

    def damage_and_repair(self):
        table = "dbo.$Control" if self.has_control else "dbo.$"
        some = "SK > 0 AND SK % 3 = 0" if self.is_numbered else "Id = 3"
        self.run(f"UPDATE {table} SET {'' if self.is_flag_only else 'Latest = 1, '}Hash = NULL WHERE {some}")
        self.run("EXEC scd.RepairDimension '$', 'Y'")
        self.earlier.clear()

    def key_facts(self):
        if not self.key:
            return
        facts = [(member, tick) for member in MEMBERS for tick in range(-6, self.now + 8, 2)]
        rows = ", ".join(f"({member}, '{self.time(tick, 99)}', NULL)" for member, tick in facts)
        self.run(f"INSERT INTO dbo.$Facts VALUES {rows}; EXEC scd.AssignFactKeys '$', '$Facts', 'SK', 'Id', 'At'")
        stored = self.stored()
        unknown = UNKNOWN_KEYS[self.key == KEYS[2]]

        def key_at(member, tick):
            keys = [
                row["SK"]
                for key, start, end, row in stored
                if key == member and (self.is_flag_only or start <= tick < (999 if end is None else end))
            ]
            return str(keys[-1]) if keys else unknown

        keyed = self.rows("SELECT SK FROM dbo.$Facts ORDER BY Id, At")
        assert [str(key) for (key,) in keyed] == [key_at(*fact) for fact in facts]
        self.run("DELETE FROM dbo.$Facts")

    def stored(self):
        """As Model.rows gives them, without the rows that a correction withdrew."""
        control = ", Starts, Ends, Latest, Number FROM dbo.$ AS d JOIN dbo.$Control AS c ON c.SK = d.SK"
        sql = f"SELECT d.*{control if self.has_control else ' FROM dbo.$ AS d'} WHERE Id > 0 ORDER BY Id, Starts, d.SK"
        names, rows = self.client.results(sql.replace("$", self.name))[0]
        spelling = {name.lower(): name for name in COLUMNS.split()}
        versions = []
        for cells in rows:
            row = {spelling.get(name.lower()): cell for name, cell in zip(names, cells, strict=True)}
            if self.is_flag_only:
                versions.append((row["Id"], 0, None if row["Latest"] else 0, row))
                continue
            is_open = row["Ends"] is None or str(row["Ends"]).startswith("2079")
            assert (row["Ends"] is None) == (is_open and not self.open_end)
            start, end = self.tick_of(row["Starts"]), None if is_open else self.tick_of(row["Ends"]) + self.inclusive
            assert self.durable_keys.setdefault(row["Durable"], row["Id"]) == row["Id"]
            if start != end:
                versions.append((row["Id"], start, end, row))
        return versions

    def compare(self):
        columns = ["City", "Tier", "Phone", "Latest", *self.optional, *["Gone"] * (self.model.deletes == "TOMBSTONE")]

        def shown(versions):
            parts = 1 if self.is_flag_only else 3
            return [(*key[:parts], {column: row[column] for column in columns}) for *key, row in versions]

        stored = self.stored()
        assert shown(stored) == shown(self.model.rows())
        if self.has_current:
            live = [row for _, _, end, row in stored if end is None and not row["Gone"]]
            mirrored = [(row["Id"], row["SK"], row["City"], row["Phone"]) for row in live]
            assert self.rows("SELECT * FROM dbo.$Now ORDER BY Id") == mirrored


@pytest.mark.parametrize("part", range(4))
def test_features_in_combination_follow_the_model(client, warehouse, part):
    count = SEEDS or (60 if warehouse.kind == "embedded" else 8)
    for seed in range(part * count // 4, (part + 1) * count // 4):
        run = Run(client, seed)
        steps = [run.load] * 7 + [run.backfill, run.undo, run.undo_back_to, run.key_facts]
        for step in [*run.dice.choices(steps, k=14), run.damage_and_repair, run.load, run.key_facts]:
            print(f"seed {seed}: {step.__name__}")
            step()
            run.compare()
        run.run(f"EXEC scd.CheckDimension '$', '{CHECKS}', @FailOnViolation = 'Y'")
