#include "scd_core/load/apply.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/facts.hpp"
#include "scd_core/load/new_keys.hpp"
#include "scd_core/load/statements.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

class Applier {
public:
    Applier(Session& session, const Dimension& dimension, const Plan& plan)
        : session_(session), dimension_(dimension), plan_(plan) {}

    // Closing comes first, so that a unique index on current rows is never violated on the way.
    KeyRange apply(int64_t load_id) {
        if (plan_.closes() > 0) {
            expect(plan_.closes(), update_fields(session_, dimension_, ending(), plan_.closes_by_key(), "p.scd_key", "",
                                                 plan_.closes()));
        }
        if (plan_.rewrites() > 0) {
            rewrite();
        }
        if (plan_.inserts() > 0) {
            insert();
        }
        refresh_all_computed();
        if (plan_.remembered() > 0) {
            remember(load_id);
        }
        return inserted_;
    }

private:
    void rewrite() {
        const auto update = [&](std::string_view filter) {
            return update_fields(session_, dimension_, rewritten_values(), "#scd_rewrites AS p", "p.scd_key",
                                 plan_.join_rewritten_values() + std::string(filter), plan_.rewrites());
        };
        // Some servers check a unique index row by row, so a version reopens only once its successor has ended.
        int64_t touched = update(plan_.reopens() ? " WHERE p.scd_end IS NOT NULL" : "");
        touched += plan_.reopens() ? update(" WHERE p.scd_end IS NULL") : 0;
        expect(plan_.rewrites(), touched);
    }

    void expect(int64_t expected, int64_t touched) {
        if (touched != expected) {
            refuse_shared_keys(session_, dimension_, plan_);
            fail(
                "{} changed during the load, outside its lock, or has two control rows for one key. Run "
                "scd.CheckDimension, then load again.",
                dimension_.target.name.shown());
        }
    }

    [[nodiscard]] std::vector<FieldValue> ending() const {
        std::vector<FieldValue> values;
        if (dimension_.valid_to) {
            values.push_back({&*dimension_.valid_to, plan_.stored_end()});
        }
        if (const auto& flag = dimension_.current_flag) {
            values.push_back({&*flag, fmt::format("CASE WHEN p.scd_end IS NULL THEN {} ELSE {} END", dimension_.flag_on,
                                                  dimension_.flag_off)});
        }
        return values;
    }

    [[nodiscard]] std::vector<FieldValue> bookkeeping() const {
        std::vector<FieldValue> values = ending();
        const std::pair<const std::optional<Field>&, std::string_view> copied[] = {
            {dimension_.valid_from, "scd_start"},
            {dimension_.deleted_flag, "scd_deleted"},
            {dimension_.inferred_flag, "scd_inferred"},
            {dimension_.version_number, "scd_number"},
            {dimension_.durable_key, "scd_durable"}};
        for (const auto& [field, column] : copied) {
            if (field) {
                values.push_back({&*field, fmt::format("CAST(p.{} AS {})", column, type_name(field->type))});
            }
        }
        return values;
    }

    [[nodiscard]] std::vector<FieldValue> rewritten_values() const {
        std::vector<FieldValue> values;
        const auto unless = [&](const std::string& stays, const Field& field, const std::string& value) {
            values.push_back({&field, fmt::format("CASE WHEN {} THEN {} ELSE {} END", stays, field.in("t"), value)});
        };
        for (const FieldValue& value : bookkeeping()) {
            if (dimension_.valid_to && value.field == &*dimension_.valid_to) {
                unless("p.scd_moves_end = 0", *value.field, value.sql);
            } else if (!dimension_.valid_from || value.field != &*dimension_.valid_from) {
                values.push_back(value);
            } else if (plan_.moves_starts()) {
                unless("p.scd_start IS NULL", *value.field, value.sql);
            }
        }
        for (const Input& input : dimension_.attributes) {
            if (plan_.rewrites_group(input.group)) {
                unless(Plan::row_column(input.group) + " IS NULL", input, plan_.value_of(input));
            }
        }
        for (const PreviousField& field : dimension_.previous) {
            unless(Plan::row_column(field) + " IS NULL", field, plan_.value_of(field));
        }
        return values;
    }

    // Columns that a new row does not know until it is stored.
    [[nodiscard]] std::vector<const TableColumn*> late_columns() const {
        std::vector<const TableColumn*> late{&dimension_.surrogate};
        for (const OutsideField& field : outside_) {
            if (!field.in_control) {
                late.push_back(&field);
            }
        }
        return late;
    }

