#pragma once

#include "scd_core/procedures/procedure.hpp"

namespace scd {

CoreProcedure create_procedure();
CoreProcedure define_procedure();
CoreProcedure alter_procedure();
CoreProcedure load_procedure();
CoreProcedure load_all_procedure();
CoreProcedure calendar_procedure();
CoreProcedure unknown_member_procedure();
CoreProcedure backfill_procedure();
CoreProcedure fact_keys_procedure();
CoreProcedure check_procedure();
CoreProcedure repair_procedure();
CoreProcedure undo_procedure();
CoreProcedure erase_procedure();
CoreProcedure rename_procedure();
CoreProcedure merge_procedure();
CoreProcedure suggest_procedure();
CoreProcedure show_dimensions_procedure();
CoreProcedure script_definitions_procedure();
CoreProcedure show_loads_procedure();
CoreProcedure show_rejects_procedure();
CoreProcedure show_failures_procedure();
CoreProcedure show_history_procedure();
CoreProcedure drop_procedure();
CoreProcedure upgrade_procedure();

// In the order of the manual.
inline std::vector<CoreProcedure> core_procedures() {
    return {create_procedure(),
            define_procedure(),
            alter_procedure(),
            load_procedure(),
            load_all_procedure(),
            calendar_procedure(),
            unknown_member_procedure(),
            backfill_procedure(),
            fact_keys_procedure(),
            check_procedure(),
            repair_procedure(),
            undo_procedure(),
            erase_procedure(),
            rename_procedure(),
            merge_procedure(),
            suggest_procedure(),
            show_dimensions_procedure(),
            script_definitions_procedure(),
            show_loads_procedure(),
            show_rejects_procedure(),
            show_failures_procedure(),
            show_history_procedure(),
            drop_procedure(),
            upgrade_procedure()};
}

}  // namespace scd
