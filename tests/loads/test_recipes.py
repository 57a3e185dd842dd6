"""The recipes' drop-in procedures. docs/recipes tests their definitions."""

import concurrent.futures
import re

import pytest

from support import ROOT
from support.cases import batches, page_script, run_script

RECIPES = ["customer-and-date", "control-table", "max-key-upsert", "intra-day", "new-attribute"]


def drop_ins(script):
    """Each procedure's name, and its body as a batch. Without a linked server, only the body can reach a gateway."""
    for text in batches(script):
        if found := re.search(r"ALTER PROCEDURE (\S+)(.*?) AS\n(.*)", text, re.DOTALL):
            declaration = f"DECLARE {found[2].replace('NULL', repr('nightly'))};" if found[2].strip() else ""
            yield found[1], declaration + found[3]


def follow_page(client, recipe):
    run_script(client, page_script((ROOT / f"docs/recipes/{recipe}.md").read_text()))


@pytest.mark.only("t-sql")
@pytest.mark.parametrize("recipe", RECIPES)
def test_drop_ins_compile_and_return_what_the_originals_did(client, recipe):
    follow_page(client, recipe)
    headers = {}
    script = (ROOT / f"sql_wrappers/recipes/{recipe}-drop-in.sql").read_text()
    run_script(client, script)
    for name, body in drop_ins(script):
        assert client.value(f"SELECT OBJECT_ID('{name}')")
        headers[name] = client.run(body)[:1]
    expected = {
        "dbo.load_dim_date": ["date_rows|first_day|last_day|added_now"],
        "dbo.load_dim_customer_scd2": [
            "new_customers|new_versions|expired_versions|type1_updates|customer_rows|current_rows"
        ],
        "dbo.deploy_unknown_member": ["CustomerKey|CustomerAlternateKey|FullName|City|State"],
        "dbo.InitialisePaymentType": ["members|updated_versions|new_versions"],
    }
    assert headers and headers == {name: expected.get(name, []) for name in headers}
    if recipe == "customer-and-date":
        assert client.rows(
            "SELECT RowsRead, RowsInserted, Note FROM audit.StepLog WHERE TaskID = 'nightly' ORDER BY StepID"
        ) == [
            (None, 0, "calendar 2010-2030"),
            (2, 0, "new customers 0, new versions 0, expired 0, type 1 updates 0"),
        ]


@pytest.mark.concurrent
def test_racing_loads_of_one_table_without_identity_never_share_a_key(client, start_gateway):
    client.run("CREATE TABLE dbo.Dim (SK int, Id int, City varchar(9), Starts date, Ends date)")
    for side in range(2):
        client.run(f"""CREATE TABLE dbo.Src{side} (Id int, City varchar(9))""")
        client.run(
            f"""EXEC scd.DefineDimension 'Side{side}', 'Dim', 'Src{side}', 'SK', 'Id', @Type2 = 'City',
                @ValidFrom = 'Starts', @ValidTo = 'Ends'"""
        )

    def load(gateway, side):
        with gateway.connect() as caller:
            for step in range(10):
                rows = ", ".join(f"({side * 1000 + step * 10 + i}, 'Oslo')" for i in range(5))
                caller.run(f"INSERT INTO dbo.Src{side} VALUES {rows}; EXEC scd.LoadSide{side}")

    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(load, [start_gateway(), start_gateway()], range(2)))
    assert [key for (key,) in client.rows("SELECT SK FROM dbo.Dim ORDER BY SK")] == list(range(1, 101))
