#include "scd_core/embedded/translation/catalog_views.hpp"

#include "scd_core/embedded/translation/translator.hpp"
#include "scd_core/values/system_types.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

constexpr SqlType sysname = nvarchar_type(128);
constexpr SqlType tinyint{TypeKind::TinyInt};
constexpr SqlType smallint{TypeKind::SmallInt};

Value flag(bool is_set) { return int64_t{is_set ? 1 : 0}; }

std::vector<StoredTable> tables_and_views(Batch& batch) {
    std::vector<StoredTable> all;
    for (const Row& row : batch.session.database.rows("SELECT schema, name FROM main._objects")) {
        try {
            if (auto table = find_with_columns(batch, {"", to_text(row[0]), to_text(row[1])})) {
                all.push_back(std::move(*table));
            }
        } catch (const WarehouseError&) {
            continue;  // a view whose table is gone has no columns, and must not hide those of the others
        }
    }
    return all;
}

ResultSet columns(Batch& batch) {
    ResultSet view{{{"object_id", int_type},
                    {"name", sysname},
                    {"column_id", int_type},
                    {"system_type_id", tinyint},
                    {"user_type_id", int_type},
                    {"max_length", smallint},
                    {"precision", tinyint},
                    {"scale", tinyint},
                    {"collation_name", sysname},
                    {"is_nullable", bit_type},
                    {"is_identity", bit_type},
                    {"is_computed", bit_type},
                    {"generated_always_type", tinyint},
                    {"default_object_id", int_type}}};
    for (const StoredTable& table : tables_and_views(batch)) {
        int64_t position = 0;
        for (const TableColumn& column : table.columns) {
            const SystemType type = system_type(column.type);
            // Defaults have no ids of their own, so that column tells only whether there is one.
            view.rows.push_back({table.object_id, column.name, ++position, type.id, type.id, type.size, type.precision,
                                 type.scale, column.type.is_text() ? Value(column.collation) : Value(),
                                 flag(column.nullable), flag(column.identity),
                                 flag(column.generated && column.type.kind != TypeKind::RowVersion), int64_t{0},
                                 flag(column.has_default)});
        }
    }
    return view;
}

