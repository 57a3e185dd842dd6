#include "scd_core/pipeline/shapes.hpp"

#include <algorithm>

#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/bad_rows.hpp"
#include "scd_core/pipeline/capture.hpp"
#include "scd_core/pipeline/narrow.hpp"
#include "scd_core/pipeline/ticks.hpp"

namespace scd {
namespace {

Sql sum_of(const SqlList& terms) { return Sql::join(terms, "", "+ "); }

Sql select_as(const sql::Settings& columns, const Sql& from) {
    return select(sql::list(columns, [](const sql::Setting& each) { return sql::as(each.value, each.column); }), from);
}

// A column of the found rows.
struct FoundColumn {
    Sql name;
    TableColumn like;
    Sql value;
};

sql::Settings values_of(const std::vector<FoundColumn>& columns) {
    sql::Settings values;
    for (const FoundColumn& column : columns) {
        values.push_back({column.name, column.value});
    }
    return values;
}

// Over a row aliased s that is read as Reading::rows are. `of_version` is the sum of the traits that need no source
// row.
std::vector<FoundColumn> source_columns(const Reading& reading, Clock& clock, const Sql& of_version, const Sql& start,
                                        const SqlList& first_cases) {
    const Sql time = captured_time(reading, clock);
    const Sql is_dated = sql::only_if(!reading.source.change_time.sql.empty(), time + " IS NOT NULL");
    const Sql later = start.empty()
                          ? Sql(IsDated)
                          : sql::choose(tick_of_change(reading, time) + " > " + start, IsDated + IsLater, IsDated);
    const Sql traits =
        sum_of({of_version, sql::only_if(!reading.source.delete_when.empty(), "s.scd_kind * " + Sql(IsDeleted)),
                sql::only_if(!is_dated.empty(), sql::choose(is_dated, later, 0))});
    SqlList cases = first_cases;
    for (const ValueCheck& check : checks_of(reading, clock)) {
        cases.insert(cases.begin() + static_cast<int>(!first_cases.empty()),
                     "WHEN " + check.fails() + " THEN " + faulty_shape);
    }
    const Sql shape = cases.empty()
                          ? traits
                          : Sql("CASE {cases} ELSE {traits} END", {{"cases", sql::lines(cases)}, {"traits", traits}});
    std::vector<FoundColumn> columns{{"scd_shape", {{"", int_type}}, shape},
                                     {"scd_kind", {{"", int_type}}, "s.scd_kind"},
                                     {"scd_time", {{"", reading.binding.dialect.finest_time()}}, time}};
    for (const Mapped& input : reading.source.inputs) {
        columns.push_back({input.slot, input, reading.conversion(input).stored.sql});
    }
    return columns;
}

TableColumn id_column(const Binding& binding) {
    return {{"", binding.identity.is_numbered ? bigint_type : binding.dialect.finest_time()}};
}

void create_found_table(Session& session, const std::vector<FoundColumn>& columns) {
    session.create_temporary(found_table, sql::list(columns, [](const FoundColumn& each) {
                                 return sql::declaration(each.name, each.like);
                             }));
}

Found counted(Session& session, Found found) {
    found.shapes = count_shapes(session, found.rows);
    return found;
}

// Joins the source, aliased s, with the versions, aliased t. The joined rows are then converted and given their shapes.
class ChangeFinder {
public:
    ChangeFinder(const Reading& reading, const Policy& policy)
        : reading_(reading), binding_(reading.binding), load_tick_(policy.grain.floor(policy.load_time)) {
        const TableColumn id = id_column(binding_);
        of_version_.push_back({"scd_key", id, when_joined(sql::cast(binding_.id_of("t"), id.type))});
        of_version_.push_back(
            {"scd_start", {{"", binding_.dialect.finest_time()}}, when_joined(start_of_version(binding_))});
        for (const RoleField& each : binding_.role_fields()) {
            if (is_number(each.role)) {
                of_version_.push_back({each.spec.plan_column, {{"", bigint_type}}, each.field.in("t")});
            } else if (each.role == ValidTo || each.role == CurrentFlag) {
                hold(each.field, each.field.name);
            }
        }
        for (const OutsideField& field : binding_.outside_fields()) {
            if (binding_.keeps_history() && field.is_carried() && field.type.kind != TypeKind::Unknown) {
                hold(field, field.exposed);
            }
        }
    }

