#include <doctest/doctest.h>

#include "tests/unit/core/observed_warehouse.hpp"

using namespace scd;
using namespace scd::test;

namespace {

constexpr const char* shop =
    "@Dimension = 'Shop', @Target = 'dbo.Dim', @Source = 'dbo.Src', @SurrogateKey = 'SK', @BusinessKey = 'Id', "
    "@Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends', @ControlTable = 'dbo.Control', "
    "@Computed = 'Hash = HASHBYTES(''MD5'', City)', @FirstValidFrom = '1900-01-01', @Deletes = 'CLOSE', "
    "@DurableKey = 'Shop'";

void create_tables(ObservedWarehouse& warehouse) {
    warehouse.execute(
        "CREATE TABLE dbo.Src (Id int, Name varchar(9), City varchar(9)); "
        "CREATE TABLE dbo.Dim (SK bigint, Id int, Name varchar(9), City varchar(9), Shop int); "
        "CREATE TABLE dbo.Control (SK bigint, Starts date, Ends date, Hash varbinary(16)); "
        "CREATE TABLE dbo.History (Id int, City varchar(9), Since date); "
        "INSERT INTO dbo.History VALUES (1, 'Graz', '2025-06-01'); "
        "INSERT INTO dbo.Src VALUES (1, 'a', 'Oslo'), (2, 'b', 'Bern'), (3, 'c', 'Riga')",
        {});
}

constexpr const char* next_day =
    "DELETE FROM dbo.Src; INSERT INTO dbo.Src VALUES (1, 'a', 'Rome'), (2, 'B', 'Bern'), (4, 'd', 'Lyon')";
constexpr const char* backfill =
    "@Dimension = 'Shop', @Columns = 'City', @Source = 'dbo.History', @ChangeTime = 'Since', @Confirm = 'Y'";

std::string everything(ObservedWarehouse& warehouse) {
    const auto tables = {"dbo.Dim", "dbo.Control", "scd.Loads", "scd.Journal_Shop", "scd.Memory_Shop", "scd.Rejects"};
    return join(tables, "\n\n",
                [&](const char* table) { return warehouse.dump(fmt::format("SELECT * FROM {}", table)); });
}

// Fails the call's first operation, then its second, and so on, until it gets through.
Row fail_each_operation(ObservedWarehouse& warehouse, const std::string& procedure, const std::string& arguments) {
    const std::string before = everything(warehouse);
    for (int failing = 1;; ++failing) {
        CAPTURE(procedure);
        CAPTURE(failing);
        int operations = 0;
        warehouse.before = [&](std::string& /*sql*/) {
            if (++operations == failing) {
                throw WarehouseError(50000, "injected");
            }
        };
        try {
            const Report report = warehouse.call(procedure, arguments);
            warehouse.before = [](std::string& /*sql*/) {};
            REQUIRE(operations < failing);  // no failure was swallowed
            REQUIRE(operations > 15);
            return report.results.at(0).rows.at(0);
        } catch (const Error& error) {
            REQUIRE(std::string(error.what()).find("injected") != std::string::npos);
            REQUIRE(everything(warehouse) == before);
        }
    }
}

void survive_every_failure(bool on_server) {
    ObservedWarehouse warehouse(on_server);
    create_tables(warehouse);
    warehouse.call("DefineDimension", shop);
    warehouse.call("LoadShop", "@AsOf = '2026-01-01'");
    warehouse.execute(next_day, {});
    CHECK(join(fail_each_operation(warehouse, "LoadShop", "@AsOf = '2026-01-02'"), "|", to_text) == "1|1|2|1|5|3");
    const std::string loaded = warehouse.dump("SELECT * FROM dbo.Dim") + warehouse.dump("SELECT * FROM dbo.Control");
    CHECK(join(fail_each_operation(warehouse, "BackfillAttribute", backfill), "|", to_text) == "1|2|1");
    fail_each_operation(warehouse, "UndoLoad", "@Dimension = 'Shop'");
    CHECK(warehouse.dump("SELECT * FROM dbo.Dim") + warehouse.dump("SELECT * FROM dbo.Control") == loaded);

    warehouse.execute("UPDATE dbo.Src SET City = 'Pisa' WHERE Id = 1; INSERT INTO dbo.Src VALUES (4, 'e', 'Twin')", {});
    const std::string restated = "@AsOf = '2026-01-02', @Restate = 'Y', @MaxRejects = '1'";
    CHECK(join(fail_each_operation(warehouse, "LoadShop", restated), "|", to_text) == "0|0|0|1|5|3");
    CHECK(to_text(fail_each_operation(warehouse, "RenameMember", "@Dimension = 'Shop', @Key = '4', @To = '5'").at(3)) ==
          "1");
    CHECK(
        to_text(fail_each_operation(warehouse, "MergeMembers", "@Dimension = 'Shop', @Key = '5', @Into = '1'").at(2)) ==
        "1");
    CHECK(to_text(fail_each_operation(warehouse, "EraseMember", "@Dimension = 'Shop', @Key = '5'").at(0)) == "1");
}

}  // namespace

