#include "scd_core/pipeline/changes.hpp"

#include <algorithm>

#include "scd_core/pipeline/capture.hpp"
#include "scd_core/pipeline/narrow.hpp"

namespace scd {
namespace {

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
                hold(each.field);
            }
        }
        // The source may spell a key otherwise than the version does.
        for (const Input& key : binding_.key) {
            if (key.type.is_integer()) {
                held_[key.name] = key.slot;
            } else {
                hold(key);
            }
        }
    }

    Found find(Session& session, Clock& clock, const Value& watermark) {
        const Searches searches = search_for_changes(reading_, watermark);
        const std::vector<FoundColumn> columns = found_columns(clock);
        create_found_table(session, columns);
        const auto copy_from = [&](const Sql& rows) {
            return sql::insert_rows(found_table, values_of(columns), sql::as(rows, "s"));
        };
        const Sql copy = binding_.dialect.babelfish.inserts_serially && !binding_.dialect.distributes_temporary_tables
                             ? sql::statements({joined(searches, "INTO #scd_joined"), copy_from("#scd_joined"),
                                                "DROP TABLE #scd_joined"})
                             : copy_from(evaluated_once(reading_, sql::subquery(joined(searches, {}))));
        const Sql repeated(
            "INSERT INTO #scd_found (scd_shape, {slots}) SELECT {irregular}, {slots} FROM {repeated} AS r",
            {{"slots", binding_.key.slots()},
             {"irregular", irregular_shape},
             {"repeated", sql::subquery(searches.repeated)}});
        session.execute(sql::statements({copy, sql::only_if(!searches.repeated.empty(), repeated)}));
        const Sql rows = sql::as(found_table, "f");
        return {rows, count_shapes(session, rows), held_};
    }

private:
    void hold(const Field& field) {
        const Sql column = sql::numbered("scd_held", held_.size() + 1);
        of_version_.push_back({column, field, field.in("t")});
        held_[field.name] = column;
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
                    {"traits", sql::sum_of(traits)}});
    }

    [[nodiscard]] Sql of_closed_version() const {
        return sql::choose(is_irregular(), irregular_shape, closed_version_shape);
    }

    [[nodiscard]] Sql joined(const Searches& searches, const Sql& into) const {
        const Sql of_absent = sql::choose(is_irregular(), irregular_shape, HasVersion + IsAbsent);
        const auto query = [](const Sql& columns, const Sql& from) {
            return sql::only_if(!from.empty(), select(columns, from));
        };
        return sql::lines(
            {query(sql::lines({joined_columns(of_current_version(), true), into}), searches.unlike_current),
             query(joined_columns(of_closed_version(), true), searches.unlike_closed),
             query(joined_columns(of_absent, false), searches.absent)},
            "UNION ALL");
    }

    // The key is also given as stored, since an absent member has it in no other form.
    [[nodiscard]] Sql joined_columns(const Sql& shape, bool has_source_row) const {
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
        return sql::named(columns);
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

}  // namespace

Found find_changes(Session& session, const Reading& reading, Clock& clock, const Policy& policy,
                   const Value& watermark) {
    return ChangeFinder(reading, policy).find(session, clock, watermark);
}

}  // namespace scd