// An integer key that clusters its table has no index of its own in SQLite.
ResultSet index_columns(Batch& batch) {
    return {{{"object_id", int_type}, {"index_id", int_type}, {"column_id", int_type}, {"key_ordinal", tinyint}},
            batch.session.database.rows(R"(
                WITH t AS (SELECT id, schema || '.' || name AS name FROM main._objects WHERE view_query = ''),
                keys AS (
                    SELECT t.id, 1 AS index_id, c.name, c.pk AS ordinal
                    FROM t, pragma_table_info(t.name, 'main') AS c WHERE c.pk > 0
                    UNION ALL
                    SELECT t.id, i.seq + 2, c.name, c.seqno + 1
                    FROM t, pragma_index_list(t.name, 'main') AS i, pragma_index_info(i.name, 'main') AS c
                    WHERE i.origin <> 'pk')
                SELECT k.id, k.index_id, c.position, k.ordinal
                FROM keys AS k JOIN main._columns AS c ON c.object = k.id AND c.name = k.name)")};
}

ResultSet indexes(Batch& batch) {
    return {{{"object_id", int_type}, {"index_id", int_type}, {"is_unique", bit_type}}, batch.session.database.rows(R"(
                WITH t AS (SELECT id, schema || '.' || name AS name FROM main._objects WHERE view_query = '')
                SELECT t.id, 1, 1 FROM t, pragma_table_info(t.name, 'main') AS c WHERE c.pk = 1
                UNION ALL
                SELECT t.id, i.seq + 2, i."unique" FROM t, pragma_index_list(t.name, 'main') AS i
                WHERE i.origin <> 'pk')")};
}

ResultSet foreign_key_columns(Batch& batch) {
    return {{{"parent_object_id", int_type},
             {"parent_column_id", int_type},
             {"referenced_object_id", int_type},
             {"referenced_column_id", int_type}},
            batch.session.database.rows(R"(
                SELECT p.id, pc.position, r.id, rc.position
                FROM main._objects AS p, pragma_foreign_key_list(p.schema || '.' || p.name, 'main') AS k
                JOIN main._objects AS r ON r.schema || '.' || r.name = k."table"
                JOIN main._columns AS pc ON pc.object = p.id AND pc.name = k."from" COLLATE any_case
                JOIN main._columns AS rc ON rc.object = r.id AND rc.name = k."to" COLLATE any_case)")};
}

// Only the caller's own, as for a login without VIEW SERVER STATE.
ResultSet sessions(Batch& batch) {
    static const std::map<std::string, int64_t> levels{{"ISOLATIONLEVELREADUNCOMMITTED", 1},
                                                       {"ISOLATIONLEVELREPEATABLEREAD", 3},
                                                       {"ISOLATIONLEVELSERIALIZABLE", 4},
                                                       {"ISOLATIONLEVELSNAPSHOT", 5}};
    constexpr int64_t read_committed = 2;
    const auto level = levels.find(batch.options.get("TRANSACTION"));
    return {{{"session_id", smallint}, {"transaction_isolation_level", smallint}, {"date_format", nvarchar_type(3)}},
            {{int64_t{batch.session.login.id}, level == levels.end() ? read_committed : level->second,
              to_lower(batch.options.get("DATEFORMAT", "mdy"))}}};
}

constexpr std::pair<std::string_view, ResultSet (*)(Batch&)> catalog_views[] = {
    {"columns", columns},
    {"indexes", indexes},
    {"index_columns", index_columns},
    {"foreign_key_columns", foreign_key_columns},
    {"dm_exec_sessions", sessions},
};

std::string type_name_by_id(const std::string& id) {
    const auto branch = [](const SystemType& type) {
        const std::string name = type.kind == TypeKind::RowVersion ? "timestamp" : type_name({type.kind});
        return fmt::format("WHEN {} THEN '{}'", type.id, name.substr(0, name.find('(')));
    };
    return fmt::format("CASE {} {} END", id, join(system_types(), " ", branch));
}

}  // namespace

std::optional<StoredTable> find_with_columns(Batch& batch, const TableName& name) {
    std::optional<StoredTable> table = batch.session.catalog.find(name);
    if (table && table->has_query()) {
        for (const Expression& column : Translator(batch).view_columns(*table)) {
            const std::string collation = column.collation.empty() ? default_collation : column.collation;
            table->columns.push_back({{column.name, column.type}, column.type.is_text() ? collation : ""});
        }
    }
    return table;
}

std::optional<ResultSet> catalog_view(Batch& batch, const TableName& name) {
    const bool is_here = name.database.empty() || same_name(name.database, batch.session.catalog.database_name());
    for (const auto& [view, read] : catalog_views) {
        if (is_here && same_name(name.schema, "sys") && same_name(name.name, view)) {
            return read(batch);
        }
    }
    return std::nullopt;
}

std::optional<Expression> catalog_function(const std::string& name, const Expressions& arguments) {
    const auto id = [&](size_t at) {
        if (at >= arguments.size()) {
            reject(174, "The {} function cannot take {} argument(s).", name, arguments.size());
        }
        return converted(arguments[at], int_type).sql;
    };
    const auto of_object = [&](std::string_view what, const SqlType& type) {
        return Expression{fmt::format("(SELECT {} FROM main._objects WHERE id = {})", what, id(0)), type};
    };
    if (name == "OBJECT_NAME" || name == "OBJECT_SCHEMA_NAME") {
        return of_object(name == "OBJECT_NAME" ? "name" : "schema", sysname);
    }
    if (name == "OBJECT_DEFINITION") {
        return of_object("'CREATE VIEW [' || schema || '].[' || name || '] ' || nullif(view_query, '')",
                         nvarchar_type());
    }
    if (name == "COL_NAME") {
        return Expression{
            fmt::format("(SELECT name FROM main._columns WHERE object = {} AND position = {})", id(0), id(1)), sysname};
    }
    return name == "TYPE_NAME" ? std::optional(Expression{type_name_by_id(id(0)), sysname}) : std::nullopt;
}

}  // namespace scd::embedded