    [[nodiscard]] bool is_computed_from(const TableColumn& column) const {
        return std::any_of(dimension_.computed.begin(), dimension_.computed.end(),
                           [&](const auto& field) { return mentions(field.expression, column.name); });
    }

    // A derived table of the new rows under the target's own column names, for computed fields to read.
    [[nodiscard]] std::string new_rows(std::vector<const Field*>& fields) const {
        std::vector<FieldValue> values = bookkeeping();
        for (const Input* input : dimension_.inputs()) {
            values.push_back({input, plan_.value_of(*input)});
        }
        for (const PreviousField& field : dimension_.previous) {
            values.push_back({&field, plan_.value_of(field)});
        }
        std::string columns = "p.scd_order, p.scd_key";
        for (const FieldValue& value : values) {
            fields.push_back(value.field);
            columns += fmt::format(", {} AS {}", value.sql, value.field->quoted());
        }
        for (const TableColumn* column : late_columns()) {
            if (is_computed_from(*column)) {
                // A stand-in that is not NULL, which the computed field may not allow. It is computed again later.
                const std::string value =
                    column == &dimension_.surrogate ? "-p.scd_order" : placeholder_for(*column, true);
                columns += fmt::format(", CAST({} AS {}) AS {}", value,
                                       type_name(column == &dimension_.surrogate ? bigint_type : column->type),
                                       sql::quote_name(column->name));
            }
        }
        return fmt::format("(SELECT {} FROM {}) AS n", columns, plan_.inserted_rows());
    }

    // Each new row's place in the plan, and its key. Keys rise in the order of insertion.
    [[nodiscard]] std::string new_keys() const {
        return fmt::format(
            "(SELECT {0} AS scd_new_key, ROW_NUMBER() OVER (ORDER BY {0}) AS scd_new_order FROM {1} AS d WHERE {2}) AS "
            "k",
            dimension_.surrogate.in("d"), dimension_.target.name.quoted(),
            inserted_.holds(dimension_, dimension_.surrogate.in("d")));
    }

    void insert_into(bool in_control, std::optional<std::string> key, const std::string& tail) {
        std::vector<const Field*> fields;
        std::string rows = new_rows(fields);
        std::vector<FieldValue> values;
        if (key) {
            values.push_back({&dimension_.surrogate, *key});
        }
        for (const Field* field : fields) {
            const bool is_key = std::any_of(dimension_.keys.begin(), dimension_.keys.end(),
                                            [&](const Input& each) { return &each == field; });
            if (field->in_control == in_control || (is_key && dimension_.control->find(field->name) != nullptr)) {
                values.push_back({field, field->in("n")});
            }
        }
        for (const ComputedField& field : dimension_.computed) {
            if (field.in_control == in_control) {
                values.push_back({&field, computed_value(field)});
            }
        }
        const Table& table = in_control ? *dimension_.control : dimension_.target;
        // The version before shows these under other names, so that a computed field's stay unambiguous.
        std::string carried;
        for (const OutsideField& field : outside_) {
            if (plan_.follows_rows() && field.in_control == in_control && field.is_carried()) {
                carried += fmt::format(", {} AS scd_carried{}", field.quoted(), values.size());
                values.push_back({&field, fmt::format("o.scd_carried{}", values.size())});
            }
        }
        if (!carried.empty()) {
            rows += fmt::format(" LEFT JOIN (SELECT {} AS scd_before{} FROM {}) AS o ON o.scd_before = n.scd_key",
                                dimension_.surrogate.quoted(), carried, table.name.quoted());
        }
        const int64_t stored = session_.execute(
            fmt::format("INSERT INTO {} ({}) SELECT {} FROM {} {}", table.name.quoted(),
                        join(values, ", ", [](const FieldValue& value) { return value.field->quoted(); }),
                        join(values, ", ", &FieldValue::sql), rows, tail));
        if (stored != plan_.inserts()) {
            fail("{} took {} of {} new rows. Look for a trigger or an index that ignores duplicates.",
                 table.name.shown(), stored, plan_.inserts());
        }
    }

    void insert() {
        const NewKeys keys(session_, dimension_, plan_.inserts());
        try {
            insert_into(false, keys.given("n.scd_order"), "ORDER BY n.scd_order");
        } catch (const WarehouseError& error) {
            keys.explain(error);
            throw;
        }
        inserted_ = keys.taken();
        if (dimension_.control) {
            insert_into(true, "k.scd_new_key", fmt::format("JOIN {} ON k.scd_new_order = n.scd_order", new_keys()));
        }
        if (plan_.splits() > 0) {
            copy_outside_columns(false);
            copy_outside_columns(true);
        }
    }

