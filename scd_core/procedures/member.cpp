// The procedures that change one member throughout its history: erase, rename and merge.
#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/placeholder.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/overwrite.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/writes.hpp"
#include "scd_core/store/facts.hpp"
#include "scd_core/store/locks.hpp"
#include "scd_core/store/side_tables.hpp"
#include "scd_core/store/store_format.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct MemberCall : Call {
    std::string key;

    void add_member(Parameters& parameters) {
        add_dimension(parameters);
        parameters.add("Key", key, "The business key's value, or its values separated by commas.").required();
    }

    void add_rest(Parameters& parameters) {
        add_execute(parameters);
        add_lock_timeout(parameters);
        add_run_and_task(parameters);
    }
};

struct EraseCall : MemberCall {
    Assignments values;

    void declare(Parameters& parameters) {
        add_member(parameters);
        parameters.add("Values", values,
                       "column = expression, for the columns to overwrite. By default every attribute becomes NULL, or "
                       "a placeholder where it allows none.");
        add_rest(parameters);
    }
};

struct RenameCall : MemberCall {
    std::string to;

    void declare(Parameters& parameters) {
        add_member(parameters);
        parameters.add("To", to, "The new business key, which no member has.").required();
        add_rest(parameters);
    }
};

struct MergeCall : MemberCall {
    std::string into;

    void declare(Parameters& parameters) {
        add_member(parameters);
        parameters.add("Into", into, "The business key of the member whose durable key it takes.").required();
        add_rest(parameters);
    }
};

std::vector<Column> place_columns() {
    return {{"versions", bigint_type},
            {"journal_rows", bigint_type},
            {"remembered_events", bigint_type},
            {"rejects", bigint_type},
            {"failures", bigint_type}};
}

std::vector<Column> merge_columns() {
    return {{"versions", bigint_type}, {"fact_rows", bigint_type}, {"durable_key", bigint_type}};
}

// A key as a caller gave it.
struct NamedMember {
    SqlList key;
    std::string shown;
};

// What the three share. A preview does the work, and is rolled back.
class MemberChange {
public:
    MemberChange(Session& session, const MemberCall& call, std::string kind)
        : registration(lock_dimension(session, call.dimension, Intent::MayWrite)),
          binding(bind_visible(session, registration.definition)),
          session_(session),
          run_(session, registration, binding, {}, std::move(kind)) {}

    NamedMember member(const char* parameter, const std::string& typed) {
        NamedMember member{binding.key.typed(parameter, typed)};
        size_t at = 0;
        const Sql stored = sql::list(binding.key, [&](const Input& column) {
            const Sql& given = member.key[at++];
            const Sql value = sql::cast(given, column.type);
            return sql::as(column.type.is_text() ? sql::choose(value + " = " + given, value, "NULL") : value,
                           column.slot);
        });
        Row values;
        session_.query("SELECT " + stored, [&](const Row& row) { values = row; });
        if (std::ranges::any_of(values, is_null)) {
            fail("@{} does not fit the business key, which is {}.", parameter,
                 join(binding.key, ", ",
                      [](const Input& column) { return column.shown + " " + type_name(column.type); }));
        }
        member.shown = binding.key.show(values);
        return member;
    }

    [[nodiscard]] Sql versions_of(const NamedMember& member) const {
        return versions_where(binding, are_equal(binding.key.in("t"), member.key));
    }

    // It does not quote the key, which would then stay among the failures and in the log.
    void require_found(const char* parameter, int64_t places) const {
        if (places == 0) {
            fail("{} has no member with that @{}.", registration.name(), parameter);
        }
    }

    Report finish(std::vector<Column> columns, Row row, int64_t versions) {
        run_.entry.counts.overwritten = versions;
        run_.log.append(run_.entry);
        return {.results = {{std::move(columns), {std::move(row)}}}};
    }

    Report finish(const Overwritten& found, const Incidents& incidents) {
        require_found("Key", found.versions + found.images + found.events + incidents.rejects + incidents.failures);
        return finish(place_columns(),
                      {found.versions, found.images, found.events, incidents.rejects, incidents.failures},
                      found.versions);
    }

    Registration registration;
    const Binding binding;

private:
    Session& session_;
    Run run_;
};

