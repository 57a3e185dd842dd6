// What only SQL Server's dialect does, run on the embedded warehouse.

#include <doctest/doctest.h>

#include "scd_core/definition/placeholder.hpp"
#include "tests/unit/core/observed_warehouse.hpp"

using namespace scd;
using namespace scd::test;

namespace {

struct PosingWarehouse {
    explicit PosingWarehouse(const std::string& definition) {
        warehouse.poses_as = Dialect{.has_logins = false, .checks_uniqueness_by_row = true};
        warehouse.on_statement = [this](std::string_view sql) { sent += sql; };
        warehouse.execute(
            "CREATE TABLE dbo.Src (Id int, City varchar(9)); CREATE TABLE dbo.Fact (Id int, At date, SK int); "
            "CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), Id int, City varchar(9), Starts date, Ends date, Sparse xml); "
            "CREATE TABLE dbo.Control (SK int, Began date, Ended date); INSERT INTO dbo.Src VALUES (0, 'Oslo')",
            {});
        warehouse.call("DefineDimension",
                       "@Dimension = 'Shop', @Target = 'dbo.Dim', @Source = 'dbo.Src', @SurrogateKey = 'SK', "
                       "@BusinessKey = 'Id', @Type2 = 'City', " +
                           definition);
    }

    void load(const std::string& day) { warehouse.call("LoadDimension", "@Dimension = 'Shop', @AsOf = '" + day + "'"); }
    [[nodiscard]] bool has_sent(std::string_view text) const { return sent.contains(text); }

    ObservedWarehouse warehouse{false};
    std::string sent;
};

constexpr const char* own_dates = "@ValidFrom = 'Starts', @ValidTo = 'Ends'";

}  // namespace

TEST_CASE("sql server: many new keys are joined from a table of their own") {
    PosingWarehouse site("@ValidFrom = 'Began', @ValidTo = 'Ended', @ControlTable = 'dbo.Control'");
    site.load("2026-01-01");
    CHECK_FALSE(site.has_sent("#scd_new_keys"));
    for (int rows = 1; rows < 1024; rows *= 2) {
        site.warehouse.execute(fmt::format("INSERT INTO dbo.Src SELECT Id + {}, City FROM dbo.Src", rows), {});
    }
    site.load("2026-01-02");
    CHECK(site.has_sent("JOIN #scd_new_keys AS k"));
    CHECK(site.warehouse.dump("SELECT c.Began, COUNT(DISTINCT d.Id) FROM dbo.Dim AS d JOIN dbo.Control AS c "
                              "ON c.SK = d.SK GROUP BY c.Began") == "2026-01-01|1\n2026-01-02|1023");
}

TEST_CASE("sql server: every index comes with its table, as a SNAPSHOT transaction needs") {
    PosingWarehouse site(own_dates);
    site.load("2020-01-01");
    site.warehouse.execute("DELETE FROM dbo.Dim; INSERT INTO dbo.Fact VALUES (0, '2020-02-10', NULL)", {});
    for (int day = 0; day < 120; ++day) {
        site.warehouse.execute(
            fmt::format("INSERT INTO dbo.Dim (Id, City, Starts, Ends) VALUES (0, '{0}', DATEADD(day, "
                        "{0}, '2020-01-01'), DATEADD(day, {0} + 1, '2020-01-01'))",
                        day),
            {});
    }
    site.warehouse.call("AssignFactKeys",
                        "@Dimension = 'Shop', @Fact = 'dbo.Fact', @FactKey = 'SK', "
                        "@FactBusinessKey = 'Id', @FactTime = 'At'");
    CHECK(site.warehouse.dump("SELECT d.City FROM dbo.Fact AS f JOIN dbo.Dim AS d ON d.SK = f.SK") == "40");
    CHECK(site.has_sent("INDEX scd_index (scd_k1, scd_start))"));
    CHECK(site.has_sent("INDEX IX_Journal_1 CLUSTERED (scd_load))"));
    CHECK_FALSE(site.has_sent("CREATE INDEX"));
    CHECK_FALSE(site.has_sent("CREATE CLUSTERED"));
}

TEST_CASE("sql server: an undo reads images that are as wide as their values") {
    PosingWarehouse site(own_dates);
    site.load("2026-01-01");
    site.warehouse.execute("UPDATE dbo.Src SET City = 'Trondheim'", {});
    site.load("2026-01-02");
    site.sent.clear();
    site.warehouse.call("UndoLoad", "@Dimension = 'Shop'");
    CHECK(site.warehouse.dump("SELECT City, Ends FROM dbo.Dim") == "Oslo|NULL");
    CHECK(site.has_sent(" nvarchar(18) NULL"));
    CHECK_FALSE(site.has_sent("nvarchar(4000) NULL"));
}

TEST_CASE("sql server: a target with a column set is read by its columns' names") {
    PosingWarehouse site(own_dates);
    site.load("2026-01-01");
    CHECK(site.has_sent("SELECT * FROM [dbo].[Dim]"));
    site.warehouse.on_table = [](Table& table) {
        for (TableColumn& column : table.columns) {
            column.is_column_set = column.name == "Sparse";
        }
    };
    site.warehouse.execute("UPDATE dbo.Src SET City = 'Bern'", {});
    site.sent.clear();
    site.load("2026-01-02");
    CHECK_FALSE(site.has_sent("SELECT * FROM [dbo].[Dim]"));
    CHECK(site.warehouse.dump("SELECT City, Ends FROM dbo.Dim") == "Bern|NULL\nOslo|2026-01-02");
}

TEST_CASE("sql server: the placeholder of a CLR type is text that the type reads") {
    const auto placeholder = [](TypeKind kind) {
        return placeholder_for({{"Place", {kind}}, "", false}, false).text();
    };
    CHECK(placeholder(TypeKind::HierarchyId) == "N'/'");
    CHECK(placeholder(TypeKind::Geography) == "N'POINT EMPTY'");
    CHECK(placeholder(TypeKind::Unknown) == "N'{}'");
}
