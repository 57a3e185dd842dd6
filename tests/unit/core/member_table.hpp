#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "scd_core/planner/planner.hpp"

// One member's rows in memory. It plays the warehouse's part for the planner: labels in, edits applied.
namespace scd::test {

using Attributes = PerGroup<int>;  // one small number for each group; 0 is NULL

inline Instant hour(int hours) { return midnight(2026, 1, 1) + std::chrono::hours(hours); }
inline Instant day(int days) { return hour(days * 24); }

struct SourceRow {
    std::optional<Instant> time;
    Attributes attributes{};
    EventKind kind = EventKind::State;
};

struct StoredRow {
    int64_t key = 0;
    Span span;
    bool tombstone = false;
    Attributes attributes{};
    bool operator==(const StoredRow&) const = default;
};

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    int roll(int low, int high) { return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1)); }
    bool one_in(int chances) { return roll(1, chances) == 1; }
    Attributes attributes() { return {roll(1, 3), roll(1, 3), roll(1, 3), roll(1, 3), roll(1, 99)}; }
    template <typename Item>
    void shuffle(std::vector<Item>& items) {
        std::shuffle(items.begin(), items.end(), engine_);
    }

private:
    std::mt19937 engine_;
};

class MemberTable {
public:
    // Returns how many edits and remembered events the planner made.
    size_t load(Planner planner, const Policy& policy, const std::vector<SourceRow>& source) {
        captured_.assign(1, {});
        Member member;
        for (const SourceRow& row : source) {
            member.observed.push_back({row.kind, row.time, capture(row.attributes)});
        }
        for (const StoredRow& row : rows) {
            member.versions.push_back({.key = row.key,
                                       .span = row.span,
                                       .flagged = !row.span.to,
                                       .tombstone = row.tombstone,
                                       .values = capture(row.attributes)});
        }
        for (const SourceRow& row : planner == plan_backfill ? std::vector<SourceRow>(1) : memory_) {
            member.remembered.push_back({row.kind, row.time, capture(row.attributes)});
        }
        counts = {};
        const MemberPlan plan = planner(member, policy, counts);
        std::for_each(plan.edits.begin(), plan.edits.end(), [&](const Edit& edit) { apply(edit); });
        for (const Event& event : plan.remember) {
            const Attributes& all = captured_.at(static_cast<size_t>(event.values[Untracked].row));
            memory_.push_back({event.time, {0, 0, all[Type1Current], 0, all[Untracked]}, event.kind});
        }
        std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) {
            return std::pair(a.span.from, !a.span.is_empty()) < std::pair(b.span.from, !b.span.is_empty());
        });
        return plan.edits.size() + plan.remember.size();
    }

    [[nodiscard]] const StoredRow* row_at(Instant time) const {
        const auto found =
            std::find_if(rows.begin(), rows.end(), [&](const StoredRow& row) { return row.span.contains(time); });
        return found == rows.end() ? nullptr : &*found;
    }

    void require_sound(const Policy& policy) const {
        for (size_t i = 0; i < rows.size(); ++i) {
            const Span& span = rows[i].span;
            REQUIRE((!span.to || (policy.inclusive_ends ? *span.to > span.from : *span.to >= span.from)));
            REQUIRE((i + 1 == rows.size() || (span.to && *span.to <= rows[i + 1].span.from)));
        }
    }

    std::vector<StoredRow> rows;
    Counts counts;

private:
    PerGroup<Values> capture(const Attributes& attributes) {
        captured_.push_back(attributes);
        PerGroup<Values> values;
        for (const Group group : all_groups) {
            values[group] = {std::ssize(captured_) - 1, group == Untracked ? 0 : attributes[group]};
        }
        return values;
    }

    void apply(const Edit& edit) {
        const bool inserts = edit.action == Edit::Action::Insert;
        StoredRow& row = inserts ? rows.emplace_back(StoredRow{++last_key_})
                                 : *std::find_if(rows.begin(), rows.end(),
                                                 [&](const StoredRow& each) { return each.key == edit.key; });
        row.span.from = inserts || edit.moves_start ? edit.span.from : row.span.from;
        row.span.to = inserts || edit.moves_end ? edit.span.to : row.span.to;
        if (edit.action == Edit::Action::Close) {
            return;
        }
        row.tombstone = edit.tombstone;
        for (const Group group : all_groups) {
            if (edit.rows[group] != 0) {
                row.attributes[group] = captured_.at(static_cast<size_t>(edit.rows[group]))[group];
            }
        }
    }

    std::vector<Attributes> captured_;
    std::vector<SourceRow> memory_;
    int64_t last_key_ = 0;
};

inline Policy random_policy(Dice& dice) {
    return {.inclusive_ends = dice.one_in(2),
            .dated_by_source = true,
            .tombstones = dice.one_in(3),
            .has_untracked = true,
            .first_valid_from = dice.one_in(3) ? std::optional(sql_epoch) : std::nullopt};
}

}  // namespace scd::test