const Field& erasable_field(const Binding& binding, const std::vector<OutsideField>& outside, const std::string& name) {
    for (const Input& input : binding.attributes) {
        if (same_name(input.name, name) && input.follows.empty() && !binding.identity.is(input)) {
            return input;
        }
    }
    for (const OutsideField& field : outside) {
        if (same_name(field.name, name) && field.is_written()) {
            return field;
        }
    }
    const bool in_control = binding.control && binding.control->find(name) != nullptr;
    fail(
        "@Values: {} is a key, or a column that is worked out from others, so it cannot be erased by itself. "
        "scd.RenameMember replaces a business key.",
        require_column(in_control ? *binding.control : binding.target, name).shown);
}

std::vector<FieldValue> erased_values(const Binding& binding, const std::vector<OutsideField>& outside,
                                      const Assignments& given) {
    std::vector<FieldValue> values;
    const auto value_of = [&](const std::string& name) {
        return std::ranges::find_if(values, [&](const FieldValue& each) { return same_name(each.field->name, name); });
    };
    for (const Assignment& each : *given) {
        if (value_of(each.column) != values.end()) {
            fail("@Values names {} twice.", each.column);
        }
        values.push_back({&erasable_field(binding, outside, each.column), each.expression});
    }
    for (const Input& input : binding.attributes) {
        if (!given && input.follows.empty() && !binding.identity.is(input)) {
            values.push_back({&input, input.nullable ? sql::cast("NULL", input.type) : placeholder_for(input, false)});
        } else if (const auto original = value_of(input.copy_of);
                   original != values.end() && value_of(input.name) == values.end()) {
            values.push_back({&input, original->value});
        }
    }
    for (const PreviousField& field : binding.previous) {
        if (value_of(field.of.name) != values.end()) {
            values.push_back({&field, sql::cast("NULL", field.type)});
        }
    }
    if (values.empty()) {
        fail("{} has no attribute to erase. scd.RenameMember replaces a business key.", binding.definition.name);
    }
    return values;
}

Report erase_member(Session& session, const EraseCall& call) {
    return session.transact(call.executes(), [&] {
        MemberChange change(session, call, "erase");
        const NamedMember member = change.member("Key", call.key);
        const std::vector<OutsideField> outside = change.binding.outside_fields();
        const Overwritten found =
            overwrite_member(session, change.binding, member.key, erased_values(change.binding, outside, call.values));
        clear_former_columns(session, change.binding, member.key);
        Report report = change.finish(found, erase_incidents(session, change.registration, member.shown));
        report.messages.push_back(fmt::format("Erase the member in {} too, or the next load brings its values back.",
                                              change.binding.definition.source->shown()));
        return report;
    });
}

// A feed remembers its parents by business key.
void rename_in_followers(Session& session, const Registration& parent, const NamedMember& from, const NamedMember& to) {
    for (const Registration& other : list_registrations(session)) {
        for (const Followed& followed : *other.definition.follows) {
            if (!other.definition.is_feed() || !same_name(followed.dimension, parent.name())) {
                continue;
            }
            const Binding child = bind_visible(session, other.definition);
            if (!may_use(session, "Loads", other.definition)) {
                fail("{} follows {}, so this login must be able to load that too.", other.name(), parent.name());
            }
            sql::Settings settings;
            SqlList names_it;
            for (const Input& extra : child.extras) {
                if (same_name(extra.finds, followed.column)) {
                    const Field column = side_column(extra, child.dialect);
                    const auto as_kept = [&](const SqlList& key) {
                        return sql::call("TRY_CAST", {sql::as(key.at(settings.size()), column.type)});
                    };
                    names_it.push_back(column.in("m") + " = " + as_kept(from.key));
                    settings.push_back({column.quoted(), as_kept(to.key)});
                }
            }
            session.execute(sql::update_rows(
                "m", settings, sql::lines({sql::as(memory_of(child), "m"), sql::where(sql::all_of(names_it))})));
        }
    }
}

