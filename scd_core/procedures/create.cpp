#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/rules.hpp"
#include "scd_core/definition/star.hpp"
#include "scd_core/procedures/define.hpp"
#include "scd_core/procedures/evolve.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/procedures/query_aids.hpp"
#include "scd_core/procedures/unknown_member.hpp"
#include "scd_core/sql/quoting.hpp"
#include "scd_core/store/schema_change.hpp"
#include "scd_core/store/upgrade.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct CreateCall : DefineCall {
    void declare(Parameters& parameters) {
        DefineCall::declare(parameters);
        parameters.move_to_front({"Dimension", "Source", "BusinessKey"});
        Parameter& target = parameters["Target"];
        target.required = false;
        target.help = "The table to create. By default, dbo.Dim<name>.";
        parameters["SurrogateKey"].help = "The name of its key column. By default, <name>Key.";
        parameters["Type2"].help += " By default *, unless @Type1 has the *.";
        for (const auto& [name, value] : {std::pair("ValidFrom", "ValidFrom"),
                                          {"ValidTo", "ValidTo"},
                                          {"CurrentFlag", "IsCurrent"},
                                          {"FirstValidFrom", "1900-01-01"},
                                          {"Clock", "UTC"},
                                          {"SchemaChanges", "FOLLOW"}}) {
            parameters[name].default_value = value;
        }
    }
};

Definition with_defaults(const CreateCall& call) {
    Arguments given = call.given;
    const auto by_default = [&](const char* parameter, const std::string& text) {
        given.set(parameter, given.has(parameter) ? given.value(parameter) : text);
    };
    // A dimension that is called DimShop gets no second Dim.
    const bool has_prefix = call.dimension.starts_with("Dim") && call.dimension.size() > 3 &&
                            std::isupper(static_cast<unsigned char>(call.dimension[3])) != 0;
    const std::string noun = call.dimension.substr(has_prefix ? 3 : 0);
    by_default("Target", "dbo." + sql::quote_name("Dim" + noun));
    by_default("SurrogateKey", sql::quote_name(noun + "Key"));
    if (!call.definition.star_group()) {
        by_default("Type2", "*");
    }
    if (call.definition.deletes == Deletes::Tombstone) {
        by_default("DeletedFlag", "IsDeleted");
    }
    return Definition::from_stored(call.dimension, given);
}

class TableDesigner {
public:
    TableDesigner(Session& session, const Definition& definition)
        : session_(session), definition_(definition), source_(session, definition), table_(*definition.target) {}

    SchemaChange design() {
        const bool has_identity = session_.dialect().has_rising_identity;
        add({{*definition_.surrogate_key, has_identity ? int_type : bigint_type}, "", false, has_identity});
        each(definition_.business_key, [&](const std::string& name) {
            TableColumn key = source_.for_target(name);
            key.nullable = false;
            add(key);
        });
        each(definition_.follows, [&](const Followed& followed) { add(link_to(followed)); });
        std::vector<TableColumn> attributes;
        for (const Names& group : definition_.attributes) {
            each(group, [&](const std::string& name) {
                if (find(name) == columns_.end()) {
                    attributes.push_back(source_.for_target(name));
                }
            });
        }
        std::ranges::stable_sort(attributes, {},
                                 [&](const TableColumn& column) { return place_in_source(column.name); });
        std::ranges::for_each(attributes, [&](const TableColumn& column) { add(column); });
        for (const Assignments* copies : {&definition_.type3, &definition_.type6}) {
            each(*copies, [&](const Assignment& copy) {
                TableColumn column = source_.for_target(bare_name(copy.expression).value_or(copy.expression.text()));
                column.name = copy.column;
                add(column);
            });
        }
        for (const Role role : all_roles) {
            if (definition_.roles[role]) {
                add(role_column(role));
            }
        }
        problems_.throw_if_any();
        for (const Assignment& computed : *definition_.computed) {
            table_.need({{computed.column, type_of(computed.expression)}});
        }
        return table_;
    }

private:
    template <typename Items, typename Step>
    void each(const Spelled<Items>& argument, Step step) {
        for (const auto& item : *argument) {
            problems_.guard(argument.parameter, [&] { step(item); });
        }
    }

    std::vector<TableColumn>::iterator find(const std::string& name) {
        return std::ranges::find_if(columns_, [&](const TableColumn& each) { return same_name(each.name, name); });
    }

    void add(const TableColumn& column) {
        if (find(column.name) != columns_.end()) {
            problems_.add("{} has two roles. List it once, or give the other column another name.", column.name);
        }
        table_.need(columns_.emplace_back(column));
    }

    [[nodiscard]] size_t place_in_source(const std::string& name) const {
        const std::vector<TableColumn>& columns = source_.table().columns;
        const TableColumn* copied = source_.copied_to(name);
        return copied == nullptr ? columns.size() : static_cast<size_t>(copied - columns.data());
    }

