"""scd.SuggestDefinition, on small tables in other loaders' conventions.

Each table has a City that is unique among its current rows, as a business key would be.
"""

import re
from dataclasses import dataclass

import pytest

pytestmark = pytest.mark.also_chained


@dataclass
class Convention:
    """`script` makes dbo.Dim, and dbo.Src as the earlier loader last saw it. One member has moved from Oslo to Bern."""

    script: str
    expected: dict  # arguments of the printed call; None for one that must be absent
    move: str = "UPDATE dbo.Src SET City = 'Pisa' WHERE City = 'Bern'"


DBT = {"SurrogateKey": "dbt_scd_id", "BusinessKey": "id", "ValidFrom": "dbt_valid_from", "ValidTo": "dbt_valid_to"}

CONVENTIONS = {
    "dbt-timestamp": Convention(
        """
        CREATE TABLE dbo.Src (City varchar(20), id int, updated_at datetime2(6));
        CREATE TABLE dbo.Dim (City varchar(20), id int, updated_at datetime2(6), dbt_scd_id varchar(32),
            dbt_updated_at datetime2(6), dbt_valid_from datetime2(6), dbt_valid_to datetime2(6));
        INSERT INTO dbo.Src VALUES ('Bern', 1, '2025-03-01'), ('Riga', 2, '2025-01-01');
        INSERT INTO dbo.Dim VALUES ('Oslo', 1, '2025-01-01', 'a1', '2025-01-01', '2025-01-01', '2025-03-01'),
            ('Bern', 1, '2025-03-01', 'a2', '2025-03-01', '2025-03-01', NULL),
            ('Riga', 2, '2025-01-01', 'b1', '2025-01-01', '2025-01-01', NULL);
        """,
        {**DBT, "ChangeTime": "updated_at"},
        "UPDATE dbo.Src SET City = 'Pisa', updated_at = '2025-06-01' WHERE City = 'Bern'",
    ),
    "dbt-check-with-deletes": Convention(
        """
        CREATE TABLE dbo.Src (City varchar(20), id int, start_date date, end_date date);
        CREATE TABLE dbo.Dim (City varchar(20), id int, start_date date, end_date date, dbt_scd_id varchar(32),
            dbt_updated_at datetime2(6), dbt_valid_from datetime2(6), dbt_valid_to datetime2(6),
            dbt_is_deleted varchar(5));
        INSERT INTO dbo.Src VALUES ('Bern', 1, '2020-01-01', NULL), ('Riga', 2, '2020-01-01', NULL);
        INSERT INTO dbo.Dim VALUES
            ('Oslo', 1, '2020-01-01', NULL, 'a1', '2025-01-01', '2025-01-01', '2025-03-01', 'False'),
            ('Bern', 1, '2020-01-01', NULL, 'a2', '2025-03-01', '2025-03-01', '9999-12-31', 'False'),
            ('Riga', 2, '2020-01-01', NULL, 'b1', '2025-01-01', '2025-01-01', '9999-12-31', 'False'),
            ('Graz', 3, '2020-01-01', NULL, 'c1', '2025-01-01', '2025-01-01', '2025-03-01', 'False'),
            ('Graz', 3, '2020-01-01', NULL, 'c2', '2025-03-01', '2025-03-01', '9999-12-31', 'True');
        """,
        {**DBT, "ChangeTime": None, "OpenEnd": "9999-12-31", "Deletes": "TOMBSTONE", "DeletedFlag": "dbt_is_deleted"},
    ),
    "sqlmesh": Convention(
        """
        CREATE TABLE dbo.Src (City varchar(20), id int, updated_at datetime2(6));
        CREATE TABLE dbo.Dim (City varchar(20), id int, updated_at datetime2(6), valid_from datetime2(6),
            valid_to datetime2(6));
        INSERT INTO dbo.Src VALUES ('Bern', 1, '2025-03-01'), ('Riga', 2, '2025-01-01');
        INSERT INTO dbo.Dim VALUES ('Oslo', 1, '2025-01-01', '1970-01-01', '2025-03-01'),
            ('Bern', 1, '2025-03-01', '2025-03-01', NULL), ('Riga', 2, '2025-01-01', '1970-01-01', NULL);
        """,
        {
            "SurrogateKey": None,
            "BusinessKey": "id",
            "ValidFrom": "valid_from",
            "ValidTo": "valid_to",
            "ChangeTime": "updated_at",
            "FirstValidFrom": "1970-01-01",
            "Clock": "UTC",
        },
        "UPDATE dbo.Src SET City = 'Pisa', updated_at = '2025-06-01' WHERE City = 'Bern'",
    ),
    # Its _dlt_id is a hash of the row's values, so it repeats when a member returns to earlier ones.
    "dlt": Convention(
        """
        CREATE TABLE dbo.Src (City nvarchar(max), customer_key bigint);
        CREATE TABLE dbo.Dim (_dlt_valid_from datetimeoffset(6), _dlt_valid_to datetimeoffset(6), customer_key bigint,
            City nvarchar(max), _dlt_load_id nvarchar(64) NOT NULL, _dlt_id nvarchar(900) NOT NULL);
        INSERT INTO dbo.Src VALUES ('Bern', 1), ('Riga', 2);
        INSERT INTO dbo.Dim VALUES ('2024-01-01 00:00:00 +00:00', '2025-01-01 00:00:00 +00:00', 1, 'Bern', '1.5', 'b'),
            ('2025-01-01 00:00:00 +00:00', '2025-03-01 00:00:00 +00:00', 1, 'Oslo', '2.5', 'o'),
            ('2025-03-01 00:00:00 +00:00', NULL, 1, 'Bern', '3.5', 'b'),
            ('2025-01-01 00:00:00 +00:00', NULL, 2, 'Riga', '2.5', 'r');
        """,
        {
            "SurrogateKey": None,
            "BusinessKey": "customer_key",
            "ValidFrom": "_dlt_valid_from",
            "ValidTo": "_dlt_valid_to",
            "Type2": "City",
            "Deletes": "CLOSE",
        },
    ),
    "ssis-flag": Convention(
        """
        CREATE TABLE dbo.Src (City nvarchar(20), ShopCode varchar(9), Phone varchar(9));
        CREATE TABLE dbo.Dim (ShopKey int IDENTITY(1,1) PRIMARY KEY, City nvarchar(20), ShopCode varchar(9),
            Phone varchar(9), RowStatus varchar(7));
        INSERT INTO dbo.Src VALUES ('Bern', 'A', '2'), ('Riga', 'B', '3');
        INSERT INTO dbo.Dim VALUES ('Oslo', 'A', '1', 'Expired'), ('Riga', 'B', '3', 'Current');
        INSERT INTO dbo.Dim VALUES ('Bern', 'A', '2', 'Current');
        """,
        {
            "SurrogateKey": "ShopKey",
            "BusinessKey": "ShopCode",
            "ValidFrom": None,
            "CurrentFlag": "RowStatus",
            "FlagValues": "Current, Expired",
        },
    ),
    "ssis-dates": Convention(
        """
        CREATE TABLE dbo.Src (City nvarchar(20), Region char(2), Branch int);
        CREATE TABLE dbo.Dim (ShopKey int IDENTITY(1,1) PRIMARY KEY, City nvarchar(20), Region char(2), Branch int,
            StartDate datetime, EndDate datetime, IsCurrent varchar(5));
        CREATE INDEX ByMember ON dbo.Dim (Region, Branch, StartDate);
        INSERT INTO dbo.Src VALUES ('Bern', 'EU', 1), ('Riga', 'EU', 2), ('Reno', 'US', 1);
        INSERT INTO dbo.Dim VALUES ('Oslo', 'EU', 1, '20250101', '20250301', 'False'),
            ('Bern', 'EU', 1, '20250301', NULL, 'True'), ('Riga', 'EU', 2, '20250101', NULL, 'True'),
            ('Reno', 'US', 1, '20250101', NULL, 'True');
        """,
        {"SurrogateKey": "ShopKey", "BusinessKey": "Region, Branch", "FlagValues": "True, False"},
    ),
    "wide-world-importers": Convention(
        """
        CREATE TABLE dbo.Src ([Depot Staging Key] int IDENTITY(1,1) PRIMARY KEY, [WWI Depot ID] int, City nvarchar(20),
            [Postal Code] nvarchar(10), [Valid From] datetime2(7), [Valid To] datetime2(7));
        CREATE TABLE dbo.Dim ([Depot Key] int NOT NULL PRIMARY KEY, [WWI Depot ID] int NOT NULL,
            City nvarchar(20) NOT NULL, [Postal Code] nvarchar(10) NOT NULL, [Valid From] datetime2(7) NOT NULL,
            [Valid To] datetime2(7) NOT NULL, [Lineage Key] int NOT NULL);
        CREATE INDEX ByMember ON dbo.Dim ([WWI Depot ID], [Valid From], [Valid To]);
        INSERT INTO dbo.Src VALUES (1, 'Bern', '3000', '2025-03-01', '9999-12-31 23:59:59.999999');
        INSERT INTO dbo.Dim VALUES (0, 0, 'Unknown', 'N/A', '2013-01-01', '9999-12-31 23:59:59.999999', 0),
            (1, 1, 'Oslo', '0150', '2025-01-01', '2025-03-01', 1),
            (2, 2, 'Riga', '1050', '2025-01-01', '9999-12-31 23:59:59.999999', 1),
            (3, 1, 'Bern', '3000', '2025-03-01', '9999-12-31 23:59:59.999999', 2);
        """,
        {
            "SurrogateKey": "[Depot Key]",
            "BusinessKey": "[WWI Depot ID]",
            "UnknownKey": "0",
            "SourceKind": "FEED",
            "ChangeTime": "[Valid From]",
            "Untracked": "[Lineage Key]",
        },
        "UPDATE dbo.Src SET City = 'Pisa', [Valid From] = '2025-06-01'",
    ),
    "adventure-works": Convention(
        """
        CREATE TABLE dbo.Src (ParentAgentAlternateKey nvarchar(15), AgentAlternateKey nvarchar(15), City nvarchar(20),
            HireDate date);
        CREATE TABLE dbo.Dim (AgentKey int IDENTITY(1,1) PRIMARY KEY, ParentAgentAlternateKey nvarchar(15),
            AgentAlternateKey nvarchar(15), City nvarchar(20), HireDate date, StartDate date, EndDate date,
            Status nvarchar(50));
        INSERT INTO dbo.Src VALUES ('B', 'A', 'Bern', '2020-01-01'), (NULL, 'B', 'Riga', '2019-01-01');
        INSERT INTO dbo.Dim VALUES ('B', 'A', 'Oslo', '2020-01-01', '2025-01-01', '2025-02-28', NULL),
            ('B', 'A', 'Bern', '2020-01-01', '2025-03-01', NULL, 'Current'),
            (NULL, 'B', 'Riga', '2019-01-01', '2025-01-01', NULL, 'Current');
        """,
        {
            "SurrogateKey": "AgentKey",
            "BusinessKey": "AgentAlternateKey",
            "ValidFrom": "StartDate",
            "ValidTo": "EndDate",
            "EndDate": "INCLUSIVE",
            "FlagValues": "Current, NULL",
        },
    ),
    "yyyymmdd-and-guid": Convention(
        """
        CREATE TABLE dbo.Src (City varchar(20), shop_id int);
        CREATE TABLE dbo.Dim (RowGuid uniqueidentifier NOT NULL DEFAULT NEWID() PRIMARY KEY, City varchar(20),
            ShopID int, FromDateKey int, ToDateKey int);
        INSERT INTO dbo.Src VALUES ('Bern', 1), ('Riga', 2);
        INSERT INTO dbo.Dim (City, ShopID, FromDateKey, ToDateKey) VALUES ('Oslo', 1, 20250101, 20250228),
            ('Bern', 1, 20250301, 99991231), ('Riga', 2, 20250101, 99991231);
        """,
        {"SurrogateKey": "RowGuid", "BusinessKey": "ShopID", "ValidTo": "ToDateKey", "EndDate": "INCLUSIVE"},
    ),
}

