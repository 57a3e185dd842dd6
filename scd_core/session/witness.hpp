#pragma once

#include <cstdint>
#include <string>

namespace scd {

class Session;

// A mark that shares the fate of the transaction in which it is made. If it is gone, that transaction was rolled back.
// If it outlasts a rollback, that transaction had been committed.
class Witness {
public:
    // `transaction` tells this one from the earlier ones of the session.
    Witness(Session& session, int64_t transaction);

    [[nodiscard]] bool is_there(Session& session) const;

private:
    std::string name_;
    bool is_setting_;  // or else a temporary table
};

}  // namespace scd
