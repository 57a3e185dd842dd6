#include "scd_core/pipeline/apply.hpp"

#include <algorithm>

#include "scd_core/definition/placeholder.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/new_keys.hpp"
#include "scd_core/pipeline/parents.hpp"
#include "scd_core/pipeline/update.hpp"
#include "scd_core/session/table_lock.hpp"
#include "scd_core/sql/writes.hpp"
#include "scd_core/store/side_tables.hpp"

namespace scd {
namespace {

class Applier {
public:
    Applier(Session& session, const Reading& reading, const Plan& plan)
        : session_(session), binding_(reading.binding), source_(reading.source), plan_(plan) {}

    // Closing comes first, so that a unique index on current rows is never violated on the way.
    KeyRange apply(const Log& log, int64_t load_id) {
        if (plan_.closes > 0) {
            expect(plan_.closes, update_fields(session_, binding_, ending(), {plan_.closes_by_key(binding_), "p"}));
        }
        if (plan_.rewrites > 0) {
            const KeyedRows rows{plan_.rewritten_rows, "p", plan_.rewritten_value_joins};
            // A second statement would take a row that has moved for the one that had its start.
            const bool keeps_ids = binding_.identity.is_numbered || !plan_.moves_starts;
            expect(plan_.rewrites, update_and_reopen(session_, binding_, rewritten_values(), rows,
                                                     sql::only_if(plan_.reopens && keeps_ids, "p.scd_end IS NULL")));
        }
        if (plan_.remembered > 0) {
            remember(load_id);
        }
        if (plan_.inserts > 0) {
            insert(log);
        }
        if (plan_.links_to_new_rows) {
            link_to_new_rows();
        }
        refresh_all_computed();
        if (plan_.reads_source) {
            require_still_source(count_distinct(session_, binding_.key.in("t"), versions_where(binding_, {})) ==
                                 plan_.inserts);
        }
        return inserted_;
    }

private:
    void expect(int64_t expected, std::optional<int64_t> touched) {
        if (touched.value_or(expected) != expected) {
            refuse_shared_keys(session_, binding_, plan_);
            fail(
                "{} changed during the load, outside its lock, or has two control rows for one key. Run "
                "scd.CheckDimension, then load again.",
                binding_.target.name.shown());
        }
    }

    void require_still_source(bool is_as_planned) const {
        if (plan_.reads_source && !is_as_planned) {
            throw SourceChanged();
        }
    }

    [[nodiscard]] Sql planned(const RoleField& role) const {
        if (role.role == CurrentFlag) {
            return sql::choose("p.scd_end IS NULL", binding_.flag_on, binding_.flag_off);
        }
        if (role.role != ValidTo) {
            return role.stored("p." + Sql(role.spec.plan_column));
        }
        const Sql end = role.stored("p.scd_end");
        return binding_.open_end ? sql::call("COALESCE", {end, binding_.stored_open_end()}) : end;
    }

    [[nodiscard]] std::vector<FieldValue> ending() const {
        std::vector<FieldValue> values;
        for (const RoleField& each : binding_.role_fields()) {
            if (each.role == ValidTo || each.role == CurrentFlag) {
                values.push_back({&each.field, planned(each)});
            }
        }
        return values;
    }

    [[nodiscard]] std::vector<FieldValue> rewritten_values() const {
        std::vector<FieldValue> values;
        const auto unless = [&](const Sql& stays, const Field& field, const Sql& value) {
            values.push_back({&field, sql::choose(stays, field.in("t"), value)});
        };
        for (const RoleField& each : binding_.role_fields()) {
            if (each.role == ValidTo) {
                unless("p.scd_moves_end = 0", each.field, planned(each));
            } else if (each.role != ValidFrom) {
                values.push_back({&each.field, planned(each)});
            } else if (plan_.moves_starts) {
                unless("p.scd_start IS NULL", each.field, planned(each));
            }
        }
        for (const auto* list : {&plan_.inputs, &plan_.previous}) {
            for (const PlannedValue& each : *list) {
                if (each.is_rewritten) {
                    unless(each.row + " IS NULL", *each.field, each.value);
                }
            }
        }
        return computes_in_rewrite() ? with_computed(binding_, as_stored(std::move(values))) : values;
    }