each_convention = pytest.mark.parametrize("convention", CONVENTIONS.values(), ids=CONVENTIONS)


def suggest(client, source="dbo.Src"):
    return client.value(f"EXEC scd.SuggestDefinition @Target = 'dbo.Dim', @Source = '{source}', @Dimension = 'Shop'")


def assert_arguments(call, expected):
    """Letter case aside, since a catalog may keep names in lower case."""
    printed = dict(re.findall(r"@(\w+) = N'((?:[^']|'')*)'", call))
    assert {name: printed.get(name, "").lower() for name in expected} == {
        name: (value or "").lower() for name, value in expected.items()
    }, call


def rows_of_dimension(client):
    return sorted(client.run("SELECT * FROM dbo.Dim")[1:])


@each_convention
def test_the_printed_call_continues_the_table(client, convention):
    client.run(convention.script)
    before = rows_of_dimension(client)
    call = suggest(client)
    assert_arguments(call, {"Type1": None, "Confirm": None, **convention.expected})
    client.run(call)
    client.run("EXEC scd.LoadShop")
    assert rows_of_dimension(client) == before, call
    client.run("EXEC scd.CheckDimension 'Shop', @FailOnViolation = 'Y'")

    client.run(convention.move)
    assert client.rows("EXEC scd.LoadShop")[0][:4] == (0, 1, 1, 0), call
    assert len(set(before) - set(rows_of_dimension(client))) == 1, "only the closed version differs"
    client.run("EXEC scd.UndoLoad 'Shop'")
    assert rows_of_dimension(client) == before


