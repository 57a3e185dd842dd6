#include "scd_core/sql/sql.hpp"

#include <algorithm>
#include <stdexcept>

#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

constexpr size_t line_width = 100;
constexpr size_t indent_width = 4;

size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(' '), line.size()); }

// A template of several lines starts with a line break, and has the margin of its first line.
std::vector<std::string_view> lines_of(std::string_view pattern) {
    if (!pattern.starts_with('\n')) {
        return {pattern};
    }
    const size_t margin = indent_of(pattern.substr(1));
    std::vector<std::string_view> lines;
    while (!pattern.empty()) {
        const std::string_view line = pattern.substr(1, pattern.find('\n', 1) - 1);
        lines.push_back(line.substr(std::min(margin, indent_of(line))));
        pattern.remove_prefix(line.size() + 1);
    }
    return lines;
}

}  // namespace

Sql::Sql(const char* text_in_our_source) {
    if (*text_in_our_source != '\0') {
        const std::vector<std::string_view> lines = lines_of(text_in_our_source);
        lines_.assign(lines.begin(), lines.end());
    }
}

Sql::Sql(const char* pattern, std::initializer_list<Hole> holes) {
    std::vector<bool> is_used(holes.size());
    for (std::string_view rest : lines_of(pattern)) {
        const size_t indent = indent_of(rest);
        lines_.emplace_back();
        for (size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
            const std::string_view name = rest.substr(open + 1, rest.find('}', open) - open - 1);
            const auto* hole = std::ranges::find(holes, name, &Hole::name);
            if (hole == holes.end()) {
                throw std::logic_error("Nothing fills {" + std::string(name) + "} in: " + pattern);
            }
            is_used[static_cast<size_t>(hole - holes.begin())] = true;
            lines_.back() += rest.substr(0, open);
            const std::vector<std::string>& filling = hole->filling.lines_;
            const bool hangs_already = filling.size() > 1 && std::all_of(filling.begin() + 1, filling.end(), indent_of);
            append(hole->filling, indent + (lines_.back().size() == indent || hangs_already ? 0 : indent_width));
            rest.remove_prefix(open + name.size() + 2);
        }
        lines_.back() += rest;
        if (indent_of(lines_.back()) == lines_.back().size()) {
            lines_.pop_back();
        }
    }
    if (std::ranges::count(is_used, false) > 0) {
        throw std::logic_error(std::string("A filling has no hole in: ") + pattern);
    }
}

Sql::Sql(Instant time) : lines_{sql::literal(Timestamp{time})} {}
Sql::Sql(const SqlType& type) : lines_{type_name(type)} {}
Sql::Sql(const TableName& table) : lines_{table.quoted()} {}

Sql Sql::trusted(std::string text) {
    Sql sql;
    if (!text.empty()) {
        sql.lines_.push_back(std::move(text));
    }
    return sql;
}

std::string Sql::text() const {
    std::string text;
    for (const std::string& line : lines_) {
        text.append(text.empty() ? "" : "\n").append(line);
    }
    return text;
}

void Sql::append(const Sql& more, size_t indent) {
    for (size_t at = 0; at < more.lines_.size(); ++at) {
        (at == 0 ? lines_.back() : lines_.emplace_back(indent, ' ')) += more.lines_[at];
    }
}

Sql& Sql::operator+=(const Sql& more) {
    if (empty()) {
        lines_ = more.lines_;
    } else {
        append(more, indent_of(lines_.back()));
    }
    return *this;
}

Sql& Sql::add_line(const Sql& more) {
    lines_.insert(lines_.end(), more.lines_.begin(), more.lines_.end());
    return *this;
}

