#include "scd_core/planner/grain.hpp"

#include "scd_core/values/datetime_ticks.hpp"

namespace scd {
namespace {

using namespace std::chrono_literals;

// Counting from a midnight before every date keeps division from rounding towards zero.
constexpr Instant origin = first_instant - std::chrono::days(2);

}  // namespace

Grain::Grain(const SqlType& type) {
    if (type.kind == TypeKind::SmallDateTime) {
        step_ = 1min;
    } else if (type.kind == TypeKind::DateTime) {
        step_ = 10ms;
        in_thirds_ = true;
    } else if (type.has_time_scale()) {
        step_ = 1s;
        for (int digit = 0; digit < type.scale; ++digit) {
            step_ /= 10;
        }
    }
}

bool Grain::holds_all(const Grain& other) const {
    return other.in_thirds_ ? in_thirds_ || step_ <= 1ms : other.step_ % step_ == Ticks(0);
}

int64_t Grain::index_of(Instant time) const {
    const int64_t steps = (time - origin) / step_;
    if (!in_thirds_) {
        return steps;
    }
    const Ticks rest = (time - origin) % step_;
    return steps * 3 + static_cast<int>(rest >= 3ms) + static_cast<int>(rest >= 7ms);
}

Instant Grain::tick_at(int64_t index) const {
    return in_thirds_ ? origin + to_milliseconds(DateTimeTicks(index)) : origin + index * step_;
}

}  // namespace scd
