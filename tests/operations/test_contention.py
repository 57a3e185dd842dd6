"""Loads that meet other sessions."""

import contextlib
import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytds
import pytest

from support.shop import Shop

pytestmark = pytest.mark.concurrent


@pytest.mark.parametrize("surrogate_key", ["int IDENTITY(1,1)", "int"], ids=["identity", "max-key"])
def test_eight_callers_on_two_gateways_load_each_change_once(client, gateway, start_gateway, surrogate_key):
    chance = random.Random(8)
    shop = Shop(client, surrogate_key=surrogate_key)
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        callers = [stack.enter_context(each.connect()) for each in [gateway, start_gateway()] * 4]
        for _ in range(5):
            shop.next_day(chance)
            counts = sorted(pool.map(lambda caller: caller.rows(shop.load)[0][:3], callers))
            assert counts == [(0, 0, 0)] * 7 + [(1, 3, 3)]
            assert shop.versions() == shop.expected
    assert client.value("SELECT COUNT(*) - COUNT(DISTINCT SK) FROM dbo.Dim") == 0


def test_a_source_that_is_being_reloaded_is_loaded_whole_or_not_at_all(client, gateway):
    shop = Shop(client, members=200, definition=", @Deletes = 'CLOSE'")
    client.run("SELECT Id INTO dbo.Members FROM dbo.Src")
    stop = threading.Event()

    def reload_source():
        with gateway.connect() as stager:
            for delivery in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
                stager.run("DELETE FROM dbo.Src")
                stager.run(f"INSERT INTO dbo.Src SELECT Id, '{delivery}', '{delivery}' FROM dbo.Members")
                stop.wait(0.002 * (delivery % 10))

    current = "SELECT City, Phone, COUNT(*) FROM dbo.Dim WHERE ValidTo IS NULL GROUP BY City, Phone"
    with ThreadPoolExecutor(1) as pool:
        reloading = pool.submit(reload_source)
        try:
            for day in range(1, 29):
                before = shop.versions()
                try:
                    client.run(f"EXEC scd.LoadShop @AsOf = '2021-02-{day:02}'")
                except pytds.DatabaseError as refusal:
                    assert "AllowMassDelete" in str(refusal) or "source" in str(refusal)
                    assert shop.versions() == before
                [(city, phone, members)] = client.rows(current)
                assert (city, members) == (phone, 200)
        finally:
            stop.set()
        reloading.result()

    client.run("EXEC scd.LoadShop @AsOf = '2021-03-01'")
    assert client.rows(current) == client.rows("SELECT City, Phone, COUNT(*) FROM dbo.Src GROUP BY City, Phone")


def test_a_held_lock_times_out_and_names_its_holder(client, gateway):
    shop = Shop(client)
    shop.next_day(random.Random(9))
    with gateway.connect() as holder:
        session = holder.value("SELECT @@SPID")
        holder.run("BEGIN TRANSACTION")
        holder.run(shop.load)
        with pytest.raises(pytds.DatabaseError, match=rf"session {session}\b") as timeout:
            client.run(shop.load + ", @LockTimeoutSeconds = 1")
        assert timeout.value.number == 1222
        holder.run("ROLLBACK TRANSACTION")
    assert shop.versions() == shop.before
    client.run(shop.load)
    assert shop.versions() == shop.expected


def wait_until_locked(observer, table):
    deadline = time.monotonic() + 120
    observer.run("SET LOCK_TIMEOUT 100")
    with pytest.raises(pytds.DatabaseError, match="(?i)time ?out"):
        while time.monotonic() < deadline:
            observer.run(f"UPDATE {table} SET n = 0")
            time.sleep(0.05)


@pytest.mark.only("t-sql")
@pytest.mark.parametrize("procedure", ["scd.LoadShop", "scd.LoadAll"])
def test_a_deadlock_victim_writes_nothing_and_can_be_retried(client, warehouse, procedure):
    """The load holds the dimension and wants Audit; its rival holds Audit and wants the dimension."""
    tables = ["dbo.Arrival", "dbo.Gate", "dbo.Audit"]
    for table in tables:
        client.run(f"CREATE TABLE {table} (n int); INSERT INTO {table} VALUES (0)")
    shop = Shop(
        client, definition=", @AfterLoad = '{}'".format("; ".join(f"UPDATE {each} SET n = 1" for each in tables))
    )
    shop.next_day(random.Random(10))
    with (
        ThreadPoolExecutor(2) as pool,
        warehouse.connect() as rival,
        warehouse.connect() as gatekeeper,
        warehouse.connect() as observer,
    ):
        with contextlib.suppress(pytds.DatabaseError):  # Babelfish instead picks whoever closes the cycle
            rival.run("SET DEADLOCK_PRIORITY HIGH")
        rival.run("BEGIN TRANSACTION; UPDATE dbo.Audit SET n = 2")
        gatekeeper.run("BEGIN TRANSACTION; UPDATE dbo.Gate SET n = 2")
        load = pool.submit(client.run, shop.load.replace("scd.LoadShop", procedure))
        wait_until_locked(observer, "dbo.Arrival")
        rivalry = pool.submit(rival.run, "UPDATE dbo.Dim SET City = City; ROLLBACK TRANSACTION")
        time.sleep(3)  # past the rival's own, single, search for a cycle
        gatekeeper.run("ROLLBACK TRANSACTION")
        with pytest.raises(pytds.DatabaseError, match="deadlock victim") as victim:
            load.result()
        assert victim.value.number == 1205
        rivalry.result()
    assert shop.versions() == shop.before
    client.run(shop.load)
    assert shop.versions() == shop.expected
