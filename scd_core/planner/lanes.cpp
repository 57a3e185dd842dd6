#include "scd_core/planner/lanes.hpp"

#include <algorithm>

namespace scd {
namespace {

int64_t lane_label(const Member& member, int64_t row, size_t lane) {
    const auto found = member.lanes.by_row.find(row);
    return found == member.lanes.by_row.end() ? 0 : found->second.lanes[lane];
}

// Values that are all NULL keep the label 0.
int64_t joint_label(Member& member, const Policy& policy, int64_t row, Group group) {
    const LaneLabels::OfRow& labels = member.lanes.by_row.at(row);
    std::vector<int64_t> parts{labels.rest[group]};
    for (size_t lane = 0; lane < policy.lanes.size(); ++lane) {
        if (policy.lanes[lane].group == group) {
            parts.push_back(labels.lanes[lane]);
        }
    }
    if (std::ranges::all_of(parts, [](int64_t label) { return label == 0; })) {
        return 0;
    }
    auto& joint = member.lanes.joint;
    return joint.try_emplace(std::move(parts), std::ssize(joint) + 1).first->second;
}

int64_t captured_row_with(const Member& member, int64_t row, size_t lane) {
    if (!is_blend(row)) {
        return row;
    }
    const Blend& blend = member.lanes.blends[place_of_blend(row)];
    return blend.rows[lane] != 0 ? blend.rows[lane] : blend.base;
}

Values add_blend(Member& member, const Policy& policy, Group group, Blend blend) {
    const int64_t row = row_of_nulls - 1 - std::ssize(member.lanes.blends);
    LaneLabels::OfRow labels = member.lanes.by_row.at(blend.base);
    for (size_t lane = 0; lane < blend.rows.size(); ++lane) {
        labels.lanes[lane] = blend.rows[lane] == 0 ? labels.lanes[lane] : lane_label(member, blend.rows[lane], lane);
    }
    std::vector<int64_t> followed;
    followed.reserve(policy.followed_columns.size());
    for (const FollowedColumn& column : policy.followed_columns) {
        followed.push_back(column.lane ? labels.lanes[*column.lane]
                                       : member.followed_labels.at(blend.base)[followed.size()]);
    }
    member.followed_labels[row] = std::move(followed);
    member.lanes.by_row[row] = std::move(labels);
    member.lanes.blends.push_back(std::move(blend));
    return {row, joint_label(member, policy, row, group)};
}

}  // namespace

void add_lanes(Member& member, const Policy& policy, PerGroup<Values>& values, std::vector<int64_t> labels) {
    const int64_t row = values[Type2].row;
    LaneLabels::OfRow& known = member.lanes.by_row[row];
    known.lanes = std::move(labels);
    for (const Group group : all_groups) {
        known.rest[group] = values[group].label;
        values[group].label = joint_label(member, policy, row, group);
    }
}

void fill_sparse_columns(Member& member, const Policy& policy, Event& event, int64_t own_row,
                         const PerGroup<Values>* before) {
    for (const Group group : all_groups) {
        if (event.kind == EventKind::WholeState || event.lacks[group]) {
            continue;
        }
        Blend blend{event.values[group].row, std::vector<int64_t>(policy.lanes.size())};
        for (size_t at = 0; at < policy.lanes.size(); ++at) {
            const Lane& lane = policy.lanes[at];
            if (lane.group != group || !lane.is_sparse || lane_label(member, own_row, at) != 0) {
                continue;
            }
            const int64_t kept = before == nullptr ? row_of_nulls : captured_row_with(member, (*before)[group].row, at);
            if (lane.is_required && lane_label(member, kept, at) == 0) {
                throw Refusal{Refusal::Reason::NothingToKeep, event.time};
            }
            blend.rows[at] = lane_label(member, kept, at) == lane_label(member, blend.base, at) ? 0 : kept;
        }
        if (std::ranges::any_of(blend.rows, [](int64_t row) { return row != 0; })) {
            event.values[group] = add_blend(member, policy, group, std::move(blend));
        }
    }
}

std::vector<int64_t> parents_in(const Member& member, const Policy& policy, const PerGroup<Values>& values) {
    std::vector<int64_t> parents;
    for (size_t lane = 0; lane < policy.lanes.size(); ++lane) {
        if (policy.lanes[lane].is_link) {
            parents.push_back(lane_label(member, values[Type2].row, lane));
        }
    }
    return parents;
}

}  // namespace scd