Sql Sql::join(const std::vector<Sql>& parts, std::string_view after_each, std::string_view before_next) {
    Sql joined;
    bool follows_one_line = false;
    for (const Sql& part : parts) {
        if (part.empty()) {
            continue;
        }
        const bool is_one_line = part.lines_.size() == 1;
        if (joined.empty()) {
            joined = part;
        } else {
            std::string& last = joined.lines_.back().append(after_each);
            const bool fits = follows_one_line && is_one_line && last.size() + part.lines_[0].size() <= line_width;
            (fits ? last.append(" ") : joined.lines_.emplace_back()).append(before_next);
            joined.append(part, 0);
        }
        follows_one_line = is_one_line;
    }
    return joined;
}

namespace sql {
namespace {

// A warehouse parses a chain as a tree as deep as the chain is long, and limits that depth.
Sql chain(const SqlList& conditions, std::string_view connective) {
    constexpr ptrdiff_t longest_chain = 100;
    if (std::ssize(conditions) <= longest_chain) {
        return Sql::join(conditions, "", connective);
    }
    SqlList groups;
    for (auto first = conditions.begin(); first != conditions.end();) {
        const auto last = first + std::min(longest_chain, conditions.end() - first);
        const Sql group = Sql::join({first, last}, "", connective);
        groups.push_back(only_if(!group.empty(), subquery(group)));
        first = last;
    }
    return Sql::join(groups, "", connective);
}

}  // namespace

Sql name(std::string_view identifier) { return Sql::trusted(quote_name(identifier)); }
Sql value(const Value& constant) { return Sql::trusted(literal(constant)); }
Sql numbered(const char* prefix, size_t number) { return Sql::trusted(prefix + std::to_string(number)); }

Sql list(const SqlList& items) { return Sql::join(items, ",", ""); }

Sql sum_of(const SqlList& terms) { return Sql::join(terms, "", "+ "); }

Sql lines(const SqlList& parts, const char* between) {
    Sql joined;
    for (const Sql& part : parts) {
        joined.add_line(only_if(!joined.empty() && !part.empty(), between)).add_line(part);
    }
    return joined;
}

Sql statements(const SqlList& batch) {
    Sql joined;
    for (const Sql& statement : batch) {
        (joined += only_if(!joined.empty() && !statement.empty(), ";")).add_line(statement);
    }
    return joined;
}

Sql all_of(const SqlList& conditions) {
    const Sql joined = chain(conditions, "AND ");
    return joined.empty() ? "1 = 1" : joined;
}

Sql any_of(const SqlList& conditions) {
    const Sql joined = chain(conditions, "OR ");
    return joined.empty() ? "1 = 0" : subquery(joined);
}

Sql where(const Sql& condition) {
    return only_if(!condition.empty(), Sql("WHERE {condition}", {{"condition", condition}}));
}

Sql as(const Sql& expression, const Sql& alias) { return expression + " AS " + alias; }
Sql cast(const Sql& expression, const SqlType& type) {
    // A type that we cannot name, such as json, is left to the warehouse's implicit conversion.
    return type.kind == TypeKind::Unknown ? expression : "CAST" + subquery(as(expression, type));
}
Sql call(const char* function, const SqlList& arguments) { return function + subquery(list(arguments)); }
Sql subquery(const Sql& query) { return Sql("({query})", {{"query", query}}); }

Sql choose(const Sql& condition, const Sql& if_true, const Sql& otherwise) {
    return Sql("CASE WHEN {condition} THEN {if_true} ELSE {otherwise} END",
               {{"condition", condition}, {"if_true", if_true}, {"otherwise", otherwise}});
}

Sql count_if(const Sql& condition) {
    return Sql("COUNT_BIG(CASE WHEN {condition} THEN 1 END)", {{"condition", condition}});
}
Sql is_not(const Sql& condition) { return choose(condition, 0, 1) + " = 1"; }

Sql with_identity_insert(const TableName& table, const Sql& insert) {
    return Sql(R"(
        SET IDENTITY_INSERT {table} ON;
        {insert};
        SET IDENTITY_INSERT {table} OFF)",
               {{"table", table}, {"insert", insert}});
}

Sql in_own_batch(const Sql& statement) { return "EXEC sp_executesql " + value(statement.text()); }

}  // namespace sql
}  // namespace scd
