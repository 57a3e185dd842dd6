#include "scd_core/load/adoption.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/conventions.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/mirror.hpp"
#include "scd_core/load/narrow.hpp"

namespace scd {
namespace {

bool was_in(const Arguments& earlier, const char* parameter, const Field& field) {
    return contains_name(parse_names(earlier.text(parameter)), field.name);
}

bool was_overwritten(const Arguments& earlier, const Input& input) {
    const auto is_it = [&](const Assignment& pair) { return same_name(pair.column, input.name); };
    return was_in(earlier, "Type1", input) || std::ranges::any_of(parse_assignments(earlier.text("Type6")), is_it) ||
           (was_in(earlier, "Type0", input) && input.group == Type0 && earlier.text("SourceKind") == "FEED");
}

std::vector<Row> first_keys(Session& session, const std::string& query) {
    return session.rows(fmt::format("SELECT TOP ({}) * FROM ({}) AS members", keys_shown + 1, query));
}

void guard_history(Session& session, const Dimension& dimension, const Arguments& earlier, Problems& problems) {
    for (const Input& input : dimension.attributes) {
        // In a feed, an event that is earlier than all others sets Type 0 on every version.
        if ((input.group != Type1 && !(input.group == Type0 && dimension.is_feed)) || was_overwritten(earlier, input)) {
            continue;
        }
        const std::string_view type = input.group == Type0 ? "0" : input.mirrors.empty() ? "1" : "6";
        if (input.group == Type1 && was_in(earlier, "Type2", input)) {
            problems.add(
                "Moving {} from Type 2 to Type {} erases its history at the next load. To do that, pass @Confirm = "
                "'Y'.",
                input.shown, type);
        } else if (const auto keys = first_keys(session, members_with_history(dimension, input)); !keys.empty()) {
            problems.add(
                "Making {} Type {} erases its history: the versions of {} disagree on it. To do that, pass @Confirm = "
                "'Y'.",
                input.shown, type, dimension.show_keys(keys));
        }
    }
    if (const auto& key = dimension.durable_key; key && !was_in(earlier, "DurableKey", *key)) {
        const auto keys =
            first_keys(session, fmt::format("SELECT {0} FROM {1} AS t GROUP BY {0} HAVING MIN({2}) < MAX({2})",
                                            dimension.key_list("t"), dimension.versions(), key->in("t")));
        if (!keys.empty()) {
            problems.add(
                "The versions of {} disagree on {}, and a load gives them all one durable key. To do that, pass "
                "@Confirm = 'Y'.",
                dimension.show_keys(keys), key->shown);
        }
    }
}

void guard_current_table(Session& session, const Dimension& dimension, Problems& problems) {
    const auto keys = first_keys(
        session,
        fmt::format(
            "SELECT {} FROM {} AS c WHERE {} AND NOT EXISTS (SELECT 1 FROM {} AS s WHERE s.scd_kind = 0 AND {})",
            dimension.key_list("c"), dimension.current_table->name.quoted(), is_stray_mirror(dimension),
            mapped_source(dimension), source_key_matches(dimension, [](const Input& key) { return key.in("c"); })));
    if (!keys.empty()) {
        problems.add(
            "@CurrentTable: a load would delete the rows of {} for {}, which are not live members. To do that, pass "
            "@Confirm = 'Y'.",
            dimension.current_table->name.shown(), dimension.show_keys(keys));
    }
}

}  // namespace

void guard_existing_rows(Session& session, const Dimension& dimension, const Arguments& earlier, bool has_rows,
                         Problems& problems) {
    if (has_rows) {
        guard_history(session, dimension, earlier, problems);
    }
    if (dimension.current_table && !same_name(earlier.text("CurrentTable"), dimension.setting("CurrentTable"))) {
        guard_current_table(session, dimension, problems);
    }
}

void refuse_shared_current_table(Session& session, const Dimension& dimension, Problems& problems) {
    for (const StoredDefinition& other : list_definitions(session)) {
        for (const std::string own : {"Target", "ControlTable", "CurrentTable"}) {
            for (const std::string theirs : {"Target", "ControlTable", "CurrentTable"}) {
                if (other.name != dimension.stored.name && (own == "CurrentTable" || theirs == "CurrentTable") &&
                    other.arguments.has(theirs) && same_name(other.arguments.text(theirs), dimension.setting(own))) {
                    problems.add("@{}: {} is the @{} of {}, and a load deletes from its current table.", own,
                                 parse_table_name(dimension.setting(own)).shown(), theirs, other.name);
                }
            }
        }
    }
}

}  // namespace scd
