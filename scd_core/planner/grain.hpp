#pragma once

#include "scd_core/values/sql_type.hpp"
#include "scd_core/values/time.hpp"

namespace scd {

// The times that a dimension's validity columns can hold. A tick is one such time.
class Grain {
public:
    Grain() = default;  // whole days
    explicit Grain(const SqlType& type);

    [[nodiscard]] Instant floor(Instant time) const { return tick_at(index_of(time)); }
    [[nodiscard]] Instant next(Instant time) const { return tick_at(index_of(time) + 1); }
    [[nodiscard]] Instant previous(Instant time) const { return tick_at(index_of(time) - 1); }
    [[nodiscard]] Ticks step() const { return step_; }
    [[nodiscard]] bool is_day() const { return step_ == std::chrono::days(1); }
    [[nodiscard]] bool is_coarse() const { return step_ >= std::chrono::minutes(1); }
    [[nodiscard]] bool is_in_thirds() const { return in_thirds_; }
    // Each of the other's ticks is one of these.
    [[nodiscard]] bool holds_all(const Grain& other) const;

private:
    [[nodiscard]] int64_t index_of(Instant time) const;
    [[nodiscard]] Instant tick_at(int64_t index) const;

    Ticks step_ = std::chrono::days(1);
    bool in_thirds_ = false;  // datetime: each step of 10 ms has ticks at 0, 3 and 7 ms
};

}  // namespace scd
