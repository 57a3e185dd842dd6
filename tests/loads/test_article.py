"""The gateway beside the customer article's own script, which SCD_TEST_ARTICLE names."""

import datetime
import os
import random
from pathlib import Path

import pytest

from support.cases import run_script

pytestmark = pytest.mark.only("t-sql")

TABLES = "--@ include tests/tables/customer.sql\n--@ include tests/tables/audit.sql\n"
RECIPE = "--@ include sql_wrappers/recipes/customer-and-date.sql\n"
CONTENTS = """SELECT CustomerAlternateKey, FirstName, LastName, FullName, City, State, Statename, Zip, ValidFrom,
    ValidTo,
    IsCurrent, RowHash, LoadBatchID FROM Dimension.Customer ORDER BY CustomerAlternateKey, ValidFrom"""
AUDIT = "SELECT BatchID, TaskID, RowsRead, RowsInserted, RowsUpdated, Note FROM audit.StepLog ORDER BY StepID"
NAMES = ["Ana", "Bo", "Chidi", "Dagný", "Eli", "O''Neil"]
PLACES = [("Seattle", "WA", "Washington"), ("Salem", "OR", "Oregon"), ("Newport", "RI", "Rhode Island and Providence")]


@pytest.fixture
def article():
    path = Path(os.environ.get("SCD_TEST_ARTICLE", ""))
    if not path.is_file():
        pytest.skip("SCD_TEST_ARTICLE names no copy of the article's script")

    def batch(run):
        text = path.read_text().replace("{{ run_id }}", run).replace("{{ ti.task_id }}", "load")
        return "EXEC sp_executesql N'{}'".format(text.replace("'", "''"))

    return batch


def gateway_batch(run):
    return f"EXEC scd.LoadDimCustomer @RunID = N'{run}', @TaskID = N'load'"


def days(seed, count):
    """For each day, its run's name and the SQL that changes the staging table."""
    dice = random.Random(seed)
    customers = 0
    for day in range(count):
        when = datetime.datetime(2026, 1, 1) + datetime.timedelta(day, milliseconds=dice.randrange(86_400_000))
        when = when.isoformat("T", "milliseconds")
        changes = [f"INSERT INTO audit.BatchRun (DagRunID) VALUES (N'day {day}')"]
        for _ in range(dice.randrange(6) if day else 60):
            customers += 1
            city, code, state = dice.choice(PLACES)
            names = f"N'{dice.choice(NAMES)}', N'{dice.choice(NAMES)}'"
            changes.append(
                f"""INSERT INTO stg.Customer VALUES ({customers}, {names}, '{city}', '{code}', '{state}', '10000',
                    '{when}')"""
            )
        for _ in range(dice.randrange(8)):
            city, code, state = dice.choice(PLACES)
            move = (
                f"City = '{city}', StateCode = '{code}', StateName = '{state}', PostalCode = '1000{dice.randrange(2)}'"
            )
            changes.append(
                f"""UPDATE stg.Customer SET {move}, SourceModifiedDate = '{when}'
                    WHERE CustomerID = {dice.randint(1, customers)}"""
            )
        for _ in range(dice.randrange(8)):
            rename = f"{dice.choice(['FirstName', 'LastName'])} = N'{dice.choice(NAMES)}'"
            changes.append(f"UPDATE stg.Customer SET {rename} WHERE CustomerID = {dice.randint(1, customers)}")
        yield f"day {day}", ";\n".join(changes)


def test_thirty_days_give_the_same_results_messages_audit_and_rows(article, client, server):
    with server.scratch_database() as other, other.connect() as direct:
        run_script(direct, TABLES)
        run_script(client, TABLES + RECIPE)
        totals = [0, 0, 0, 0]
        for run, changes in days(seed=30, count=30):
            direct.run(changes)
            client.run(changes)
            ours = client.results(gateway_batch(run))
            assert ours == direct.results(article(run))
            assert [line for line in client.messages if not line.startswith("scd.")] == direct.messages
            assert client.rows(CONTENTS) == direct.rows(CONTENTS)
            totals = [total + count for total, count in zip(totals, ours[0][1][0], strict=False)]
        assert client.rows(AUDIT) == direct.rows(AUDIT)
        assert min(totals) > 50


def test_a_site_can_switch_in_either_direction(article, client):
    run_script(client, TABLES + RECIPE)
    for day, (run, changes) in enumerate(days(seed=2, count=8)):
        first, second = (gateway_batch, article) if day % 2 else (article, gateway_batch)
        client.run(changes)
        loaded = client.rows(first(run))[0]
        assert any(loaded[:4])
        assert client.rows(second(run))[0] == (0, 0, 0, 0, *loaded[4:])
