#include "scd_core/planner/previous_values.hpp"

#include <algorithm>

namespace scd {
namespace {

std::optional<int64_t> label_of(const std::optional<Values>& values) {
    return values ? std::optional(values->label) : std::nullopt;
}

int64_t own_row(const Version& version) { return version.values[Untracked].row; }

}  // namespace

void PreviousValues::Trail::advance(const Values& next) {
    earlier = last && last->label != next.label ? last : earlier;
    last = next;
}

PreviousValues::PreviousValues(const Member& member, const Policy& policy)
    : member_(member), followed_(policy.followed_columns), columns_(followed_.size()) {
    for (size_t column = 0; column < columns_.size(); ++column) {
        Trail stored;
        for (const Version& version : member.versions) {
            if (version.span.to != version.span.from) {
                stored.advance(followed(column, version.values));
            }
            columns_[column].stored_earlier.push_back(stored.earlier);
        }
    }
}

std::vector<PreviousValue> PreviousValues::of_next(const Draft& draft) {
    std::vector<PreviousValue> values;
    if (draft.origin != nullptr && draft.span.to == draft.span.from) {
        return values;
    }
    for (size_t column = 0; column < columns_.size(); ++column) {
        values.push_back(followed_[column].is_versioned ? from_versions(column, draft) : from_overwrite(column, draft));
    }
    stored_before_ = draft.origin != nullptr ? draft.origin : stored_before_;
    if (std::ranges::all_of(values, [](const PreviousValue& value) { return value.row == 0; })) {
        values.clear();
    }
    return values;
}

Values PreviousValues::followed(size_t column, const PerGroup<Values>& values) const {
    const int64_t row = values[followed_[column].group].row;
    const auto labels = member_.followed_labels.find(row);
    return {row, labels == member_.followed_labels.end() ? 0 : labels->second[column]};
}

PreviousValue PreviousValues::from_versions(size_t column, const Draft& draft) {
    Column& state = columns_[column];
    state.drafted.advance(followed(column, draft.values));
    const std::optional<Values>& earlier = state.drafted.earlier;
    if (const Version* stored = draft.origin; stored != nullptr && !stored->span.is_empty()) {
        if (label_of(earlier) ==
            label_of(state.stored_earlier[static_cast<size_t>(stored - member_.versions.data())])) {
            state.carried_row = own_row(*stored);
            return {};
        }
    }
    return earlier ? PreviousValue{earlier->row} : PreviousValue{state.carried_row, true};
}

PreviousValue PreviousValues::from_overwrite(size_t column, const Draft& draft) const {
    const Version* before = draft.origin != nullptr ? draft.origin : stored_before_;
    if (before == nullptr || before->inferred) {
        return {};
    }
    const Values old = followed(column, before->values);
    if (old.label != followed(column, draft.values).label) {
        return {old.row};
    }
    return draft.origin != nullptr ? PreviousValue() : PreviousValue{own_row(*before), true};
}

}  // namespace scd