    // The parts of a split are one version still, so they share even the columns that have a default.
    void copy_outside_columns(bool in_control) {
        std::vector<FieldValue> values;
        for (const OutsideField& field : outside_) {
            // A GUID that a default supplies is the row's own identity.
            if (field.in_control == in_control && field.is_written() && field.has_default &&
                field.type.kind != TypeKind::UniqueIdentifier) {
                values.push_back({&field, field.in("o")});
            }
        }
        update_fields(
            session_, dimension_, values, new_keys(), "k.scd_new_key",
            fmt::format(" JOIN #scd_inserts AS p ON p.scd_order = k.scd_new_order AND p.scd_split > 0 JOIN "
                        "{} AS o ON {} = p.scd_key",
                        (in_control && dimension_.control ? *dimension_.control : dimension_.target).name.quoted(),
                        dimension_.surrogate.in("o")),
            0);
    }

    void refresh_all_computed() {
        const std::vector<const TableColumn*> late = late_columns();
        const bool computes_late =
            std::any_of(late.begin(), late.end(), [&](const TableColumn* column) { return is_computed_from(*column); });
        std::vector<const ComputedField*> computed;
        for (const ComputedField& field : dimension_.computed) {
            computed.push_back(&field);
        }
        const std::string key = dimension_.surrogate.in("t");
        const std::string is_rewritten = key + " IN (SELECT scd_key FROM #scd_rewrites)";
        if (plan_.rewrites() > 0) {
            refresh_computed(session_, dimension_, computed, is_rewritten);
        }
        if (plan_.inserts() > 0) {
            refresh_computed(session_, dimension_, computes_late ? computed : std::vector<const ComputedField*>(),
                             inserted_.holds(dimension_, key));
        }
    }

    void remember(int64_t load_id) {
        const std::vector<const Input*> kept = remembered_inputs(dimension_);
        session_.execute(fmt::format(
            "INSERT INTO {} (scd_load, scd_kind, scd_time, {}{}) SELECT {}, p.scd_kind, p.scd_time, {}{} "
            "FROM {}{}",
            memory_of(dimension_.stored, dimension_.engine), dimension_.slot_list(""),
            join(kept, "", [&](const Input* input) { return ", " + side_column(*input, dimension_.engine).quoted(); }),
            load_id, dimension_.slot_list("p"),
            join(kept, "", [](const Input* input) { return ", " + input->captured("e").sql; }), plan_.remembered_rows(),
            kept.empty() ? "" : " LEFT JOIN #scd_rows AS e ON e.scd_row = p.scd_row"));
    }

    Session& session_;
    const Dimension& dimension_;
    const Plan& plan_;
    const std::vector<OutsideField> outside_ = dimension_.outside_fields();
    KeyRange inserted_;
};

}  // namespace

KeyRange apply(Session& session, const Dimension& dimension, const Plan& plan, int64_t load_id) {
    return Applier(session, dimension, plan).apply(load_id);
}

void refuse_shared_keys(Session& session, const Dimension& dimension, const Plan& plan) {
    std::vector<std::string> is_changed;
    for (const auto& [rows, table] :
         {std::pair(plan.rewrites(), "#scd_rewrites"), std::pair(plan.inserts(), "#scd_inserts")}) {
        if (rows > 0) {
            is_changed.push_back(fmt::format("SELECT scd_member FROM {}", table));
        }
    }
    const std::string key = dimension.surrogate.quoted();
    if (plan.closes() > 0) {
        is_changed.push_back(fmt::format(
            "SELECT r.scd_member FROM {} JOIN {} AS t ON t.{} = p.scd_key JOIN #scd_rows AS r ON {}",
            plan.closed_rows(), dimension.target.name.quoted(), key, dimension.key_matches_slots("t", "r")));
    }
    if (is_changed.empty()) {
        return;
    }
    const std::vector<Row> keys = session.rows(fmt::format(
        "SELECT DISTINCT TOP ({0}) {1} FROM #scd_rows AS r JOIN {2} AS t ON {3} JOIN {4} AS other ON other.{5} = t.{5} "
        "WHERE CASE WHEN {6} THEN 0 ELSE 1 END = 1 AND r.scd_row IN ({7})",
        keys_shown + 1, dimension.slot_list("r"), dimension.versions(), dimension.key_matches_slots("t", "r"),
        dimension.target.name.quoted(), key, dimension.keys_match("other", "t"), join(is_changed, " UNION ALL ")));
    if (!keys.empty()) {
        fail("A surrogate key is shared with another member by {}. scd.RepairDimension gives each row its own.",
             dimension.show_keys(keys));
    }
}

}  // namespace scd
