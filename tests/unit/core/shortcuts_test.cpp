// Each shortcut of a load must give the rows that the general way gives. Copies of one dimension load the same seeded
// snapshots, one with each shortcut and one with none, and suffer the same edits by hand.

#include <doctest/doctest.h>

#include "scd_core/procedures/load.hpp"
#include "tests/unit/core/member_table.hpp"
#include "tests/unit/core/observed_warehouse.hpp"

using namespace scd;
using namespace scd::test;

namespace {

struct Way {
    const char* name;
    Shortcuts shortcuts;
};

constexpr Way ways[] = {{"General", {false, false, false, false}},
                        {"Narrowed", {true, false, false}},
                        {"Shaped", {false, true, false}},
                        {"Compared", {false, false, true}}};

std::string random_settings(Dice& dice) {
    std::string settings = dice.pick({"", ", @Deletes = 'CLOSE'", ", @Deletes = 'TOMBSTONE', @DeletedFlag = 'Gone'"});
    for (const char* setting : {"@Type1 = 'Phone'", "@Type1Current = 'Mood'", "@CurrentFlag = 'Latest'",
                                "@VersionNumber = 'Number'", "@DurableKey = 'Durable'", "@InferredFlag = 'Guessed'",
                                "@EndDate = 'INCLUSIVE'", "@OpenEnd = '9999-12-31'", "@FirstValidFrom = '1900-01-01'",
                                "@ChangeTime = 'At'", "@Watermark = 'Mark'", "@Map = 'City = LEFT(City, 4)'"}) {
        settings += dice.one_in(2) ? fmt::format(", {}", setting) : "";
    }
    return settings + dice.pick({"", "", "", ", @Type0 = 'Born'", ", @Type3 = 'OldCity = City'"});
}

// A row keeps its mark until it changes, as a watermark requires.
std::string random_change(Dice& dice, int today) {
    const int member = dice.roll(1, 6);
    std::string remove = fmt::format("DELETE FROM dbo.Src WHERE Id = {};", member);
    if (dice.one_in(5)) {
        return remove;
    }
    const std::string insert =
        fmt::format("INSERT INTO dbo.Src VALUES ({}, {}, {}, {}, {}, {}, '2026-01-{:02}', {});", member,
                    dice.pick({"'Oslo'", "'oslo'", "'Oslo '", "'Bern'", "NULL"}),
                    dice.pick({"'1'", "'1'", "' 1.0'", "''", "'2'"}), dice.pick({"'a'", "'a'", "'A'", "NULL"}),
                    dice.roll(1, 2), dice.roll(1, 2), dice.one_in(2) ? 1 : dice.roll(1, today), today);
    return remove + insert + (dice.one_in(20) ? insert : "");
}

std::string random_edit_by_hand(Dice& dice) {
    return fmt::format("UPDATE dbo.$ SET {} WHERE SK % 4 = {}",
                       dice.pick({"Phone = 'hand'", "City = 'hand'", "Mood = 9", "Number = NULL", "Durable = NULL",
                                  "Guessed = 1", "Gone = 1"}),
                       dice.roll(0, 3));
}

// Mostly of the last two days, so that the earlier ones settle.
std::string random_event(Dice& dice, int today, int number) {
    const Instant time = day(std::max(0, today - (dice.one_in(6) ? dice.roll(0, 9) : dice.roll(0, 1)))) +
                         std::chrono::hours(12 * dice.roll(0, 1));
    return fmt::format("INSERT INTO dbo.Src VALUES ({}, {}, {}, {}, {}, {}, '{}', {});", number,
                       dice.pick({"'Oslo'", "'Oslo'", "'Oslo'", "'Bern'", "NULL"}), dice.one_in(8) ? 2 : 1,
                       dice.one_in(6) ? "'b'" : "'a'", dice.roll(1, 2), dice.roll(1, 2), format_timestamp({time}),
                       dice.one_in(7) ? 1 : 0);
}

void define_copy(ObservedWarehouse& warehouse, const Way& way, const std::string& settings) {
    warehouse.execute(fmt::format("CREATE TABLE dbo.{} (SK int, Id int, City varchar(4), Tier int, Phone varchar(9), "
                                  "Mood int, Born int, OldCity varchar(4), Starts date, Ends date, Latest bit, Gone "
                                  "bit, Guessed bit, Number int, Durable int, Stamp rowversion)",
                                  way.name),
                      {});
    warehouse.call(
        "DefineDimension",
        fmt::format("@Dimension = '{0}', @Target = 'dbo.{0}', @Source = 'dbo.Src', @SurrogateKey = 'SK', @BusinessKey "
                    "= 'Id', @Type2 = 'City, Tier', @ValidFrom = 'Starts', @ValidTo = 'Ends'{1}",
                    way.name, settings));
}

// What the load says, and all that it leaves.
std::string load(ObservedWarehouse& warehouse, const Way& way, int today) {
    LoadCall call;
    call.dimension = way.name;
    call.as_of = Timestamp{day(today - 1)};
    call.allows_mass_delete = true;
    call.options.shortcuts = way.shortcuts;
    Session session(warehouse, {});
    Violations violations;
    const Report report = session.transact(true, [&] { return load_in_transaction(session, call, violations); });
    return fmt::format("{}\n{}\n{}", join(report.outputs, "|", to_text),
                       warehouse.dump(fmt::format("SELECT SK, Id, City, Tier, Phone, Mood, Born, OldCity, Starts, "
                                                  "Ends, Latest, Gone, Guessed, Number, Durable FROM dbo.{}",
                                                  way.name)),
                       warehouse.dump(fmt::format("SELECT * FROM scd.Memory_{}", way.name)));
}

}  // namespace

