#include "scd_core/pipeline/capture.hpp"

#include <algorithm>
#include <limits>

#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/bad_rows.hpp"
#include "scd_core/pipeline/unfit.hpp"
#include "scd_core/session/table_lock.hpp"
#include "scd_core/sql/writes.hpp"

namespace scd {
namespace {

Sql typed_null(const Input& input) { return sql::cast("NULL", input.type); }

// The source's rows that meet the condition, in the target's types. scd_fault is 1 in a row that fails a check.
Sql select_source(const Reading& reading, Clock& clock, const Sql& hint, const Sql& condition) {
    const SqlList faults = sql::each(checks_of(reading, clock), [](const ValueCheck& check) {
        return Sql("WHEN {fails} THEN 1", {{"fails", check.fails()}});
    });
    SqlList values = sql::each(reading.source.captured(), [&](const Mapped* input) {
        return sql::as(input->is_supplied() ? reading.conversion(*input).stored.sql : typed_null(*input), input->slot);
    });
    if (!reading.source.end_time.sql.empty()) {
        values.push_back(
            sql::as(sql::choose("s.scd_kind = 0", clock.on_timeline(reading.prepared_end_time()).stored.sql, "NULL"),
                    "scd_end"));
    }
    return Sql(R"(
        SELECT s.scd_kind, {time} AS scd_time,
            {fault} AS scd_fault,
            {values}
        FROM {source} AS s)",
               {{"time", captured_time(reading, clock)},
                {"fault", faults.empty() ? sql::cast("NULL", int_type)
                                         : Sql("CASE {faults} END", {{"faults", sql::lines(faults)}})},
                {"values", sql::list(values)},
                {"source", evaluated_once(reading, reading.rows({}, hint), condition)}});
}

class Capturer {
public:
    Capturer(Session& session, const Reading& reading, Clock& clock)
        : session_(session), reading_(reading), binding_(reading.binding), key_(binding_.key), clock_(clock) {}

    Captured capture(const Sql& narrowing, int64_t faults_listed) {
        create_table();
        session_.begin_step(narrowing.empty() ? "capture" : "narrow and capture");
        if (narrowing.empty()) {
            session_.execute(insert_numbered(capture_query(reading_, clock_)));
        } else {
            narrow_and_capture(narrowing);
        }
        Captured captured;
        bool has_fault = false;
        session_.read({{"COUNT_BIG(*)", &captured.rows},
                       {"MAX(scd_row - scd_member)", &captured.has_repeated_keys},
                       {"MAX(scd_fault)", &has_fault}},
                      "#scd_rows");
        if (has_fault) {
            captured.faults = set_bad_rows_aside(session_, reading_, clock_, faults_listed);
        }
        return captured;
    }

private:
    void create_table() {
        const Sql time = binding_.dialect.finest_time();
        SqlList columns{"scd_row bigint NULL, scd_member bigint NULL, scd_part int NULL, scd_kind int NULL",
                        "scd_time " + time + " NULL, scd_fault int NULL"};
        for (const Input* input : binding_.captured()) {
            columns.push_back(sql::declaration(input->slot, *input));
        }
        for (const PreviousField& field : binding_.previous) {
            columns.push_back(sql::declaration(field.slot, field));
        }
        columns.push_back("scd_load int NULL, scd_key bigint NULL, scd_end " + time + " NULL, scd_flags int NULL");
        for (const RoleField& number : binding_.numbers()) {
            columns.push_back(number.spec.plan_column + Sql(" bigint NULL"));
        }
        session_.create_temporary("#scd_rows", sql::list(columns));
    }