TEST_CASE("the procedures that write leave nothing behind whichever operation fails: embedded") {
    survive_every_failure(false);
}

TEST_CASE("the procedures that write leave nothing behind whichever operation fails: t-sql" *
          doctest::skip(!has_server())) {
    survive_every_failure(true);
}

TEST_CASE("a member that leaves the source between narrowing and capture is an error and no delete") {
    ObservedWarehouse warehouse(false);
    create_tables(warehouse);
    warehouse.call("DefineDimension", shop);
    warehouse.call("LoadShop", "@AsOf = '2026-01-01'");
    warehouse.execute(next_day, {});
    warehouse.execute("INSERT INTO dbo.Src VALUES (1, 'a', 'Rome')", {});  // so that it is planned by member
    warehouse.before = [](std::string& sql) {
        sql = replace_all(sql, "AS narrowed;", "AS narrowed; DELETE FROM dbo.Src WHERE Id = 1;");
    };
    CHECK_THROWS_WITH(warehouse.call("LoadShop", ""), doctest::Contains("no longer has Id = 1"));
}

TEST_CASE("a member that the first read of the source misses is not closed") {
    ObservedWarehouse warehouse(false);
    create_tables(warehouse);
    warehouse.call("DefineDimension", shop);
    warehouse.call("LoadShop", "@AsOf = '2026-01-01'");
    warehouse.execute("DELETE FROM dbo.Src", {});
    warehouse.poses_as = warehouse.dialect();
    warehouse.poses_as->scans_can_miss_rows = true;
    bool was_held_still = false;
    warehouse.on_statement = [&](std::string_view sql) {
        was_held_still = was_held_still || sql.contains("[dbo].[Src] WITH (TABLOCK)");
    };
    const std::string missed_rows = "INSERT INTO dbo.Src VALUES (1, 'a', 'Oslo'), (2, 'b', 'Chur')";
    // A preview plans by member.
    warehouse.before = [&](std::string& sql) {
        sql = replace_all(sql, "AS narrowed;", "AS narrowed;" + missed_rows + ";");
    };
    CHECK(join(warehouse.call("LoadShop", "@AsOf = '2026-01-02', @Execute = 'N'").outputs, "|", to_text) ==
          "0|1|2|0|4|2");
    CHECK(std::exchange(was_held_still, false));

    warehouse.meddle("SELECT f.scd_shape", missed_rows);
    CHECK(join(warehouse.call("LoadShop", "@AsOf = '2026-01-02'").outputs, "|", to_text) == "0|1|2|0|4|2");
    CHECK(warehouse.dump("SELECT Id, City FROM dbo.Dim AS d JOIN dbo.Control AS c ON c.SK = d.SK WHERE Ends IS NULL") ==
          "1|Oslo\n2|Chur");
    CHECK(was_held_still);
}

TEST_CASE("times with and without an offset do not meet until the zone has a name") {
    ObservedWarehouse warehouse(false);
    warehouse.hides_zone = true;
    warehouse.execute(
        "CREATE TABLE dbo.Src (Id int, At datetime2(0), Typed varchar(30)); INSERT INTO dbo.Src VALUES (1, "
        "'2026-07-01', '2026-07-01'); "
        "CREATE TABLE dbo.Zoned (SK int, Id int, Starts datetimeoffset(0), Ends datetimeoffset(0)); "
        "CREATE TABLE dbo.Plain (SK int, Id int, Starts datetime2(0), Ends datetime2(0))",
        {});
    const std::string common =
        "@Source = 'dbo.Src', @SurrogateKey = 'SK', @BusinessKey = 'Id', @ValidFrom = 'Starts', @ValidTo = 'Ends', ";
    const std::string zoned = common + "@Dimension = 'Zoned', @Target = 'dbo.Zoned', @ChangeTime = 'At'";
    CHECK_THROWS_WITH(warehouse.call("DefineDimension", zoned), doctest::Contains("@Clock"));
    warehouse.call("DefineDimension", zoned + ", @Clock = 'europe/oslo'");
    warehouse.call("LoadZoned", "");
    CHECK(warehouse.dump("SELECT Starts FROM dbo.Zoned") == "2026-06-30 22:00:00 +00:00");

    warehouse.call("DefineDimension", common + "@Dimension = 'Plain', @Target = 'dbo.Plain', @ChangeTime = 'Typed'");
    warehouse.call("LoadPlain", "");
    warehouse.execute("INSERT INTO dbo.Src VALUES (2, NULL, '2026-07-01T10:00:00Z')", {});
    CHECK_THROWS_WITH(warehouse.call("LoadPlain", ""), doctest::Contains("for Id = 2"));
}

