#include "scd_core/sql/select_list.hpp"

namespace scd {
namespace {

void take(const Value& value, Value& into) { into = value; }
void take(const Value& value, int64_t& into) { into = to_integer(value).value_or(0); }
void take(const Value& value, bool& into) { into = to_integer(value).value_or(0) != 0; }
void take(const Value& value, std::string& into) { into = is_null(value) ? "" : to_text(value); }
void take(const Value& value, Instant& into) { into = to_instant(value).value_or(first_instant); }
void take(const Value& value, std::optional<int64_t>& into) { into = to_integer(value); }
void take(const Value& value, std::optional<Instant>& into) { into = to_instant(value); }

}  // namespace

SelectList& SelectList::add(Sql expression, Destination destination) {
    items_.push_back({std::move(expression), destination});
    return *this;
}

SelectList& SelectList::add_all(const SqlList& expressions, Row& values) {
    values.resize(expressions.size());
    for (size_t at = 0; at < expressions.size(); ++at) {
        add(expressions[at], &values[at]);
    }
    return *this;
}

SelectList& SelectList::top(int64_t rows) {
    top_ = Sql("TOP ({rows}) ", {{"rows", rows}});
    return *this;
}

Sql SelectList::sql() const { return top_ + sql::list(items_, &Item::expression); }

void SelectList::read(const Row& row) const {
    for (size_t at = 0; at < items_.size(); ++at) {
        std::visit([&](auto* into) { take(row.at(at), *into); }, items_[at].destination);
    }
}

std::optional<int64_t> to_integer(const Value& value) {
    if (const auto* exact = std::get_if<Decimal>(&value)) {
        return std::stoll(exact->digits);
    }
    return is_null(value) ? std::nullopt : std::optional(std::get<int64_t>(value));
}

std::optional<Instant> to_instant(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return parse_timestamp(*text).utc();
    }
    return is_null(value) ? std::nullopt : std::optional(std::get<Timestamp>(value).utc());
}

}  // namespace scd