Report rename_member(Session& session, const RenameCall& call) {
    return session.transact(call.executes(), [&] {
        MemberChange change(session, call, "rename");
        const Binding& binding = change.binding;
        const NamedMember from = change.member("Key", call.key);
        const NamedMember to = change.member("To", call.to);
        // A key that only its letter case tells from the old one is the member's own.
        const auto is_taken_in = [&](const Sql& table, const SqlList& key) {
            return session.exists(
                sql::lines({sql::as(table, "t"),
                            sql::where(sql::all_of({are_equal(key, to.key), sql::is_not(are_equal(key, from.key))}))}));
        };
        if (is_taken_in(binding.target.name, binding.key.in("t")) ||
            is_taken_in(memory_of(binding), binding.key.slots_in("t"))) {
            fail("{} is another member's key. scd.MergeMembers gives two members one durable key.", to.shown);
        }
        std::vector<FieldValue> values;
        for (const Input& column : binding.key) {
            values.push_back({&column, to.key[values.size()]});
        }
        const Overwritten found = overwrite_member(session, binding, from.key, values);
        rename_in_followers(session, change.registration, from, to);
        Report report = change.finish(found, rename_in_incidents(session, change.registration, from.shown, to.shown));
        report.messages.emplace_back(
            "Facts keep their surrogate keys. Change the business key in the source too, and in any facts that you "
            "will key again.");
        return report;
    });
}

int64_t merge_facts(Session& session, const MemberChange& change, const NamedMember& member, int64_t durable_key) {
    const Identity& identity = change.binding.identity;
    int64_t rows = 0;
    for (const KeyedFact& fact : keyed_facts(session, change.registration.id, change.binding)) {
        if (!fact.durable_key.empty() && require_table(session, fact.table).find(fact.durable_key) != nullptr) {
            const Sql column = sql::name(fact.durable_key);
            rows += session.execute(
                sql::update_rows("f", {{column, durable_key}},
                                 Sql(R"(
                {facts} AS f
                WHERE {differs} AND f.{key} IN (
                    {keys}))",
                                     {{"facts", fact.table},
                                      {"differs", sql::is_not("f." + column + " = " + durable_key)},
                                      {"key", sql::name(fact.column) + sql::collate(identity.column.collation)},
                                      {"keys", select(identity.in("t"), change.versions_of(member))}})));
        }
    }
    return rows;
}

std::vector<NamedMember> with_those_merged_into_it(Session& session, const MemberChange& change,
                                                   const NamedMember& member) {
    const Binding& binding = change.binding;
    const Sql durable = binding[DurableKey].value().in("t");
    const Sql is_other =
        sql::all_of({durable + " IN " + sql::subquery(select(durable, change.versions_of(member))),
                     are_not_null(binding.key.in("t")), sql::is_not(are_equal(binding.key.in("t"), member.key))});
    std::vector<NamedMember> members{member};
    session.query(select("DISTINCT " + sql::list(binding.key.in("t")), versions_where(binding, is_other)),
                  [&](const Row& key) { members.push_back({binding.key.constants(key)}); });
    return members;
}

Report merge_members(Session& session, const MergeCall& call) {
    return session.transact(call.executes(), [&] {
        MemberChange change(session, call, "merge");
        const std::optional<Field>& durable = change.binding[DurableKey];
        if (!durable) {
            fail("{} has no @DurableKey for the two members to share.", change.registration.name());
        }
        const NamedMember member = change.member("Key", call.key);
        int64_t versions = 0;
        std::optional<int64_t> durable_key;
        session.read(
            {{"COUNT_BIG(*)", &versions}, {sql::cast(sql::call("MIN", {durable->in("t")}), bigint_type), &durable_key}},
            change.versions_of(change.member("Into", call.into)));
        change.require_found("Into", versions);
        if (!durable_key) {
            fail("The member in @Into has no durable key yet. scd.RepairDimension gives it one.");
        }
        versions = 0;
        int64_t facts = 0;
        for (const NamedMember& each : with_those_merged_into_it(session, change, member)) {
            versions += overwrite_member(session, change.binding, each.key, {{&*durable, *durable_key}}).versions;
            facts += merge_facts(session, change, each, *durable_key);
            session.drop_temporaries();
        }
        change.require_found("Key", versions);
        return change.finish(merge_columns(), {versions, facts, *durable_key}, versions);
    });
}

}  // namespace

CoreProcedure erase_procedure() {
    return declare_procedure("EraseMember",
                             "Overwrites a member's values wherever the gateway keeps them. It cannot be undone.",
                             erase_member, place_columns());
}

CoreProcedure rename_procedure() {
    return declare_procedure("RenameMember",
                             "Gives a member, with all that is remembered of it, an unused business key.",
                             rename_member, place_columns());
}

CoreProcedure merge_procedure() {
    return declare_procedure("MergeMembers",
                             "Gives a member's versions, and its known facts, another member's durable key.",
                             merge_members, merge_columns());
}

}  // namespace scd
