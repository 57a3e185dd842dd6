#include "scd_core/definition/parameters.hpp"

#include "scd_core/values/text.hpp"

namespace scd {
namespace {

int64_t number_in(const Value& value) { return parse_integers(to_text(value)).at(0); }

}  // namespace

Parameters& Parameters::add(Parameter parameter, std::function<void(const Value&)> read,
                            std::function<std::string()> write) {
    parameter.default_value = write();
    entries_.push_back({std::move(parameter), std::move(read), std::move(write)});
    return *this;
}

Parameters& Parameters::add(std::string name, std::string& field, std::string help) {
    return add(
        {std::move(name), std::move(help)}, [&field](const Value& value) { field = to_text(value); },
        [&field] { return field; });
}

Parameters& Parameters::add(std::string name, bool& field, std::string help) {
    return add(
        {.name = std::move(name), .help = std::move(help), .choices = {field ? "Y" : "N", field ? "N" : "Y"}},
        [&field](const Value& value) { field = to_text(value) == "Y"; }, [&field] { return field ? "Y" : "N"; });
}

Parameters& Parameters::add(std::string name, int64_t& field, std::string help) {
    return add(
        {std::move(name), std::move(help), ParameterKind::Integer},
        [&field](const Value& value) { field = number_in(value); }, [&field] { return std::to_string(field); });
}

Parameters& Parameters::add(std::string name, std::optional<int64_t>& field, std::string help) {
    return add(
        {std::move(name), std::move(help), ParameterKind::Integer},
        [&field](const Value& value) { field = number_in(value); },
        [&field] { return field ? std::to_string(*field) : ""; });
}

Parameters& Parameters::add(std::string name, std::optional<Timestamp>& field, std::string help) {
    const auto read = [&field](const Value& value) {
        const auto* time = std::get_if<Timestamp>(&value);
        field = time != nullptr ? *time : parse_timestamp(to_text(value));
    };
    return add({std::move(name), std::move(help), ParameterKind::Time}, read,
               [&field] { return field ? format_timestamp(*field) : ""; });
}

Parameters& Parameters::add_count(std::string name, std::string help, bool* is_wanted) {
    const auto read = [is_wanted](const Value& /*null*/) {
        if (is_wanted != nullptr) {
            *is_wanted = true;
        }
    };
    return add({.name = std::move(name), .help = std::move(help), .kind = ParameterKind::Integer, .output = true}, read,
               [] { return ""; });
}

Parameters& Parameters::required() {
    entries_.back().parameter.required = true;
    return *this;
}

Parameters& Parameters::defaults_to(std::string text) {
    entries_.back().parameter.default_value = std::move(text);
    return *this;
}

Parameters& Parameters::stored_only() {
    entries_.back().is_stored_only = true;
    entries_.back().parameter.default_value.clear();
    return *this;
}

Parameter& Parameters::operator[](std::string_view name) {
    return std::ranges::find(entries_, name, [](const Entry& entry) { return entry.parameter.name; })->parameter;
}

void Parameters::move_to_front(const std::vector<std::string>& names) {
    std::stable_partition(entries_.begin(), entries_.end(),
                          [&](const Entry& entry) { return contains_name(names, entry.parameter.name); });
}

std::vector<Parameter> Parameters::declared() const {
    std::vector<Parameter> parameters;
    for (const Entry& entry : entries_) {
        if (!entry.is_stored_only) {
            parameters.push_back(entry.parameter);
        }
    }
    return parameters;
}

void Parameters::read(const Arguments& arguments, Problems& problems) const {
    for (const Entry& entry : entries_) {
        const Parameter& parameter = entry.parameter;
        if (const bool is_given = arguments.has(parameter.name); is_given || !parameter.default_value.empty()) {
            problems.guard(parameter.name,
                           [&] { entry.read(is_given ? arguments.value(parameter.name) : parameter.default_value); });
        }
    }
}

Arguments Parameters::written() const {
    Arguments arguments;
    for (const Entry& entry : entries_) {
        if (const std::string text = entry.write(); !text.empty() && !(entry.is_stored_only && text == "N")) {
            arguments.set(entry.parameter.name, text);
        }
    }
    return arguments;
}

size_t Parameters::place_among(const std::vector<std::string>& words, const Value& value) {
    const auto found = std::ranges::find(words, to_text(value));
    if (found == words.end()) {
        fail("'{}' is not one of {}.", shortened(to_text(value)), join(words, ", "));
    }
    return static_cast<size_t>(found - words.begin());
}

void Parameters::parse(const std::string& text, std::string& name) {
    const std::vector<std::string> names = parse_names(text);
    if (names.size() != 1) {
        fail("Name exactly one column.");
    }
    name = names[0];
}

}  // namespace scd
