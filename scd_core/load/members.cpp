#include "scd_core/load/members.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/definition/syntax.hpp"

namespace scd {
namespace {

enum Flag : int64_t { Exists = 1, Open = 2, Flagged = 4, Tombstone = 8, Inferred = 16, Stale = 32, Differs = 64 };

std::string flag_if(const std::string& condition, int64_t flag) {
    return fmt::format("CASE WHEN {} THEN {} ELSE 0 END", condition, flag);
}

// Start, key, end, flags, version number and durable key of the version aliased t.
std::vector<std::string> version_columns(const Dimension& dimension) {
    const auto number = [](const std::optional<Field>& field) {
        return fmt::format("CAST({} AS bigint)", field ? field->in("t") : "NULL");
    };
    std::vector<std::string> flags{flag_if(dimension.keys[0].in("t") + " IS NOT NULL", Exists),
                                   flag_if(dimension.is_open("t"), Open), flag_if(dimension.is_flagged("t"), Flagged)};
    if (dimension.deleted_flag) {
        flags.push_back(flag_if(is_set(dimension.deleted_flag, "t"), Tombstone));
    }
    if (dimension.inferred_flag) {
        flags.push_back(flag_if(is_set(dimension.inferred_flag, "t"), Inferred));
    }
    if (!dimension.rewrite_when.empty()) {
        flags.push_back(flag_if(dimension.rewrite_when, Stale));
    }
    return {dimension.plain_time(dimension.valid_from, "t"),
            dimension.control ? "CAST(t.scd_control_key AS bigint)" : number(dimension.surrogate),
            dimension.plain_time(dimension.valid_to, "t"),
            join(flags, " + "),
            number(dimension.version_number),
            number(dimension.durable_key)};
}

// Reads those columns. A start of NULL means since ever.
Version read_version(const Dimension& dimension, const Value* cells) {
    const int64_t flags = *to_integer(cells[3]);
    const Grain& grain = dimension.grain;
    Version version{.key = to_integer(cells[1]),
                    .span = {grain.floor(to_instant(cells[0]).value_or(first_instant))},
                    .flagged = (flags & Flagged) != 0,
                    .tombstone = (flags & Tombstone) != 0,
                    .inferred = (flags & Inferred) != 0,
                    .stale = (flags & Stale) != 0,
                    .number = to_integer(cells[4]),
                    .durable_key = to_integer(cells[5])};
    if ((flags & Open) == 0) {
        const Instant end = *to_instant(cells[2]);
        version.span.to = dimension.inclusive_ends ? grain.next(end) : grain.floor(end);
    }
    return version;
}

Event read_event(const Value& kind, const Value& time, int64_t row) {
    Event event{static_cast<EventKind>(*to_integer(kind)), to_instant(time)};
    event.values.fill({row, 0});
    return event;
}

// Gathers rows until the member's number, in their first column, changes.
void gather(Session& session, const std::string& query, const std::function<void(const Row&, Member&)>& add,
            const MemberConsumer& consume) {
    Member member;
    int64_t number = 0;
    const auto finish = [&] {
        if (number != 0) {
            consume(number, member);
        }
        member.versions.clear();
        member.observed.clear();
        member.remembered.clear();
        member.formerly.clear();
        member.followed_labels = {};
    };
    session.query(query, [&](const Row& row) {
        if (*to_integer(row[0]) != number) {
            finish();
            number = *to_integer(row[0]);
        }
        add(row, member);
    });
    finish();
}

// The first captured row of each member, aliased r. It is written as a range, which optimizers do not take to be rare.
constexpr std::string_view first_rows = "r.scd_row <= r.scd_member";

int64_t add_versions(Session& session, const Dimension& dimension, int64_t rows) {
    return session.execute(fmt::format(
        "INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_time, scd_key, scd_end, scd_flags, "
        "scd_number, scd_durable, {}{}) "
        "SELECT {} + ROW_NUMBER() OVER (ORDER BY r.scd_member), r.scd_member, {}, {}, {}{} FROM #scd_rows AS "
        "r JOIN {} AS t ON {} WHERE {}",
        join(dimension.inputs(), ", ", &Input::slot),
        join(dimension.previous, "", [](const PreviousField& field) { return ", " + field.slot; }), rows,
        static_cast<int>(Part::Version), join(version_columns(dimension), ", "),
        join(dimension.inputs(), ", ", [](const Input* input) { return input->in("t"); }),
        join(dimension.previous, "", [](const PreviousField& field) { return ", " + field.in("t"); }),
        dimension.versions(), dimension.key_matches_slots("t", "r"), first_rows));
}

// Row numbers give the order in which things were remembered. A load's Forget comes before its other events.
constexpr std::string_view memory_order = "m.scd_load, m.scd_kind DESC";

std::string join_memory(const Dimension& dimension, const LogSummary& log) {
    return fmt::format("JOIN {} AS m ON {}{}", memory_of(dimension.stored, dimension.engine),
                       dimension.slots_match("m", "r"),
                       log.fresh_start > 0 ? fmt::format(" AND m.scd_load >= {}", log.fresh_start) : "");
}

void add_remembered(Session& session, const Dimension& dimension, const LogSummary& log, int64_t rows) {
    const std::vector<const Input*> kept = remembered_inputs(dimension);
    session.execute(fmt::format(
        "INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_number{}) SELECT {} + "
        "ROW_NUMBER() OVER (ORDER BY {}), r.scd_member, {}, m.scd_kind, m.scd_time, m.scd_load{} FROM #scd_rows AS r "
        "{} WHERE {}",
        join(kept, "", [](const Input* input) { return ", " + input->slot; }), rows, memory_order,
        static_cast<int>(Part::Remembered),
        join(kept, "", [&](const Input* input) { return ", " + side_column(*input, dimension.engine).in("m"); }),
        join_memory(dimension, log), first_rows));
}

// No rank is 0.
constexpr Values all_nulls{.row = row_of_nulls, .label = 0};

std::string label_of(const std::vector<const Input*>& inputs, bool marks_nulls) {
    if (inputs.empty()) {
        return "0";
    }
    const std::string rank = fmt::format(
        "DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY {})",
        join(inputs, ", ", [](const Input* input) { return join(sql::exact_order(input->captured("r")), ", "); }));
    const auto is_null = [](const Input* input) { return input->captured("r").sql + " IS NULL"; };
    return !marks_nulls
               ? rank
               : fmt::format("CASE WHEN {} THEN {} ELSE {} END", join(inputs, " AND ", is_null), all_nulls.label, rank);
}

// A feed's untracked values are labelled too, since an event that differs only in them is a correction.
// Not so a value that does not come from the source's row, such as the run's id.
std::vector<const Input*> labelled_inputs(const Dimension& dimension, Group group) {
    std::vector<const Input*> inputs = dimension.inputs_of(group);
    if (group == Untracked) {
        std::erase_if(inputs, [&](const Input* input) {
            const auto is_read = [&](const TableColumn& column) { return mentions(input->source.sql, column.name); };
            return !dimension.is_feed || std::ranges::none_of(dimension.source_table.columns, is_read);
        });
    }
    return inputs;
}

// For each group, and then for each column that a Type 3 column follows.
std::string labels_of(const Dimension& dimension, Recall recall) {
    return join(
               all_groups, ", ",
               [&](Group group) { return label_of(labelled_inputs(dimension, group), recall == Recall::RowOfNulls); }) +
           join(dimension.previous, "",
                [&](const PreviousField& field) { return ", " + label_of({&dimension.input_for(field.of)}, true); });
}

// Here, and not in the query, which would have to sort everything once more.
void put_in_row_order(std::vector<Event>& events) {
    std::ranges::sort(events, {}, [](const Event& event) { return event.values[Type2].row; });
}

}  // namespace

bool remembers_starts(const Dimension& dimension) {
    return dimension.valid_from && (dimension.first_valid_from || dimension.inferred_flag ||
                                    (dimension.change_time && dimension.grain.is_coarse()));
}

void read_members_by_comparison(Session& session, const Dimension& dimension, const LogSummary& log,
                                const MemberConsumer& consume) {
    std::vector<std::string> columns = version_columns(dimension);
    for (const Group group : compared_groups) {
        if (const auto inputs = dimension.inputs_of(group); !inputs.empty()) {
            const std::string same = join(inputs, " AND ", [](const Input* input) {
                return sql::same(input->operand("t"), input->captured("r"));
            });
            columns[3] += fmt::format(" + CASE WHEN {} THEN 0 ELSE {} END", same, Differs << group);
        }
    }
    // Only an open version needs the memory, and then comes once for each remembered row.
    const bool recalls = remembers_starts(dimension);
    const std::string memory = fmt::format(" LEFT {} AND {}", join_memory(dimension, log), dimension.is_open("t"));
    const std::string query = fmt::format(
        "SELECT r.scd_member, r.scd_kind, r.scd_time, {}{} FROM #scd_rows AS r LEFT JOIN {} AS t ON {}{} ORDER BY "
        "r.scd_member{}",
        join(columns, ", "), recalls ? ", m.scd_kind, m.scd_time" : "", dimension.versions(),
        dimension.key_matches_slots("t", "r"), recalls ? memory : "",
        recalls ? fmt::format(", {}, {}", dimension.surrogate.in("t"), memory_order) : "");
    gather(
        session, query,
        [&](const Row& row, Member& member) {
            if (member.observed.empty()) {
                member.observed.push_back(read_event(row[1], row[2], *to_integer(row[0])));
            }
            const int64_t flags = *to_integer(row[6]);
            if ((flags & Exists) == 0) {
                return;
            }
            Version version = read_version(dimension, &row[3]);
            for (const Group group : compared_groups) {
                version.values[group].label = flags & (Differs << group);
            }
            const bool has_memory = recalls && !is_null(row[9]);
            const bool is_repeat = has_memory && !member.remembered.empty() &&
                                   member.versions.back().key == version.key &&
                                   member.versions.back().span == version.span;
            if (!is_repeat) {
                member.versions.push_back(version);
            }
            if (has_memory) {
                member.remembered.push_back(read_event(row[9], row[10], 0));
            }
        },
        consume);
}

void read_members_by_rank(Session& session, const Dimension& dimension, const LogSummary& log, int64_t captured_rows,
                          Recall recall, const MemberConsumer& consume) {
    const int64_t rows = captured_rows + add_versions(session, dimension, captured_rows);
    if (recall == Recall::Memory) {
        add_remembered(session, dimension, log, rows);
    }
    const std::string query = fmt::format(
        "SELECT r.scd_member, r.scd_row, r.scd_part, r.scd_kind, r.scd_time, r.scd_key, r.scd_end, r.scd_flags, "
        "r.scd_number, r.scd_durable, {} FROM #scd_rows AS r ORDER BY r.scd_member",
        labels_of(dimension, recall));
    constexpr size_t first_label = 10;
    gather(
        session, query,
        [&](const Row& row, Member& member) {
            const int64_t number = *to_integer(row[1]);
            PerGroup<Values> values;
            for (const Group group : all_groups) {
                values[group] = {number, *to_integer(row[first_label + group])};
            }
            for (size_t at = first_label + all_groups.size(); at < row.size(); ++at) {
                member.followed_labels[number].push_back(*to_integer(row[at]));
            }
            const auto part = static_cast<Part>(*to_integer(row[2]));
            if (part == Part::Version) {
                member.versions.emplace_back(read_version(dimension, &row[4])).values = values;
                return;
            }
            auto& events = part == Part::Observed     ? member.observed
                           : part == Part::Remembered ? member.remembered
                                                      : member.formerly;
            Event& event = events.emplace_back(read_event(row[3], row[4], 0));
            event.values = values;
            for (const Group group : all_groups) {
                // A remembered row's number is its load's.
                event.lacks[group] = part == Part::Remembered && to_integer(row[8]) <= log.outdated[group];
            }
        },
        [&](int64_t number, Member& member) {
            put_in_row_order(member.observed);
            put_in_row_order(member.remembered);
            if (recall == Recall::RowOfNulls) {
                member.remembered.emplace_back().values.fill(all_nulls);
            }
            consume(number, member);
        });
}

}  // namespace scd
