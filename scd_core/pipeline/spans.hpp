#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// #scd_spans: when each version is in effect. With exclusive ends on whole ticks, a fact's time needs no cutting.
// No span reaches past the next one's start, so a time finds one version at most.
class Spans {
public:
    // True when a fact is of the member with this key.
    using KeyMatcher = std::function<Sql(const SqlList& key)>;

    // Copies the versions, aliased t, that meet the condition, with their numbers under the roles' plan columns.
    Spans(Session& session, const Binding& binding, const Sql& condition);

    // True of the span, aliased v, that holds `time` for the member that `matches`. Without a time, of its latest.
    [[nodiscard]] Sql finds(const KeyMatcher& matches, const Sql& time) const;

private:
    [[nodiscard]] SqlList key_in(const Sql& alias) const;

    const Binding& binding_;
    bool is_indexed_ = false;
};

}  // namespace scd
