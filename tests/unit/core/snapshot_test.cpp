#include "tests/unit/core/member_table.hpp"

using namespace scd;
using namespace scd::test;

namespace {

// The rules of a snapshot, for one load a day and change times that have come, with no thought for speed.
struct NaiveSnapshots {
    std::vector<StoredRow> rows;
    Instant true_start;
    Counts counts;

    void insert(Instant start, const Attributes& attributes, bool tombstone) {
        ++(rows.empty() ? counts.new_members : counts.new_versions);
        rows.push_back({std::ssize(rows) + 1, {start}, tombstone, attributes, 0, std::ssize(rows) + 1});
        if (const size_t count = rows.size(); count > 1) {
            const StoredRow& before = rows[count - 2];
            rows.back().previous =
                before.attributes[Type2] == attributes[Type2] ? before.previous : before.attributes[Type2];
        }
        true_start = start;
    }

    void close(Instant end) {
        rows.back().span.to = end;
        ++counts.expired;
    }

    void load(const SourceRow& source, const Policy& policy) {
        counts = {};
        const std::chrono::days one_day(1);
        const bool is_open = !rows.empty() && !rows.back().span.to;
        if (source.kind == EventKind::Delete) {
            if (is_open && !rows.back().tombstone) {
                close(std::max<Instant>(source.time > true_start ? *source.time : policy.load_time,
                                        true_start + one_day));
                if (policy.tombstones) {
                    insert(*rows.back().span.to, Attributes(rows.back().attributes), true);
                }
            }
            return;
        }
        if (rows.empty()) {
            insert(source.time.value_or(policy.load_time), source.attributes, false);
            rows[0].span.from = policy.first_valid_from.value_or(true_start);
            return;
        }
        Attributes wanted = source.attributes;
        wanted[Type0] = rows[0].attributes[Type0];
        for (StoredRow& row : rows) {
            row.attributes[Type1] = wanted[Type1];
        }
        const Instant latest = rows.back().span.to.value_or(true_start);
        const Instant start = source.time > latest ? *source.time : policy.load_time;
        if (!is_open) {
            insert(std::max(start, latest), wanted, false);
        } else if (!rows.back().tombstone && rows.back().attributes[Type2] == wanted[Type2]) {
            rows.back().attributes[Type1Current] = wanted[Type1Current];
        } else {
            close(std::max<Instant>(start, latest + one_day));
            insert(*rows.back().span.to, wanted, false);
        }
    }
};

}  // namespace

TEST_CASE("snapshots give the naive model's rows and counts, and loading again changes nothing") {
    for (unsigned seed = 0; seed < 4000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        Policy policy = random_policy(dice, false);
        MemberTable table;
        NaiveSnapshots model;
        for (int load = 0, today = 5; load < 12; ++load, today += dice.roll(1, 3)) {
            policy.load_time = day(today);
            const SourceRow source{dice.one_in(4) ? std::nullopt : std::optional(day(today + dice.roll(-5, 0))),
                                   dice.attributes(), dice.one_in(6) ? EventKind::Delete : EventKind::State};
            table.load(plan_snapshot, policy, {source, source});
            model.load(source, policy);
            REQUIRE(table.rows == model.rows);
            REQUIRE(table.counts.new_members == model.counts.new_members);
            REQUIRE(table.counts.new_versions == model.counts.new_versions);
            REQUIRE(table.counts.expired == model.counts.expired);
            table.require_sound(policy);
            REQUIRE(table.load(plan_snapshot, policy, {source}) == 0);
        }
    }
}

