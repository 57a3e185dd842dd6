#include "scd_core/pipeline/new_keys.hpp"

#include <algorithm>

namespace scd {
namespace {

constexpr int duplicate_in_index = 2601;
constexpr int duplicate_in_constraint = 2627;
// Below this, even a scan of the plan for each key is quick.
constexpr int64_t keys_worth_a_table = 500;

}  // namespace

NewKeys::NewKeys(Session& session, const Binding& binding, const Log& log, int64_t count)
    : session_(session), binding_(binding), column_(binding.identity.column), count_(count) {
    session.read({{sql::call("MAX", {column_.quoted()}), &above_}}, keys_above());
    if (is_supplied()) {
        return;
    }
    above_ = log.highest_key_used(above_);
    std::vector<int64_t> special = binding.identity.special_numbers;
    std::ranges::sort(special);
    for (const int64_t taken : special) {
        above_ = taken > *above_ && taken - *above_ <= count ? taken : above_;
    }
}

Sql NewKeys::keys_above() const {
    const Sql key = column_.quoted();
    return sql::lines({binding_.target.name, sql::where(sql::all_of({binding_.identity.is_ordinary(key),
                                                                     above_ ? key + " > " + *above_ : Sql()}))});
}

Sql NewKeys::given(const Sql& place) const { return is_supplied() ? Sql() : Sql(above_.value()) + " + " + place; }

std::string NewKeys::advice() const {
    return column_.identity ? "the IDENTITY is behind the highest key, DBCC CHECKIDENT mends that"
                            : fmt::format("the default of {} is behind the highest key, restart its sequence with {}",
                                          column_.shown, above_.value_or(0) + 1);
}

void NewKeys::explain(const WarehouseError& error) const {
    if (is_supplied() && (error.number == duplicate_in_index || error.number == duplicate_in_constraint)) {
        throw WarehouseError(error.number, fmt::format("{} (If {}.)", error.what(), advice()));
    }
}

KeyRange NewKeys::taken(const Sql& members) const {
    int64_t found = 0;
    int64_t first = 0;
    int64_t last = 0;
    session_.read({{"COUNT_BIG(*)", &found},
                   {sql::call("MIN", {column_.quoted()}), &first},
                   {sql::call("MAX", {column_.quoted()}), &last}},
                  keys_above());
    if (found == count_) {
        return {above_.value_or(first - 1), last};
    }
    const Value special =
        session_.value(Sql(R"(
            SELECT MIN({key})
            FROM {target} AS t
            JOIN {members} AS r ON {is_same_member}
            WHERE {is_special})",
                           {{"key", column_.in("t")},
                            {"members", sql::subquery(members)},
                            {"target", binding_.target.name},
                            {"is_same_member", are_equal(binding_.key.in("t"), binding_.key.slots_in("r"))},
                            {"is_special", binding_.identity.is_special(column_.in("t"))}}));
    if (!is_null(special)) {
        fail(
            "{} gave a new member the key {}, which @UnknownKey keeps for a special row. Add that row first, with EXEC "
            "scd.LoadUnknownMember '{}', or define another @UnknownKey.",
            binding_.target.name.shown(), to_text(special), binding_.definition.name);
    }
    fail("The {} new rows of {} did not get the next surrogate keys. Someone else may be inserting.{}", count_,
         binding_.target.name.shown(), is_supplied() ? fmt::format(" If {}.", advice()) : "");
}

Sql list_new_keys(Session& session, const Binding& binding, const KeyRange& range, int64_t count) {
    const Sql key = binding.identity.in("d");
    const Sql keys(R"(
        SELECT {key} AS scd_key, ROW_NUMBER() OVER (ORDER BY {key}) AS scd_order
            FROM {target} AS d
            WHERE {is_new})",
                   {{"key", key}, {"target", binding.target.name}, {"is_new", range.holds(binding.identity, key)}});
    if (!binding.dialect.plans_by_estimates || count < keys_worth_a_table) {
        return sql::as(sql::subquery(keys), "k");
    }
    // The range lies past the target's statistics, so it would be taken for one row and joined by nested loops.
    session.create_temporary("#scd_new_keys", "scd_key bigint NULL, scd_order bigint NULL");
    session.execute(sql::lines({"INSERT INTO #scd_new_keys (scd_key, scd_order)", keys}));
    return "#scd_new_keys AS k";
}

}  // namespace scd
