#include "scd_core/pipeline/bad_rows.hpp"

#include <algorithm>

#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/capture.hpp"
#include "scd_core/pipeline/unfit.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// What was captured of a bad value is NULL or cut, so the source is asked again.
class FaultFinder {
public:
    FaultFinder(Session& session, const Reading& reading, int64_t listed, Faults& faults)
        : session_(session),
          reading_(reading),
          listed_(std::max<int64_t>(listed, members_shown + 1)),
          faults_(faults) {}

    // Among the rows that meet the condition. One scan tells which checks are worth a scan of their own.
    int64_t find(const std::vector<ValueCheck>& checks, const SqlList& key, const Sql& condition) {
        if (checks.empty()) {
            return 0;
        }
        int64_t rows = 0;
        Row counts;
        const SqlList failures = sql::each(checks, &ValueCheck::fails);
        session_.read(SelectList{{"COUNT_BIG(*)", &rows}}.add_all(sql::each(failures, sql::count_if), counts),
                      rows_where({sql::any_of(sql::each(failures, sql::subquery)), condition}));
        for (size_t at = 0; at < checks.size(); ++at) {
            if (to_integer(counts[at]) > 0) {
                list_causes(checks[at], key, condition);
            }
        }
        return rows;
    }

private:
    [[nodiscard]] Sql rows_where(const SqlList& conditions) const {
        return sql::lines({sql::as(reading_.rows(), "s"), sql::where(sql::all_of(conditions))});
    }

    void list_causes(const ValueCheck& check, const SqlList& key, const Sql& condition) {
        SqlList unexplained{check.fails(), condition};
        for (const auto& [cause, reason] : check.conversion.causes) {
            Fault fault{.column = check.column, .reason = fmt::format("{} {}.", check.subject, reason)};
            int64_t count = 0;
            Row member;
            Value value;
            SelectList columns{{"COUNT_BIG(*) OVER ()", &count},
                               {sql::as(sql::readable(check.value).sql, "scd_value"), &value}};
            size_t place = 0;
            const auto named = [&](const Sql& value) { return sql::as(value, sql::numbered("scd_k", ++place)); };
            const SqlList named_key = sql::each(key, named);
            const Sql order =
                sql::list(key, [at = size_t{0}](const Sql& /*value*/) mutable { return sql::numbered("scd_k", ++at); });
            session_.each(columns.add_all(named_key, member).top(listed_),
                          rows_where({sql::all_of(unexplained), cause}).add_line("ORDER BY " + order), [&] {
                              fault.rows.push_back(
                                  {member, is_null(value) ? std::nullopt : std::optional(shortened(to_text(value)))});
                          });
            if (count > 0) {
                fault.message =
                    fmt::format("{} {}, for {}. Rows: {}.{} Correct the source, or change the column or {}.",
                                check.subject, reason, fault.members(reading_.binding.key), count,
                                check.is_of_key ? "" : values_of(fault), check.parameter);
                faults_.kinds.push_back(std::move(fault));
            }
            unexplained.push_back(sql::only_if(!cause.empty(), sql::is_not(cause)));
        }
    }

    // Only of the members that the message names, so that an erasure can find them.
    std::string values_of(const Fault& fault) {
        if (!fault.rows[0].value) {
            return "";
        }
        faults_.error_number = error_with_values;
        const auto quoted = [](const BadRow& row) { return "'" + row.value.value_or("") + "'"; };
        return fmt::format(" Values: {}.",
                           join(std::span(fault.rows).first(std::min(fault.rows.size(), members_shown)), "; ", quoted));
    }

    Session& session_;
    const Reading& reading_;
    int64_t listed_;
    Faults& faults_;
};

std::string why_null(const Mapped& input, const sql::Operand& value) {
    for (const char* label : {"@RunID", "@TaskID"}) {
        if (mentions(input.value.sql, label)) {
            return fmt::format("is NULL, as it is when the call gives no {}", label);
        }
    }
    return value.type.is_text() && !input.type.is_text() ? "is NULL or blank" : "is NULL";
}

// True of a Type 6 column that holds whatever the column that it copies does.
bool fails_only_with_original(const Mapped& input, const Source& source) {
    const auto original = std::ranges::find(source.inputs, input.copy_of, &Mapped::name);
    return original != source.inputs.end() && original->is_supplied() && sql::holds_all(input.type, original->type) &&
           input.collation == original->collation && (input.nullable || !original->nullable);
}

