#include <map>

#include "tests/unit/core/member_table.hpp"

using namespace scd;
using namespace scd::test;

namespace {

constexpr int days_covered = 8;

std::vector<SourceRow> random_events(Dice& dice, int hours_apart) {
    std::map<Instant, SourceRow> events;
    for (int count = dice.roll(1, 9); count > 0; --count) {
        const Instant time = hour(dice.roll(0, days_covered * 24 / hours_apart - 1) * hours_apart);
        events[time] = {time, dice.attributes(), dice.one_in(4) ? EventKind::Delete : EventKind::State};
    }
    std::vector<SourceRow> in_order;
    in_order.reserve(events.size());
    for (const auto& [time, event] : events) {
        in_order.push_back(event);
    }
    return in_order;
}

void load_in_batches(MemberTable& table, const Policy& policy, std::vector<SourceRow> events, Dice& dice) {
    dice.shuffle(events);
    while (!events.empty()) {
        const auto split = events.end() - dice.roll(1, static_cast<int>(events.size()));
        const std::vector<SourceRow> batch(split, events.end());
        events.erase(split, events.end());
        table.load(plan_feed, policy, batch);
        table.require_sound(policy);
        REQUIRE(table.load(plan_feed, policy, batch) == 0);
    }
}

// The last state by the end of the day, unless a delete came after it and it was not seen that day.
const SourceRow* naive_state_on(const std::vector<SourceRow>& events, int today, bool& deleted) {
    const SourceRow* state = nullptr;
    deleted = false;
    for (const SourceRow& event : events) {
        if (event.time < day(today + 1)) {
            deleted = event.kind == EventKind::Delete && (state == nullptr || state->time < day(today));
            state = event.kind == EventKind::State ? &event : state;
        }
    }
    return state;
}

void require_naive_values(const MemberTable& table, const Policy& policy, const std::vector<SourceRow>& events) {
    for (int today = 0; today <= days_covered + 1; ++today) {
        CAPTURE(today);
        bool deleted = false;
        const SourceRow* state = naive_state_on(events, today, deleted);
        const StoredRow* row = table.row_at(day(today));
        if (state == nullptr) {
            REQUIRE((row == nullptr || policy.first_valid_from));
        } else if (deleted && !policy.tombstones) {
            REQUIRE(row == nullptr);
        } else {
            REQUIRE(row != nullptr);
            REQUIRE(row->tombstone == deleted);
            REQUIRE(row->attributes[Type2] == state->attributes[Type2]);
        }
    }
}

std::vector<StoredRow> without_keys(std::vector<StoredRow> rows) {
    for (StoredRow& row : rows) {
        row.key = 0;
    }
    return rows;
}

}  // namespace

TEST_CASE("every order and batching of a feed gives the same rows") {
    for (unsigned seed = 0; seed < 4000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Policy policy = random_policy(dice, true);
        const std::vector<SourceRow> events = random_events(dice, 24);
        MemberTable at_once;
        at_once.load(plan_feed, policy, events);
        require_naive_values(at_once, policy, events);
        for (int attempt = 0; attempt < 3; ++attempt) {
            MemberTable batched;
            load_in_batches(batched, policy, events, dice);
            REQUIRE(without_keys(batched.rows) == without_keys(at_once.rows));
        }
    }
}

TEST_CASE("events that share a tick give the naive model's values in any order") {
    for (unsigned seed = 0; seed < 6000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Policy policy = random_policy(dice, true);
        const std::vector<SourceRow> events = random_events(dice, 8);
        MemberTable table;
        load_in_batches(table, policy, events, dice);
        require_naive_values(table, policy, events);
        bool deleted = false;
        for (const StoredRow& row : table.rows) {
            REQUIRE(row.attributes[Type1] == naive_state_on(events, days_covered, deleted)->attributes[Type1]);
        }
    }
}

TEST_CASE("after any corrections a feed has the history that one load of its final events gives") {
    for (unsigned seed = 0; seed < 6000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Policy policy = random_policy(dice, true);
        std::vector<SourceRow> events = random_events(dice, seed % 2 == 0 ? 24 : 8);
        MemberTable table;
        load_in_batches(table, policy, events, dice);
        for (int round = 0; round < 4; ++round) {
            CAPTURE(round);
            SourceRow& event = events[static_cast<size_t>(dice.roll(0, static_cast<int>(events.size()) - 1))];
            event = {event.time, dice.attributes(), dice.one_in(3) ? EventKind::Delete : EventKind::State};
            const size_t rows_before = table.rows.size();
            load_in_batches(table, policy, {event}, dice);
            require_naive_values(table, policy, events);
            require_derived_values(table.history());
            MemberTable at_once;
            at_once.load(plan_feed, policy, events);
            REQUIRE(without_keys(table.history()) == without_keys(at_once.rows));
            REQUIRE(table.rows.size() >= rows_before);
        }
    }
}

TEST_CASE("a feed keeps adopted like versions apart") {
    const Policy policy{.dated_by_source = true, .withdraws_rows = true};
    MemberTable table;
    table.rows = {{101, {day(0), day(2)}, false, {1}}, {102, {day(2)}, false, {1}}};
    table.load(plan_feed, policy, {{day(5), {2}}});
    table.load(plan_feed, policy, {{day(2), {1}}, {day(6), {3}}});
    REQUIRE(table.history().size() == 4);
    CHECK(table.rows[1].span == Span{day(2), day(5)});
}

TEST_CASE("a backfill gives each day its own value and keeps the other columns") {
    for (unsigned seed = 0; seed < 3000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        Policy policy = random_policy(dice, true);
        policy.tombstones = false;
        MemberTable table;
        table.load(plan_feed, policy, random_events(dice, 24));
        const MemberTable before = table;
        std::vector<SourceRow> history = random_events(dice, 8);
        for (SourceRow& event : history) {
            event.kind = EventKind::State;
        }
        table.load(plan_backfill, policy, history);
        table.require_sound(policy);
        require_derived_values(table.history());
        for (int today = -1; today <= days_covered; ++today) {
            const StoredRow* row = table.row_at(day(today));
            const StoredRow* old = before.row_at(day(today));
            REQUIRE((row == nullptr) == (old == nullptr));
            if (row != nullptr) {
                bool deleted = false;
                const SourceRow* state = naive_state_on(history, today, deleted);
                REQUIRE(row->attributes[Type2] == (state == nullptr ? 0 : state->attributes[Type2]));
                REQUIRE(row->attributes[Untracked] == old->attributes[Untracked]);
                REQUIRE((row->key == old->key) == (row->span.from == old->span.from));
            }
        }
        REQUIRE(table.load(plan_backfill, policy, history) == 0);
    }
}
