#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

// A feed's new events cannot change what came before them, so a member need be read only from its horizon on: the last
// remembered state before them, and the version that holds it. Without that, each load would be slower than the last.
namespace scd {

// #scd_horizons has a row, aliased h, for each captured member that has a horizon.
class Horizons {
public:
    // `is_valid` is true of the rows of the memory, aliased m, that still count.
    Horizons(Session& session, const Binding& binding, const Sql& is_valid);

    // For the row of #scd_rows aliased r.
    static Sql join() { return "LEFT JOIN #scd_horizons AS h ON h.scd_member = r.scd_member"; }
    // Of the memory's row aliased m.
    [[nodiscard]] Sql is_recalled() const;

    // The versions before the horizon are read only if a Type 1 value may have to reach them.
    static constexpr const char* reads_all_versions = "COALESCE(h.scd_reads_all, 1) = 1";
    static constexpr const char* reads_later_versions = "h.scd_reads_all = 0";
    // Compares the start of the version aliased t with the horizon's.
    [[nodiscard]] Sql starts(const char* comparison) const;

private:
    const Binding& binding_;
};

}  // namespace scd