    // Otherwise a computed field reads what is known only once the rewrite is done, or cannot stand in a subquery.
    [[nodiscard]] bool computes_in_rewrite() const {
        const auto needs_stored_row = [&](const TableColumn& column) {
            const bool is_legacy = sql::is_legacy_or_xml(column.type) || column.type.kind == TypeKind::Image;
            return (column.generated || is_legacy) && binding_.is_computed_from(column);
        };
        const auto reads_other_rows = [](const ComputedField& field) {
            return has_query(field.expression) || has_keyword(field.expression, "OVER");
        };
        return !binding_.control && !plan_.links_to_new_rows &&
               std::ranges::none_of(binding_.target.columns, needs_stored_row) &&
               std::ranges::none_of(binding_.computed, reads_other_rows);
    }

    // A new row does not know its key or its outside columns until it is stored. A computed field that reads one gets
    // a stand-in for it, since the field may not allow NULL, and is computed again afterwards.
    [[nodiscard]] SqlList stand_ins() const {
        SqlList columns;
        const Identity& identity = binding_.identity;
        if (const Field& key = identity.column;
            identity.exists() && !identity.is_mapped && binding_.is_computed_from(key)) {
            columns.push_back(sql::as(identity.is_numbered ? "-p.scd_order" : identity.unknown_key(), key.quoted()));
        }
        for (const OutsideField& field : outside_) {
            if (!field.in_control && binding_.is_computed_from(field)) {
                columns.push_back(sql::as(sql::cast(placeholder_for(field, true), field.type), field.quoted()));
            }
        }
        return columns;
    }

    [[nodiscard]] std::vector<FieldValue> inserted_values() const {
        std::vector<FieldValue> values;
        for (const RoleField& each : binding_.role_fields()) {
            values.push_back({&each.field, planned(each)});
        }
        for (const auto* list : {&plan_.inputs, &plan_.previous}) {
            for (const PlannedValue& each : *list) {
                values.push_back({each.field, each.value});
            }
        }
        return as_stored(std::move(values));
    }

    // A computed field must read what the column will hold: the hash of N'Y' is not that of 'Y'.
    // Only captured values have their column's type already.
    [[nodiscard]] std::vector<FieldValue> as_stored(std::vector<FieldValue> values) const {
        for (auto& [field, value] : values) {
            const auto input = std::ranges::find(source_.inputs, field->name, &Mapped::name);
            if (binding_.is_computed_from(*field) && (input == source_.inputs.end() || input->is_link())) {
                value = sql::cast(value, field->type) + sql::collate(field->collation);
            }
        }
        return values;
    }

    // A derived table of the new rows under the target's own column names, for computed fields to read.
    [[nodiscard]] Sql new_rows() const {
        const Sql values = sql::list(inserted_values(),
                                     [](const FieldValue& each) { return sql::as(each.value, each.field->quoted()); });
        const Sql before = binding_.identity.is_numbered ? "p.scd_key"
                           : plan_.follows_rows          ? "p.scd_key_after AS scd_key"
                                                         : "";
        return sql::as(sql::subquery(select(sql::list({"p.scd_order", before, values, sql::list(stand_ins())}),
                                            plan_.inserted_rows)),
                       "n");
    }

    // Each new row's place in the plan, and its key, aliased k.
    Sql new_keys() {
        if (new_keys_.empty()) {
            new_keys_ = binding_.identity.is_numbered ? list_new_keys(session_, binding_, inserted_, plan_.inserts)
                                                      : plan_.inserted_versions(binding_);
        }
        return new_keys_;
    }

    // Adds the outside columns that a new row takes from the version before, and returns the join that they need.
    // That version shows them under other names, so that those in a computed field's expression stay unambiguous.
    Sql carry_outside_columns(const Table& table, sql::Settings& columns) const {
        SqlList carried;
        for (const OutsideField& field : outside_) {
            if (plan_.follows_rows && &binding_.table_of(field) == &table && field.is_carried()) {
                const Sql name = sql::numbered("scd_carried", carried.size() + 1);
                carried.push_back(sql::as(field.quoted(), name));
                columns.push_back({field.quoted(), "o." + name});
            }
        }
        if (carried.empty()) {
            return {};
        }
        SqlList is_row_before{"o.scd_before = n.scd_key"};
        for (const Input& key : binding_.identity.is_numbered ? BusinessKey() : binding_.key) {
            carried.push_back(sql::as(key.in("d"), "scd_" + key.slot));
            is_row_before.push_back("o.scd_" + key.slot + " = " + key.in("n"));
        }
        return Sql(R"(
            LEFT JOIN (SELECT {id} AS scd_before, {carried} FROM {table} AS d) AS o
                ON {is_row_before})",
                   {{"id", binding_.id_of("d")},
                    {"carried", sql::list(carried)},
                    {"table", table.name},
                    {"is_row_before", sql::all_of(is_row_before)}});
    }

