#include "scd_core/planner/following.hpp"

#include <algorithm>

#include "scd_core/planner/dealing.hpp"
#include "scd_core/planner/lanes.hpp"

namespace scd {
namespace {

bool can_be_cut(const Draft& draft) { return !draft.tombstone && !draft.inferred; }

// Without the withdrawn rows, and with each run of rows that differ only in their links as one version.
std::vector<Version> fold(const std::vector<Draft>& stored) {
    std::vector<Version> folded;
    const Draft* before = nullptr;
    for (const Draft& draft : stored) {
        if (draft.withdrawn) {
            continue;
        }
        const Version& row = *draft.origin;
        if (before != nullptr && before->span.to == row.span.from && can_be_cut(*before) && can_be_cut(draft) &&
            before->values[Type2].label == row.values[Type2].label && before->origin->links != row.links) {
            Version& whole = folded.back();
            whole.span.to = row.span.to;
            whole.flagged = row.flagged;
            whole.values[Type1] = row.values[Type1];
            whole.values[Type1Current] = row.values[Type1Current];
        } else {
            folded.push_back(row);
        }
        before = &draft;
    }
    return folded;
}

const Draft* draft_at(const std::vector<Draft>& drafts, Instant tick) {
    const auto after = std::ranges::partition_point(drafts, [&](const Draft& each) { return each.span.from <= tick; });
    return after != drafts.begin() && std::prev(after)->span.contains(tick) ? &*std::prev(after) : nullptr;
}

std::vector<Parents::Start>::const_iterator start_after(const std::vector<Parents::Start>& timeline, Instant tick) {
    return std::partition_point(timeline.begin() + 1, timeline.end(),
                                [&](const Parents::Start& start) { return start.tick <= tick; });
}

}  // namespace

Follower::Follower(std::vector<Parents> parents, Planner planner, const Policy& policy, Counts& counts,
                   Listener listener)
    : parents_(std::move(parents)),
      planner_(planner),
      policy_(policy),
      counts_(counts),
      listener_(std::move(listener)) {}

void Follower::add(int64_t number, Member& member) {
    Child child{number, std::exchange(member, {})};
    draft_uncut(child);
    children_.push_back(std::move(child));
    if (std::ranges::none_of(parents_, &Parents::is_own_dimension)) {
        finish();
    }
}

void Follower::finish() {
    for (Parents& parents : parents_) {
        for (const auto& [number, label] : parents.label_of_member) {
            parents.timelines.erase(label);
        }
    }
    bool has_cycle = false;
    for (size_t followed = 0; followed < parents_.size(); ++followed) {
        has_cycle = has_cycle || (parents_[followed].is_own_dimension && refuse_cycles(followed));
    }
    if (!has_cycle) {
        std::ranges::for_each(children_, [&](Child& child) { add_stored_starts(child); });
        pass_starts_down();
        std::ranges::for_each(children_, [&](Child& child) { cut(child); });
        publish_timelines();
        std::ranges::for_each(children_, [&](Child& child) { link(child); });
    }
    children_.clear();
}

void Follower::draft_uncut(Child& child) {
    Member& member = child.member;
    std::vector<Version> rows = std::exchange(member.versions, fold(draft_as_stored(member.versions, policy_)));
    Counts uncut;
    child.own = planner_(member, policy_, uncut);
    child.mended = uncut.mended;
    counts_.interrupted_members += uncut.interrupted_members;
    std::vector<Draft>& drafts = child.own.drafts;
    if (drafts.empty()) {
        drafts = draft_as_stored(member.versions, policy_);
        child.mended = mend(drafts, policy_);
    }
    std::erase_if(drafts, [](const Draft& draft) { return draft.withdrawn || draft.span.is_empty(); });

    std::unordered_map<int64_t, const Version*> by_captured_row;
    for (const Version& row : rows) {
        by_captured_row[row.values[Untracked].row] = &row;
    }
    for (Draft& draft : drafts) {
        for (const Version** row : {&draft.origin, &draft.split_from}) {
            *row = *row == nullptr ? nullptr : by_captured_row.at((*row)->values[Untracked].row);
        }
        child.starts.insert(draft.span.from);
    }
    member.versions = std::move(rows);
}

std::vector<int64_t> Follower::parents_of(const Child& child, const Draft& draft) const {
    return parents_in(child.member, policy_, draft.values);
}

void Follower::add_stored_starts(Child& child) const {
    for (const Draft& draft : child.own.drafts) {
        const std::vector<int64_t> labels = parents_of(child, draft);
        for (size_t followed = 0; followed < labels.size() && can_be_cut(draft); ++followed) {
            const auto timeline = parents_[followed].timelines.find(labels[followed]);
            if (timeline == parents_[followed].timelines.end()) {
                continue;
            }
            for (auto start = start_after(timeline->second, draft.span.from);
                 start != timeline->second.end() && draft.span.contains(start->tick); ++start) {
                child.starts.insert(start->tick);
            }
        }
    }
}

// A member's new version starts one for those below it, and so on down.
void Follower::pass_starts_down() {
    std::unordered_map<int64_t, std::vector<std::pair<Child*, Span>>> below;  // by member number
    for (size_t followed = 0; followed < parents_.size(); ++followed) {
        std::unordered_map<int64_t, int64_t> member_of_label;
        for (const auto& [number, label] : parents_[followed].label_of_member) {
            member_of_label[label] = number;
        }
        for (Child& child : children_) {
            for (const Draft& draft : child.own.drafts) {
                const auto parent = member_of_label.find(parents_of(child, draft)[followed]);
                if (parent != member_of_label.end() && can_be_cut(draft)) {
                    below[parent->second].emplace_back(&child, draft.span);
                }
            }
        }
    }
    std::vector<std::pair<int64_t, Instant>> to_pass;
    for (const Child& child : children_) {
        for (const Instant start : child.starts) {
            if (start != *child.starts.begin()) {
                to_pass.emplace_back(child.number, start);
            }
        }
    }
    while (!to_pass.empty()) {
        const auto [number, start] = to_pass.back();
        to_pass.pop_back();
        for (const auto& [child, span] : below[number]) {
            if (span.contains(start) && child->starts.insert(start).second) {
                to_pass.emplace_back(child->number, start);
            }
        }
    }
}

// A cycle is complete at the start of one of its members' versions, so it is enough to walk up from each of those.
bool Follower::refuse_cycles(size_t followed) const {
    std::unordered_map<int64_t, const Child*> by_label;
    for (const Child& child : children_) {
        if (const auto label = parents_[followed].label_of_member.find(child.number);
            label != parents_[followed].label_of_member.end()) {
            by_label[label->second] = &child;
        }
    }
    const auto parent_at = [&](const Child* child, Instant tick) -> const Child* {
        const Draft* draft = draft_at(child->own.drafts, tick);
        const auto found =
            draft == nullptr || draft->tombstone ? by_label.end() : by_label.find(parents_of(*child, *draft)[followed]);
        return found == by_label.end() ? nullptr : found->second;
    };
    std::map<std::pair<int64_t, Instant>, const Child*> reached_from;
    for (const Child& first : children_) {
        for (const Instant tick : first.starts) {
            const Child* at = &first;
            if (reached_from.contains({first.number, tick})) {
                continue;
            }
            while (at != nullptr && reached_from.try_emplace({at->number, tick}, &first).second) {
                at = parent_at(at, tick);
            }
            if (at != nullptr && reached_from.at({at->number, tick}) == &first) {
                const Child* in_cycle = at;
                do {
                    listener_.refused(in_cycle->number, {Refusal::Reason::Cycle, tick});
                    in_cycle = parent_at(in_cycle, tick);
                } while (in_cycle != at);
                return true;
            }
        }
    }
    return false;
}

void Follower::cut(Child& child) const {
    std::vector<Draft> pieces;
    for (const Draft& whole : child.own.drafts) {
        pieces.push_back(whole);
        for (auto start = child.starts.upper_bound(whole.span.from);
             start != child.starts.end() && whole.span.contains(*start); ++start) {
            Draft& ended = pieces.back();
            ended.span.to = *start;
            const auto held =
                std::ranges::partition_point(whole.overwritten, [&](const auto& each) { return each.first < *start; });
            ended.values[Type1Current] = held == whole.overwritten.end() ? whole.values[Type1Current] : held->second;
            pieces.push_back({.span = {*start, whole.span.to}, .values = whole.values});
        }
    }
    child.drafts = deal_rows(std::move(pieces), child.member.versions, policy_);
    // Without events to go by, a closed row keeps the values that it had when it was current.
    for (Draft& draft : child.drafts) {
        const bool has_events = planner_ == plan_feed || (planner_ == plan_history && !child.member.observed.empty());
        if (!has_events && draft.origin != nullptr && draft.span.to && !draft.forced[Untracked] &&
            draft.values[Type2].label == draft.origin->values[Type2].label) {
            draft.values[Type1Current] = draft.origin->values[Type1Current];
        }
    }
}

// Gives the planned members their timelines as parents. Their new rows are inserted in this order.
void Follower::publish_timelines() {
    for (Parents& parents : parents_) {
        int64_t inserts = 0;
        for (const Child& child : children_) {
            const auto label = parents.label_of_member.find(child.number);
            for (const Draft& draft : child.drafts) {
                inserts += static_cast<int>(draft.origin == nullptr);
                if (label != parents.label_of_member.end() && !draft.withdrawn) {
                    // A row without a key is refused when its own member is planned.
                    const int64_t link = draft.origin == nullptr
                                             ? link_to_insert(inserts)
                                             : parents.link_of_row[draft.origin->id.value_or(VersionId())];
                    parents.timelines[label->second].push_back({draft.span.from, link});
                }
            }
        }
    }
}

void Follower::link(Child& child) {
    const Draft* before = nullptr;
    for (Draft& draft : child.drafts) {
        if (draft.withdrawn && draft.origin->span.is_empty()) {
            continue;
        }
        draft.links = parents_of(child, draft);
        for (size_t followed = 0; followed < draft.links.size(); ++followed) {
            int64_t& link = draft.links[followed];
            const auto timeline = parents_[followed].timelines.find(link);
            link = timeline == parents_[followed].timelines.end()
                       ? (link == no_parent ? no_parent : unknown_parent)
                       : std::prev(start_after(timeline->second, draft.span.from))->link;
        }
        // A deleted member follows nobody.
        draft.links = draft.tombstone && before != nullptr ? before->links : draft.links;
        before = draft.withdrawn ? nullptr : &draft;
    }
    try {
        MemberPlan plan = plan_towards(std::move(child.drafts), child.mended, child.member, policy_, counts_);
        plan.remember = std::move(child.own.remember);
        listener_.planned(child.number, child.member, plan);
    } catch (const Refusal& refusal) {
        listener_.refused(child.number, refusal);
    }
}

}  // namespace scd