    Found find(Session& session, Clock& clock, const Value& watermark) {
        const Searches searches = search_for_changes(reading_, watermark);
        const Sql joined = sql::lines(
            {joined_rows(searches.unlike_current, of_current_version(), true),
             joined_rows(searches.unlike_closed, of_closed_version(), true),
             joined_rows(searches.absent, sql::choose(is_irregular(), irregular_shape, HasVersion + IsAbsent), false)},
            "UNION ALL");
        const std::vector<FoundColumn> columns = found_columns(clock);
        create_found_table(session, columns);
        const auto copy_from = [&](const Sql& rows) {
            return sql::insert_rows(found_table, values_of(columns), sql::as(rows, "s"));
        };
        const Sql copy = binding_.dialect.babelfish.inserts_serially
                             ? sql::statements({select("* INTO #scd_joined", sql::as(sql::subquery(joined), "joined")),
                                                copy_from("#scd_joined"), "DROP TABLE #scd_joined"})
                             : copy_from(evaluated_once(reading_, sql::subquery(joined)));
        const Sql repeated(
            "INSERT INTO #scd_found (scd_shape, {slots}) SELECT {irregular}, {slots} FROM {repeated} AS r",
            {{"slots", binding_.key.slots()},
             {"irregular", irregular_shape},
             {"repeated", sql::subquery(searches.repeated)}});
        session.execute(sql::statements({copy, sql::only_if(!searches.repeated.empty(), repeated)}));
        return counted(session, {sql::as(found_table, "f"), {}, held_});
    }

private:
    void hold(const Field& field, const std::string& name) {
        const Sql column = sql::numbered("scd_held", held_.size() + 1);
        of_version_.push_back({column, field, "t." + sql::name(name)});
        held_[name] = column;
    }

    [[nodiscard]] Sql is_joined() const { return binding_.key.in("t")[0] + " IS NOT NULL"; }
    [[nodiscard]] Sql when_joined(const Sql& value) const {
        return "CASE WHEN " + is_joined() + " THEN " + value + " END";
    }

    // Of a version about which the planner would be told more than a shape says.
    [[nodiscard]] Sql is_irregular() const {
        SqlList regular{binding_.is_real("t"),
                        sql::only_if(binding_.identity.is_numbered, binding_.id_of("t") + " > 0"),
                        start_of_version(binding_) + " < " + load_tick_};
        if (const Sql has_bad_day = binding_.has_bad_day("t"); !has_bad_day.empty()) {
            regular.push_back(sql::is_not(has_bad_day));
        }
        for (const RoleField& number : binding_.numbers()) {
            regular.push_back(number.field.in("t") + " IS NOT NULL");
        }
        return sql::is_not(sql::all_of(regular));
    }

    [[nodiscard]] Sql of_current_version() const {
        SqlList traits{HasVersion};
        for (const Group group : compared_groups) {
            if (const Sql is_same = holds_same_values(reading_, group); !is_same.empty()) {
                traits.push_back(sql::choose(is_same, 0, differs_in(group)));
            }
        }
        return Sql(R"(
            CASE WHEN NOT ({is_joined}) THEN 0
                WHEN {is_irregular} THEN {irregular}
                ELSE {traits} END)",
                   {{"is_joined", is_joined()},
                    {"is_irregular", is_irregular()},
                    {"irregular", irregular_shape},
                    {"traits", sum_of(traits)}});
    }

    [[nodiscard]] Sql of_closed_version() const {
        return sql::choose(is_irregular(), irregular_shape, closed_version_shape);
    }

