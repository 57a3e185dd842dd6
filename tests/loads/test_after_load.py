"""An @AfterLoad that commits or rolls back."""

import pytds
import pytest

from protocol import shops

NOTE = "INSERT INTO dbo.Audit VALUES (1)"
FAIL = "INSERT INTO dbo.Audit VALUES (NULL)"
OWN = "BEGIN TRANSACTION; COMMIT"  # after which only running the text shows what it does
STATE = f"SELECT ({shops.COUNT}), (SELECT COUNT(*) FROM dbo.Audit), @@TRANCOUNT"


@pytest.fixture
def define(client):
    client.run(shops.TABLES + "CREATE TABLE dbo.Audit (n int NOT NULL)")
    return lambda sql: client.run(shops.DEFINITION.format("Shop", "Dim") + f", @AfterLoad = '{sql}'")


def failure(client, call="EXEC scd.LoadShop"):
    with pytest.raises(pytds.DatabaseError) as raised:
        client.run(call)
    return str(raised.value)


@pytest.mark.parametrize("sql", ["COMMIT", f"{NOTE}; rollback tran"])
def test_ending_the_transaction_in_plain_sight_is_refused(client, define, sql):
    with pytest.raises(pytds.DatabaseError, match="would end the load's own transaction"):
        define(sql)
        client.run("EXEC scd.LoadShop")
    assert client.rows(STATE) == [(0, 0, 0)]


def test_a_transaction_of_its_own_is_part_of_the_load(client, define):
    define(f"BEGIN TRANSACTION; {NOTE}; COMMIT")
    client.run("BEGIN TRANSACTION; EXEC scd.LoadShop")
    assert client.rows(STATE) == [(2, 1, 1)]
    client.run("ROLLBACK")
    assert client.rows(STATE) == [(0, 0, 0)]


@pytest.mark.parametrize(
    "sql, outcome, versions, notes",
    [
        (f"{OWN}; {NOTE}; COMMIT", "Nothing was written", 0, 0),
        (f"BEGIN TRANSACTION; {NOTE}", "Nothing was written", 0, 0),
        (f"{OWN}; ROLLBACK; {NOTE}", "The load was rolled back. If @AfterLoad wrote", 0, 1),
        (f"{OWN}; ROLLBACK; {NOTE}; {FAIL}", "The load was rolled back. If @AfterLoad wrote", 0, 1),
        (f"{OWN}; ROLLBACK; BEGIN TRAN; BEGIN TRAN; {NOTE}", "The load was rolled back", 0, 0),
        (f"{OWN}; COMMIT; COMMIT; {NOTE}; {FAIL}", "@AfterLoad committed", 2, 1),
    ],
)
def test_the_error_says_what_is_left(client, define, sql, outcome, versions, notes):
    define(sql)
    error = failure(client)
    assert outcome in error and ("Nothing was written" in error) == (outcome == "Nothing was written")
    assert client.rows(STATE) == [(versions, notes, 0)]
    define(NOTE)
    assert client.rows("EXEC scd.LoadShop")[0][-1] == 2, "the session is fit for the next load"


@pytest.mark.parametrize(
    "sql, outcome, state",
    [
        (f"{OWN}; COMMIT", "Nothing was written.$", (0, 1, 1)),
        (f"{OWN}; ROLLBACK; BEGIN TRAN", "Your own transaction was rolled back", (0, 0, 0)),
        (f"{OWN}; COMMIT; COMMIT", "Your own transaction was committed", (2, 1, 0)),
    ],
)
def test_the_error_says_what_became_of_the_callers_transaction(client, define, sql, outcome, state):
    define(sql)
    client.run(f"BEGIN TRANSACTION; {NOTE}")
    with pytest.raises(pytds.DatabaseError, match=outcome):
        client.run("EXEC scd.LoadShop")
    assert client.rows(STATE) == [state]
    client.run("IF @@TRANCOUNT > 0 ROLLBACK")


@pytest.mark.only("t-sql")
def test_a_commit_in_a_procedure_commits_nothing(client, define):
    client.run(f"CREATE PROCEDURE dbo.Note AS {NOTE}; COMMIT")
    define("EXEC dbo.Note")
    assert "@AfterLoad failed" in failure(client, "EXEC scd.LoadAll")
    assert client.rows(STATE) == [(0, 0, 0)]