    TableColumn link_to(const Followed& followed) {
        const TableColumn key =
            same_name(followed.dimension, definition_.name)
                ? columns_[0]
                : bind_visible(session_, require_registration(session_, followed.dimension).definition).identity.column;
        return {{followed.column, key.name.empty() ? int_type : key.type}, key.collation};
    }

    [[nodiscard]] TableColumn role_column(Role role) const {
        const SqlType time = session_.dialect().finest_time();
        const bool is_time = role == ValidFrom || role == ValidTo;
        const bool has_own_flag_values = role == CurrentFlag && definition_.flag_values.text != "1, 0";
        return {{*definition_.roles[role], is_time               ? time
                                           : is_number(role)     ? int_type
                                           : has_own_flag_values ? SqlType{TypeKind::VarChar, 20}
                                                                 : bit_type},
                "",
                (role == ValidTo && !definition_.open_end) || has_own_flag_values};
    }

    SqlType type_of(const Sql& expression) {
        const Sql row = sql::list(columns_, [](const TableColumn& column) {
            return sql::as(sql::cast("NULL", column.type), sql::name(column.name));
        });
        SqlType type = session_
                           .describe(Sql("SELECT {value} AS computed FROM (SELECT {row}) AS t",
                                         {{"value", expression}, {"row", row}}))
                           .at(0)
                           .type;
        // HASHBYTES says 8,000 bytes, and gives at most 64.
        type.length = type.is_binary() && expression.text().starts_with("(HASHBYTES") ? 64 : type.length;
        return type;
    }

    Session& session_;
    const Definition& definition_;
    SourceColumns source_;
    SchemaChange table_;
    std::vector<TableColumn> columns_;
    Problems problems_;
};

SqlList keys_and_indexes(const Binding& binding) {
    const TableName& table = binding.target.name;
    SqlList statements{
        Sql("ALTER TABLE {table} ADD CONSTRAINT {name} PRIMARY KEY ({key})",
            {{"table", table}, {"name", sql::name("PK_" + table.name)}, {"key", binding.identity.column.quoted()}})};
    if (binding.key.can_be_indexed()) {
        statements.push_back(index_of_versions(binding.definition));
    }
    return binding.dialect.has_indexes ? statements : SqlList();
}

// The * would pass over a source column that has the name of one of the table's own.
void refuse_hidden_columns(const Definition& definition, const Table& source) {
    Definition without_roles = definition;
    without_roles.roles = {};
    without_roles.surrogate_key = {};
    const std::vector<std::string> covered = columns_for_star(definition, source);
    for (const std::string& name : columns_for_star(without_roles, source)) {
        if (!contains_name(covered, name) && source.find(name) != nullptr) {
            fail(
                "The source has a column {0}, and so would the table for its own use. Put {0} in @Ignore, date the "
                "changes by it with @ChangeTime, or load it under another name with @Map.",
                name);
        }
    }
}

// A preview creates everything too, so that it is checked, and is rolled back.
Report create_in_transaction(Session& session, const CreateCall& call) {
    Definition definition = with_defaults(call);
    definition.date_format = session.warehouse().callers_date_format();
    Problems problems = definition.unreadable;
    check_settings(definition, problems);
    if (definition.control_table.is_given()) {
        problems.add("@ControlTable is for a table that you have already. Use scd.DefineDimension.");
    }
    problems.throw_if_any();
    lock_registry(session);
    if (session.warehouse().object_id(*definition.target)) {
        fail(
            "{0} is there already. To load it, start with EXEC scd.SuggestDefinition '{0}'. To change a definition, "
            "use scd.AlterDimension.",
            definition.target->shown());
    }
    if (definition.star_group()) {
        const Table source = require_table(session, *definition.source);
        refuse_hidden_columns(definition, source);
        definition.cover(columns_for_star(definition, source));
    }

    Report report;
    const auto run = [&](const SqlList& statements, bool are_alone) {
        for (const Sql& statement : statements) {
            session.execute(are_alone && session.dialect().has_logins ? sql::in_own_batch(statement) : statement);
            report.messages.push_back(statement.text() + (are_alone ? ";\nGO" : ";"));
        }
    };
    run(TableDesigner(session, definition).design().statements(session.dialect()), false);
    const Binding binding = bind_visible(session, definition);
    run(keys_and_indexes(binding), false);
    report.messages.back() += "\nGO";
    run(query_aids(binding), true);
    const Report defined = define_in_transaction(session, call, definition);
    add_unknown_member(session, binding);
    report.messages.insert(report.messages.end(), defined.messages.begin(), defined.messages.end());
    return report;
}

Report create(Session& session, const CreateCall& call) {
    return session.transact(call.executes(), [&] { return create_in_transaction(session, call); });
}

}  // namespace

CoreProcedure create_procedure() {
    return declare_procedure(
        "CreateDimension",
        "Creates a dimension table for a source, with its indexes and its unknown member, and defines it.", create);
}

}  // namespace scd
