"""Seeded runs: snapshots in any order, with corrections, against the same snapshots loaded rightly and in order."""

import datetime
import os
import random

import pytest

MEMBERS = range(1, 6)
DAYS = range(0, 16, 2)
SEEDS = int(os.environ.get("SCD_TEST_SEEDS", "0"))
KEYS = ["int IDENTITY(1,1) PRIMARY KEY", "uniqueidentifier DEFAULT NEWID()"]
CHECKS = "ends_before_start, overlaps, several_current, flag_disagrees, repeated_versions, wrong_version_numbers"


def day(number):
    return datetime.date(2026, 1, 1) + datetime.timedelta(days=number)


class Run:
    """The dimension Mixed gets the snapshots as they come, and Right gets the right ones in order."""

    def __init__(self, client, seed):
        self.client, self.name, self.dice = client, f"R{seed}", random.Random(seed)
        dice = self.dice
        self.deletes = ["CLOSE", "TOMBSTONE", "IGNORE"][seed % 3]
        self.is_stacked, self.inclusive, has_first_start, has_current = (dice.random() < 0.4 for _ in range(4))
        key, time_type = dice.choice(KEYS), dice.choice(["date", "datetime2(0)"])
        settings = f"""'SK', 'Id', @Type2 = 'City', @Type1 = 'Phone', @Type3 = 'OldCity = City', @ValidFrom = 'Starts',
            @ValidTo = 'Ends', @CurrentFlag = 'Latest', @VersionNumber = 'Number', @Deletes = '{self.deletes}',
            @EndDate = '{"INCLUSIVE" if self.inclusive else "EXCLUSIVE"}', @MaxDeletePercent = 100"""
        settings += ", @DeletedFlag = 'Gone'" * (self.deletes == "TOMBSTONE")
        settings += ", @FirstValidFrom = '2000-01-01'" * has_first_start
        mixed = ", @SourceKind = 'SNAPSHOTS', @ChangeTime = 'Day'" * self.is_stacked
        mixed += ", @CurrentTable = '$Now'" * has_current
        columns = f"""SK {key}, Id int, City varchar(9), Phone int, OldCity varchar(9), Starts {time_type},
            Ends {time_type}, Latest bit, Gone bit, Number int"""
        self.run(f"""
            CREATE TABLE dbo.$Src (Day date, Id int, City varchar(9), Phone int);
            CREATE TABLE dbo.$Mixed ({columns}); CREATE TABLE dbo.$Right ({columns});
            CREATE TABLE dbo.$Now (Id int, City varchar(9))""")
        self.run(f"""EXEC scd.DefineDimension '$Mixed', '$Mixed', '$Src', {settings}{mixed};
            EXEC scd.DefineDimension '$Right', '$Right', '$Src', {settings}""")
        self.snapshots = {}

    def run(self, sql):
        return self.client.run(sql.replace("$", self.name))

    def rows(self, sql):
        return self.client.rows(sql.replace("$", self.name))

    def random_snapshot(self):
        # Without deletes, nothing records that a snapshot lacked a member.
        listed = [each for each in MEMBERS if self.deletes == "IGNORE" or each == 1 or self.dice.random() < 0.7]
        return {member: self.dice.choice(["'Oslo'", "'Oslo'", "'Bern'", "NULL"]) for member in listed}

    def stage(self, *days):
        rows = [f"('{day(at)}', {member}, {city}, {at})" for at in days for member, city in self.snapshots[at].items()]
        self.run(f"DELETE FROM dbo.$Src; INSERT INTO dbo.$Src VALUES {', '.join(rows)}")

    def load_mixed(self):
        dice = self.dice
        new = [at for at in DAYS if at not in self.snapshots]
        if self.is_stacked and new and dice.random() < 0.7:
            self.snapshots.update({at: self.random_snapshot() for at in dice.sample(new, min(2, len(new)))})
            self.stage(*self.snapshots)
            call, is_one_change = "EXEC scd.Load$Mixed @Output = 'SUMMARY'", False
        else:
            at = dice.choice(DAYS)
            restates = dice.random() < 0.5 or any(loaded >= at for loaded in self.snapshots)
            self.snapshots[at] = self.random_snapshot()
            self.stage(at)
            call, is_one_change = f"EXEC scd.Load$Mixed @AsOf = '{day(at)}', @Restate = '{'NY'[restates]}'", True

        everything = "SELECT * FROM dbo.$Mixed ORDER BY Id, Starts, Ends, SK"
        before = self.rows(everything)
        foretold = self.rows(call + ", @Execute = 'N'")
        assert self.rows(call) == foretold
        after = self.rows(everything)
        assert {row[:2] for row in before} <= {row[:2] for row in after}, "a fact's key must stay with its member"
        if is_one_change and after != before and dice.random() < 0.3:
            self.run("EXEC scd.UndoLoad '$Mixed'")
            assert self.rows(everything) == before
            self.run(call)
        assert self.rows(call)[0][:4] == (0, 0, 0, 0)

    def history(self, table):
        lasts = "Ends >= Starts" if self.inclusive else "Ends > Starts"
        return self.rows(f"""SELECT Id, Starts, Ends, City, OldCity, Gone, Latest, Number FROM dbo.{table}
            WHERE Ends IS NULL OR {lasts} ORDER BY Id, Starts""")

    def compare(self):
        for at in sorted(self.snapshots):
            self.stage(at)
            self.run(f"EXEC scd.Load$Right @AsOf = '{day(at)}'")
        assert self.history("$Mixed") == self.history("$Right")
        phones = "SELECT Id, Phone FROM dbo.{} WHERE Ends IS NULL AND COALESCE(Gone, 0) = 0 ORDER BY Id"
        assert self.rows(phones.format("$Mixed")) == self.rows(phones.format("$Right"))
        self.run(f"EXEC scd.CheckDimension '$Mixed', '{CHECKS}', @FailOnViolation = 'Y'")


@pytest.mark.parametrize("part", range(3))
def test_any_order_of_snapshots_gives_the_history_of_the_right_ones_in_order(client, warehouse, part):
    count = SEEDS or (24 if warehouse.kind == "embedded" else 3)
    for seed in range(part * count // 3, (part + 1) * count // 3):
        print(f"seed {seed}")
        run = Run(client, seed)
        for _ in range(9):
            run.load_mixed()
        run.compare()
