#pragma once

#include "scd_core/pipeline/plan.hpp"
#include "scd_core/pipeline/reading.hpp"
#include "scd_core/store/log.hpp"

// A seal is proof that nobody has touched a dimension between two loads. Every write gives a row a new rowversion, so
// the count of the rows and the sum of their rowversions stay the same only while the rows do.
namespace scd {

// The dimension's tables that have no rowversion column. It can be sealed only if there are none.
std::vector<const Table*> tables_without_rowversion(const Binding& binding);

class Seal {
public:
    // Scans the dimension.
    Seal(Session& session, const Reading& reading);

    [[nodiscard]] std::string text() const;

    // Before and after a plan is applied. They read its rows only, so the seal will not match if others have changed.
    void take_out(const Plan& plan);
    void put_in(const Plan& plan, const KeyRange& inserted);

private:
    // Adds the versions, aliased t, that each selection's joins and conditions pick. A sign of -1 takes them out.
    void add(const SqlList& selections, int sign, const Sql& hint = {});

    Session& session_;
    const Binding& binding_;
    std::string tables_;  // a fingerprint of their columns
    int64_t rows_ = 0;
    int64_t sum_ = 0;
};

}  // namespace scd