    // `key` is empty if the table supplies it.
    void insert_into(const Table& table, const Sql& key, const Sql& tail) {
        sql::Settings columns;
        if (!key.empty()) {
            columns.push_back({binding_.identity.column.quoted(), key});
        }
        for (const FieldValue& each : inserted_values()) {
            const bool is_key =
                std::ranges::any_of(binding_.key, [&](const Field& column) { return &column == each.field; });
            if (&binding_.table_of(*each.field) == &table || (is_key && table.find(each.field->name) != nullptr)) {
                columns.push_back({each.field->quoted(), each.field->in("n")});
            }
        }
        for (const ComputedField& field : binding_.computed) {
            if (&binding_.table_of(field) == &table) {
                columns.push_back({field.quoted(), field.value()});
            }
        }
        const Sql version_before = carry_outside_columns(table, columns);
        int64_t stored = 0;
        with_table_lock(Lock::WholeTable, plan_.is_first && binding_.dialect.logs_minimally, [&](const Sql& hint) {
            stored = session_.execute(
                sql::insert_rows(Sql(table.name) + hint, columns, sql::lines({new_rows(), version_before, tail})));
        });
        require_still_source(stored == plan_.inserts);
        if (stored != plan_.inserts) {
            fail("{} took {} of {} new rows. Look for a trigger or an index that ignores duplicates.",
                 table.name.shown(), stored, plan_.inserts);
        }
    }

    void insert(const Log& log) {
        if (!binding_.identity.is_numbered) {
            refuse_taken_keys();
            insert_into(binding_.target, binding_.identity.generator, "ORDER BY " + plan_.insert_order);
            complete_splits(binding_.target);
            return;
        }
        const NewKeys keys(session_, binding_, log, plan_.inserts);
        try {
            insert_into(binding_.target, keys.given("n.scd_order"), "ORDER BY " + plan_.insert_order);
        } catch (const WarehouseError& error) {
            keys.explain(error);
            throw;
        }
        inserted_ = keys.taken(plan_.changed_members);
        complete_splits(binding_.target);
        if (binding_.control) {
            insert_into(*binding_.control, "k.scd_key", "JOIN " + new_keys() + " ON k.scd_order = n.scd_order");
            complete_splits(*binding_.control);
        }
    }

    // @Map must give each new row a key that no other row has.
    void refuse_taken_keys() {
        const Identity& identity = binding_.identity;
        if (!identity.is_mapped) {
            return;
        }
        const Sql key = identity.in("n");
        const Sql taken(R"(
            (SELECT n.*, COUNT(*) OVER (PARTITION BY {key}) AS scd_uses
                FROM {new_rows}) AS n
            WHERE n.scd_uses > 1 OR {key} IS NULL OR {is_special}
                OR {key} IN (SELECT {stored_key} FROM {target} AS d))",
                        {{"key", key},
                         {"new_rows", new_rows()},
                         {"is_special", identity.is_special(key)},
                         {"stored_key", identity.in("d")},
                         {"target", binding_.target.name}});
        if (const auto members = name_members(session_, binding_.key, binding_.key.in("n"), taken); !members.empty()) {
            fail(
                "A new row would get a {} that is NULL or another row's, for {}. @Map must give each version its own, "
                "and cannot give one to the later part of a split version.",
                identity.column.shown, members);
        }
    }

    // Where a dimension follows itself, a parent's new row has no key until it is stored.
    void link_to_new_rows() {
        for (const Parent& parent : source_.parents) {
            const Sql link = link_column(parent);
            const Sql inserted(
                "SELECT k.scd_key, p.{link} FROM #scd_inserts AS p JOIN {new_keys} ON k.scd_order = p.scd_order",
                {{"link", link}, {"new_keys", new_keys()}});
            const Sql rewritten = sql::only_if(plan_.rewrites > 0, "SELECT scd_key, " + link + " FROM #scd_rewrites");
            if (parent.is_own_dimension) {
                update_fields(session_, binding_, {{&parent.link, "k.scd_key"}},
                              {sql::as(sql::subquery(sql::lines({inserted, rewritten}, "UNION ALL")), "p"), "p",
                               Sql("JOIN {new_keys} ON k.scd_order = {unknown} - p.{link}",
                                   {{"new_keys", new_keys()}, {"unknown", unknown_parent}, {"link", link}})});
            }
        }
    }

