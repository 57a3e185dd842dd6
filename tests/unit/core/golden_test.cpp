// The SQL that each definition in tests/golden/cases gives, as tests/golden keeps it for SQL Server and for Fabric.
// The calls run on the embedded warehouse, which poses as each. SCD_UPDATE=1 writes the files anew.

#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

#include "tests/unit/core/observed_warehouse.hpp"

using namespace scd;
using namespace scd::test;

namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

// The embedded warehouse has no logins and no distributions, so it is given the statement without them.
std::string as_embedded_runs_it(const std::string& sql) {
    const bool is_about_rights = sql.starts_with("GRANT") || sql.starts_with("IF DATABASE_PRINCIPAL_ID") ||
                                 sql.starts_with("EXEC sp_executesql N'CREATE VIEW");
    std::string plain = is_about_rights ? "SELECT 1" : replace_all(sql, " WITH (DISTRIBUTION = ROUND_ROBIN)", "");
    for (const char* table : {"Loads", "Facts", "Rejects", "Failures", "Journal", "Memory"}) {
        plain = replace_all(plain, fmt::format("{}View", table), table);
    }
    return replace_all(plain, " AUTHORIZATION scd_admin", "");
}

// A case is paragraphs. One that starts with EXEC is a call, whose statements are recorded if it is marked.
std::string sql_of(const std::string& script, const Dialect& dialect) {
    ObservedWarehouse warehouse(false);
    warehouse.poses_as = dialect;
    warehouse.stopped_clock = Timestamp{midnight(2026, 6, 1), std::chrono::minutes(0)};
    std::string recorded;
    bool records = false;
    warehouse.on_statement = [&](std::string_view sql) { recorded += records ? fmt::format("{};\nGO\n\n", sql) : ""; };
    warehouse.before = [](std::string& sql) { sql = as_embedded_runs_it(sql); };
    constexpr std::string_view mark = "-- Recorded:\n";
    constexpr std::string_view exec = "EXEC scd.";
    for (size_t at = 0; at < script.size();) {
        const size_t end = std::min(script.find("\n\n", at), script.size());
        std::string paragraph = script.substr(at, end - at);
        at = end + 2;
        records = paragraph.starts_with(mark);
        paragraph.erase(0, records ? mark.size() : 0);
        if (!paragraph.starts_with(exec)) {
            warehouse.execute(paragraph, {});
            continue;
        }
        recorded += records ? fmt::format("/* {} */\n\n", trim(paragraph)) : "";
        const size_t space = paragraph.find(' ', exec.size());
        warehouse.call(paragraph.substr(exec.size(), space - exec.size()), paragraph.substr(space));
    }
    return recorded.substr(0, recorded.size() - 1);
}

}  // namespace

TEST_CASE("the SQL for SQL Server and for Fabric is as the golden files have it") {
    const fs::path golden = SCD_GOLDEN;
    int cases = 0;
    for (const fs::path& script : fs::directory_iterator(golden / "cases")) {
        for (const auto& [folder, dialect] :
             {std::pair("sql-server", Dialect()), std::pair("fabric", Dialect::fabric())}) {
            const fs::path file = golden / folder / script.filename();
            CAPTURE(file.string());
            // Fabric has no IDENTITY that a load can use.
            const std::string source = contents_of(script);
            const std::string sql =
                sql_of(dialect.has_rising_identity ? source : replace_all(source, " IDENTITY(1,1)", ""), dialect);
            if (!environment("SCD_UPDATE").empty()) {
                std::ofstream(file) << sql;
            }
            CHECK_MESSAGE((sql == contents_of(file)), "Run this with SCD_UPDATE=1, and review the difference.");
        }
        ++cases;
    }
    CHECK(cases >= 12);
}
