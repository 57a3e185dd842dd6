#pragma once

#include "scd_core/store/log.hpp"

namespace scd {

// The surrogate keys of the rows that one statement inserts. They come from the column's IDENTITY or default if it has
// one, and otherwise continue from the highest. Either way they must be the table's highest, so that a range names
// them.
class NewKeys {
public:
    // Before the insert.
    NewKeys(Session& session, const Binding& binding, const Log& log, int64_t count);

    // The key of the row in this place, counted from 1. Empty if the warehouse supplies it.
    [[nodiscard]] Sql given(const Sql& place) const;
    // Throws a clearer error, if the insert's may be about the keys.
    void explain(const WarehouseError& error) const;
    // After the insert. `members` is a query for the business keys, as slots, that the new rows have among them.
    [[nodiscard]] KeyRange taken(const Sql& members) const;

private:
    [[nodiscard]] bool is_supplied() const { return column_.identity || column_.has_default; }
    [[nodiscard]] Sql keys_above() const;
    [[nodiscard]] std::string advice() const;

    Session& session_;
    const Binding& binding_;
    const Field& column_;
    int64_t count_;
    std::optional<int64_t> above_;
};

// The `count` keys of the range, aliased k, as scd_key and scd_order. Keys rise in the order of insertion.
Sql list_new_keys(Session& session, const Binding& binding, const KeyRange& range, int64_t count);

}  // namespace scd
