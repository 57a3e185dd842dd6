#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/load/checks.hpp"
#include "scd_core/procedures/procedures.hpp"

namespace scd {
namespace {

// Of the rows that share a key, the earliest keeps it. Rows alike in key, member and dates cannot be told apart.
int64_t replace_bad_keys(Session& session, const Dimension& dimension) {
    const Field& key = dimension.surrogate;
    if (key.identity || dimension.control) {
        return 0;
    }
    std::vector<Field> traits(dimension.keys.begin(), dimension.keys.end());
    for (const auto& date : {dimension.valid_from, dimension.valid_to}) {
        if (date) {
            traits.push_back(*date);
        }
    }
    const std::string in_key_order = join(traits, ", ", [](const Field& field) { return field.in("t"); });
    const std::string by_age = dimension.valid_from ? fmt::format("{}, {}, {}", dimension.valid_from->in("t"),
                                                                  dimension.key_list("t"), dimension.valid_to->in("t"))
                                                    : in_key_order;
    traits.push_back(key);
    const std::string all_traits = join(traits, ", ", [](const Field& field) { return field.in("t"); });
    const int64_t highest =
        highest_key_used(session, dimension.stored,
                         session.count(fmt::format("SELECT MAX({}) FROM {} AS t", key.in("t"), dimension.versions())));
    session.create_temporary("#scd_rekeyed", "scd_new_key bigint NULL, " + join(traits, ", ", [](const Field& field) {
                                                 return fmt::format("{} {} NULL", field.quoted(),
                                                                    sql::declaration(field));
                                             }));
    session.execute(fmt::format(
        "INSERT INTO #scd_rekeyed SELECT {0} + ROW_NUMBER() OVER (ORDER BY {1}), {2} FROM (SELECT {2}, ROW_NUMBER() "
        "OVER (PARTITION BY {3} ORDER BY {4}) AS scd_place, "
        "COUNT(*) OVER (PARTITION BY {2}) AS scd_twins FROM {5} AS t) AS t WHERE (t.scd_place > 1 OR {3} IS NULL) AND "
        "t.scd_twins < 2",
        highest, in_key_order, all_traits, key.in("t"), by_age, dimension.versions()));
    const std::span rest = std::span(traits).subspan(dimension.keys.size());
    return session.execute(fmt::format(
        "UPDATE t SET {} = r.scd_new_key FROM {} AS t JOIN #scd_rekeyed AS r ON {} AND {}", key.quoted(),
        dimension.target.name.quoted(), dimension.keys_match("t", "r"),
        join(rest, " AND ", [](const Field& field) { return sql::same(field.operand("t"), field.operand("r")); })));
}

// The members with a mendable fault, but for those whose rows cannot be addressed by key.
Dimension faulty_members(const Dimension& dimension) {
    const std::string keys = dimension.keys_as_slots("t");
    std::vector<std::string> faulty;
    std::string unaddressable;
    std::string rewrite_when;
    for (const Check& check : checks_of_versions(dimension)) {
        if (check.violators.empty()) {
            continue;
        }
        const std::string members = fmt::format("SELECT {} FROM {}", keys, check.violators);
        if (check.is_mendable) {
            faulty.push_back(members);
        } else if (contains_name({"null_keys", "shared_keys", "missing_control_rows"}, check.name)) {
            unaddressable += " EXCEPT " + members;
        }
        if (check.name == "stale_hashes") {
            rewrite_when = fmt::format("{0} IN (SELECT {0} FROM {1})", dimension.surrogate.in("t"), check.violators);
        }
    }
    Dimension mending = dimension.with_key_source(fmt::format(
        "SELECT * FROM ({}) AS faulty WHERE {}{}", join(faulty, " UNION "),
        join(dimension.keys, " AND ", [](const Input& key) { return key.slot + " IS NOT NULL"; }), unaddressable));
    mending.rewrite_when = rewrite_when;
    return mending;
}

}  // namespace

std::vector<Column> repair_columns() {
    return {{"keys_replaced", int_type}, {"members", int_type}, {"updated_versions", int_type}};
}

Report repair_dimension(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&] {
        Dimension dimension = resolve_without_source(session, lock_dimension(session, call));
        Report report;
        // The mending is planned by key, so a preview replaces the keys too, and rolls that back.
        const int64_t replaced = replace_bad_keys(session, dimension);
        if (replaced > 0) {
            Change rekeying(session, dimension, call, "rekey");
            rekeying.entry.changed = true;
            rekeying.entry.counts.overwritten = replaced;
            append_entry(session, dimension.stored, rekeying.entry);
            report.messages.emplace_back(
                "Facts that hold a shared key need scd.AssignFactKeys again. Replaced keys cannot be undone.");
        }
        Change change(session, dimension, call, "repair");
        change.policy.mends_last_end = call.yes("CloseUnknownEnds");
        const Dimension mending = faulty_members(dimension);
        change.plan(mending, plan_repair, capture(session, mending, change.clock, ""), Recall::Nothing);
        report.outputs = {replaced, change.entry.counts.changed_members,
                          change.planned().closes() + change.planned().rewrites()};
        report.results.push_back({repair_columns(), {report.outputs}});
        if (const int64_t unknown = change.entry.counts.unknown_ends; unknown > 0) {
            report.messages.push_back(
                fmt::format("{} members' last versions end before they start, and nothing says when they really ended. "
                            "@CloseUnknownEnds = 'Y' ends each one tick after its start.",
                            unknown));
        }
        change.finish(report);
        report.messages.emplace_back(call.yes("Execute")
                                         ? "scd.CheckDimension shows what is left: faults without one right answer."
                                         : "This is a preview. To write it, pass @Execute = 'Y'.");
        return report;
    });
}

}  // namespace scd
