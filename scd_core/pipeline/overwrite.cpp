#include "scd_core/pipeline/overwrite.hpp"

#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/mirrored.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/mirror.hpp"
#include "scd_core/sql/writes.hpp"
#include "scd_core/store/side_tables.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// The journal or the memory, whose rows are aliased j.
class SideTable {
public:
    SideTable(Session& session, Table table, Sql is_of_member)
        : session_(session), table_(std::move(table)), is_of_member_(std::move(is_of_member)) {}

    [[nodiscard]] const Table& table() const { return table_; }

    [[nodiscard]] bool keeps(const Field& side) const { return table_.find(side.name) != nullptr; }

    // Unless the table lacks the column, or it is set already.
    void set(const Field& side, const Sql& value) {
        if (keeps(side) && !std::ranges::contains(settings_, side.quoted(), &sql::Setting::column)) {
            settings_.push_back({side.quoted(), value});
        }
    }

    int64_t write() {
        const Sql rows = sql::lines({sql::as(table_.name, "j"), sql::where(is_of_member_)});
        return settings_.empty() ? session_.count(rows)
                                 : session_.execute(sql::update_rows("j", std::exchange(settings_, {}), rows));
    }

private:
    Session& session_;
    Table table_;
    Sql is_of_member_;
    sql::Settings settings_;
};

Field side_column_of(const Binding& binding, const Field& field) {
    for (const OutsideField& outside : binding.outside_fields()) {
        if (outside.name == field.name && outside.in_control == field.in_control) {
            return side_column(outside, binding.dialect);
        }
    }
    return side_column(field, binding.dialect);
}

// The column of that name in the current table, or null.
const TableColumn* mirrored(const Binding& binding, const Field& field) {
    return binding.current_table ? binding.current_table->find(field.name) : nullptr;
}

// An image of the current table has the key under that table's types.
SideTable journal_of_member(Session& session, const Binding& binding, const SqlList& key) {
    const Table journal = require_table(session, journal_of(binding));
    auto value = key.begin();
    const Sql is_of_member = sql::all_of(binding.key, [&](const Input& column) {
        SqlList matches;
        for (const TableColumn* like : {static_cast<const TableColumn*>(&column), mirrored(binding, column)}) {
            if (const Field side = side_column(like != nullptr ? *like : column, binding.dialect);
                journal.find(side.name) != nullptr) {
                matches.push_back(side.in("j") + sql::only_if(side.type.is_text(), sql::collate(column.collation)) +
                                  " = " + (side.type.is_text() ? sql::cast(*value, side.type) : *value));
            }
        }
        ++value;
        return sql::any_of(matches);
    });
    return {session, journal, is_of_member};
}

SideTable memory_of_member(Session& session, const Binding& binding, const SqlList& key) {
    return {session, require_table(session, memory_of(binding)), are_equal(binding.key.slots_in("j"), key)};
}

// NEWID() must give every place the same value. The table also refuses a value that is too long.
void evaluate_once(Session& session, std::vector<FieldValue>& values) {
    sql::Settings row;
    for (FieldValue& each : values) {
        row.push_back({each.field->quoted(), std::exchange(each.value, sql::subquery("SELECT " + each.field->in("v") +
                                                                                     " FROM #scd_values AS v"))});
    }
    session.create_temporary("#scd_values", sql::list(values, [](const FieldValue& each) {
                                 return sql::declaration(each.field->quoted(), *each.field);
                             }));
    session.execute(sql::insert_row("#scd_values", row));
}

// The computed field's value for an image.
Sql computed_in_image(const Binding& binding, const SideTable& journal, const ComputedField& computed) {
    SqlList columns;
    for (const Table* table : {&binding.target, binding.control ? &*binding.control : nullptr}) {
        for (const TableColumn& column : table != nullptr ? table->columns : std::vector<TableColumn>()) {
            const Field side = side_column(column, binding.dialect);
            const bool is_repeat = table != &binding.target && binding.target.find(column.name) != nullptr;
            if (mentions(computed.expression, column.name) && !is_repeat) {
                const Sql kept = journal.keeps(side) && !(binding.identity.is(column) && binding.identity.is_numbered)
                                     ? side.in("j")
                                 : binding.identity.is(column) && binding.identity.is_numbered ? "j.scd_key"
                                                                                               : "NULL";
                columns.push_back(sql::as(sql::cast(kept, column.type), sql::name(column.name)));
            }
        }
    }
    return Sql("(SELECT {value} FROM (SELECT {columns}) AS t)",
               {{"value", sql::cast(computed.expression, computed.type)}, {"columns", sql::list(columns)}});
}

