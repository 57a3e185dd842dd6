#include "scd_core/definition/store_format.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/sql/comparison.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// Who may write a table, besides scd_admin.
enum class Writers { Nobody, Loaders, FactLoaders };

struct SharedTable {
    std::string_view name;
    int64_t since;  // the format that brought it
    std::string_view columns;
    std::string_view key;
    Writers writers = Writers::Nobody;
    std::string_view their_rights;
    bool holds_values = false;  // so it is read only through its view
};

constexpr SharedTable tables[] = {
    {"Format", 1, "Version int NOT NULL", "Version"},
    {"Dimensions", 1,
     "LowerName {name} NOT NULL, DimensionId int NOT NULL, Name {name} NOT NULL, Revision int NOT NULL, "
     "Definition {text} NOT NULL, AwaitedColumns {text} NOT NULL, AwaitedSince int NOT NULL, Layout {name} NOT NULL",
     "DimensionId"},
    {"Loads", 1,
     "DimensionId int NOT NULL, LoadId int NOT NULL, Kind {name} NOT NULL, Revision int NOT NULL, "
     "LoadTime {time} NOT NULL, RanAt {time} NOT NULL, LoginName {name} NULL, RunID {line} NULL, TaskID {line} NULL, "
     "NewMembers bigint NOT NULL, NewVersions bigint NOT NULL, ExpiredVersions bigint NOT NULL, "
     "Type1Updates bigint NOT NULL, MemberRows bigint NULL, CurrentRows bigint NULL, Changed bit NOT NULL, "
     "KeysAbove bigint NULL, LastKey bigint NULL, JournalLayout {name} NULL, Watermark {line} NULL, "
     "Backfilled {text} NULL, Milliseconds bigint NOT NULL, Steps {line} NOT NULL, UndoneAt {time} NULL",
     "DimensionId, LoadId", Writers::Loaders, "SELECT, INSERT, UPDATE (UndoneAt, UndoneBy, JournalLayout)"},
    {"Facts", 1, "DimensionId int NOT NULL, FactTable {line} NOT NULL, FactKey {name} NOT NULL", "",
     Writers::FactLoaders, "SELECT, INSERT"},
    {"Revisions", 2,
     "DimensionId int NOT NULL, Revision int NOT NULL, Definition {text} NOT NULL, DefinedAt {time} NULL, "
     "LoginName {name} NULL",
     "DimensionId, Revision"},
    {"Rejects", 2,
     "DimensionId int NOT NULL, LoadId int NOT NULL, Member {text} NULL, ColumnName {name} NULL, "
     "SourceValue {text} NULL, Reason {line} NOT NULL",
     "", Writers::Loaders, "SELECT, INSERT, UPDATE, DELETE", true},
    {"Failures", 2,
     "DimensionId int NOT NULL, ProcedureName {name} NOT NULL, FailedAt {time} NOT NULL, LoginName {name} NULL, "
     "RunID {line} NULL, TaskID {line} NULL, ErrorText {text} NULL",
     "", Writers::Loaders, "SELECT, INSERT, UPDATE, DELETE", true},
};

struct AddedColumn {
    std::string_view table;
    int64_t since;
    std::string_view declaration;
};

constexpr AddedColumn added_columns[] = {
    {"Dimensions", 2, "TargetName {line} NULL"}, {"Loads", 2, "UndoneBy {name} NULL"},
    {"Loads", 2, "LastDurableKey bigint NULL"},  {"Loads", 2, "JournalExtras {text} NULL"},
    {"Loads", 2, "MemoryLayout {name} NULL"},    {"Loads", 2, "FoundEmptied bit NULL"},
    {"Loads", 2, "FormatVersion int NULL"},      {"Loads", 2, "RejectedRows bigint NULL"},
    {"Loads", 2, "Restates bit NULL"},           {"Facts", 2, "FactDurableKey {name} NULL"},
    {"Facts", 2, "FactBusinessKey {text} NULL"}, {"Facts", 2, "FactTime {text} NULL"},
};

TableName in_schema(std::string name) { return {"", "scd", std::move(name)}; }

std::string with_types(std::string_view columns, Engine engine) {
    return fmt::format(fmt::runtime(columns), fmt::arg("name", sql::wide_text(engine, 128)),
                       fmt::arg("line", sql::wide_text(engine, 400)), fmt::arg("text", sql::wide_text(engine)),
                       fmt::arg("time", sql::finest_time(engine)));
}

void create_roles_and_schema(Session& session) {
    const bool has_schema = !is_null(session.value("SELECT SCHEMA_ID('scd')"));
    if (session.engine() == Engine::Embedded) {
        if (!has_schema) {
            session.execute("CREATE SCHEMA scd");
        }
        return;
    }
    for (const std::string_view role : {"scd_admin", "scd_loader", "scd_reader"}) {
        session.execute(fmt::format("IF DATABASE_PRINCIPAL_ID('{0}') IS NULL CREATE ROLE {0}", role));
    }
    // Were dbo the owner, whoever may create a view here could read all of dbo's tables through it.
    if (!has_schema) {
        session.execute("EXEC sp_executesql N'CREATE SCHEMA scd AUTHORIZATION scd_admin'");
    }
}

