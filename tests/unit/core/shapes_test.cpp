// Planning by shape must give what planning by member gives, refusals included. Two copies of a dimension of a seeded
// design load the same snapshots and suffer the same damage.

#include <doctest/doctest.h>

#include "scd_core/procedures/load.hpp"
#include "tests/unit/core/member_table.hpp"
#include "tests/unit/core/observed_warehouse.hpp"

using namespace scd;
using namespace scd::test;

namespace {

constexpr int most_members = 14;

struct Design {
    std::string key_column = "SK int IDENTITY(1,1),";
    std::string time_type;
    std::string settings;
};

Design random_design(Dice& dice) {
    Design design{.time_type =
                      dice.pick({"date", "datetime", "smalldatetime", "datetime2(0)", "datetime2(3)", "datetime2(6)"})};
    const auto sometimes = [&](int chances, std::initializer_list<const char*> settings) {
        for (const char* setting : settings) {
            design.settings += dice.one_in(chances) ? fmt::format(", {}", setting) : "";
        }
    };
    if (!dice.one_in(5)) {
        design.key_column = dice.pick({"SK int IDENTITY(1,1),", "SK int IDENTITY(1,1),", "SK int,", ""});
        design.settings = ", @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends'";
        design.settings += dice.one_in(4) ? "" : ", @ChangeTime = 'At'";
        sometimes(2, {"@CurrentFlag = 'Latest'", "@FirstValidFrom = '1900-01-01'", "@Type1Current = 'Mood'"});
        sometimes(4, {"@EndDate = 'INCLUSIVE'", "@OpenEnd = '2079-01-01'", "@VersionNumber = 'Number'",
                      "@DurableKey = 'Durable'", dice.pick({"@Grain = 'DAY'", "@Type0 = 'Born'"})});
    } else if (dice.one_in(2)) {
        design.settings = ", @Type2 = 'City', @CurrentFlag = 'Latest'";
    }
    if (!design.settings.empty()) {
        design.settings += dice.pick({"", ", @Deletes = 'CLOSE'", ", @Deletes = 'CLOSE', @DeleteWhen = 'Mood = 4'"});
    }
    design.settings += design.key_column.empty() ? "" : ", @SurrogateKey = 'SK'";
    sometimes(2, {dice.pick({"@Computed = 'Label = CONCAT(Id, Phone)'", "@Computed = 'Label = CONCAT(Id, Mood)'"})});
    return design;
}

// Mostly the ordinary: one sound row, dated since the last load.
std::string random_row(Dice& dice, int member, int today) {
    const Instant time = day(dice.one_in(12) ? dice.roll(0, today + 1) : today) -
                         std::chrono::microseconds(dice.roll(1, 80'000) * int64_t{1'000'037});
    return fmt::format("INSERT INTO dbo.Src VALUES ({}, '{}', '{}', {}, {}, {});", member,
                       dice.pick({"Oslo", "Bern", "bern"}), dice.one_in(40) ? "too long" : dice.pick({"a", "a", "b"}),
                       dice.roll(1, 4), dice.roll(1, 2),
                       dice.one_in(12) ? "NULL" : "'" + format_timestamp({time}) + "'");
}

std::string random_night(Dice& dice, int today) {
    std::string changes;
    for (int member = 1; member <= most_members; ++member) {
        if (dice.one_in(3)) {
            continue;
        }
        changes += fmt::format("DELETE FROM dbo.Src WHERE Id = {};", member);
        for (int copies = dice.one_in(10) ? 0 : dice.one_in(30) ? 2 : 1; copies > 0; --copies) {
            changes += random_row(dice, member, today);
        }
    }
    return changes;
}

std::string random_damage(Dice& dice, const Design& design) {
    const int member = dice.roll(1, most_members);
    if (dice.one_in(6) && design.key_column != "SK int,") {
        return fmt::format(
            "INSERT INTO dbo.$ (Id, City, Phone, Starts, Ends, Latest) SELECT Id, City, 'c', Starts, Ends, Latest FROM "
            "dbo.$ WHERE Id = {}",
            member);
    }
    return fmt::format(
        "UPDATE dbo.$ SET {} WHERE Id = {} AND {}",
        dice.pick({"Phone = 'hand'", "Note = 'kept'", "Ends = NULL", "Latest = 1", "Number = 7", "Durable = 99",
                   "Ends = DATEADD(day, 1, Ends)", "Ends = DATEADD(day, -9, Ends)", "Starts = NULL"}),
        member, dice.pick({"1 = 1", "Ends < '20300101'", "City = 'Oslo'"}));
}

class Copies {
public:
    Copies(ObservedWarehouse& warehouse, const Design& design) : warehouse_(warehouse) {
        warehouse.execute(
            "CREATE TABLE dbo.Src (Id int, City varchar(9), Phone nvarchar(9), Mood int, Born int, At datetime2(6))",
            {});
        in_both(
            fmt::format("CREATE TABLE dbo.$ ({0} Id int, City varchar(4), Phone nvarchar(4), Mood int, Born int, "
                        "Starts {1}, Ends {1}, "
                        "Latest bit, Number int, Durable int, Label nvarchar(20), Note varchar(9))",
                        design.key_column, design.time_type));
        for (const char* name : {"ByMember", "ByShape"}) {
            warehouse.call(
                "DefineDimension",
                fmt::format("@Dimension = '{0}', @Target = 'dbo.{0}', @Source = 'dbo.Src', @BusinessKey = 'Id', "
                            "@Type1 = 'Phone', @MaxRejects = '99'{1}",
                            name, design.settings));
        }
    }

    void in_both(const std::string& sql) {
        warehouse_.execute(replace_all(sql, "$", "ByMember") + ";" + replace_all(sql, "$", "ByShape"), {});
    }

    // What the load says, and all that it leaves.
    std::string load(const std::string& name, int today) {
        LoadCall call;
        call.dimension = name;
        call.as_of = Timestamp{day(today)};
        call.allows_mass_delete = true;
        call.options.shortcuts.plans_by_shape = name == "ByShape";
        Session session(warehouse_, {});
        Violations violations;
        std::string said;
        try {
            const Report report =
                session.transact(true, [&] { return load_in_transaction(session, call, violations); });
            said = join(report.outputs, "|", to_text) + join(report.messages, "\n");
        } catch (const Error& error) {
            said = error.what();
        }
        return replace_all(said, name, "$") + "\n" + rows(name);
    }

    std::string rows(const std::string& name) {
        return warehouse_.dump("SELECT * FROM dbo." + name) + "\n" +
               warehouse_.dump("SELECT * FROM scd.Memory_" + name);
    }

private:
    ObservedWarehouse& warehouse_;
};

void compare_writers(bool on_server, unsigned seeds) {
    int by_shape_alone = 0;
    int by_both = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        Dice dice(seed);
        const Design design = random_design(dice);
        INFO("seed ", seed, ": ", design.key_column, design.time_type, design.settings);
        ObservedWarehouse warehouse(on_server);
        Copies copies(warehouse, design);
        bool has_updated = false;
        warehouse.on_statement = [&](std::string_view sql) {
            if (sql.starts_with("UPDATE t") && sql.contains("#scd_found")) {
                has_updated = true;
                ++(sql.contains("UNION ALL") ? by_both : by_shape_alone);
            }
        };
        for (int today = 1; today < 14; today += dice.one_in(6) ? 0 : 2) {
            CAPTURE(today);
            warehouse.execute(random_night(dice, today), {});
            if (today > 3 && dice.one_in(2)) {
                copies.in_both(random_damage(dice, design));
            }
            const std::string before = copies.rows("ByShape");
            has_updated = false;
            const std::string expected = copies.load("ByMember", today);
            REQUIRE(copies.load("ByShape", today) == expected);
            if (has_updated && copies.rows("ByShape") != before && dice.one_in(3)) {
                warehouse.call("UndoLoad", "@Dimension = 'ByMember'");
                warehouse.call("UndoLoad", "@Dimension = 'ByShape'");
                REQUIRE(copies.rows("ByShape") == before);
            }
        }
    }
    CHECK(by_shape_alone > seeds);
    CHECK(by_both > seeds);
}

}  // namespace

TEST_CASE("planning by shape gives the rows and the refusals of planning by member") { compare_writers(false, 30); }

TEST_CASE("planning by shape gives the rows and the refusals of planning by member: t-sql" *
          doctest::skip(!has_server())) {
    compare_writers(true, 12);
}

namespace {

// Two shops that are about to be loaded for the first time.
void define_shops(ObservedWarehouse& warehouse) {
    warehouse.execute(
        "CREATE TABLE dbo.Src (Id int, Name nvarchar(9), Size varchar(9), At date); "
        "CREATE TABLE dbo.Dim (SK int, Id int, Name nvarchar(4), Size int, Starts date, Ends date, Note varchar(9)); "
        "INSERT INTO dbo.Src VALUES (1, 'a', '1', '20260101'), (2, 'b', '2', '20260102')",
        {});
    warehouse.call(
        "DefineDimension",
        "@Dimension = 'Shop', @Target = 'dbo.Dim', @Source = 'dbo.Src', @SurrogateKey = 'SK', @BusinessKey = 'Id', "
        "@Type2 = 'Name, Size', @ValidFrom = 'Starts', @ValidTo = 'Ends', @ChangeTime = 'At'");
}

}  // namespace

TEST_CASE("a first load that reads its source again writes nothing that it has not checked") {
    ObservedWarehouse warehouse(false);
    define_shops(warehouse);
    // A rollback takes the change back, so the second try meets it again, as it would a committed one.
    for (const auto& [change, refusal] :
         {std::pair("Id = 2", "duplicate"), std::pair("Id = NULL", "NULL"), std::pair("Size = 'big'", "'big'"),
          std::pair("At = '29990101'", "2999"), std::pair("Name = 'too long'", "truncated")}) {
        warehouse.before = [sql_change = std::string(change)](std::string& sql) {
            if (sql.starts_with("INSERT INTO [dbo].[Dim]") || sql.starts_with("INSERT INTO #scd_rows")) {
                sql = fmt::format("UPDATE dbo.Src SET {} WHERE Id = 1; {}", sql_change, sql);
            }
        };
        CHECK_THROWS_WITH(warehouse.call("LoadShop", ""), doctest::Contains(refusal));
        CHECK(warehouse.dump("SELECT COUNT(*) FROM dbo.Dim") == "0");
    }
}

TEST_CASE("a first load whose source grows meanwhile starts again, from a copy") {
    ObservedWarehouse warehouse(false);
    define_shops(warehouse);
    warehouse.before = [](std::string& sql) {
        if (sql.starts_with("INSERT INTO [dbo].[Dim]")) {
            sql = "INSERT INTO dbo.Src VALUES (3, 'c', '3', '20260101'); " + sql;
        }
    };
    warehouse.call("LoadShop", "");
    CHECK(warehouse.dump("SELECT SK, Name, Size FROM dbo.Dim") == "1|a|1\n2|b|2");
}

TEST_CASE("a new member that the join finds twice gets one version, though the source has it once by then") {
    ObservedWarehouse warehouse(false);
    define_shops(warehouse);
    warehouse.call("LoadShop", "");
    const std::string shop = "INSERT INTO dbo.Src VALUES (3, 'c', '3', '20260103');";
    warehouse.execute(shop + shop, {});
    warehouse.meddle("SELECT f.scd_shape", "DELETE FROM dbo.Src WHERE Id = 3;" + shop);
    warehouse.call("LoadShop", "");
    CHECK(warehouse.dump("SELECT COUNT(*) FROM dbo.Dim WHERE Id = 3") == "1");
}

TEST_CASE("a new version carries what the one before holds when it is closed") {
    ObservedWarehouse warehouse(false);
    define_shops(warehouse);
    warehouse.call("LoadShop", "");
    warehouse.execute("UPDATE dbo.Src SET Name = 'A', At = '20260105' WHERE Id = 1", {});
    warehouse.meddle("UPDATE t", "UPDATE dbo.Dim SET Note = 'late' WHERE Id = 1");
    warehouse.call("LoadShop", "");
    CHECK(warehouse.dump("SELECT Name, Note FROM dbo.Dim WHERE Id = 1") == "A|late\na|late");
}
