#include "scd_core/definition/resolve.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/definition/visibility.hpp"
#include "scd_core/sql/lexer.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// The column in LEFT(column, n), if the target holds no more than n characters anyway.
sql::Operand column_cut_to_fit(const Input& input, const Table& source) {
    const std::vector<sql::Token> tokens = sql::tokenize(input.source.sql);
    const bool cuts_to_fit = tokens.size() == 8 && tokens[1].is("LEFT") && tokens[3].is_name() && tokens[4].is(",") &&
                             input.type.is_text() && tokens[5].text == std::to_string(input.type.length);
    const TableColumn* column = cuts_to_fit ? source.find(tokens[3].unquoted()) : nullptr;
    return column != nullptr && column->type.is_text() && column->type.has_length()
               ? sql::operand(sql::quote_name(column->name), *column)
               : sql::Operand();
}

// A load writes each of them in its own way, and would take its own writes for changes.
void require_different_tables(Session& session, const Dimension& dimension, const Table& source, Problems& problems) {
    std::vector<std::pair<std::string_view, const Table*>> tables{{"Target", &dimension.target}};
    const auto add = [&](std::string_view parameter, const Table& table) {
        for (const auto& [other_parameter, other] : tables) {
            if (other->object_id == table.object_id &&
                (table.name.database.empty() ||
                 same_name(table.name.database, to_text(session.value("SELECT DB_NAME()"))))) {
                problems.add("@{} and @{} both name {}. They must be different tables.", other_parameter, parameter,
                             other->name.shown());
            }
        }
        tables.emplace_back(parameter, &table);
    };
    if (dimension.control) {
        add("ControlTable", *dimension.control);
    }
    if (dimension.current_table) {
        add("CurrentTable", *dimension.current_table);
        if (!session.warehouse().view_text(*dimension.current_table).empty()) {
            problems.add("@CurrentTable: {} is a view, and a load would delete the rows beneath it. Name a table.",
                         dimension.current_table->name.shown());
        }
    }
    if (!source.name.name.starts_with('#')) {
        add("Source", source);
    }
}

class SourceReader {
public:
    SourceReader(Session& session, const Table& source, Problems& problems)
        : session_(session), source_(source), problems_(problems) {}

    void read(std::string_view parameter, sql::Operand& operand) {
        problems_.guard(parameter, [&] {
            if (const auto name = bare_name(operand.sql)) {
                const Field column = require_column(source_, *name);
                operand = sql::operand(column.quoted(), column);
            } else {
                expressions_.push_back(&operand);
            }
        });
    }

    // Only the warehouse knows an expression's type.
    void describe_expressions() {
        if (expressions_.empty()) {
            return;
        }
        size_t number = 0;
        const std::string list =
            join(expressions_, ", ", [&](const auto* each) { return fmt::format("{} AS e{}", each->sql, ++number); });
        try {
            const std::vector<Column> columns =
                session_.describe(fmt::format("SELECT {} FROM {}", list, source_.name.quoted()));
            for (size_t i = 0; i < expressions_.size(); ++i) {
                expressions_[i]->type = columns.at(i).type;
                // Servers differ in the precision that they report for arithmetic, so it is never relied on.
                expressions_[i]->type.precision = 0;
            }
        } catch (const WarehouseError& error) {
            throw WarehouseError(error.number, fmt::format("An expression over {} is not valid: {}",
                                                           source_.name.shown(), error.what()));
        }
    }

private:
    Session& session_;
    const Table& source_;
    Problems& problems_;
    std::vector<sql::Operand*> expressions_;
};

}  // namespace

void Problems::guard(std::string_view parameter, const std::function<void()>& step) {
    try {
        step();
    } catch (const Error& error) {
        if (typeid(error) != typeid(Error)) {
            throw;
        }
        add("@{}: {}", parameter, error.what());
    }
}

void Problems::throw_if_any() const {
    if (!problems_.empty()) {
        fail("{}", join(problems_, " "));
    }
}