    // The key is also given as stored, since an absent member has it in no other form.
    [[nodiscard]] Sql joined_rows(const Sql& from, const Sql& shape, bool has_source_row) const {
        const auto of_source = [&](const Sql& column) {
            return sql::Setting{column, has_source_row ? "s." + column : "NULL"};
        };
        sql::Settings columns{{"scd_shape", shape},
                              {"scd_kind", has_source_row ? "s.scd_kind" : Sql(EventKind::Absent)}};
        if (!reading_.source.change_time.sql.empty()) {
            columns.push_back(of_source("scd_time"));
        }
        for (const Mapped* input : reading_.source.captured()) {
            columns.push_back(of_source(input->slot));
            if (input->is_key) {
                columns.push_back(
                    {"scd_" + input->slot, has_source_row ? reading_.conversion(*input).stored.sql : input->in("t")});
            }
        }
        for (const Input* input : binding_.inputs_of(Type0)) {
            columns.push_back({"scd_" + input->slot, input->in("t")});
        }
        for (const FoundColumn& column : of_version_) {
            columns.push_back({column.name, column.value});
        }
        return sql::only_if(!from.empty(), select_as(columns, from));
    }

    // A member keeps its Type 0 values, so their slots get the version's.
    [[nodiscard]] std::vector<FoundColumn> found_columns(Clock& clock) const {
        const Sql is_settled("WHEN s.scd_shape IN ({irregular}, {closed}) THEN s.scd_shape",
                             {{"irregular", irregular_shape}, {"closed", closed_version_shape}});
        std::vector<FoundColumn> columns =
            source_columns(reading_, clock, "s.scd_shape", "s.scd_start",
                           {"WHEN s.scd_kind = " + Sql(EventKind::Absent) + " THEN s.scd_shape", is_settled});
        for (const Mapped& input : reading_.source.inputs) {
            Sql& value = std::ranges::find(columns, input.slot, &FoundColumn::name)->value;
            const Sql as_stored = "s.scd_" + input.slot;
            value = input.is_key           ? as_stored
                    : input.group == Type0 ? sql::choose("s.scd_key IS NULL", value, as_stored)
                                           : value;
        }
        for (const FoundColumn& column : of_version_) {
            columns.push_back({column.name, column.like, "s." + column.name});
        }
        return columns;
    }

    const Reading& reading_;
    const Binding& binding_;
    Instant load_tick_;
    std::vector<FoundColumn> of_version_;
    std::map<std::string, Sql> held_;
};

// A view or a subquery may be slow to read, and only numbered rows can be found again without the source.
bool can_stand_for_copy(Session& session, const Reading& reading) {
    const Binding& binding = reading.binding;
    const auto needs_copy = [&](const Mapped& input) {
        const SqlType type = reading.conversion(input).stored.type;
        const bool has_its_type =
            type == input.type ||
            (type.kind == input.type.kind && (type.kind == TypeKind::VarChar || type.kind == TypeKind::NVarChar));
        return has_query(input.value.sql) ||
               (binding.is_computed_from(input) && (!has_its_type || is_new_id(input.value.sql)));
    };
    return binding.identity.is_numbered && !binding.control &&
           std::ranges::none_of(reading.source.inputs, needs_copy) && !has_query(reading.source.change_time.sql) &&
           session.number(Sql("SELECT OBJECT_ID({source}, 'U')",
                              {{"source", sql::value(reading.source.table.name.quoted())}})) != 0;
}

// The source may change after it was checked. So the rows that are no longer as they were found are left out, and the
// writes' counts show that. Unicode text needs no such test: uncut, it is refused by the write if it does not fit.
Sql as_checked(const Reading& reading, Clock& clock, std::vector<FoundColumn> columns, const ShapeCount& found) {
    std::vector<ValueCheck> checks = checks_of(reading, clock);
    for (const Mapped& input : reading.source.attributes()) {
        if (input.type.is_unicode() && !reading.binding.is_computed_from(input)) {
            std::ranges::find(columns, input.slot, &FoundColumn::name)->value =
                reading.conversion(input).comparable.sql;
            std::erase_if(checks, [&](const ValueCheck& check) { return check.column == input.shown; });
        }
    }
    SqlList is_as_found = sql::each(checks, [](const ValueCheck& check) { return sql::is_not(check.fails()); });
    is_as_found.push_back(sql::only_if(!reading.source.delete_when.empty(), "s.scd_kind = 0"));
    if (!reading.source.change_time.sql.empty()) {
        is_as_found.push_back(captured_time(reading, clock) +
                              (found.times[1] ? " <= " + Sql(*found.times[1]) : " IS NULL"));
    }
    columns.front().value = found.shape;
    const Sql rows = checks.empty() ? reading.rows() : evaluated_once(reading, reading.rows());
    return sql::as(
        sql::subquery(
            select_as(values_of(columns), sql::as(rows, "s")).add_line(sql::where(Sql::join(is_as_found, "", "AND ")))),
        "f");
}

}  // namespace

