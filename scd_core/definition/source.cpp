#include "scd_core/definition/source.hpp"

#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/visibility.hpp"
#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// LEFT(column, n) into a column of n characters, as the cast that it equals, which is then known to fit.
// The two differ where a character can take more than one place.
sql::Operand column_cut_to_fit(const Mapped& input, const Table& source) {
    const std::string text = input.value.sql.text();
    const std::vector<sql::Token> tokens = sql::tokenize(text);
    const bool cuts_to_fit = tokens.size() == 8 && tokens[1].is("LEFT") && tokens[3].is_name() && tokens[4].is(",") &&
                             input.type.is_text() && tokens[5].text == std::to_string(input.type.length);
    const TableColumn* column = cuts_to_fit ? source.find(tokens[3].unquoted()) : nullptr;
    if (column == nullptr || !column->type.is_text() || !column->type.has_length() ||
        !sql::has_even_characters(*column)) {
        return {};
    }
    const SqlType type{column->type.is_unicode() ? TypeKind::NVarChar : TypeKind::VarChar, input.type.length};
    return {sql::cast(sql::name(column->name), type), type, column->collation, column->nullable};
}

// A load writes each of them in its own way, and would take its own writes for changes.
void require_different_tables(Session& session, const Binding& binding, const Table& source, Problems& problems) {
    const Definition& definition = binding.definition;
    std::vector<std::pair<std::string, const Table*>> tables{{definition.target.parameter, &binding.target}};
    const auto add = [&](const std::string& parameter, const Table& table) {
        for (const auto& [other_parameter, other] : tables) {
            if (other->object_id == table.object_id && session.is_in_this_database(table.name)) {
                problems.add("@{} and @{} both name {}. They must be different tables.", other_parameter, parameter,
                             other->name.shown());
            }
        }
        tables.emplace_back(parameter, &table);
    };
    if (binding.control) {
        add(definition.control_table.parameter, *binding.control);
    }
    if (binding.current_table) {
        add(definition.current_table.parameter, *binding.current_table);
        if (!session.warehouse().view_text(*binding.current_table).empty()) {
            problems.add("@CurrentTable: {} is a view, and a load would delete the rows beneath it. Name a table.",
                         binding.current_table->name.shown());
        }
    }
    if (!source.name.name.starts_with('#')) {
        add(definition.source.parameter, source);
    }
}

class TypeFinder {
public:
    TypeFinder(Session& session, const Table& source, Problems& problems)
        : session_(session), source_(source), problems_(problems) {}

    void find(std::string_view parameter, sql::Operand& operand) {
        problems_.guard(parameter, [&] {
            if (const auto name = name_in_table(operand.sql, source_)) {
                const Field column = require_column(source_, *name);
                operand = sql::operand(column.quoted(), column);
            } else if (!operand.sql.empty()) {
                expressions_.push_back(&operand);
                parameters_.emplace_back(parameter);
            }
        });
    }

    // Only the warehouse knows an expression's type.
    void describe_expressions() {
        if (expressions_.empty()) {
            return;
        }
        size_t number = 0;
        const Sql list =
            sql::list(expressions_, [&](const auto* each) { return sql::as(each->sql, sql::numbered("e", ++number)); });
        try {
            const std::vector<Column> columns =
                session_.describe(Sql("SELECT {list} FROM {source}", {{"list", list}, {"source", source_.name}}));
            for (size_t i = 0; i < expressions_.size(); ++i) {
                expressions_[i]->type = columns.at(i).type;
                // Servers differ in the precision that they report for arithmetic, so it is never relied on.
                expressions_[i]->type.precision = 0;
            }
        } catch (const WarehouseError& error) {
            throw WarehouseError(error.number, fmt::format("{} is not valid over {}: {}", first_invalid(),
                                                           source_.name.shown(), error.what()));
        }
    }

private:
    std::string first_invalid() {
        for (size_t at = 0; at < expressions_.size(); ++at) {
            try {
                session_.describe(select(sql::as(expressions_[at]->sql, "e"), source_.name));
            } catch (const WarehouseError&) {
                return fmt::format("@{}: {}", parameters_[at], shortened(expressions_[at]->sql.text()));
            }
        }
        return "An expression";
    }
    Session& session_;
    const Table& source_;
    Problems& problems_;
    std::vector<sql::Operand*> expressions_;
    std::vector<std::string> parameters_;  // that each of those is from
};

void require_date(const Expression& argument, const sql::Operand& time, Problems& problems) {
    if (!time.type.has_date() && !time.type.is_text() && time.type.kind != TypeKind::Unknown) {
        problems.add("@{}: {} is {}, not a date.", argument.parameter, time.sql.text(), type_name(time.type));
    }
}

void find_type(Mapped& input, const Definition& definition, const Table& table, TypeFinder& finder,
               Problems& problems) {
    if (input.expression.empty() && bare_name(input.value.sql) == input.name && table.find(input.name) == nullptr) {
        if (contains_name(parse_names(definition.star_columns), input.name)) {
            problems.add(
                "{0} no longer has the column {1}. Put it back, or stop loading it: add it to @Ignore with "
                "scd.AlterDimension.",
                table.name.shown(), input.shown);
        } else {
            problems.add("{0} has no column {1}. Say where its value comes from: @Map = '{1} = ...'.",
                         table.name.shown(), input.shown);
        }
        return;
    }
    // A check that the value fits would compare two different ones.
    if (is_new_id(input.value.sql)) {
        input.value = sql::operand(sql::cast(input.value.sql, input.type), input);
        return;
    }
    if (sql::Operand cut = column_cut_to_fit(input, table); !cut.sql.empty()) {
        input.value = std::move(cut);
        return;
    }
    input.value.nullable = !is_call_of(input.value.sql, "CONCAT");
    finder.find("Map", input.value);
}

}  // namespace

