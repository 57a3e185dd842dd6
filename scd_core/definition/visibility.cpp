#include "scd_core/definition/visibility.hpp"

#include "scd_core/values/text.hpp"

namespace scd {

void refuse_masks(const HiddenData& hidden, const Table& table, const ColumnTest& is_read, Problems& problems) {
    for (const std::string& column : hidden.masked_columns) {
        if (is_read(column)) {
            problems.add("{} of {} is masked for this login, and a load would store the mask. Grant it UNMASK.", column,
                         table.name.shown());
        }
    }
    if (!hidden.masks_beneath.empty()) {
        problems.add("The view {} reads {}, masked for this login. Grant it UNMASK, or leave that out of the view.",
                     table.name.shown(), join(hidden.masks_beneath, ", "));
    }
}

void refuse_hidden_data(Session& session, const Definition& definition, const Table& table, const ColumnTest& is_read,
                        Problems& problems) {
    const HiddenData hidden = session.warehouse().hidden_data(table);
    refuse_masks(hidden, table, is_read, problems);
    if (!hidden.row_filters.empty() && definition.row_filters != RowFilters::Trust) {
        problems.add(
            "The security policy {} filters {}, and hidden rows would look deleted or new. If it lets whoever loads "
            "see every row, define @RowFilters = 'TRUST'.",
            join(hidden.row_filters, ", "), table.name.shown());
    }
}

void refuse_hidden_versions(Session& session, const Binding& binding, Problems& problems) {
    for (const std::optional<Table>& table : {std::optional(binding.target), binding.control, binding.current_table}) {
        if (table) {
            refuse_hidden_data(
                session, binding.definition, *table, [](const std::string& /*column*/) { return true; }, problems);
        }
    }
}

}  // namespace scd
