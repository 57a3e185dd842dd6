#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"
#include "scd_core/values/text.hpp"

namespace scd {

// Puts times on a dimension's timeline. That is UTC if any of its times has an offset, and otherwise the wall clock of
// the zone that @Clock names. A time without an offset is in that zone, and moves by the zone's offset on its own day.
class Clock {
public:
    // Reads the warehouse's clock, once.
    Clock(Session& session, const Binding& binding);

    [[nodiscard]] Instant now() const { return now_; }
    // The same moment, as a clock with an offset or without one shows it.
    [[nodiscard]] Timestamp shown_now(bool with_offset) const { return with_offset ? wall_ : Timestamp{wall_.local}; }
    [[nodiscard]] bool is_utc() const { return same_name(named_, "UTC"); }

    // These throw if they need the warehouse's zone, and it does not tell its name.
    Instant on_timeline(const Timestamp& time);
    // Of any date type, or text that sql::prepare has made ready for one.
    sql::Conversion on_timeline(const sql::Operand& time);

private:
    [[nodiscard]] bool needs_zone(bool has_offset) const { return has_offset != keeps_utc_ && !is_utc(); }
    // Empty if the warehouse does not tell it.
    const std::string& zone();
    Sql moved(const Sql& time, const SqlType& type);

    Session& session_;
    std::string named_;
    bool keeps_utc_;
    std::optional<std::string> zone_;
    Timestamp wall_;
    Instant now_;
};

}  // namespace scd
