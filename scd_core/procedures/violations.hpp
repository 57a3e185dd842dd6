#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scd_core/pipeline/capture.hpp"

namespace scd {

// The warehouse does not say whose row violates a constraint. So the call is tried again with half of the members, and
// so on, each time rolled back, until one member is left. That one then counts as a bad row.
class Violations {
public:
    // As Session::transact. Each load in `work` calls the others, in this order.
    Report transact(Session& session, bool commits, const std::function<Report()>& work);

    void begin_load() { try_ = {try_.load + 1}; }
    // Once a try has failed: the search needs every member's number, and a source that changes needs copying.
    [[nodiscard]] bool plans_by_member() const { return plans_by_member_; }
    // Takes out of #scd_rows the members that are known to violate one, and those that this try leaves out.
    void set_aside(Session& session, const BusinessKey& key, Captured& captured);
    void watch(const std::function<void()>& write);
    // From within `write`. What fails later is no member's fault.
    void note_written();

private:
    struct Violator {
        int load = 0;  // its place among the call's loads
        Row key;
        std::string error;
    };

    struct Probe {
        int load = 0;
        int64_t first_member = 0;
        int64_t last_member = 0;
    };

    // What one try has come to.
    struct Try {
        int load = 0;
        int64_t rows = 0;
        Row last_key;
        bool is_written = false;
        bool has_source_changed = false;
        int number = 0;  // of the violation
        std::string violation;
    };

    struct Search {
        Session& session;
        const std::function<Report()>& work;
        int number;
    };

    // Returns the number of the violation that those members cause, or 0.
    int try_only(const Search& search, const Probe& probe);
    std::optional<Violator> find_among(const Search& search, const Probe& members);
    std::optional<Violator> find_last_of_pair(const Search& search, const Probe& members);

    bool plans_by_member_ = false;
    std::vector<Violator> violators_;
    std::optional<Probe> probe_;
    Try try_;
};

}  // namespace scd
