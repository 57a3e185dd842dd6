#include "scd_core/embedded/statements/statements.hpp"

#include <algorithm>

#include "scd_core/embedded/statements/splitter.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

struct Handler {
    std::string_view word;
    void (*run)(Batch&, Cursor&);
    bool writes = false;
};

constexpr Handler handlers[] = {
    {"CREATE", create, true},
    {"ALTER", alter, true},
    {"DROP", drop, true},
    {"TRUNCATE", truncate, true},
    {"DECLARE", declare},
    {"SET", set},
    {"PRINT", print},
    {"USE", use},
    {"BEGIN", begin_transaction},
    {"COMMIT", commit_transaction},
    {"ROLLBACK", rollback_transaction},
    {"SAVE", save_transaction},
};

int64_t stream(Batch& batch, const Query& query, const RowConsumer& consume) {
    Statement statement(batch.session.database, query.sql());
    int64_t count = 0;
    for (Row row; !batch.only_describes() && statement.step(); ++count) {
        statement.read(row);
        for (size_t at = 0; at < row.size(); ++at) {
            row[at] = from_stored(std::move(row[at]), query.items[at].type);
        }
        consume(row);
    }
    return count;
}

int64_t assign_from(Batch& batch, const Query& query, const std::vector<std::string>& variables_read) {
    const bool reads_own_result =
        std::any_of(query.assigned.begin(), query.assigned.end(),
                    [&](const std::string& name) { return contains_name(variables_read, name); });
    size_t assignments = 0;
    return stream(batch, query, [&](const Row& row) {
        for (size_t at = 0; at < row.size(); ++at) {
            if (reads_own_result && ++assignments > 1) {
                unsupported("a SELECT that builds up a variable from several values");
            }
            assign(batch.variable(query.assigned[at]), row[at], query.items[at].type);
        }
    });
}

int64_t select(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with) {
    Query query = translator.query(cursor);
    cursor.expect_end();
    query.with = with + query.with;
    if (const std::string limit = row_count_limit(batch); !limit.empty()) {
        query = query.wrapped();
        query.limit = limit;
    }
    if (query.into) {
        return batch.only_describes() ? 0 : select_into(batch, *query.into, query);
    }
    if (!query.assigned.empty()) {
        return assign_from(batch, query, translator.variables_read);
    }
    batch.listener.columns(query.columns());
    return stream(batch, query, [&](const Row& row) { batch.listener.row(row); });
}

bool reads_table(sql::Tokens query) {
    const auto names_table = [](const sql::Token& word, const sql::Token& next) {
        return (word.is("FROM") || word.is("JOIN")) && next.is_name();
    };
    return std::ranges::adjacent_find(query, names_table) != query.end();
}

bool holds(Batch& batch, Cursor condition) {
    const Expression test = Translator(batch).condition(condition);
    condition.expect_end();
    batch.session.row_count = 0;
    return evaluate(batch, {"iif(" + test.sql + ", 1, 0)", int_type}) == Value(int64_t{1});
}

void run_statement(Batch& batch, Cursor cursor) {
    if (!cursor.accept_any({"EXEC", "EXECUTE"}).empty()) {
        execute(batch, cursor);
        return;
    }
    if (cursor.accept_all({"INSERT", "BULK"})) {
        insert_bulk(batch, cursor);
        return;
    }
    for (const Handler& handler : handlers) {
        if (cursor.accept(handler.word)) {
            if (handler.writes && !batch.only_describes()) {
                begin_implicit_transaction(batch);
            }
            if (!batch.only_describes() || handler.run == set || handler.run == declare) {
                handler.run(batch, cursor);
            }
            batch.session.row_count = handler.run == declare ? batch.session.row_count : 0;
            batch.listener.done(StatementKind::Other, std::nullopt);
            return;
        }
    }
    Translator translator(batch);
    const std::string with = translator.with_clause(cursor);
    const std::string_view verb = cursor.accept_any({"INSERT", "UPDATE", "DELETE"});
    if (!verb.empty() && batch.only_describes()) {
        batch.listener.done(StatementKind::Other, std::nullopt);
        return;
    }
    if (!verb.empty() || reads_table(cursor.rest)) {
        begin_implicit_transaction(batch);
    }
    const auto [kind, run] = verb == "INSERT"   ? std::pair(StatementKind::Insert, &insert)
                             : verb == "UPDATE" ? std::pair(StatementKind::Update, &update)
                             : verb == "DELETE" ? std::pair(StatementKind::Delete, &delete_rows)
                                                : std::pair(StatementKind::Select, &select);
    batch.session.row_count = run(batch, translator, cursor, with);
    const bool counts = batch.options.get("NOCOUNT") != "ON";
    batch.listener.done(kind, counts ? std::optional(batch.session.row_count) : std::nullopt);
}

}  // namespace

Variable& Batch::variable(std::string_view name) {
    const auto found = std::find_if(variables.begin(), variables.end(),
                                    [&](const Variable& each) { return same_name(each.name, name); });
    if (found == variables.end()) {
        reject(137, "Must declare the scalar variable \"{}\".", name);
    }
    return *found;
}

std::string row_count_limit(const Batch& batch) {
    const std::string count = batch.options.get("ROWCOUNT", "0");
    return count == "0" ? "" : " LIMIT " + count;
}

void as_statement(Batch& batch, const std::function<void()>& work) {
    batch.session.database.check_stop();
    try {
        work();
    } catch (const Error&) {
        Transactions& transactions = batch.session.transactions;
        const bool aborts = batch.options.get("XACT_ABORT") == "ON" && !batch.is_in_callee;
        if (transactions.is_lost() || (transactions.depth() > 0 && aborts)) {
            transactions.rollback();
            batch.listener.transaction(TransactionChange::RolledBack);
        }
        throw;
    }
}

void run_statements(Batch& batch, std::string_view sql) {
    const std::vector<sql::Token> tokens = sql::tokenize(sql);
    for (const GuardedStatement& statement : split_statements(tokens)) {
        bool returns = false;
        as_statement(batch, [&] {
            if (!statement.condition.empty() && !holds(batch, Cursor(statement.condition))) {
                return;
            }
            Cursor cursor(statement.body);
            returns = cursor.accept("RETURN");
            returns ? cursor.expect_end() : run_statement(batch, cursor);
        });
        if (returns) {
            return;
        }
    }
}

}  // namespace scd::embedded
