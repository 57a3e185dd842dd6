#pragma once

#include "scd_core/definition/dimension.hpp"

namespace scd {

// #scd_spans: when each version is in effect. With exclusive ends on whole ticks, a fact's time needs no cutting.
// No span reaches past the next one's start, so a time finds one version at most.
class Spans {
public:
    using KeyMatcher = std::function<std::string(const std::function<std::string(const Input&)>&)>;

    // Copies the versions, aliased t, that meet the condition.
    Spans(Session& session, const Dimension& dimension, const std::string& condition);

    // True of the span, aliased v, that holds `time` for the member that `matches`. An empty time fits any span.
    [[nodiscard]] std::string finds(const KeyMatcher& matches, const std::string& time) const;

private:
    bool is_indexed_ = false;
};

}  // namespace scd
