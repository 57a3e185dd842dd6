#include "scd_core/load/new_keys.hpp"

#include <algorithm>

namespace scd {
namespace {

constexpr int duplicate_in_index = 2601;
constexpr int duplicate_in_constraint = 2627;

}  // namespace

NewKeys::NewKeys(Session& session, const Dimension& dimension, int64_t count)
    : session_(session), dimension_(dimension), count_(count) {
    const std::string key = dimension.surrogate.quoted();
    above_ = to_integer(session.value(fmt::format("SELECT MAX({}) FROM {} WHERE {}", key,
                                                  dimension.target.name.quoted(), dimension.is_ordinary(key))));
    if (is_supplied()) {
        return;
    }
    above_ = highest_key_used(session, dimension.stored, above_);
    std::vector<int64_t> special = dimension.special_keys;
    std::ranges::sort(special);
    for (const int64_t taken : special) {
        above_ = taken > *above_ && taken - *above_ <= count ? taken : above_;
    }
}

std::optional<std::string> NewKeys::given(std::string_view place_sql) const {
    return is_supplied() ? std::nullopt : std::optional(fmt::format("{} + {}", above_.value(), place_sql));
}

std::string NewKeys::advice() const {
    return dimension_.surrogate.identity
               ? "the IDENTITY is behind the highest key, DBCC CHECKIDENT mends that"
               : fmt::format("the default of {} is behind the highest key, restart its sequence with {}",
                             dimension_.surrogate.shown, above_.value_or(0) + 1);
}

void NewKeys::explain(const WarehouseError& error) const {
    if (is_supplied() && (error.number == duplicate_in_index || error.number == duplicate_in_constraint)) {
        throw WarehouseError(error.number, fmt::format("{} (If {}.)", error.what(), advice()));
    }
}

KeyRange NewKeys::taken() const {
    const std::string key = dimension_.surrogate.quoted();
    const std::string table = dimension_.target.name.quoted();
    const Row found =
        session_
            .rows(fmt::format("SELECT COUNT_BIG(*), MIN({0}), MAX({0}) FROM {1} WHERE {2}{3}", key, table,
                              dimension_.is_ordinary(key), above_ ? fmt::format(" AND {} > {}", key, *above_) : ""))
            .at(0);
    if (to_integer(found[0]) == count_) {
        return {above_.value_or(to_integer(found[1]).value() - 1), to_integer(found[2])};
    }
    // A row that this load inserted has the business key of a captured row.
    const Value special = session_.value(fmt::format(
        "SELECT MIN({}) FROM {} AS t JOIN #scd_rows AS r ON {} WHERE {}", dimension_.surrogate.in("t"), table,
        dimension_.key_matches_slots("t", "r"), dimension_.is_special(dimension_.surrogate.in("t"))));
    if (!is_null(special)) {
        fail(
            "{} gave a new member the key {}, which @UnknownKey keeps for a special row. Add that row first, with EXEC "
            "scd.LoadUnknownMember '{}', or define another @UnknownKey.",
            dimension_.target.name.shown(), to_text(special), dimension_.stored.name);
    }
    fail("The {} new rows of {} did not get the next surrogate keys. Someone else may be inserting.{}", count_,
         dimension_.target.name.shown(), is_supplied() ? fmt::format(" If {}.", advice()) : "");
}

}  // namespace scd