Found find_changes(Session& session, const Reading& reading, Clock& clock, const Policy& policy,
                   const Value& watermark) {
    return ChangeFinder(reading, policy).find(session, clock, watermark);
}

Found find_first_members(Session& session, const Reading& reading, Clock& clock) {
    const Binding& binding = reading.binding;
    std::vector<FoundColumn> columns = source_columns(reading, clock, 0, {}, {});
    columns.push_back({"scd_key", id_column(binding), sql::cast("NULL", id_column(binding).type)});
    columns.push_back(
        {"scd_start", {{"", binding.dialect.finest_time()}}, sql::cast("NULL", binding.dialect.finest_time())});
    const Sql source = sql::as(reading.rows(), "s");
    if (can_stand_for_copy(session, reading)) {
        const std::vector<ShapeCount> shapes =
            count_shapes(session, sql::as(sql::subquery(select_as(values_of(columns), source)), "f"));
        if (shapes.size() == 1 && (shapes[0].shape & ~IsDated) == 0 &&
            count_distinct(session, reading.converted_key(), source) == shapes[0].rows) {
            return {as_checked(reading, clock, columns, shapes[0]), shapes, {}, true};
        }
    }
    create_found_table(session, columns);
    session.execute(
        sql::insert_rows(found_table, values_of(columns), sql::as(evaluated_once(reading, reading.rows()), "s")));
    return counted(session, {sql::as(found_table, "f")});
}

std::vector<ShapeCount> count_shapes(Session& session, const Sql& rows) {
    std::vector<ShapeCount> shapes;
    ShapeCount next;
    session.each({{"f.scd_shape", &next.shape},
                  {"COUNT_BIG(*)", &next.rows},
                  {"MIN(f.scd_time)", &next.times.front()},
                  {"MAX(f.scd_time)", &next.times.back()},
                  {"MIN(f.scd_start)", &next.starts.front()},
                  {"MAX(f.scd_start)", &next.starts.back()}},
                 sql::lines({rows, "GROUP BY f.scd_shape"}), [&] { shapes.push_back(next); });
    std::ranges::sort(shapes, {}, &ShapeCount::shape);
    return shapes;
}

// Only a column's type is known for sure, and moving a time to another zone moves it off its day.
Sql tick_of_change(const Reading& reading, const Sql& time) {
    const sql::Operand& given = reading.source.change_time;
    const Grain& grain = reading.binding.grain;
    const bool is_known = bare_name(given.sql) && !grain.is_day();
    return tick_of(grain, time, is_known ? given.type : datetime2_type, reading.binding.dialect);
}

Sql start_of_version(const Binding& binding) {
    const Sql ever = sql::cast("'00010101'", binding.dialect.finest_time());
    const std::optional<Field>& start = binding[ValidFrom];
    return !start ? ever
           : start->nullable || binding.control || !start->type.has_date()
               ? sql::call("COALESCE", {binding.plain_time(ValidFrom, "t"), ever})
               : binding.plain_time(ValidFrom, "t");
}

}  // namespace scd
