#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "scd_core/values/error.hpp"

namespace scd {

// Collects what is wrong with a call's arguments, so that all of it is reported at once.
class Problems {
public:
    template <typename... Args>
    void add(fmt::format_string<Args...> text, Args&&... args) {
        problems_.push_back(fmt::format(text, std::forward<Args>(args)...));
    }
    void add_all(const Problems& others);

    // Runs `step`, and notes an Error that it throws as a problem of the parameter.
    void guard(std::string_view parameter, const std::function<void()>& step);
    [[nodiscard]] bool empty() const { return problems_.empty(); }
    void throw_if_any() const;

private:
    std::vector<std::string> problems_;
};

}  // namespace scd