TEST_CASE("a hand edit during a load under a watermark is found by the next load") {
    ObservedWarehouse warehouse(false);
    warehouse.execute(
        "CREATE TABLE dbo.Src (Id int, Name varchar(9), Mark int); "
        "CREATE TABLE dbo.Dim (SK int, Id int, Name varchar(9), Stamp rowversion); "
        "INSERT INTO dbo.Src VALUES (1, 'a', 1), (2, 'b', 2)",
        {});
    warehouse.call("DefineDimension",
                   "@Dimension = 'Shop', @Target = 'dbo.Dim', @Source = 'dbo.Src', @SurrogateKey = 'SK', "
                   "@BusinessKey = 'Id', @Type1 = 'Name', @Watermark = 'Mark'");
    warehouse.call("LoadShop", "");
    warehouse.execute("UPDATE dbo.Src SET Name = 'B', Mark = 3 WHERE Id = 2", {});
    warehouse.meddle("SELECT f.scd_shape", "UPDATE dbo.Dim SET Name = 'edited' WHERE Id = 1");
    warehouse.call("LoadShop", "");
    CHECK(warehouse.dump("SELECT Name FROM dbo.Dim") == "B\nedited");
    warehouse.call("LoadShop", "");
    CHECK(warehouse.dump("SELECT Name FROM dbo.Dim") == "B\na");
}

TEST_CASE("a load is refused while the warehouse reports a mask or a row filter on its tables") {
    ObservedWarehouse warehouse(false);
    create_tables(warehouse);
    warehouse.call("DefineDimension", shop);
    for (const char* table : {"Src", "Dim"}) {
        warehouse.hides_in = table;
        warehouse.hidden = {.masked_columns = {"City"}};
        CHECK_THROWS_WITH(warehouse.call("LoadShop", ""), doctest::Contains("UNMASK"));
        warehouse.hidden = {.row_filters = {"ByRegion"}};
        CHECK_THROWS_WITH(warehouse.call("LoadShop", ""), doctest::Contains("ByRegion"));
    }
    warehouse.hides_in = "Src";
    warehouse.hidden = {.masks_beneath = {"hr.People.Email"}};
    CHECK_THROWS_WITH(warehouse.call("LoadShop", ""), doctest::Contains("hr.People.Email"));
    warehouse.hides_in = "History";
    warehouse.hidden = {.masked_columns = {"Since"}};
    CHECK_THROWS_WITH(warehouse.call("BackfillAttribute", backfill), doctest::Contains("Since of dbo.History"));
    // Columns that the load does not read, though its definition has these letters.
    warehouse.hides_in = "Src";
    warehouse.hidden = {.masked_columns = {"Nam", "Starts"}, .row_filters = {"ByRegion"}};
    warehouse.call("DefineDimension", std::string(shop) + ", @RowFilters = 'TRUST'");
    CHECK(to_text(warehouse.call("LoadShop", "").outputs.at(0)) == "3");
}

TEST_CASE("the SQL for Fabric loads rightly and avoids what Fabric lacks: t-sql" * doctest::skip(!has_server())) {
    ObservedWarehouse warehouse(true);
    create_tables(warehouse);
    warehouse.poses_as = Dialect::fabric().on_babelfish();
    warehouse.before = [](std::string& sql) {
        CAPTURE(sql);
        const std::string plain = replace_all(sql, " WITH (DISTRIBUTION = ROUND_ROBIN)", "");
        CHECK((plain != sql) == sql.starts_with("CREATE TABLE #"));
        for (const char* lacking : {"PRIMARY KEY", "CREATE INDEX", "SELECT * INTO", "nvarchar", "datetime2(7)"}) {
            const bool is_type = std::islower(lacking[0]) != 0;
            CHECK((!sql.contains(lacking) || (is_type && !sql.starts_with("CREATE TABLE"))));
        }
        sql = plain;
    };
    warehouse.call("DefineDimension", shop);
    warehouse.call("LoadShop", "@AsOf = '2026-01-01'");
    warehouse.execute(next_day, {});
    CHECK(join(warehouse.call("LoadShop", "@AsOf = '2026-01-02'").outputs, "|", to_text) == "1|1|2|1|5|3");
    CHECK(join(warehouse.call("BackfillAttribute", backfill).outputs, "|", to_text) == "1|2|1");
    CHECK(join(warehouse.call("UndoLoad", "@Dimension = 'Shop'").outputs, "|", to_text) == "1|2");
}