@each_convention
def test_the_keys_are_found_without_a_source(client, convention):
    client.run(convention.script)
    keys = {name: convention.expected[name] for name in ["SurrogateKey", "BusinessKey"]}
    assert_arguments(suggest(client, source=""), keys)


@each_convention
def test_the_keys_are_found_before_any_member_has_changed(client, convention):
    client.run(convention.script)
    client.run("DELETE FROM dbo.Dim WHERE City IN ('Oslo', 'Bern')")
    assert_arguments(suggest(client), {name: convention.expected[name] for name in ["SurrogateKey", "BusinessKey"]})


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param("('Oslo', 'North', '2025-01-01', NULL), ('Bern', 'Alp', '2025-01-01', NULL)", id="no-history"),
        pytest.param(
            "('Oslo', 'North', '2025-01-01', '2025-03-01'), ('Oslo', 'North', '2025-03-01', NULL)", id="both-chain"
        ),
    ],
)
def test_without_evidence_the_business_key_is_left_open(client, rows):
    client.run(f"""
        CREATE TABLE dbo.Src (City varchar(20), Name varchar(20));
        CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), City varchar(20), Name varchar(20), ValidFrom date, ValidTo date);
        CREATE INDEX ByCity ON dbo.Dim (City);
        INSERT INTO dbo.Dim VALUES {rows};
        """)
    assert_arguments(suggest(client), {"BusinessKey": "?"})
    client.run("CREATE UNIQUE INDEX ByName ON dbo.Src (Name)")
    assert_arguments(suggest(client), {"BusinessKey": "Name"})


