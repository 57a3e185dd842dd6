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
    int previous = 0;  // Type 3, of the Type 2 attribute
    int64_t number = 0;
    bool operator==(const StoredRow&) const = default;
};

// In no order, so that a planner that reads more into an id than equality fails its tests.
inline VersionId id_of(const StoredRow& row) { return VersionId{row.key * 7919 % 1009 - 500}; }

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    int roll(int low, int high) { return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1)); }
    bool one_in(int chances) { return roll(1, chances) == 1; }
    const char* pick(std::initializer_list<const char*> choices) {
        return choices.begin()[roll(0, static_cast<int>(choices.size()) - 1)];
    }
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
        const auto capture = [&](const Attributes& attributes, int previous = 0) {
            captured_.push_back({.attributes = attributes, .previous = previous});
            const int64_t row = std::ssize(captured_) - 1;
            member.followed_labels[row] = {attributes[Type2]};
            PerGroup<Values> values;
            for (const Group group : all_groups) {
                values[group] = {row, group == Untracked && planner != plan_feed ? 0 : attributes[group]};
            }
            return values;
        };
        for (const SourceRow& row : source) {
            member.observed.push_back({row.kind, row.time, capture(row.attributes)});
        }
        for (const StoredRow& row : rows) {
            member.versions.push_back({.id = id_of(row),
                                       .span = row.span,
                                       .flagged = !row.span.to,
                                       .tombstone = row.tombstone,
                                       .numbers = {{row.number}},
                                       .values = capture(row.attributes, row.previous),
                                       .is_adopted = row.key <= last_adopted_key});
        }
        for (const SourceRow& row : planner == plan_backfill ? std::vector<SourceRow>(1) : memory_) {
            member.remembered.push_back({row.kind, row.time, capture(row.attributes)});
        }
        counts = {};
        const MemberPlan plan = planner(member, policy, counts);
        std::for_each(plan.edits.begin(), plan.edits.end(), [&](const Edit& edit) { apply(edit); });
        for (const Event& event : plan.remember) {
            memory_.push_back({event.time, captured(event.values[Untracked].row).attributes, event.kind});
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

    // Without the rows that cover no time.
    [[nodiscard]] std::vector<StoredRow> history() const {
        std::vector<StoredRow> in_effect = rows;
        std::erase_if(in_effect, [](const StoredRow& row) { return row.span.to == row.span.from; });
        return in_effect;
    }

    void require_sound(const Policy& policy) const {
        const std::vector<StoredRow> versions = policy.withdraws_rows ? history() : rows;
        for (size_t i = 0; i < versions.size(); ++i) {
            const Span& span = versions[i].span;
            REQUIRE((!span.to || (policy.inclusive_ends ? *span.to > span.from : *span.to >= span.from)));
            REQUIRE((i + 1 == versions.size() || (span.to && *span.to <= versions[i + 1].span.from)));
        }
        // Sites have unique indexes on the start.
        REQUIRE(std::ranges::adjacent_find(rows, {}, [](const StoredRow& row) { return row.span.from; }) == rows.end());
    }

    std::vector<StoredRow> rows;
    Counts counts;
    int64_t last_adopted_key = 0;

private:
    [[nodiscard]] const StoredRow& captured(int64_t row) const {
        return captured_.at(static_cast<size_t>(std::max<int64_t>(row, 0)));
    }

    void apply(const Edit& edit) {
        const bool inserts = edit.action == Edit::Action::Insert;
        StoredRow& row = inserts ? rows.emplace_back(StoredRow{++last_key_})
                                 : *std::find_if(rows.begin(), rows.end(),
                                                 [&](const StoredRow& each) { return id_of(each) == edit.id; });
        row.span.from = inserts || edit.moves_start ? edit.span.from : row.span.from;
        row.span.to = inserts || edit.moves_end ? edit.span.to : row.span.to;
        if (edit.action == Edit::Action::Close) {
            return;
        }
        row.tombstone = edit.tombstone;
        for (const Group group : all_groups) {
            if (edit.rows[group] != 0) {
                row.attributes[group] = captured(edit.rows[group]).attributes[group];
            }
        }
        row.number = edit.numbers[VersionNumber].value();
        for (const PreviousValue& value : edit.previous) {
            row.previous = value.is_carried ? captured(value.row).previous : captured(value.row).attributes[Type2];
        }
    }

    std::vector<StoredRow> captured_;
    std::vector<SourceRow> memory_;
    int64_t last_key_ = 0;
};

inline Policy random_policy(Dice& dice, bool for_feed) {
    return {.inclusive_ends = dice.one_in(2),
            .dated_by_source = true,
            .tombstones = dice.one_in(3),
            .has_untracked = true,
            .withdraws_rows = for_feed,
            .followed_columns = {{Type2}},
            .numbers = {VersionNumber},
            .first_valid_from = dice.one_in(3) ? std::optional(sql_epoch) : std::nullopt};
}

// Each version shows the latest earlier value that is not its own.
inline void require_derived_values(const std::vector<StoredRow>& history) {
    for (size_t i = 0; i < history.size(); ++i) {
        int previous = 0;
        for (size_t earlier = 0; earlier < i; ++earlier) {
            const int value = history[earlier].attributes[Type2];
            previous = value != history[i].attributes[Type2] ? value : previous;
        }
        REQUIRE(history[i].previous == previous);
    }
}

}  // namespace scd::test