void remove_faulty_rows(Session& session, const Reading& reading, const Faults& faults) {
    // The order of a feed's events does not matter, so only those of a member that has no other can go.
    const char* is_lost =
        reading.binding.definition.is_feed() ? "MIN(COALESCE(scd_fault, 0)) > 0" : "MAX(scd_fault) > 0";
    session.execute(
        Sql(R"(
        DELETE FROM #scd_rows
        WHERE scd_member IN (SELECT scd_member FROM #scd_rows GROUP BY scd_member HAVING {is_lost});
        DELETE FROM #scd_rows WHERE {is_void};
        UPDATE #scd_rows SET scd_part = {unobserved} WHERE scd_fault = 1)",
            {{"is_lost", is_lost},
             {"is_void", sql::any_of({"scd_member IS NULL",
                                      sql::only_if(faults.hold_deletes_back, "scd_kind = " + Sql(EventKind::Absent))})},
             {"unobserved", Part::Unobserved}}));
}

}  // namespace

std::vector<ValueCheck> checks_of(const Reading& reading, Clock& clock) {
    std::vector<ValueCheck> checks;
    const auto needs_value = [&](const Mapped& input) {
        const auto link = std::ranges::find(reading.source.inputs, input.finds, &Mapped::name);
        const Mapped& column = input.finds.empty() ? input : *link;
        return input.is_key || (!column.nullable && !column.is_sparse);
    };
    for (const Mapped* input : reading.source.captured()) {
        if (!input->is_supplied() || fails_only_with_original(*input, reading.source)) {
            continue;
        }
        const Sql applies = sql::only_if(!input->is_key && !reading.source.delete_when.empty(), "s.scd_kind = 0");
        const sql::Operand value = reading.prepared(*input);
        if (value.nullable && needs_value(*input)) {
            checks.push_back({applies,
                              input->shown,
                              fmt::format("{}{} does not allow NULL, but the source's value",
                                          input->is_key ? "The business key column " : "",
                                          input->finds.empty() ? input->shown : input->finds),
                              value,
                              {.fails = value.sql + " IS NULL", .causes = {{"", why_null(*input, value)}}},
                              input->is_key,
                              input->finds.empty() ? "@Map" : "@Follows"});
        }
        checks.push_back({applies, input->shown, value_for(*input, "the source's"), value, reading.conversion(*input),
                          input->is_key});
    }
    const auto check_time = [&](const char* column, const char* subject, const sql::Operand& time) {
        checks.push_back({"", column, subject, time, clock.on_timeline(time), false, column});
    };
    if (!reading.source.end_time.sql.empty()) {
        check_time("@EndTime", "The end time", reading.prepared_end_time());
    }
    if (!reading.source.change_time.sql.empty()) {
        check_time("@ChangeTime", "The change time", reading.prepared_change_time());
    }
    std::erase_if(checks, [](const ValueCheck& check) { return check.conversion.fails.empty(); });
    return checks;
}

Faults set_bad_rows_aside(Session& session, const Reading& reading, Clock& clock, int64_t listed) {
    const BusinessKey& key = reading.binding.key;
    std::vector<ValueCheck> of_keys;
    std::vector<ValueCheck> of_values;
    std::ranges::partition_copy(checks_of(reading, clock), std::back_inserter(of_keys), std::back_inserter(of_values),
                                &ValueCheck::is_of_key);

    Faults faults;
    FaultFinder finder(session, reading, listed, faults);
    faults.rows = finder.find(of_keys, key.slots_in("s"), {});
    faults.hold_deletes_back = faults.rows > 0 && reading.binding.definition.is_snapshot() &&
                               reading.binding.definition.deletes != Deletes::Ignore;
    // Narrowing leaves out the members that a bad value could not change.
    const Sql was_captured("EXISTS (SELECT 1 FROM #scd_rows AS r WHERE r.scd_fault = 1 AND {is_same_member})",
                           {{"is_same_member", are_equal(key.slots_in("r"), reading.converted_key())}});
    SqlList has_sound_key = sql::each(of_keys, [](const ValueCheck& check) { return sql::is_not(check.fails()); });
    has_sound_key.push_back(was_captured);
    faults.rows += finder.find(of_values, reading.converted_key(), sql::all_of(has_sound_key));
    if (faults.kinds.empty()) {
        fail(
            "The source changed during the load: it no longer has {} as it was read. Run the load again when the "
            "source is complete.",
            name_members(session, key, key.slots_in("r"), "#scd_rows AS r WHERE r.scd_fault = 1"));
    }
    remove_faulty_rows(session, reading, faults);
    return faults;
}

}  // namespace scd