void create_or_extend(Session& session, const SharedTable& table, int64_t from) {
    const Engine engine = session.engine();
    std::vector<std::string> columns;
    if (table.since > from) {
        columns.push_back(with_types(table.columns, engine));
    }
    for (const AddedColumn& added : added_columns) {
        if (added.table == table.name && added.since > from) {
            columns.push_back(with_types(added.declaration, engine));
        }
    }
    if (table.since > from) {
        require_unused(session, in_schema(std::string(table.name)));
        const bool has_key = engine != Engine::Fabric && !table.key.empty();
        session.execute(fmt::format("CREATE TABLE scd.{} ({}{})", table.name, join(columns, ", "),
                                    has_key ? fmt::format(", PRIMARY KEY ({})", table.key) : ""));
    } else {
        // Babelfish adds one column at a time.
        for (const std::string& column : columns) {
            session.execute(fmt::format("ALTER TABLE scd.{} ADD {}", table.name, column));
        }
    }
}

void create_guard_view(Session& session, const SharedTable& table) {
    require_unused(session, in_schema(fmt::format("{}View", table.name)));
    const std::string may_write = table.writers == Writers::Loaders
                                      ? may_load("d.TargetName")
                                      : "HAS_PERMS_BY_NAME(d.TargetName, 'OBJECT', 'SELECT') = 1";
    session.execute(
        "EXEC sp_executesql " +
        sql::quote_text(fmt::format("CREATE VIEW scd.{0}View AS SELECT * FROM scd.{0} WHERE DimensionId IN (SELECT "
                                    "d.DimensionId FROM scd.Dimensions AS d WHERE {1}) WITH CHECK OPTION",
                                    table.name, may_write)));
}

void grant_rights(Session& session, int64_t from) {
    std::string rights;
    std::string owners_rights;
    for (const SharedTable& table : tables) {
        owners_rights += fmt::format("GRANT SELECT, INSERT, UPDATE, DELETE ON scd.{} TO scd_admin; ", table.name);
        if (!table.holds_values) {
            rights += fmt::format("GRANT SELECT ON scd.{} TO scd_reader, scd_loader; ", table.name);
        }
        if (table.writers != Writers::Nobody) {
            create_guard_view(session, table);
            rights += fmt::format("GRANT {} ON scd.{}View TO scd_loader; ", table.their_rights, table.name);
        }
    }
    if (from == 1) {
        rights +=
            "REVOKE INSERT, UPDATE (UndoneAt, JournalLayout) ON scd.Loads FROM scd_loader; REVOKE INSERT ON scd.Facts "
            "FROM scd_loader";
    }
    session.execute(rights);
    // On SQL Server the schema's owner has its tables already, and without VIEW DEFINITION a login cannot see that a
    // security policy filters its rows. Babelfish has no such permissions; there the database's owner defines.
    session.execute(fmt::format(
        "IF @@VERSION LIKE 'Babelfish%' EXEC sp_executesql N'{}' ELSE EXEC sp_executesql N'GRANT CREATE TABLE, CREATE "
        "VIEW TO scd_admin; GRANT VIEW DEFINITION TO scd_admin, scd_loader'",
        owners_rights));
}

}  // namespace

int64_t stored_format(Session& session) {
    if (is_null(session.value("SELECT OBJECT_ID('scd.Format') + 0 * OBJECT_ID('scd.Dimensions')"))) {
        return 0;
    }
    const int64_t version = session.count("SELECT MAX(Version) FROM scd.Format");
    if (version > format_version) {
        fail(
            "The scd tables of this database are in format {}, and this scd-gateway reads up to format {}. Upgrade the "
            "gateway.",
            version, format_version);
    }
    return version;
}

void extend_store(Session& session, int64_t from) {
    create_roles_and_schema(session);
    for (const SharedTable& table : tables) {
        create_or_extend(session, table, from);
    }
    session.execute(
        fmt::format("DELETE FROM scd.Format; INSERT INTO scd.Format (Version) VALUES ({})", format_version));
    if (session.engine() != Engine::Embedded) {
        grant_rights(session, from);
    }
}

std::string guarded(std::string_view table, Engine engine) {
    // The embedded warehouse has one login.
    return fmt::format("scd.{}{}", table, engine == Engine::Embedded ? "" : "View");
}

std::string may_load(const std::string& table_name_sql) {
    // As a subquery, the permission is looked up once and not for each row.
    return fmt::format(
        "(SELECT HAS_PERMS_BY_NAME({0}, 'OBJECT', 'SELECT') + HAS_PERMS_BY_NAME({0}, 'OBJECT', 'UPDATE')) = 2",
        table_name_sql);
}

void require_unused(Session& session, const TableName& name) {
    if (session.warehouse().object_id(name)) {
        fail("{} is there already, and scd-gateway did not create it. The name is needed, so rename that object.",
             name.shown());
    }
}

}  // namespace scd
