#include "scd_core/store/succession.hpp"

#include <algorithm>

#include "scd_core/store/log.hpp"
#include "scd_core/store/side_tables.hpp"
#include "scd_core/values/text.hpp"

namespace scd {

bool continues(Session& session, const Definition& earlier, const Binding& binding) {
    const auto old_target = session.warehouse().object_id(*earlier.target);
    const std::vector<std::string>& old_key = *earlier.business_key;
    const bool key_was_renamed =
        old_key.size() == binding.key.size() &&
        std::ranges::none_of(old_key, [&](const auto& name) { return binding.target.find(name); });
    return old_target.value_or(binding.target.object_id) == binding.target.object_id &&
           (key_was_renamed || std::ranges::equal(old_key, *binding.definition.business_key, same_name));
}

Registration successor_of(Session& session, const Registration& earlier, const Binding& binding, bool has_rows) {
    const bool differs = earlier.definition.stored_form().all() != binding.definition.stored_form().all();
    Registration next{.id = earlier.id,
                      .revision = earlier.revision + static_cast<int>(differs),
                      .definition = binding.definition,
                      .layout = earlier.layout};
    if (!has_rows) {
        return next;
    }
    const Log log(session, earlier);
    // An overwritten column already holds the source's values, once a load has run.
    const bool has_run = log.latest("Kind = 'load' AND Revision = " + Sql(earlier.revision)).has_value();
    for (const Input* input : binding.inputs_of(Type2)) {
        const auto was_in = [&](Group group) {
            return contains_name(*earlier.definition.attributes[group], input->name);
        };
        const bool was_link = std::ranges::any_of(
            *earlier.definition.follows, [&](const Followed& each) { return same_name(each.column, input->name); });
        if (!was_in(Type2) && !was_link && !(has_run && (was_in(Type1) || was_in(Type1Current)))) {
            next.awaited_columns.push_back(input->name);
        }
    }
    // While nothing is added, a settled column stays listed, so that undoing its backfill makes it awaited again.
    const bool adds_nothing = next.awaited_columns.empty();
    next.awaited_since = adds_nothing ? earlier.awaited_since : log.last_id();
    for (const std::string& column : adds_nothing ? earlier.awaited_columns : log.columns_awaiting_backfill()) {
        if (std::ranges::any_of(binding.inputs_of(Type2),
                                [&](const Input* input) { return same_name(input->name, column); })) {
            next.awaited_columns.push_back(column);
        }
    }
    return next;
}

void register_dimension(Session& session, const Binding& binding, Registration& registration, int64_t earlier_revision,
                        Instant now) {
    store_registration(session, registration);
    if (fit_side_tables(session, binding, registration, Fit::AllColumns)) {
        registration.revision = earlier_revision + 1;
        store_registration(session, registration);
    }
    if (registration.revision > earlier_revision) {
        keep_revision(session, registration, now);
    }
}

void forget_dimension(Session& session, const Registration& registration) {
    drop_side_tables(session, registration.definition);
    delete_registration(session, registration);
    for (const char* table : {"Facts", "Rejects", "Failures"}) {
        session.execute(
            Sql("DELETE FROM scd.{table} WHERE DimensionId = {id}", {{"table", table}, {"id", registration.id}}));
    }
}

}  // namespace scd