// These tables repeat the business key, or some of it.
void rename_in_copies(Session& session, const Binding& binding, const SqlList& key, const sql::Settings& renamed) {
    const auto rename_in = [&](const Table& table, const Sql& is_of_member) {
        sql::Settings settings = renamed;
        std::erase_if(settings,
                      [&](const sql::Setting& each) { return table.find(bare_name(each.column).value()) == nullptr; });
        if (!settings.empty()) {
            session.execute(
                sql::update_rows("c", settings, sql::lines({sql::as(table.name, "c"), sql::where(is_of_member)})));
        }
    };
    if (binding.control) {
        rename_in(*binding.control,
                  binding.identity.in("c") + " IN " +
                      sql::subquery(select(binding.identity.in("t"),
                                           versions_where(binding, are_equal(binding.key.in("t"), key)))));
    }
    if (binding.current_table) {
        rename_in(*binding.current_table,
                  sql::all_of({are_equal(binding.key.in("c"), key), is_mirror_of_member(binding)}));
    }
}

void refresh_mirror(Session& session, const Binding& binding, const SqlList& key) {
    session.create_temporary("#scd_members", binding.key.slot_declarations());
    session.execute("INSERT INTO #scd_members SELECT " + sql::list(key));
    MirrorEdits(session, binding, "#scd_members").write();
}

}  // namespace

Overwritten overwrite_member(Session& session, const Binding& binding, const SqlList& key,
                             std::vector<FieldValue> values) {
    evaluate_once(session, values);
    SideTable journal = journal_of_member(session, binding, key);
    SideTable memory = memory_of_member(session, binding, key);
    SqlList key_after = key;
    sql::Settings renamed;
    for (const auto& [field, value] : values) {
        journal.set(side_column_of(binding, *field), value);
        memory.set(side_column_of(binding, *field), value);
        if (const TableColumn* copy = mirrored(binding, *field)) {
            journal.set(side_column(*copy, binding.dialect), sql::cast(value, copy->type));
        }
        if (const auto column = std::ranges::find(binding.key, field->name, &Input::name);
            column != binding.key.end()) {
            memory.set({{{column->slot.text()}}}, value);
            renamed.push_back({field->quoted(), value});
            key_after[static_cast<size_t>(column - binding.key.begin())] = value;
        }
    }

    const Sql versions = versions_where(binding, are_equal(binding.key.in("t"), key));
    const Overwritten counts{session.count(versions), journal.write(), memory.write()};
    rename_in_copies(session, binding, key, renamed);
    update_fields(session, binding, values,
                  {sql::as(sql::subquery(select(binding.address_of("t"), versions)), "p"), "p"});

    std::vector<ComputedField> stale = binding.computed;
    std::erase_if(stale, [&](const ComputedField& computed) {
        return std::ranges::none_of(
            values, [&](const FieldValue& each) { return mentions(computed.expression, each.field->name); });
    });
    if (!stale.empty()) {
        refresh_computed(session, binding, stale, sql::where(are_equal(binding.key.in("t"), key_after)));
        SideTable images = journal_of_member(session, binding, key_after);
        for (const ComputedField& computed : stale) {
            const TableColumn* copy = mirrored(binding, computed);
            const Sql value = computed_in_image(binding, images, computed);
            images.set(side_column(computed, binding.dialect), value);
            images.set(side_column(copy != nullptr ? *copy : computed, binding.dialect), value);
        }
        images.write();
    }
    if (binding.current_table) {
        refresh_mirror(session, binding, key_after);
    }
    return counts;
}

void clear_former_columns(Session& session, const Binding& binding, const SqlList& key) {
    std::vector<std::string> in_use;
    const auto note = [&](const auto& columns) {
        for (const auto& column : columns) {
            in_use.push_back(side_column(column, binding.dialect).name);
        }
    };
    note(binding.target.columns);
    note(binding.control.value_or(Table()).columns);
    note(binding.current_table.value_or(Table()).columns);
    note(binding.outside_fields());
    note(binding.extras);
    for (const Input& column : binding.key) {
        in_use.push_back(column.slot.text());
    }
    for (SideTable side : {journal_of_member(session, binding, key), memory_of_member(session, binding, key)}) {
        for (const TableColumn& column : side.table().columns) {
            if (!column.name.starts_with("scd_") && !contains_name(in_use, column.name)) {
                side.set({column}, "NULL");
            }
        }
        side.write();
    }
}

}  // namespace scd
