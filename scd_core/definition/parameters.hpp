#pragma once

#include <algorithm>
#include <functional>

#include "scd_core/definition/syntax.hpp"
#include "scd_core/values/arguments.hpp"
#include "scd_core/values/problems.hpp"

namespace scd {

// An argument in one of the small languages of syntax.hpp: what it means, and how it was typed.
template <typename Meaning>
struct Spelled {
    std::string parameter;
    std::string text;  // empty if it was not given
    Meaning meaning{};
    bool is_sound = false;  // it was given, and could be read

    [[nodiscard]] bool is_given() const { return !text.empty(); }
    explicit operator bool() const { return is_sound; }
    const Meaning& operator*() const { return meaning; }
    const Meaning* operator->() const { return &meaning; }
};

using OneName = Spelled<std::string>;
using Names = Spelled<std::vector<std::string>>;
using Assignments = Spelled<std::vector<Assignment>>;
using Expression = Spelled<Sql>;
using Expressions = Spelled<SqlList>;

// Ties each parameter to the typed field that holds its argument. Help, binding, the wrappers and the stored form of
// a definition all derive from this one declaration. What the field holds beforehand is the parameter's default.
class Parameters {
public:
    Parameters& add(std::string name, std::string& field, std::string help);
    Parameters& add(std::string name, bool& field, std::string help);
    Parameters& add(std::string name, int64_t& field, std::string help);
    Parameters& add(std::string name, std::optional<int64_t>& field, std::string help);
    Parameters& add(std::string name, std::optional<Timestamp>& field, std::string help);

    template <typename Meaning>
    Parameters& add(std::string name, Spelled<Meaning>& field, std::string help) {
        field.parameter = name;
        const auto read = [&field](const Value& value) {
            field.text = to_text(value);
            parse(field.text, field.meaning);
            field.is_sound = true;
        };
        return add({std::move(name), std::move(help)}, read, [&field] { return field.text; });
    }

    // One word for each value of the enum, in its order. An empty word stands for "not given".
    template <typename Enum>
    Parameters& add(std::string name, Enum& field, std::vector<std::string> words, std::string help) {
        const auto read = [&field, words](const Value& value) { field = static_cast<Enum>(place_among(words, value)); };
        const auto write = [&field, words] { return words.at(static_cast<size_t>(field)); };
        std::erase(words, "");
        Parameter parameter{std::move(name), std::move(help)};
        parameter.choices = std::move(words);
        return add(std::move(parameter), read, write);
    }

    // An OUTPUT parameter. `is_wanted` learns whether the caller asks for it.
    Parameters& add_count(std::string name, std::string help, bool* is_wanted = nullptr);

    // These qualify the parameter that was added last.
    Parameters& required();
    Parameters& defaults_to(std::string text);
    Parameters& stored_only();  // no caller gives it

    // For a procedure that takes another's parameters, and differs in a few.
    Parameter& operator[](std::string_view name);
    void move_to_front(const std::vector<std::string>& names);

    [[nodiscard]] std::vector<Parameter> declared() const;
    // Values may be typed, as the catalog binds them, or text, as they are stored.
    void read(const Arguments& arguments, Problems& problems) const;
    [[nodiscard]] Arguments written() const;

private:
    struct Entry {
        Parameter parameter;
        std::function<void(const Value&)> read;
        std::function<std::string()> write;
        bool is_stored_only = false;
    };

    Parameters& add(Parameter parameter, std::function<void(const Value&)> read, std::function<std::string()> write);
    static size_t place_among(const std::vector<std::string>& words, const Value& value);

    static void parse(const std::string& text, std::string& name);
    static void parse(const std::string& text, std::vector<std::string>& names) { names = parse_names(text); }
    static void parse(const std::string& text, std::vector<Assignment>& pairs) { pairs = parse_assignments(text); }
    static void parse(const std::string& text, std::vector<Value>& constants) { constants = parse_constants(text); }
    static void parse(const std::string& text, std::vector<Followed>& list) { list = parse_followed(text); }
    static void parse(const std::string& text, SqlList& expressions) { expressions = parse_expressions(text); }
    static void parse(const std::string& text, TableName& table) { table = parse_table_name(text); }
    static void parse(const std::string& text, Sql& expression) { expression = parse_expression(text); }

    std::vector<Entry> entries_;
};

}  // namespace scd
