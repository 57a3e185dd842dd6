#include "tds_gateway/catalog/binding.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd::catalog {
namespace {

constexpr size_t longest_argument = 1'000'000;

std::string choose(const Parameter& parameter, const std::string& typed) {
    const std::string meant = contains_name({"yes", "true", "1"}, typed)   ? "Y"
                              : contains_name({"no", "false", "0"}, typed) ? "N"
                                                                           : typed;
    for (const std::string& choice : parameter.choices) {
        if (same_name(choice, meant)) {
            return choice;
        }
    }
    fail("'{}' is not one of {}.", shortened(typed), join(parameter.choices, ", "));
}

Value convert(const Parameter& parameter, const Value& value) {
    if (parameter.kind == ParameterKind::Time && std::holds_alternative<Timestamp>(value)) {
        return value;
    }
    const std::string text(trim(to_text(value)));
    if (text.size() > longest_argument) {
        fail("It is longer than the limit of {} bytes.", longest_argument);
    }
    if (text.contains('\0')) {
        fail("It holds a NUL character.");
    }
    if (is_null(value) || text.empty()) {
        return {};
    }
    if (parameter.kind == ParameterKind::Time) {
        return parse_timestamp(text);
    }
    if (parameter.kind == ParameterKind::Integer) {
        int32_t number = 0;
        const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        const std::string_view fraction(rest);
        if (error != std::errc() || number < 0 ||
            !(fraction.empty() || (fraction[0] == '.' && fraction.find_first_not_of('0', 1) == std::string::npos))) {
            fail("'{}' is not a whole number from 0 to 2147483647.", shortened(text));
        }
        return int64_t{number};
    }
    return parameter.choices.empty() ? text : choose(parameter, text);
}

class Binder {
public:
    explicit Binder(const Procedure& procedure) : parameters_(procedure.parameters) {}

    Binding bind(const std::vector<Argument>& arguments) {
        for (size_t position = 0; position < arguments.size(); ++position) {
            if (const Parameter* parameter = parameter_for(arguments[position], position)) {
                take(*parameter, arguments[position]);
            }
        }
        for (const Parameter& parameter : parameters_) {
            if (binding_.arguments.has(parameter.name) || refused_.contains(&parameter)) {
                continue;
            }
            if (parameter.required) {
                complain("@{} is required.", parameter.name);
            } else if (!parameter.default_value.empty()) {
                binding_.arguments.set(parameter.name, convert(parameter, parameter.default_value));
            }
        }
        return std::move(binding_);
    }

private:
    template <typename... Args>
    void complain(fmt::format_string<Args...> text, Args&&... args) {
        binding_.problems.push_back(fmt::format(text, std::forward<Args>(args)...));
    }

    const Parameter* parameter_for(const Argument& argument, size_t position) {
        if (argument.name.empty()) {
            if (named_ || position >= parameters_.size()) {
                complain("Argument {} {}.", position + 1,
                         named_ ? "needs a name, as it follows a named one" : "is one too many");
                return nullptr;
            }
            return &parameters_[position];
        }
        named_ = true;
        const std::string name = argument.name.starts_with('@') ? argument.name : "@" + argument.name;
        std::vector<std::string> names;
        for (const Parameter& parameter : parameters_) {
            if (same_name(names.emplace_back("@" + parameter.name), name)) {
                return &parameter;
            }
        }
        const std::string hint = suggestion(name, names);
        complain("There is no parameter {}.{}", name,
                 hint.empty() && !names.empty() ? " The parameters are " + join(names, ", ") + "." : hint);
        return nullptr;
    }

    void take(const Parameter& parameter, const Argument& argument) {
        if (!seen_.insert(&parameter).second) {
            complain("@{} is given twice.", parameter.name);
        } else if (argument.output && !parameter.output) {
            complain("@{} is not an OUTPUT parameter.", parameter.name);
        } else if (argument.output) {
            const auto earlier = std::count_if(parameters_.data(), &parameter, [](const auto& p) { return p.output; });
            binding_.outputs.push_back(static_cast<size_t>(earlier));
            binding_.arguments.set(parameter.name, {});
        } else if (argument.value && !parameter.output) {
            try {
                if (Value value = convert(parameter, *argument.value); !is_null(value)) {
                    binding_.arguments.set(parameter.name, std::move(value));
                }
            } catch (const Error& error) {
                refused_.insert(&parameter);
                complain("@{}: {}", parameter.name, error.what());
            }
        }
    }

    const std::vector<Parameter>& parameters_;
    Binding binding_;
    std::set<const Parameter*> seen_;
    std::set<const Parameter*> refused_;
    bool named_ = false;
};

}  // namespace

Binding bind(const Procedure& procedure, const std::vector<Argument>& arguments) {
    return Binder(procedure).bind(arguments);
}

}  // namespace scd::catalog
