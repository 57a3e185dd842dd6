#include "scd_core/session/table_lock.hpp"

#include <algorithm>
#include <array>

#include "scd_core/warehouse/warehouse.hpp"

namespace scd {

void with_table_lock(Lock lock, bool is_wanted, const std::function<void(const Sql& hint)>& run) {
    // The first is for a view that says NOLOCK.
    constexpr std::array hint_refusals{4138, 7377, 10794};
    try {
        run(sql::only_if(is_wanted, lock == Lock::WholeTable ? " WITH (TABLOCK)" : " WITH (UPDLOCK)"));
    } catch (const WarehouseError& error) {
        if (!is_wanted || !std::ranges::contains(hint_refusals, error.number)) {
            throw;
        }
        run({});
    }
}

}  // namespace scd