Table require_table(Session& session, std::string_view name) {
    const TableName parsed = parse_table_name(name);
    std::optional<Table> table = session.warehouse().find_table(parsed);
    if (!table) {
        if (session.warehouse().object_id(parsed)) {
            fail("{} is not a table or a view. For a synonym, name its table, or a view over it.", parsed.shown());
        }
        fail("There is no table or view {} that this login can see.", parsed.shown());
    }
    return std::move(*table);
}

Field require_column(const Table& table, const std::string& name) {
    const TableColumn* column = table.find(name);
    if (column == nullptr) {
        std::vector<std::string> names;
        for (const TableColumn& each : table.columns) {
            names.push_back(each.name);
        }
        fail("{} has no column {}.{}", table.name.shown(), name, suggestion(name, names));
    }
    // A catalog that keeps names in lower case has lost the spelling that people know.
    return {*column, false, column->name == to_lower(column->name) ? name : column->name};
}

void resolve_source(Session& session, Dimension& dimension, const Table& source, const std::vector<Input*>& inputs,
                    Problems& problems) {
    dimension.source_table = source;
    dimension.source = source.name.quoted();
    SourceReader reader(session, source, problems);
    for (Input* input : inputs) {
        if (input->source.sql.empty() && source.find(input->name) == nullptr) {
            problems.add("{} has no column {}. Say where its value comes from: @Map = '{} = ...'.", source.name.shown(),
                         input->name, input->name);
            continue;
        }
        input->source.sql = input->source.sql.empty() ? input->quoted() : input->source.sql;
        input->uncut_source = column_cut_to_fit(*input, source);
        if (const sql::Operand& whole = input->uncut_source; !whole.sql.empty()) {
            const SqlType type{whole.type.is_unicode() ? TypeKind::NVarChar : TypeKind::VarChar, input->type.length};
            input->source = {input->source.sql, type, whole.collation, whole.nullable};
        } else {
            reader.read("Map", input->source);
        }
    }
    if (dimension.change_time) {
        reader.read("ChangeTime", *dimension.change_time);
    }
    if (dimension.watermark) {
        reader.read("Watermark", *dimension.watermark);
    }
    const auto is_read = [&](const std::string& column) {
        const auto reads = [&](const auto& value) { return value && mentions(value->sql, column); };
        return reads(dimension.change_time) || reads(dimension.watermark) || mentions(dimension.delete_when, column) ||
               std::ranges::any_of(inputs, [&](const Input* input) { return reads(&input->source); });
    };
    refuse_hidden_data(session, dimension, source, is_read, problems);
    problems.throw_if_any();
    reader.describe_expressions();
    if (const auto& time = dimension.change_time;
        time && !time->type.has_date() && !time->type.is_text() && time->type.kind != TypeKind::Unknown) {
        problems.add("@ChangeTime: {} is {}, not a date.", time->sql, type_name(time->type));
    }
    if (const auto& mark = dimension.watermark;
        mark && !mark->type.is_integer() && !mark->type.has_date() && !mark->type.is_binary()) {
        problems.add("@Watermark: {} is {}. It must be a rowversion, a binary, an integer or a date.", mark->sql,
                     type_name(mark->type));
    }
    problems.throw_if_any();
}

Dimension resolve(Session& session, const StoredDefinition& stored, Problems problems) {
    std::optional<Table> source;
    problems.guard("Source", [&] { source = require_table(session, stored.arguments.text("Source")); });
    Dimension dimension = resolve_target(session, stored, problems);
    refuse_hidden_versions(session, dimension, problems);
    if (!source) {
        problems.throw_if_any();
    }
    require_different_tables(session, dimension, *source, problems);
    std::vector<Input*> inputs;
    for (auto* list : {&dimension.keys, &dimension.attributes}) {
        for (Input& input : *list) {
            inputs.push_back(&input);
        }
    }
    resolve_source(session, dimension, *source, inputs, problems);
    return dimension;
}

Dimension resolve_without_source(Session& session, const StoredDefinition& stored) {
    Problems problems;
    Dimension dimension = resolve_target(session, stored, problems);
    refuse_hidden_versions(session, dimension, problems);
    problems.throw_if_any();
    return dimension;
}

}  // namespace scd
