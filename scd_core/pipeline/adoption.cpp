#include "scd_core/pipeline/adoption.hpp"

#include <algorithm>

#include "scd_core/definition/mirrored.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/capture.hpp"
#include "scd_core/pipeline/parents.hpp"
#include "scd_core/store/registry.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

constexpr std::string_view to_confirm = "To do that, pass @Confirm = 'Y'.";

bool was_in(const Definition& earlier, Group group, const Field& field) {
    return contains_name(*earlier.attributes[group], field.name);
}

bool was_overwritten(const Definition& earlier, const Input& input) {
    const auto is_it = [&](const Assignment& pair) { return same_name(pair.column, input.name); };
    return was_in(earlier, Type1, input) || std::ranges::any_of(*earlier.type6, is_it) ||
           (was_in(earlier, Type0, input) && input.group == Type0 && !earlier.is_snapshot());
}

void guard_attributes(Session& session, const Binding& binding, const Definition& earlier, Problems& problems) {
    for (const Input& input : binding.attributes) {
        // In a feed, an event that is earlier than all others sets Type 0 on every version.
        const bool overwrites = input.group == Type1 || (input.group == Type0 && !binding.definition.is_snapshot());
        if (!overwrites || was_overwritten(earlier, input)) {
            continue;
        }
        const int type = input.group == Type0 ? 0 : input.copy_of.empty() ? 1 : 6;
        if (input.group == Type1 && was_in(earlier, Type2, input)) {
            problems.add("Moving {} from Type 2 to Type {} erases its history at the next load. {}", input.shown, type,
                         to_confirm);
        } else if (const auto members = name_members(session, binding.key, members_with_history(binding, input));
                   !members.empty()) {
            problems.add("Making {} Type {} erases its history: the versions of {} disagree on it. {}", input.shown,
                         type, members, to_confirm);
        }
    }
}

void guard_issued_numbers(Session& session, const Binding& binding, const Definition& earlier, Problems& problems) {
    for (const auto& [role, spec, field] : binding.numbers()) {
        if (!spec.is_issued() || same_name(*earlier.roles[role], field.name)) {
            continue;
        }
        const Sql disagreeing(
            R"(
                {versions} AS t
                GROUP BY {member}
                HAVING MIN({number}) < MAX({number}))",
            {{"versions", binding.versions()}, {"member", sql::list(binding.key.in("t"))}, {"number", field.in("t")}});
        if (const auto members = name_members(session, binding.key, binding.key.in("t"), disagreeing);
            !members.empty()) {
            problems.add("The versions of {} disagree on {}, and a load gives them all one {}. {}", members,
                         field.shown, spec.noun, to_confirm);
        }
    }
}

void guard_links(Session& session, const Reading& reading, const Definition& earlier, Problems& problems) {
    const Binding& binding = reading.binding;
    for (const Parent& parent : reading.source.parents) {
        const auto is_it = [&](const Followed& each) { return same_name(each.column, parent.link.name); };
        const Sql closed = misaligned_versions(binding, parent) + " AND NOT " + sql::subquery(binding.is_open("t"));
        if (const std::string members = std::ranges::any_of(*earlier.follows, is_it)
                                            ? ""
                                            : name_members(session, binding.key, binding.key.in("t"), closed);
            !members.empty()) {
            problems.add(
                "@Follows: in closed versions of {}, {} is not the key of the version of {} that was in effect "
                "throughout. A load would split those versions, or change it. {}",
                members, parent.link.shown, parent.link.follows, to_confirm);
        }
    }
}

// A history is whole, so a load withdraws the versions from before a member's first row.
void guard_older_versions(Session& session, const Reading& reading, Clock& clock, Problems& problems) {
    const Binding& binding = reading.binding;
    const Sql older(R"(
        {versions} AS t
        JOIN (SELECT {slots}, MIN(c.scd_time) AS scd_first
            FROM (
                {source_rows}) AS c
            GROUP BY {slots}) AS s ON {is_same_member}
        WHERE {end} <= s.scd_first)",
                    {{"versions", versions_in_effect(binding)},
                     {"slots", binding.key.slots()},
                     {"source_rows", capture_query(reading, clock)},
                     {"is_same_member", are_equal(binding.key.in("t"), binding.key.slots_in("s"))},
                     {"end", binding.plain_time(ValidTo, "t")}});
    if (const auto members = name_members(session, binding.key, binding.key.in("t"), older); !members.empty()) {
        problems.add(
            "The versions of {} go back further than the source does, and a history would withdraw those. To keep "
            "them, use @SourceKind = 'FEED'. {}",
            members, "To withdraw them, pass @Confirm = 'Y'.");
    }
}

void guard_current_table(Session& session, const Reading& reading, const TableName& table, Problems& problems) {
    const BusinessKey& key = reading.binding.key;
    const Sql strays(R"(
        {table} AS c
        WHERE {is_stray}
            AND NOT EXISTS (SELECT 1
                FROM {source} AS s
                WHERE s.scd_kind = 0 AND {is_same_member}))",
                     {{"table", table},
                      {"is_stray", is_stray_mirror(reading.binding)},
                      {"source", reading.rows()},
                      {"is_same_member", are_equal(key.in("c"), reading.converted_key())}});
    if (const std::string members = name_members(session, key, key.in("c"), strays); !members.empty()) {
        problems.add("@CurrentTable: a load would delete the rows of {} for {}, which are not live members. {}",
                     table.shown(), members, to_confirm);
    }
}

}  // namespace

void guard_existing_rows(Session& session, const Reading& reading, Clock& clock, const Definition& earlier,
                         bool has_rows, Problems& problems) {
    const Binding& binding = reading.binding;
    if (has_rows) {
        guard_attributes(session, binding, earlier, problems);
        guard_issued_numbers(session, binding, earlier, problems);
        guard_links(session, reading, earlier, problems);
        if (binding.definition.source_kind == SourceKind::History && earlier.source_kind != SourceKind::History) {
            guard_older_versions(session, reading, clock, problems);
        }
    }
    if (binding.current_table && !same_name(earlier.current_table.text, binding.definition.current_table.text)) {
        guard_current_table(session, reading, binding.current_table->name, problems);
    }
}

void refuse_shared_current_table(Session& session, const Definition& definition, Problems& problems) {
    for (const Registration& registration : list_registrations(session)) {
        const Definition& other = registration.definition;
        for (const auto* own : definition.written_tables()) {
            for (const auto* theirs : other.written_tables()) {
                if (other.name != definition.name &&
                    (own == &definition.current_table || theirs == &other.current_table) && *theirs &&
                    same_name(theirs->text, own->text)) {
                    problems.add("@{}: {} is the @{} of {}, and a load deletes from its current table.", own->parameter,
                                 own->meaning.shown(), theirs->parameter, other.name);
                }
            }
        }
    }
}

}  // namespace scd
