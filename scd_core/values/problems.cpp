#include "scd_core/values/problems.hpp"

#include "scd_core/values/text.hpp"

namespace scd {

void Problems::add_all(const Problems& others) {
    problems_.insert(problems_.end(), others.problems_.begin(), others.problems_.end());
}

void Problems::guard(std::string_view parameter, const std::function<void()>& step) {
    try {
        step();
    } catch (const Error& error) {
        if (typeid(error) != typeid(Error)) {
            throw;
        }
        add("@{}: {}", parameter, error.what());
    }
}

void Problems::throw_if_any() const {
    if (!problems_.empty()) {
        fail("{}", join(problems_, " "));
    }
}

}  // namespace scd
