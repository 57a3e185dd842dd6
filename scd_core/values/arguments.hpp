#pragma once

#include <map>
#include <string>
#include <vector>

#include "scd_core/values/value.hpp"

namespace scd {

// Text is any text; a Time is also accepted as text, in any clear spelling.
enum class ParameterKind { Text, Integer, Time };

struct Parameter {
    std::string name;  // without its @
    std::string help;
    ParameterKind kind = ParameterKind::Text;
    bool required = false;
    bool output = false;               // a bigint count
    std::vector<std::string> choices;  // if any, the only values allowed
    std::string default_value;         // used when the argument is missing, DEFAULT or NULL; may be empty
};

// Checked values by parameter name. One that was not given and has no default is absent.
// An OUTPUT parameter that the caller wants is present and NULL.
class Arguments {
public:
    void set(const std::string& name, Value value) { values_[name] = std::move(value); }
    void erase(const std::string& name) { values_.erase(name); }

    [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
    [[nodiscard]] Value value(const std::string& name) const { return has(name) ? values_.at(name) : Value(); }
    [[nodiscard]] std::string text(const std::string& name) const { return has(name) ? to_text(values_.at(name)) : ""; }
    [[nodiscard]] const std::map<std::string, Value>& all() const { return values_; }

private:
    std::map<std::string, Value> values_;
};

}  // namespace scd