TEST_CASE("however often a day is loaded and whatever is dated ahead no version runs away") {
    for (unsigned seed = 0; seed < 6000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        Policy policy = random_policy(dice, false);
        policy.dated_by_source = seed % 2 == 0;
        MemberTable table;
        bool was_dated_ahead = false;
        for (int load = 0, today = 5; load < 14; ++load, today += dice.one_in(3) ? 1 : 0) {
            CAPTURE(load);
            policy.load_time = day(today);
            const bool is_dated = policy.dated_by_source && dice.one_in(3);
            const SourceRow source{is_dated ? std::optional(day(today + dice.roll(1, 4))) : std::nullopt,
                                   dice.attributes(), dice.one_in(4) ? EventKind::Delete : EventKind::State};
            was_dated_ahead = was_dated_ahead || is_dated;
            const MemberTable before = table;
            const size_t edits = table.load(plan_snapshot, policy, {source});
            table.require_sound(policy);
            require_derived_values(table.history());
            REQUIRE(table.load(plan_snapshot, policy, {source}) == 0);
            for (int past = 0; past < today && !(was_dated_ahead && policy.first_valid_from); ++past) {
                const StoredRow* old = before.row_at(day(past));
                const bool hides_start = policy.first_valid_from && old == before.rows.data();
                REQUIRE((old == nullptr || hides_start ||
                         table.row_at(day(past))->attributes[Type2] == old->attributes[Type2]));
            }
            const StoredRow* tomorrow = table.row_at(day(today + 1));
            if (source.kind == EventKind::State && !is_dated && (!was_dated_ahead || table.counts.new_versions > 0)) {
                REQUIRE((tomorrow != nullptr && !tomorrow->tombstone &&
                         tomorrow->attributes[Type2] == source.attributes[Type2]));
            } else if (source.kind == EventKind::Delete && !is_dated && edits > 0 && !policy.inclusive_ends) {
                REQUIRE((tomorrow == nullptr || tomorrow->tombstone));
            }
        }
    }
}

TEST_CASE("a version dated ahead is replaced by an earlier change and followed by a later one") {
    Policy policy{.dated_by_source = true, .load_time = day(3)};
    MemberTable table;
    table.load(plan_snapshot, policy, {{day(0), {1}}});
    table.load(plan_snapshot, policy, {{day(900), {2}}});
    table.load(plan_snapshot, policy, {{day(2), {3}}});
    REQUIRE(table.rows.size() == 2);
    CHECK((table.rows[0].span == Span{day(0), day(2)} && table.rows[1].span == Span{day(2)} &&
           table.rows[1].attributes[Type2] == 3));
    table.load(plan_snapshot, policy, {{day(10), {4}}});
    table.load(plan_snapshot, policy, {{day(20), {5}}});
    CHECK(table.row_at(day(15))->attributes[Type2] == 4);
}

TEST_CASE("an extract that is older than adopted history overwrites none of it") {
    const Policy policy{.load_time = day(1), .clock = day(30)};
    MemberTable table;
    table.last_adopted_key = 200;
    table.rows = {{101, {day(5), day(9)}, false, {1}}, {102, {day(9)}, false, {2}}};
    table.load(plan_snapshot, policy, {{std::nullopt, {3}}});
    CHECK((table.row_at(day(5))->attributes[Type2] == 1 && table.row_at(day(9))->attributes[Type2] == 2));
}

TEST_CASE("under a grain of days a later change time that day overwrites, and an unmoved one does not") {
    Policy policy{.dated_by_source = true, .load_time = day(3)};
    MemberTable table;
    table.load(plan_snapshot, policy, {{hour(9), {1}}});
    table.load(plan_snapshot, policy, {{hour(15), {2}}});
    CHECK(table.rows == std::vector<StoredRow>{{1, {day(0)}, false, {2}, 0, 1}});
    table.load(plan_snapshot, policy, {{hour(15), {3}}});
    CHECK(table.rows ==
          std::vector<StoredRow>{{1, {day(0), day(3)}, false, {2}, 0, 1}, {2, {day(3)}, false, {3}, 0, 2}});
}

TEST_CASE("a grain steps through exactly the times that its type can hold") {
    using namespace std::chrono_literals;
    const Grain datetime({TypeKind::DateTime});
    for (const Instant start : {midnight(1753, 1, 1), day(0)}) {
        CHECK(datetime.next(start) == start + 3ms);
        CHECK(datetime.next(start + 3ms) == start + 7ms);
        CHECK(datetime.next(start + 7ms) == start + 10ms);
        CHECK(datetime.floor(start + Ticks(66'667)) == start + 3ms);
        CHECK(datetime.previous(start) == start - 3ms);
    }
    CHECK(Grain({TypeKind::SmallDateTime}).floor(hour(1) + 59s) == hour(1));
    CHECK(Grain({.kind = TypeKind::DateTime2, .scale = 3}).previous(day(0)) == day(0) - 1ms);
    CHECK(Grain().floor(first_instant + 5h) == first_instant);
    CHECK(Grain().floor(last_instant) == midnight(9999, 12, 31));
}