    // The parts of a split are one version still, so they share even the columns that have a default.
    void complete_splits(const Table& table) {
        std::vector<FieldValue> values;
        for (const OutsideField& field : outside_) {
            // A GUID that a default supplies is the row's own identity.
            if (plan_.splits > 0 && &binding_.table_of(field) == &table && field.is_written() && field.has_default &&
                field.type.kind != TypeKind::UniqueIdentifier) {
                values.push_back({&field, field.in("o")});
            }
        }
        const Sql joins(R"(
            JOIN #scd_inserts AS p ON p.scd_order = k.scd_order AND p.scd_split > 0
            JOIN {table} AS o ON {is_row_before})",
                        {{"table", table.name},
                         {"is_row_before", binding_.identity.is_numbered
                                               ? binding_.points_at("p", "o")
                                               : sql::all_of({are_equal(binding_.key.in("o"), binding_.key.in("t")),
                                                              "p.scd_key_after = " + binding_.id_of("o")})}});
        if (!values.empty()) {
            update_fields(session_, binding_, values, {new_keys(), "k", joins});
        }
    }

    void refresh_all_computed() {
        if (plan_.rewrites > 0 && !computes_in_rewrite()) {
            refresh_computed(session_, binding_, binding_.computed,
                             select_by(binding_, plan_.rewritten_versions(binding_)));
        }
        if (plan_.inserts > 0 && (plan_.links_to_new_rows || !stand_ins().empty())) {
            refresh_computed(session_, binding_, binding_.computed, select_inserted(binding_, plan_, inserted_));
        }
    }

    void remember(int64_t load_id) {
        sql::Settings columns{{"scd_load", load_id}, {"scd_kind", "p.scd_kind"}, {"scd_time", "p.scd_time"}};
        for (const Input& key : binding_.key) {
            columns.push_back({key.slot, key.slot_in("p")});
        }
        const std::vector<const Input*> kept = remembered_inputs(binding_);
        for (const Input* input : kept) {
            columns.push_back({side_column(*input, binding_.dialect).quoted(), input->slot_in("e")});
        }
        if (remembers_ends(binding_)) {
            columns.push_back({"scd_end", "p.scd_end"});
        }
        const Sql values = sql::only_if(!kept.empty(), "LEFT JOIN #scd_rows AS e ON e.scd_row = p.scd_row");
        const Sql rows = sql::lines({plan_.remembered_rows, values});
        require_still_source(session_.execute(sql::insert_rows(memory_of(binding_), columns, rows)) ==
                             plan_.remembered);
    }

    Session& session_;
    const Binding& binding_;
    const Source& source_;
    const Plan& plan_;
    const std::vector<OutsideField> outside_ = binding_.outside_fields();
    KeyRange inserted_;
    Sql new_keys_;
};

}  // namespace

KeyRange apply(Session& session, const Reading& reading, const Plan& plan, const Log& log, int64_t load_id) {
    return Applier(session, reading, plan).apply(log, load_id);
}

Sql select_by(const Binding& binding, const Sql& rows) { return "JOIN " + rows + " ON " + binding.points_at("p", "t"); }

Sql select_inserted(const Binding& binding, const Plan& plan, const KeyRange& range) {
    return binding.identity.is_numbered
               ? sql::where(range.holds(binding.identity, binding.identity.in("t")))
               : "JOIN " + plan.inserted_versions(binding) + " ON " + binding.points_at("k", "t");
}

void refuse_shared_keys(Session& session, const Binding& binding, const Plan& plan) {
    if (!binding.identity.is_numbered || plan.changed_members.empty()) {
        return;
    }
    const Sql sharing(R"(
        {changed} AS r
        JOIN {versions} AS t ON {is_same_member}
        JOIN {target} AS other ON {other_key} = {key}
        WHERE {is_other_member})",
                      {{"changed", sql::subquery(plan.changed_members)},
                       {"versions", binding.versions()},
                       {"is_same_member", are_equal(binding.key.in("t"), binding.key.slots_in("r"))},
                       {"target", binding.target.name},
                       {"other_key", binding.identity.in("other")},
                       {"key", binding.identity.in("t")},
                       {"is_other_member", sql::is_not(are_equal(binding.key.in("other"), binding.key.in("t")))}});
    if (const std::string members = name_members(session, binding.key, binding.key.slots_in("r"), sharing);
        !members.empty()) {
        fail("A surrogate key is shared with another member by {}. scd.RepairDimension gives each row its own.",
             members);
    }
}

}  // namespace scd