void Mapped::withhold() {
    value = {};
    is_sparse = false;
    follows.clear();
}

Source Source::of_keys(const Binding& binding, const Sql& query) {
    Source source{sql::as(sql::subquery(query), "members")};
    for (const Input* input : binding.inputs()) {
        Mapped& mapped = source.inputs.emplace_back(Mapped{*input, sql::operand(input->slot, *input)});
        if (!input->is_key) {
            mapped.withhold();
        }
    }
    for (const Input& extra : binding.extras) {
        source.extras.push_back({extra});
    }
    return source;
}

Source Source::of_table(const Binding& binding, const Table& table) {
    const Definition& definition = binding.definition;
    Source source{.relation = table.name,
                  .table = table,
                  .change_time = {*definition.change_time},
                  .end_time = {*definition.end_time},
                  .watermark = {*definition.watermark},
                  .delete_when = *definition.delete_when,
                  .skips_deletes = definition.deletes == Deletes::Ignore};
    for (const Input* input : binding.inputs()) {
        const Sql value = input->expression.empty() ? input->quoted() : input->expression;
        source.inputs.push_back({*input, {sql::only_if(input->follows.empty(), value)}});
    }
    for (const Input& extra : binding.extras) {
        source.extras.push_back({extra, {extra.expression}});
    }
    return source;
}

std::span<const Mapped> Source::keys() const {
    return {inputs.begin(), std::ranges::partition_point(inputs, &Mapped::is_key)};
}

std::vector<const Mapped*> Source::inputs_of(Group group) const {
    std::vector<const Mapped*> all;
    for (const Mapped& input : attributes()) {
        if (input.group == group) {
            all.push_back(&input);
        }
    }
    return all;
}

std::vector<const Mapped*> Source::captured() const {
    std::vector<const Mapped*> all;
    for (const auto* list : {&inputs, &extras}) {
        for (const Mapped& input : *list) {
            all.push_back(&input);
        }
    }
    return all;
}

std::vector<const Mapped*> Source::lanes() const {
    std::vector<const Mapped*> all = captured();
    std::erase_if(all, [](const Mapped* input) { return !input->is_lane(); });
    return all;
}

std::vector<const Mapped*> Source::sequence() const {
    std::vector<const Mapped*> all;
    for (const Mapped& extra : extras) {
        if (extra.finds.empty() && extra.is_supplied()) {
            all.push_back(&extra);
        }
    }
    return all;
}

const Mapped& Source::operator[](const Input& input) const {
    const auto found = std::ranges::find(inputs, input.slot, &Mapped::slot);
    return found != inputs.end() ? *found : *std::ranges::find(extras, input.slot, &Mapped::slot);
}

std::string types_of_extras(const Source& source, const Dialect& dialect) {
    return join(source.extras, ", ", [&](const Mapped& extra) {
        const SqlType& type = extra.value.type;
        return type_name(type.is_integer()  ? bigint_type
                         : type.is_binary() ? SqlType{TypeKind::VarBinary, 900}
                         : type.kind == TypeKind::Decimal
                             ? SqlType{.kind = type.kind, .precision = 38, .scale = type.scale}
                         : type.is_text() || type.kind == TypeKind::Unknown ? dialect.wide_text(4000)
                                                                            : type);
    });
}

void bind_source(Session& session, const Definition& definition, Source& source, Problems& problems) {
    TypeFinder finder(session, source.table, problems);
    SqlList read{source.change_time.sql, source.end_time.sql, source.watermark.sql, source.delete_when};
    for (Mapped& input : source.inputs) {
        find_type(input, definition, source.table, finder, problems);
        read.push_back(input.value.sql);
    }
    for (Mapped& extra : source.extras) {
        finder.find(extra.finds.empty() ? definition.sequence.parameter : definition.follows.parameter, extra.value);
        read.push_back(extra.value.sql);
    }
    finder.find(definition.end_time.parameter, source.end_time);
    finder.find(definition.change_time.parameter, source.change_time);
    finder.find(definition.watermark.parameter, source.watermark);
    const auto is_read = [&](const std::string& column) {
        return std::ranges::any_of(read, [&](const Sql& expression) { return mentions(expression, column); });
    };
    refuse_hidden_data(session, definition, source.table, is_read, problems);
    problems.throw_if_any();
    finder.describe_expressions();
    require_date(definition.change_time, source.change_time, problems);
    require_date(definition.end_time, source.end_time, problems);
    if (const auto& mark = source.watermark;
        !mark.sql.empty() && !mark.type.is_integer() && !mark.type.has_date() && !mark.type.is_binary()) {
        problems.add("@Watermark: {} is {}. It must be a rowversion, a binary, an integer or a date.", mark.sql.text(),
                     type_name(mark.type));
    }
    problems.throw_if_any();
}

BoundDimension bind_with_source(Session& session, const Definition& definition, Problems problems) {
    std::optional<Table> table;
    if (definition.source) {
        problems.guard(definition.source.parameter, [&] { table = require_table(session, *definition.source); });
    }
    Binding binding = bind(session, definition, problems);
    refuse_hidden_versions(session, binding, problems);
    if (!table) {
        problems.throw_if_any();
    }
    require_different_tables(session, binding, table.value(), problems);
    Source source = Source::of_table(binding, *table);
    bind_source(session, definition, source, problems);
    return {std::move(binding), std::move(source)};
}

}  // namespace scd
