#include "scd_core/pipeline/unfit.hpp"

#include "scd_core/definition/versions.hpp"

namespace scd {

void refuse_unfit(Session& session, const BusinessKey& key, const SuspectRows& rows, const std::string& subject,
                  const sql::Conversion& conversion) {
    const auto failing = [&](const Sql& cause) {
        return sql::lines({rows.from, sql::where(sql::all_of({rows.condition, conversion.fails, cause}))});
    };
    if (conversion.fails.empty() || session.count(failing({})) == 0) {
        return;
    }
    for (const auto& [condition, reason] : conversion.causes) {
        if (const std::string members = name_members(session, key, rows.key, failing(condition)); !members.empty()) {
            fail("{} {}, for {}. {}", subject, reason, members, rows.advice);
        }
    }
}

std::string value_for(const Field& column, std::string_view whose) {
    return fmt::format("{} is {}, and {} value", column.shown, type_name(column.type), whose);
}

}  // namespace scd