@pytest.mark.parametrize("place", ["City", "PostalCode"])
def test_a_column_that_chains_versions_does_not_outweigh_an_index(client, place):
    """Shop 1 closed, and shop 2 opened in its place on that day."""
    client.run(f"""
        CREATE TABLE dbo.Src (ShopID int PRIMARY KEY, {place} varchar(20));
        CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), ShopID int, {place} varchar(20), ValidFrom date, ValidTo date);
        CREATE UNIQUE INDEX ByMember ON dbo.Dim (ShopID, ValidFrom);
        INSERT INTO dbo.Src VALUES (2, 'Oslo'), (3, 'Bern');
        INSERT INTO dbo.Dim VALUES (1, 'Oslo', '2025-01-01', '2025-03-01'), (2, 'Oslo', '2025-03-01', NULL),
            (3, 'Bern', '2025-01-01', NULL);
        """)
    assert_arguments(suggest(client), {"BusinessKey": "ShopID"})


def test_a_city_is_no_key_for_being_on_an_expired_row(client):
    """Without dates, a closed shop's city looks like an earlier version of the shop that is there now."""
    client.run("""
        CREATE TABLE dbo.Src (ShopID int, City varchar(20));
        CREATE TABLE dbo.Dim (SK int PRIMARY KEY, ShopID int, City varchar(20), Status varchar(7));
        INSERT INTO dbo.Src VALUES (2, 'Oslo'), (3, 'Bern');
        INSERT INTO dbo.Dim VALUES (1, 1, 'Oslo', 'Expired'), (2, 2, 'Oslo', 'Current'), (3, 3, 'Bern', 'Current');
        """)
    assert re.search(r"@BusinessKey = N'(ShopID|\?)'", suggest(client), re.IGNORECASE)