TEST_CASE("narrowing passes no member too few, and every shortcut gives the rows of the general way") {
    for (unsigned seed = 0; seed < 16; ++seed) {
        Dice dice(seed);
        const std::string settings = random_settings(dice);
        CAPTURE(seed);
        CAPTURE(settings);
        ObservedWarehouse warehouse(false);
        const auto for_each_copy = [&](const std::string& sql) {
            for (const Way& way : ways) {
                warehouse.execute(replace_all(sql, "$", way.name), {});
            }
        };
        warehouse.execute(
            "CREATE TABLE dbo.Src (Id int, City varchar(9), Tier varchar(9), Phone varchar(9), Mood int, Born int, At "
            "date, Mark int)",
            {});
        for (const Way& way : ways) {
            define_copy(warehouse, way, settings);
        }
        for (int loads = 0, today = 1; loads < 7; ++loads, today += dice.roll(0, 2)) {
            CAPTURE(loads);
            for (int changes = loads == 0 ? 6 : dice.roll(0, 3); changes > 0; --changes) {
                warehouse.execute(random_change(dice, today), {});
            }
            if (dice.one_in(2)) {
                for_each_copy(random_edit_by_hand(dice));
            }
            const std::string general = load(warehouse, ways[0], today);
            for (const Way& way : std::span(ways).subspan(1)) {
                CAPTURE(std::string(way.name));
                REQUIRE(load(warehouse, way, today) == general);
            }
        }
    }
}

TEST_CASE("a feed that is read from its horizons gives the rows of one that is read whole") {
    const Way& general = ways[0];
    const Way recent{"Recent", {.finds_horizons = true}};
    for (unsigned seed = 0; seed < 12; ++seed) {
        Dice dice(seed);
        std::string settings = ", @SourceKind = 'FEED', @ChangeTime = 'At', @DeleteWhen = 'Mark = 1'";
        settings += dice.pick({"", ", @Deletes = 'CLOSE'", ", @Deletes = 'TOMBSTONE', @DeletedFlag = 'Gone'"});
        for (const char* setting : {"@Type1 = 'Phone'", "@Type1Current = 'Mood'", "@Type0 = 'Born'",
                                    "@Type3 = 'OldCity = City'", "@VersionNumber = 'Number'", "@DurableKey = 'Durable'",
                                    "@EndDate = 'INCLUSIVE'", "@FirstValidFrom = '1900-01-01'"}) {
            settings += dice.one_in(3) ? "" : fmt::format(", {}", setting);
        }
        CAPTURE(seed);
        CAPTURE(settings);
        ObservedWarehouse warehouse(false);
        warehouse.execute(
            "CREATE TABLE dbo.Src (Id int, City varchar(9), Tier int, Phone varchar(9), Mood int, Born int, At "
            "datetime2(0), Mark int)",
            {});
        define_copy(warehouse, general, settings);
        define_copy(warehouse, recent, settings);
        int64_t horizons = 0;
        warehouse.before = [&](std::string& sql) {
            if (sql.starts_with("DROP TABLE #scd_rows") && sql.contains("#scd_horizons")) {
                horizons += std::stoi(warehouse.dump("SELECT COUNT(*) FROM #scd_horizons"));
            }
        };
        for (int today = 1; today < 14; ++today) {
            CAPTURE(today);
            warehouse.execute("DELETE FROM dbo.Src", {});
            for (int member = 0; member < 40; ++member) {
                warehouse.execute(random_event(dice, today, member), {});
            }
            const std::string whole = load(warehouse, general, today);
            REQUIRE(load(warehouse, recent, today) == whole);
        }
        CHECK(horizons > 100);
    }
}
