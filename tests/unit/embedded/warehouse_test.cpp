#include <doctest/doctest.h>

#include <fstream>
#include <thread>

#include "scd_core/sql/quoting.hpp"
#include "tests/unit/embedded/scratch.hpp"

namespace scd::test {
namespace {

using doctest::Contains;
using namespace std::chrono_literals;

constexpr const char* endless_rows = "WITH n AS (SELECT CAST(1 AS bigint) AS i UNION ALL SELECT i + 1 FROM n) ";

// The file's header holds user_version at this offset, as four bytes with the highest first.
void set_format_version(const std::string& path, char version) {
    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(63).put(version);
}

TEST_CASE("embedded: a table is described in T-SQL's terms") {
    const Scratch scratch;
    const auto warehouse = scratch.open();
    run(*warehouse,
        "CREATE TABLE Dim (SK int IDENTITY PRIMARY KEY, Code varchar(9) COLLATE Latin1_General_BIN2 NOT NULL, "
        "Price decimal(9,2) DEFAULT 0, Twice AS Price * 2, INDEX IX (Code, Price)); "
        "CREATE TABLE Fact (DimKey int FOREIGN KEY REFERENCES Dim)");
    const Table table = warehouse->find_table({"", "", "DIM"}).value_or(Table());
    REQUIRE(table.columns.size() == 4);
    CHECK(table.name.shown() == "dbo.Dim");
    CHECK(table.columns[0].identity);
    CHECK(table.columns[1].collation == "Latin1_General_BIN2");
    CHECK_FALSE(table.columns[1].nullable);
    CHECK(table.columns[2].has_default);
    CHECK(table.columns[3].generated);
    CHECK(type_name(table.columns[3].type) == "decimal(11,2)");
    const std::vector<Index> indexes = warehouse->indexes(table);
    REQUIRE(indexes.size() == 2);
    CHECK((indexes[0].is_unique && indexes[0].columns == std::vector<std::string>{"SK"}));
    CHECK(indexes[1].columns.at(0) == "Code");
    CHECK(warehouse->references_to(table, "sk").at(0).column == "DimKey");
    CHECK(warehouse->references_to(table, "Code").empty());
    CHECK_FALSE(warehouse->find_table({"elsewhere", "dbo", "Dim"}));
}

TEST_CASE("embedded: describing runs nothing") {
    const Scratch scratch;
    const auto warehouse = scratch.open();
    run(*warehouse, "CREATE TABLE T (A int); INSERT T VALUES (0)");
    const auto columns = warehouse->describe_batch("DELETE FROM T; DECLARE @d date; SELECT 1 / A AS a, @d FROM T", {});
    REQUIRE(columns.size() == 2);
    CHECK(columns[0].type == int_type);
    CHECK(columns[1].type == date_type);
    CHECK(run(*warehouse, "SELECT COUNT(*) FROM T") == "1");
}

TEST_CASE("embedded: constants come back as they were written") {
    const Scratch scratch;
    const auto warehouse = scratch.open();
    for (const Value& value :
         Row{std::string("it's a\\\nb\\\r\n"), std::string("a\0b", 3), 0.1 + 0.2, -4.9e-300, Decimal{"-0.50"},
             Bytes{0, 255}, Timestamp{last_instant}, Timestamp{sql_epoch, -90min}}) {
        Row got;
        warehouse->query("SELECT " + sql::literal(value), {}, [&](const Row& row) { got = row; });
        CHECK(got == Row{value});
    }
}

TEST_CASE("embedded: a join finds keys that differ in case and trailing spaces") {
    const Scratch scratch;
    const auto warehouse = scratch.open();
    CHECK(run(*warehouse, std::string(endless_rows) +
                              "SELECT TOP (2000) CONCAT('k', i) AS a, CONCAT('K', i, '  ') AS b INTO T FROM n; "
                              "SELECT COUNT(*) FROM T AS x JOIN T AS y ON y.b = x.a; "
                              "SELECT COUNT(*) FROM T AS x WHERE EXISTS (SELECT 1 FROM T WHERE b = x.a)") ==
          "2000 2000");
}

TEST_CASE("embedded: a failed call leaves the caller's transaction as it was") {
    const Scratch scratch;
    const auto warehouse = scratch.open();
    CHECK(run(*warehouse, "CREATE TABLE T (A int); SET ROWCOUNT 1; BEGIN TRAN; INSERT T VALUES (1)") == "(began)");
    warehouse->begin(20ms);
    warehouse->run_in_session("CREATE TABLE #plan (A int)");
    CHECK(warehouse->execute("INSERT T VALUES (2), (3)", {}) == 2);
    CHECK(warehouse->rollback());
    CHECK(run(*warehouse, "COMMIT; SELECT SUM(A) FROM T; SELECT * FROM #plan") ==
          "(committed) 1 Invalid object name '#plan'.");
}

TEST_CASE("embedded: a rolled back constraint is gone for every session") {
    const Scratch scratch;
    const auto first = scratch.open();
    const auto second = scratch.open();
    run(*first,
        "CREATE TABLE T (A int); BEGIN TRAN; ALTER TABLE T ADD CONSTRAINT Small CHECK (A < 5); SELECT * FROM T; "
        "ROLLBACK");
    run(*second, "ALTER TABLE T ADD CONSTRAINT Large CHECK (A > 5)");
    CHECK(run(*first, "INSERT T VALUES (9); INSERT T VALUES (1)") ==
          "The statement conflicted with the CHECK constraint \"Large\".");
}

TEST_CASE("embedded: a held lock names its holder and lets readers pass") {
    const Scratch scratch;
    const auto holder = scratch.open(51);
    const auto waiter = scratch.open(52);
    run(*holder, "CREATE TABLE T (A int); BEGIN TRAN; INSERT T VALUES (1)");
    waiter->begin(20ms);
    CHECK(run(*waiter, "SELECT COUNT(*) FROM T") == "0");
    CHECK_THROWS_WITH(waiter->lock("T"), Contains("session 51 (tester)"));
    run(*holder, "COMMIT");
    waiter->lock("T");
    CHECK(run(*waiter, "SELECT COUNT(*) FROM T") == "1");
}

TEST_CASE("embedded: concurrent sessions create the file and lose no write") {
    const Scratch scratch;
    std::vector<std::jthread> writers;
    writers.reserve(4);
    for (int16_t id = 0; id < 4; ++id) {
        writers.emplace_back([&scratch, id] {
            const auto warehouse = scratch.open(id);
            run(*warehouse, "CREATE TABLE T (Id int IDENTITY, Seen int)");
            for (int count = 0; count < 25; ++count) {
                run(*warehouse, "INSERT T SELECT COUNT(*) FROM T");
            }
        });
    }
    writers.clear();
    CHECK(run(*scratch.open(), "SELECT COUNT(*) FROM T WHERE Id = Seen + 1") == "100");
}

TEST_CASE("embedded: a concurrent stop request ends a write and says that the transaction went with it") {
    const Scratch scratch;
    const auto warehouse = scratch.open();
    run(*warehouse, "CREATE TABLE T (A bigint); BEGIN TRAN; INSERT T VALUES (1)");
    std::stop_source stop;
    warehouse->watch(stop.get_token());
    warehouse->begin(20ms);
    const std::jthread canceller([&] {
        std::this_thread::sleep_for(50ms);
        stop.request_stop();
    });
    CHECK_THROWS_AS(warehouse->execute(std::string(endless_rows) + "INSERT T SELECT i FROM n WHERE i < 0", {}),
                    Cancelled);
    const bool kept = warehouse->rollback();
    warehouse->watch({});
    CHECK(run(*warehouse, "SELECT @@TRANCOUNT, COUNT(*) FROM T") == (kept ? "1|1" : "0|0"));
}

TEST_CASE("embedded: reset forgets the session's state") {
    const Scratch scratch;
    const auto warehouse = scratch.open();
    run(*warehouse, "SET LOCK_TIMEOUT 5; SELECT 1 AS a INTO #t; BEGIN TRAN");
    warehouse->reset();
    CHECK(run(*warehouse, "SELECT @@LOCK_TIMEOUT, @@TRANCOUNT, OBJECT_ID('tempdb..#t')") == "-1|0|NULL");
}

TEST_CASE("embedded: deep nesting is refused and long lists are not") {
    const Scratch scratch;
    const auto warehouse = scratch.open();
    CHECK(run(*warehouse, "SELECT " + std::string(5000, '(') + "1" + std::string(5000, ')')).find("nested") !=
          std::string::npos);
    CHECK(run(*warehouse, "SELECT " + join(std::vector<std::string>(60, "NULLIF("), "") + "1" +
                              join(std::vector<std::string>(60, ", 2)"), ""))
              .find("passes") != std::string::npos);
    const std::vector<std::string> terms(300, "CASE WHEN A = 1 OR A IS NULL THEN 1 ELSE 0 END");
    CHECK(run(*warehouse, "SELECT " + join(terms, " + ") + " FROM (SELECT 1 AS A) AS t") == "300");
}

TEST_CASE("embedded: a newer or foreign file is refused by name") {
    const Scratch scratch;
    run(*scratch.open(), "CREATE TABLE T (A int)");
    set_format_version(scratch.path(), 2);
    CHECK_THROWS_WITH(run(*scratch.open(), ""), Contains("format version 2"));
    std::ofstream(scratch.path()) << std::string(5000, 'x');
    CHECK_THROWS_WITH(run(*scratch.open(), ""), Contains("not a database"));
}

}  // namespace
}  // namespace scd::test
