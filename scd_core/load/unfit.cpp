#include "scd_core/load/unfit.hpp"

namespace scd {

void refuse_unfit(Session& session, const Dimension& dimension, const SuspectRows& rows, const std::string& subject,
                  const sql::Conversion& conversion) {
    if (conversion.fails.empty() ||
        session.count(fmt::format("SELECT COUNT_BIG(*) FROM {} AND {}", rows.from, conversion.fails)) == 0) {
        return;
    }
    for (const auto& [condition, reason] : conversion.causes) {
        const std::vector<Row> keys =
            session.rows(fmt::format("SELECT DISTINCT TOP ({}) {} FROM {} AND {}", keys_shown + 1, rows.keys, rows.from,
                                     condition.empty() ? conversion.fails : conversion.fails + " AND " + condition));
        if (!keys.empty()) {
            fail("{} {}, for {}. {}", subject, reason, dimension.show_keys(keys), rows.advice);
        }
    }
}

std::string value_for(const Field& column, std::string_view whose) {
    return fmt::format("{} is {}, and {} value", column.shown, type_name(column.type), whose);
}

}  // namespace scd
