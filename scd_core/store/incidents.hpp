#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scd_core/store/registry.hpp"
#include "scd_core/values/error.hpp"

// scd.Rejects and scd.Failures. Both quote values, so they are read and written through views that guard them.
namespace scd {

// Begins a reason that goes on in the warehouse's words.
inline constexpr const char* refused_by_constraint = "A constraint refuses it.";

struct Reject {
    std::string member;  // as BusinessKey::show gives it
    std::string column;
    std::optional<std::string> value;
    std::string reason;
};

void store_rejects(Session& session, const Registration& registration, int64_t load_id,
                   const std::vector<Reject>& rejects);

// After the rollback, in a transaction of its own. It gives up quietly, since the first error is the one to tell.
void record_failure(Session& session, const std::string& procedure, const std::string& dimension, const Error& error);

// Records a failure of `work` for the dimension, or if that is empty, for the session's part.
Report recording_failure(Session& session, const std::string& procedure, const std::string& dimension,
                         const std::function<Report()>& work);

// Deletes those that are older than @RetentionDays.
void trim_incidents(Session& session, const Registration& registration);

struct Incidents {
    int64_t rejects = 0;
    int64_t failures = 0;
};

// Deletes the member's rejects, and blanks the errors that name it. Counts those, and also blanks the warehouse's own
// errors, which may quote a value without saying whose it is.
Incidents erase_incidents(Session& session, const Registration& registration, const std::string& member);
Incidents rename_in_incidents(Session& session, const Registration& registration, const std::string& member,
                              const std::string& renamed);

}  // namespace scd
