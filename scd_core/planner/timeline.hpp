#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "scd_core/planner/grain.hpp"
#include "scd_core/values/error.hpp"

// What the planner reads and writes. It never sees an attribute's value: only where the value is, and which are equal.
namespace scd {

// Attributes that change together.
enum Group : size_t {
    Type2,
    Type1,
    Type1Current,  // overwritten on the current version only
    Type0,
    Untracked,
};
inline constexpr std::array all_groups{Type2, Type1, Type1Current, Type0, Untracked};
inline constexpr std::array compared_groups{Type2, Type1, Type1Current, Type0};

// What a column keeps about its version, besides attributes. definition/roles.cpp says more about each.
enum Role : size_t {
    ValidFrom,
    ValidTo,
    CurrentFlag,
    DeletedFlag,
    InferredFlag,
    // The rest are numbers, which number_version works out.
    VersionNumber,
    DurableKey,
    role_count,
};
inline constexpr Role first_number = VersionNumber;
constexpr bool is_number(Role role) { return role >= first_number; }

template <typename Type>
using PerRole = std::array<Type, role_count>;

inline constexpr PerRole<Role> all_roles = [] {
    PerRole<Role> roles{};
    for (size_t at = 0; at < roles.size(); ++at) {
        roles[at] = static_cast<Role>(at);
    }
    return roles;
}();

// A value for each role that is a number.
struct Numbers {
    std::array<std::optional<int64_t>, role_count - first_number> values;

    std::optional<int64_t>& operator[](Role role) { return values[role - first_number]; }
    const std::optional<int64_t>& operator[](Role role) const { return values[role - first_number]; }
};

// Whatever the caller knows a stored row by. The planner only tells one from another, and hands them back.
enum class VersionId : int64_t {};

// The number of no captured row. A plan that names it writes NULL.
inline constexpr int64_t row_of_nulls = -1;

template <typename Type>
using PerGroup = std::array<Type, all_groups.size()>;

// A link says which row of a followed dimension a version points at. Above 0 it is the caller's number for a stored
// row. The first two of these are also the label of a followed member.
inline constexpr int64_t no_parent = 0;
inline constexpr int64_t unknown_parent = -1;
// The row that the same plan inserts in this place, counted from 1.
constexpr int64_t link_to_insert(int64_t place) { return unknown_parent - place; }

struct Values {
    int64_t row = 0;    // the captured row that holds them; 0 for none
    int64_t label = 0;  // within one member and group, equal labels mean equal values
};

struct Span {
    Instant from;
    std::optional<Instant> to;  // exclusive; empty while open

    [[nodiscard]] bool contains(Instant time) const { return time >= from && (!to || time < *to); }
    [[nodiscard]] bool is_empty() const { return to && *to <= from; }
    [[nodiscard]] bool is_before(const Span& other) const {
        return std::pair(from, to.value_or(Instant::max())) < std::pair(other.from, other.to.value_or(Instant::max()));
    }
    bool operator==(const Span&) const = default;
};

// A row of the dimension.
struct Version {
    std::optional<VersionId> id;
    Span span;
    bool flagged = true;  // the current flag as stored; without such a column, whether the span is open
    bool tombstone = false;
    bool inferred = false;
    bool stale = false;  // its computed values are out of date
    Numbers numbers;
    PerGroup<Values> values;
    bool is_adopted = false;     // no load added it: it was there before, or a backfill split it off
    bool looks_special = false;  // it may be an unknown member that the definition does not know of
    bool has_bad_day = false;    // its start or its end is a number that is no date, so its span is wrong
    // In a feed that is read from a horizon on: this version holds the first event that was read, or came before it.
    bool is_at_horizon = false;
    bool is_settled = false;
    bool is_of_format_1 = false;
    bool misconverted = false;   // it stands for these Type 2 values, but holds them as format 1 converted them
    std::vector<int64_t> links;  // for each followed dimension
};

// These numbers are stored in each dimension's memory table.
enum class EventKind {
    WholeState = -1,  // one whose NULLs are values, where an observed one's would mean "unchanged"
    State = 0,
    Delete = 1,
    FirstState = 2,  // a first version's own time, which @FirstValidFrom hides
    Forget = 3,      // what was remembered before this describes rows that are gone
    Absent = 4,      // a snapshot has no row for the member; never stored
};

// A Forget is stored under this time, so that a member's latest time shows whether it has one.
inline constexpr Instant time_of_forgetting = midnight(9999, 12, 31);

// A row of the source, or one that an earlier load remembered.
struct Event {
    EventKind kind = EventKind::State;
    std::optional<Instant> time;
    PerGroup<Values> values;
    PerGroup<bool> lacks{};        // remembered before the group's columns last changed
    std::optional<Instant> until;  // where the source ends this state
    int64_t rank = 0;              // by @Sequence, among the member's events

