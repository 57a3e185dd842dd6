#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace scd {

// What is known of the caller's SET options.
struct CallerOptions {
    std::optional<int64_t> bits;  // @@OPTIONS
    bool reads_uncommitted = false;

    [[nodiscard]] bool lacks_ansi_padding() const;
    [[nodiscard]] bool has_implicit_transactions() const;
    // Statements that put back the defaults. Inside sp_executesql they end with it, even if it is cancelled.
    [[nodiscard]] std::string neutralizer(const std::string& date_format) const;
};

}  // namespace scd
