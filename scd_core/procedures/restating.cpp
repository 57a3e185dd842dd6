#include "scd_core/procedures/restating.hpp"

#include "scd_core/sql/quoting.hpp"
#include "scd_core/store/facts.hpp"
#include "scd_core/store/store_format.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

std::string call_that_keys(const std::string& dimension, const KeyedFact& fact) {
    if (fact.business_key.empty()) {
        return "Key them again, or load the dimension that they belong to.";
    }
    const auto named = [](const char* parameter, const std::string& text) {
        return text.empty() ? "" : fmt::format(", @{} = {}", parameter, sql::quote_text(text));
    };
    return fmt::format("Key them again: EXEC scd.AssignFactKeys '{}'{}{}{}{}{};", dimension,
                       named("Fact", fact.table.quoted()), named("FactKey", sql::quote_name(fact.column)),
                       named("FactBusinessKey", fact.business_key), named("FactTime", fact.time),
                       named("FactDurableKey", fact.durable_key.empty() ? "" : sql::quote_name(fact.durable_key)));
}

}  // namespace

void refuse_restatement(const Binding& binding) {
    if (!binding[ValidFrom]) {
        fail("{} has no @ValidFrom, so it has no past in which to restate a snapshot.", binding.definition.name);
    }
    if (binding.definition.delete_scope) {
        fail(
            "Under @DeleteScope the next snapshot may be of another scope, so nothing says how long a restated one "
            "holds. Undo the later loads, and load them again in order.");
    }
}

void name_facts_to_key(Session& session, int64_t dimension_id, const Binding& binding, const Plan& plan,
                       Report& report) {
    if (plan.closes + plan.rewrites + plan.inserts == 0) {
        return;
    }
    const Identity& identity = binding.identity;
    const auto keys_of = [&](int64_t count, const Sql& rows) {
        return sql::only_if(count > 0, select(identity.in("t"), sql::as(binding.versions(), "t") + " JOIN " + rows +
                                                                    " ON " + binding.points_at("p", "t")));
    };
    const Sql outdated =
        sql::lines({keys_of(plan.closes, plan.closed_rows), keys_of(plan.rewrites, plan.rewritten_rows),
                    sql::only_if(plan.inserts > 0, "SELECT " + identity.unknown_key())},
                   "UNION ALL");
    for (const KeyedFact& fact : keyed_facts(session, dimension_id, binding)) {
        const std::optional<int64_t> rows =
            !may_read(session, fact.table)
                ? std::nullopt
                : std::optional(
                      session.count(Sql(R"(
                {facts} AS f
                WHERE f.{key} IN (
                    {outdated}))",
                                        {{"facts", fact.table},
                                         {"key", sql::name(fact.column) + sql::collate(identity.column.collation)},
                                         {"outdated", outdated}})));
        if (rows != 0) {
            report.messages.push_back(fmt::format(
                "In {} of {}, {} holds the key of a version that this changes, or of the unknown member. {}",
                rows ? counted(*rows, "row") : "some rows", fact.table.shown(), fact.column,
                call_that_keys(binding.definition.name, fact)));
        }
    }
}

}  // namespace scd
