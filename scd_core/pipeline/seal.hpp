#pragma once

#include "scd_core/pipeline/reading.hpp"

// A seal is proof that nobody has touched a dimension between two loads. Every write gives a row a new rowversion, so
// the count of the rows and the sum of their rowversions stay the same only while the rows do.
namespace scd {

// The dimension's tables that have no rowversion column. It can be sealed only if there are none.
std::vector<const Table*> tables_without_rowversion(const Binding& binding);

class Seal {
public:
    // Scans the dimension.
    Seal(Session& session, const Reading& reading);

    [[nodiscard]] const std::string& text() const { return found_.text; }

    // The seal once a load has written these rows. Empty if someone else may have written as well.
    [[nodiscard]] std::string after(int64_t inserted, int64_t updated) const;

private:
    struct Scan {
        std::string text;
        int64_t rows = 0;
        int64_t newest = 0;
        int64_t written = 0;  // rows that are newer than `since`
    };

    [[nodiscard]] Scan scan(std::optional<int64_t> since) const;

    Session& session_;
    const Binding& binding_;
    std::string tables_;  // a fingerprint of their columns
    Value oldest_open_;
    Scan found_;
};

}  // namespace scd
