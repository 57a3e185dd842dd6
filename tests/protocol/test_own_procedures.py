"""A site's own procedures in the scd schema."""

import pytest

from protocol import messages as m
from protocol import shops
from protocol.messages import HANDLE, parameter

pytestmark = pytest.mark.only("t-sql")

BODY = "@n int, @twice int = NULL OUTPUT AS SET @twice = 2 * @n; SELECT @n AS mine; RETURN 7"


@pytest.mark.parametrize("name", ["scd.Mine", "scd.LoadFacts"])
def test_they_run_on_the_warehouse(shop, warehouse, name):
    shop.batch(f"CREATE PROCEDURE {name} {BODY}").ok()
    reply = shop.call(name, 3, parameter(m.integer(None), output=True)).ok()
    assert (reply.rows, reply.outputs, reply.all("STATUS")) == ([(3,)], [6], [7])
    assert shop.call("executesql", f"EXEC {name} @P1", "@P1 int", 4).ok().rows == [(4,)]
    assert shop.call("prepexecrpc", HANDLE, name, 5).ok().rows == [(5,)]
    assert shop.call("prepare", HANDLE, "", f"EXEC {name} 1", 0).ok().outputs

    call = f"DECLARE @rc int, @out int; EXEC @rc = {name} 3, @out OUTPUT"
    beside_a_load = f"{call}; EXEC scd.LoadShop; SELECT @rc, @out"
    assert shop.batch(beside_a_load).ok().rows == [(3,), shops.FIRST_LOAD, (7, 6)]
    unfit_to_split = f"DECLARE @t TABLE (n int); INSERT @t VALUES (9); {call}; SELECT n, @rc FROM @t"
    assert shop.batch(unfit_to_split).ok().rows == [(3,), (9, 7)]

    shop.batch("SET FMTONLY ON").ok()
    assert shop.batch(f"EXEC {name} 1").ok().names == ["mine"]
    shop.batch("SET FMTONLY OFF").ok()
    shop.batch("USE master").ok()
    assert shop.batch(f"EXEC {warehouse.database}.{name} 8").ok().rows == [(8,)]


def test_the_gateways_names_stay_its_own(shop):
    shop.batch("CREATE PROCEDURE scd.LoadShop AS SELECT 'theirs'").ok()
    assert shop.batch("EXEC scd.LoadShop").ok().rows == [shops.FIRST_LOAD]
    assert shop.call("scd.LoadShop").ok().rows == [shops.NO_CHANGE]
    assert "Did you mean ShowLoads?" in shop.batch("EXEC scd.ShowLoad").errors[0]
    assert "Did you mean Shop?" in shop.call("scd.LoadShoe").errors[0]
