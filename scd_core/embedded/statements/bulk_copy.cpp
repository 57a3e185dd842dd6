#include "scd_core/embedded/statements/statements.hpp"
#include "scd_core/embedded/statements/tables.hpp"
#include "scd_core/values/text.hpp"

// A bulk copy is two requests: an INSERT BULK statement, which names the table and its columns, and then the rows.
namespace scd::embedded {
namespace {

// The rows wait here, in the client's types, so that one ordinary INSERT can apply all of the table's rules.
constexpr const char* waiting_room = "temp._bulk_rows";

std::string waiting_column(size_t at) { return fmt::format("c{}", at); }

// Returns the columns as the client typed them. There are none if it sent nothing at all.
std::vector<Column> receive(Database& database, const BulkTarget& target, const BulkRows& rows) {
    std::vector<Column> sent;
    std::optional<Statement> insert;
    const auto begin = [&](const std::vector<Column>& columns) {
        if (columns.size() != target.columns.size()) {
            reject(4804, "The bulk load has {} columns, but INSERT BULK named {}.", columns.size(),
                   target.columns.size());
        }
        std::vector<std::string> names;
        for (const Column& column : columns) {
            if (family_of(column.type) == Family::Null) {
                unsupported("the type of the bulk load's column {}", names.size() + 1);
            }
            names.push_back(waiting_column(names.size()));
        }
        sent = columns;
        database.run(fmt::format("CREATE TABLE {} ({})", waiting_room, join(names, ", ")));
        insert.emplace(database, fmt::format("INSERT INTO {} VALUES (:{})", waiting_room, join(names, ", :")));
    };
    rows(begin, [&](Row row) {
        database.check_stop();
        for (size_t at = 0; at < row.size(); ++at) {
            row[at] = convert(std::move(row[at]), sent[at].type, sent[at].type, Purpose::Write);
        }
        insert.value().bind(row);
        insert.value().step();
    });
    return sent;
}

int64_t insert_received(Batch& batch, const BulkTarget& target, const std::vector<Column>& sent) {
    StoredTable table = batch.session.catalog.table(target.table);
    std::vector<const TableColumn*> columns;
    Query rows{.clauses = fmt::format(" FROM {} ORDER BY _rowid_", waiting_room)};
    for (size_t at = 0; at < sent.size(); ++at) {
        const TableColumn& column = table.column(target.columns[at]);
        if (column.generated) {
            continue;  // a file that bcp wrote holds these too
        }
        std::string value = written({waiting_column(at), sent[at].type}, table.name, column);
        if (column.has_default && !target.keeps_nulls) {
            value =
                fmt::format("coalesce({}, {})", value, written(default_of(batch, table, column), table.name, column));
        } else if (column.identity) {
            value =
                fmt::format("coalesce({}, {})", value, written({"next_identity()", bigint_type}, table.name, column));
        }
        columns.push_back(&column);
        rows.items.push_back({value});
    }
    const int64_t count = insert_rows(batch, table, columns, rows);
    batch.session.database.run(fmt::format("DROP TABLE {}", waiting_room));
    return count;
}

}  // namespace

void insert_bulk(Batch& batch, Cursor& cursor) {
    const StoredTable table = batch.session.catalog.table(cursor.table_name());
    BulkTarget target{table.name};
    // Each name is followed by a type, which the rows will bring again.
    for (const sql::Tokens declaration : sql::split(cursor.parenthesized().rest)) {
        const std::string& name = table.column(Cursor(declaration).name()).name;
        if (contains_name(target.columns, name)) {
            reject(264, "The column name '{}' is specified more than once.", name);
        }
        target.columns.push_back(name);
    }
    if (target.columns.empty()) {
        cursor.unexpected();
    }
    // The other hints concern speed, triggers, or constraints, which are always checked.
    if (cursor.accept("WITH")) {
        for (const sql::Token& hint : cursor.parenthesized().rest) {
            target.keeps_nulls = target.keeps_nulls || hint.is("KEEP_NULLS");
        }
    }
    cursor.expect_end();
    if (!batch.only_describes()) {
        batch.session.awaited_bulk = std::move(target);
    }
    batch.listener.done(StatementKind::Other, std::nullopt);
}

void insert_bulk_rows(Batch& batch, const BulkRows& rows) {
    Session& session = batch.session;
    const std::optional<BulkTarget> target = std::exchange(session.awaited_bulk, std::nullopt);
    if (!target) {
        reject(4022, "Rows for a bulk load arrived, but no INSERT BULK statement came just before them.");
    }
    begin_implicit_transaction(batch);
    session.transactions.atomically(is_temporary(target->table), [&] {
        const std::vector<Column> sent = receive(session.database, *target, rows);
        session.row_count = sent.empty() ? 0 : insert_received(batch, *target, sent);
    });
    const bool counts = batch.options.get("NOCOUNT") != "ON";
    batch.listener.done(StatementKind::Insert, counts ? std::optional(session.row_count) : std::nullopt);
}

}  // namespace scd::embedded
