"""Loads through db-lib, the bridge and bulk copy, with no server: a second gateway stands in its place."""

import random

import pytds
import pytest

from protocol import messages as m
from protocol import shops, wire
from support.shop import Shop

pytestmark = pytest.mark.only("chained")


def test_loads_match_the_model(client):
    shop = Shop(client, members=900)
    assert shop.versions() == shop.expected
    days = random.Random(1)
    for _ in range(3):
        shop.next_day(days)
        client.run(shop.load + ", @Execute = 'N'")
        assert shop.versions() == shop.before
        client.run(shop.load)
        assert shop.versions() == shop.expected


def test_the_gateway_in_front_runs_the_load_and_copies_its_edits(start_front, gateway_to):
    front = start_front()
    with wire.connect(gateway_to(front)) as caller:
        shops.create(lambda sql: caller.batch(sql).ok())
        assert caller.batch("EXEC scd.LoadShop @AsOf = '2020-01-01'").ok().rows == [shops.FIRST_LOAD]
        caller.batch("UPDATE dbo.Src SET City = N'Bergen' WHERE Id = 1").ok()
        caller.batch("INSERT INTO dbo.Src SELECT * FROM dbo.Src WHERE Id = 1").ok()  # so it is planned by member
        assert caller.batch("EXEC scd.LoadShop @AsOf = '2020-01-02'").ok().rows == [(0, 1, 1, 0, 3, 2)]
    assert m.BULK in [kind for kind, _ in front.requests]


def test_a_failed_load_leaves_the_callers_transaction_as_it_was(client):
    shop = Shop(client, definition=", @AfterLoad = 'INSERT INTO dbo.Src (Id) SELECT 1 / (41 - COUNT(*)) FROM dbo.Src'")
    shop.next_day(random.Random(1))
    client.run("BEGIN TRANSACTION; CREATE TABLE dbo.Mine (n int)")
    with pytest.raises(pytds.DatabaseError, match="Divide by zero"):
        client.run(shop.load)
    assert client.rows("SELECT @@TRANCOUNT, COUNT(*) FROM dbo.Mine") == [(1, 0)]
    assert shop.versions() == shop.before


def test_a_load_waits_for_another_no_longer_than_asked(gateway, client):
    shop = Shop(client)
    shop.next_day(random.Random(1))
    client.run("BEGIN TRANSACTION")
    client.run(shop.load)
    with gateway.connect() as rival:
        with pytest.raises(pytds.DatabaseError, match="Gave up waiting for a lock"):
            rival.run(shop.load + ", @LockTimeoutSeconds = 1")
        client.run("ROLLBACK")
        rival.run(shop.load)
    assert shop.versions() == shop.expected