    [[nodiscard]] Sql insert_numbered(const Sql& rows) const {
        return Sql(R"(
            INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault,
                {slots})
            SELECT ROW_NUMBER() OVER (ORDER BY {key}), RANK() OVER (ORDER BY {key}), {observed}, c.*
            FROM (
                {rows}) AS c)",
                   {{"slots", sql::list({sql::list(binding_.captured(), &Input::slot),
                                         sql::only_if(!reading_.source.end_time.sql.empty(), "scd_end")})},
                    {"key", sql::list(key_.slots_in("c"))},
                    {"observed", Part::Observed},
                    {"rows", rows}});
    }

    // Every source row of the keys in #scd_keys, and a delete for each absent one. Without read committed snapshot, a
    // scan can miss a row that a writer moves. So the absent keys are sought again too, and a row that turns up beats
    // its delete. A key that matches no row is NULL, or has left the source since it was narrowed; that is a fault.
    Sql capture_narrowed(const Sql& hint) {
        const Sql present =
            select_source(reading_, clock_, hint,
                          Sql("EXISTS (SELECT 1 FROM #scd_keys AS k WHERE {is_same_member})",
                              {{"is_same_member", are_equal(key_.slots_in("k"), reading_.converted_key())}}));
        const Sql absent(R"(
            SELECT {delete}, NULL, NULL, {values}
            FROM #scd_keys
            GROUP BY {slots}
            HAVING MIN(scd_absent) > 0)",
                         {{"delete", EventKind::Absent},
                          {"values", sql::list({key_.slots(), sql::list(binding_.attributes, typed_null),
                                                sql::list(binding_.extras, typed_null)})},
                          {"slots", key_.slots()}});
        const Sql unmatched(R"(
            INSERT INTO #scd_rows (scd_fault, {slots})
            SELECT DISTINCT 1, {key}
            FROM #scd_keys AS k
            WHERE NOT EXISTS (SELECT 1 FROM #scd_rows AS r WHERE {is_same_member}))",
                            {{"slots", key_.slots()},
                             {"key", sql::list(key_.slots_in("k"))},
                             {"is_same_member", are_equal(key_.slots_in("r"), key_.slots_in("k"))}});
        return sql::statements(
            {insert_numbered(sql::lines({present, sql::only_if(deletes(), absent)}, "UNION ALL")), unmatched});
    }

    [[nodiscard]] bool deletes() const {
        return binding_.definition.deletes != Deletes::Ignore || reading_.source.is_restated;
    }

    void narrow_and_capture(const Sql& narrowing) {
        if (binding_.dialect.distributes_temporary_tables) {
            session_.create_temporary("#scd_keys", key_.slot_declarations() + ", scd_absent int NULL");
            session_.execute(sql::statements({sql::lines({"INSERT INTO #scd_keys", narrowing}), capture_narrowed({})}));
            return;
        }
        // SELECT INTO may run in parallel, but its table ends with the batch.
        with_table_lock(Lock::WholeTable, deletes() && binding_.dialect.scans_can_miss_rows, [&](const Sql& hint) {
            session_.execute(Sql(R"(
                SELECT * INTO #scd_keys
                FROM (
                    {narrowing}) AS narrowed;
                {capture};
                DROP TABLE #scd_keys)",
                                 {{"narrowing", narrowing}, {"capture", capture_narrowed(hint)}}));
        });
    }

    Session& session_;
    const Reading& reading_;
    const Binding& binding_;
    const BusinessKey& key_;
    Clock& clock_;
};

}  // namespace

Sql captured_time(const Reading& reading, Clock& clock) {
    return reading.source.change_time.sql.empty() ? sql::cast("NULL", reading.binding.dialect.finest_time())
                                                  : clock.on_timeline(reading.prepared_change_time()).stored.sql;
}

// A server copies an expression into each check and conversion that reads it, unless a TOP stands between them.
Sql evaluated_once(const Reading& reading, const Sql& rows, const Sql& condition) {
    const bool repeats_expressions = std::ranges::any_of(reading.source.captured(), [&](const Mapped* input) {
        return input->is_supplied() && !bare_name(reading.prepared_expression(*input)) &&
               !reading.conversion(*input).fails.empty();
    });
    const Sql top("TOP ({every_row}) ", {{"every_row", std::numeric_limits<int64_t>::max()}});
    return !repeats_expressions && condition.empty()
               ? rows
               : sql::subquery(select(sql::only_if(repeats_expressions, top) + "s.*", sql::as(rows, "s"))
                                   .add_line(sql::where(condition)));
}

Sql capture_query(const Reading& reading, Clock& clock) { return select_source(reading, clock, {}, {}); }

Captured capture(Session& session, const Reading& reading, Clock& clock, const Sql& narrowing, int64_t faults_listed) {
    return Capturer(session, reading, clock).capture(narrowing, faults_listed);
}

void capture_as_format_1(Session& session, const Reading& reading, Clock& clock, Captured& captured) {
    const Binding& binding = reading.binding;
    const auto former_value = [&](const Mapped& input) {
        return sql::convert_as_format_1(input.value, input, binding.dialect);
    };
    for (const Mapped& key : reading.source.keys()) {
        if (const Sql former = former_value(key); !former.empty()) {
            refuse_unfit(session, binding.key,
                         {binding.key.slots_in("s"), sql::as(reading.rows({sql::as(former, "scd_former")}), "s"), "",
                          "Keep the stored spelling with a CAST in @Map."},
                         value_for(key, "the source's"),
                         {.fails = "s.scd_former <> " + reading.conversion(key).stored.sql,
                          .causes = {{"", "was stored otherwise before the upgrade, and would now be a new member"}}});
        }
    }
    sql::Settings columns{{"scd_row", captured.rows + Sql(" + ROW_NUMBER() OVER (ORDER BY r.scd_member)")},
                          {"scd_member", "r.scd_member"},
                          {"scd_part", Part::Formerly},
                          {"scd_kind", EventKind::State},
                          {"scd_time", captured_time(reading, clock)}};
    SqlList former_columns;
    for (const Mapped* input : reading.source.inputs_of(Type2)) {
        const Sql former = former_value(*input);
        columns.push_back(
            {input->slot, former.empty() ? reading.conversion(*input).stored.sql : input->slot_in("s") + "_former"});
        if (!former.empty()) {
            former_columns.push_back(sql::as(former, input->slot + "_former"));
        }
    }
    if (former_columns.empty() || captured.rows == 0) {
        return;
    }
    captured.has_former_rows = true;
    captured.rows += session.execute(
        sql::insert_rows("#scd_rows", columns,
                         Sql(R"(
                             {source} AS s
                             JOIN #scd_rows AS r ON {is_same_member}
                             WHERE {is_first_row} AND s.scd_kind = 0)",
                             {{"source", reading.rows(former_columns)},
                              {"is_same_member", are_equal(binding.key.slots_in("r"), reading.converted_key())},
                              {"is_first_row", is_first_row_of_member}})));
}

}  // namespace scd
