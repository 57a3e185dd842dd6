#pragma once

#include <deque>
#include <functional>
#include <set>

#include "scd_core/planner/planner.hpp"

// Under @Follows a version points at the version of its parent that is in effect, so it ends where the parent's next
// one starts. With a shop in Oslo until the 5th and in Bern from then, a clerk hired on the 1st has two versions.
//
// The planners know nothing of that. Such versions are folded into one before a planner sees them, and what it drafts
// is cut again at the parent's starts.
namespace scd {

// The members of one followed dimension, by their labels.
struct Parents {
    struct Start {
        Instant tick;
        int64_t link = no_parent;
    };
    // By time. The first version also stands for the time before it, and each lasts until the next, closed or not.
    std::unordered_map<int64_t, std::vector<Start>> timelines;

    // These are filled only when the dimension follows itself.
    bool is_own_dimension = false;
    std::unordered_map<int64_t, int64_t> label_of_member;  // by the number of a member that is being planned
    std::unordered_map<VersionId, int64_t> link_of_row;
};

class Follower {
public:
    struct Listener {
        std::function<void(int64_t number, const Member& member, MemberPlan& plan)> planned;
        std::function<void(int64_t number, const Refusal& refusal)> refused;
    };

    Follower(std::vector<Parents> parents, Planner planner, const Policy& policy, Counts& counts, Listener listener);

    // May take the member's contents. Where the dimension follows itself, no plan is known until `finish`.
    void add(int64_t number, Member& member);
    void finish();

private:
    struct Child {
        int64_t number = 0;
        Member member;
        MemberPlan own;  // as the planner drafts it, without the withdrawn rows
        int64_t mended = 0;
        std::set<Instant> starts;  // of its own versions and of its parents'
        std::vector<Draft> drafts;
    };

    void draft_uncut(Child& child);
    [[nodiscard]] std::vector<int64_t> parents_of(const Child& child, const Draft& draft) const;
    void add_stored_starts(Child& child) const;
    void pass_starts_down();
    [[nodiscard]] bool refuse_cycles(size_t followed) const;
    void cut(Child& child) const;
    void publish_timelines();
    void link(Child& child);

    std::vector<Parents> parents_;
    Planner planner_;
    const Policy& policy_;
    Counts& counts_;
    Listener listener_;
    std::deque<Child> children_;
};

}  // namespace scd