    [[nodiscard]] bool is_delete() const { return kind == EventKind::Delete || kind == EventKind::Absent; }
};

// A column that is labelled apart from the rest of its group, because its value may come from another row than theirs.
struct Lane {
    Group group = Type2;
    bool is_sparse = false;    // NULL in it means unchanged
    bool is_required = false;  // it allows no NULL
    bool is_link = false;      // it holds a followed dimension's key, and its label stands for that member
};

// Values that no captured row holds: those of `base`, but for each lane whose entry in `rows` is not 0.
struct Blend {
    int64_t base = 0;
    std::vector<int64_t> rows;
};

// A member's blends have the row numbers below row_of_nulls.
constexpr bool is_blend(int64_t row) { return row < row_of_nulls; }
constexpr size_t place_of_blend(int64_t row) { return static_cast<size_t>(row_of_nulls - 1 - row); }

// What lanes.hpp keeps about one member.
struct LaneLabels {
    struct OfRow {
        PerGroup<int64_t> rest{};    // of each group's columns that are no lanes
        std::vector<int64_t> lanes;  // NULL has the label 0
    };
    std::unordered_map<int64_t, OfRow> by_row;
    std::map<std::vector<int64_t>, int64_t> joint;  // a whole group's label, by those of its parts
    std::vector<Blend> blends;
};

struct Member {
    std::vector<Version> versions;
    std::vector<Event> observed;
    std::vector<Event> remembered;  // oldest load first
    std::vector<Event> formerly;    // the observed rows as format 1 converted them, while that matters
    // By captured row, a label for each column that a Type 3 column follows. NULL has the label 0.
    std::unordered_map<int64_t, std::vector<int64_t>> followed_labels;
    LaneLabels lanes;
};

// A column whose previous value a Type 3 column keeps.
struct FollowedColumn {
    Group group = Type2;
    bool is_versioned = true;  // its previous value is in an earlier version, and not lost to an overwrite
    std::optional<size_t> lane;
};

// An end this far past the clock is taken for an open end that the definition does not know of.
inline constexpr std::chrono::days beyond_real_ends{366};

// The times of the loaded snapshots around one that is restated.
struct Neighbours {
    std::optional<Instant> previous, next;
    bool is_replaced = false;  // one has the very same time
};

struct Policy {
    Grain grain;
    bool inclusive_ends = false;
    bool dated_by_source = false;
    bool tombstones = false;
    bool ignores_deletes = false;
    bool refuses_type0_changes = false;
    bool has_untracked = false;
    bool withdraws_rows = false;         // a correction can leave a row that covers no time
    bool fills_required_column = false;  // a backfill cannot leave NULL before the first value
    bool mends_last_end = true;          // a last version that ends before it starts gets one tick
    std::vector<FollowedColumn> followed_columns;
    std::vector<Lane> lanes;
    std::vector<Role> numbers;  // those that the dimension has
    std::optional<Instant> first_valid_from;
    Instant load_time;
    Neighbours neighbours;
    Instant clock = last_instant;
    Instant latest_change_time = last_instant;
    Instant latest_tick = last_instant;
};

// Where a Type 3 column's new value is.
struct PreviousValue {
    int64_t row = 0;          // 0 leaves the column as it is
    bool is_carried = false;  // it is that row's own Type 3 value, and not the value that it follows
};

struct Edit {
    enum class Action { Close, Rewrite, Insert };

    Action action = Action::Insert;
    std::optional<VersionId> id;  // the row to change; for an insert, the row that it follows or is split from
    Span span;
    bool moves_start = false;
    bool moves_end = false;
    bool tombstone = false;
    bool inferred = false;
    Numbers numbers;  // an empty one is yet to be issued to the member
    bool is_split = false;
    PerGroup<int64_t> rows{};                   // where each group's new values are; 0 leaves them
    std::vector<PreviousValue> previous;        // for each followed column, if any of them is written
    std::vector<std::optional<int64_t>> links;  // likewise for each followed dimension; an empty one stays
};

struct Counts {
    int64_t new_members = 0;
    int64_t new_versions = 0;
    int64_t expired = 0;
    int64_t overwritten = 0;
    int64_t changed_members = 0;  // those that had versions before
    int64_t deleted_members = 0;
    int64_t interrupted_members = 0;  // that a restated snapshot deletes at its own time
    int64_t mended = 0;
    int64_t unknown_ends = 0;  // last versions that a repair leaves ending before they start
    int64_t current_gain = 0;

    void add(const Counts& more, int64_t times = 1) {
        for (const auto count : {&Counts::new_members, &Counts::new_versions, &Counts::expired, &Counts::overwritten,
                                 &Counts::changed_members, &Counts::deleted_members, &Counts::interrupted_members,
                                 &Counts::mended, &Counts::unknown_ends, &Counts::current_gain}) {
            this->*count += more.*count * times;
        }
    }
    bool operator==(const Counts&) const = default;
};

// A version as the member should have it.
struct Draft {
    const Version* origin = nullptr;      // the existing row that becomes this version
    const Version* split_from = nullptr;  // the existing row that a new version is cut out of
    Span span;
    bool tombstone = false;
    bool inferred = false;
    PerGroup<Values> values;
    PerGroup<bool> forced{};  // write the group although its label is the same
    bool touched = false;     // rewrite the row although nothing in it differs
    bool withdrawn = false;   // it covers no time, and has no place among the member's versions
    std::vector<std::pair<Instant, Values>> overwritten;  // earlier Type1Current values, each with its end
    std::vector<int64_t> links;                           // empty leaves them as they are
};

struct MemberPlan {
    std::vector<Edit> edits;  // by start
    std::vector<Event> remember;
    std::vector<Draft> drafts;  // what the edits lead to; may be empty if there are none
};

// The member cannot be planned. The caller knows its key, and words the message.
struct Refusal {
    enum class Reason {
        Duplicate,
        NoTime,
        FutureTime,
        EndOfTime,
        UnknownOpenEnd,
        SeveralCurrent,
        BadKey,
        NoValueYet,
        Type0Changed,
        PushedIntoFuture,
        LowKey,
        BackwardRow,
        FutureEnd,
        NothingToKeep,
        Cycle,
        BadDay,
    };
    Reason reason;
    std::optional<Instant> time;
    VersionId id{};
    std::vector<int64_t> rows;  // the captured rows at fault, if the others could be planned without them
};

}  // namespace scd
