#include "scd_core/embedded/statements/splitter.hpp"

#include "scd_core/embedded/statements/statements.hpp"
#include "scd_core/embedded/translation/cursor.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

bool is_supported(const sql::Token& token) {
    return is_one_of(token, {"SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "CREATE", "ALTER", "DROP", "DECLARE",
                             "SET", "PRINT", "BEGIN", "COMMIT", "ROLLBACK", "SAVE", "USE"});
}

bool is_unsupported(const sql::Token& token) {
    return is_one_of(token, {"IF", "WHILE", "GOTO", "RETURN", "WAITFOR", "EXEC", "EXECUTE", "MERGE", "GRANT", "DENY",
                             "REVOKE", "DBCC", "BACKUP", "RESTORE", "BULK", "OPEN", "KILL", "RAISERROR"});
}

void skip_token_or_parentheses(Cursor& cursor) {
    if (cursor.at("(")) {
        cursor.parenthesized();
    } else {
        cursor.take();
    }
}

// An IF may guard only what drivers and the core put after one.
sql::Tokens take_condition(Cursor& cursor) {
    if (!cursor.accept("IF")) {
        return {};
    }
    const sql::Tokens start = cursor.rest;
    do {
        skip_token_or_parentheses(cursor);
    } while (!cursor.done() && !is_supported(cursor.peek()) && !is_unsupported(cursor.peek()));
    if (!is_one_of(cursor.peek(), {"COMMIT", "ROLLBACK", "RETURN"})) {
        unsupported("IF, except before COMMIT, ROLLBACK or RETURN");
    }
    return start.first(start.size() - cursor.rest.size());
}

// A gateway in front wraps statements in a TRY whose CATCH only throws again, so that their first error ends them.
// Here every batch ends so, and those words can be passed over. `open` counts the blocks.
bool skip_rethrowing_block(Cursor& cursor, int& open) {
    if (cursor.accept_all({"BEGIN", "TRY"})) {
        ++open;
        return true;
    }
    if (open == 0 || !cursor.accept_all({"END", "TRY"})) {
        return false;
    }
    if (!cursor.accept_all({"BEGIN", "CATCH", "THROW", ";", "END", "CATCH"})) {
        unsupported("a CATCH block that does more than THROW");
    }
    --open;
    return true;
}

void require_runnable(Cursor statement) {
    const sql::Token& first = statement.peek();
    if (is_supported(first) || is_one_of(first, {"WITH", "(", "RETURN"})) {
        return;
    }
    if (!is_unsupported(first) && !first.is("THROW")) {
        statement.unexpected();
    }
    if (statement.accept_any({"EXEC", "EXECUTE"}).empty() || !calls_system_procedure(statement)) {
        unsupported("{} statements", to_upper(first.text));
    }
}

// Follows one statement's tokens, outside parentheses, to tell its own keywords from the start of the next.
class Extent {
public:
    explicit Extent(const sql::Token& first) : verb_(&first), previous_(&first) {}

    bool includes(const sql::Token& token, const sql::Token& next) {
        const bool included = !token.is(";") && !(token.is("END") && next.is("TRY")) &&
                              (!(is_supported(token) || is_unsupported(token)) || continues(token, next));
        awaited_ = awaited_ && !token.is("VALUES");
        previous_ = &token;
        return included;
    }

private:
    bool continues(const sql::Token& word, const sql::Token& next) {
        if (verb_->is("WITH")) {
            verb_ = &word;
            return true;
        }
        if ((verb_->is("INSERT") && is_one_of(word, {"SELECT", "EXEC", "EXECUTE"})) ||
            (verb_->is("UPDATE") && word.is("SET")) ||
            (verb_->is("ALTER") && is_one_of(word, {"DROP", "ALTER"}) && !next.is("TABLE"))) {
            if (std::exchange(awaited_, false)) {
                return true;
            }
        }
        return (word.is("SELECT") && is_one_of(*previous_, {"UNION", "ALL", "EXCEPT", "INTERSECT"})) ||
               (word.is("IF") && is_one_of(*previous_, {"TABLE", "VIEW", "INDEX", "SCHEMA", "COLUMN", "CONSTRAINT"})) ||
               (word.is("BULK") && previous_->is("INSERT")) || (word.is("MERGE") && next.is("JOIN")) ||
               (is_one_of(*verb_, {"ALTER", "CREATE"}) && is_one_of(*previous_, {"ON", "OR", "DELETE", "UPDATE"}));
    }

    const sql::Token* verb_;
    const sql::Token* previous_;
    bool awaited_ = true;  // INSERT's source, UPDATE's SET or ALTER's action is yet to come
};

}  // namespace

std::vector<GuardedStatement> split_statements(sql::Tokens batch) {
    std::vector<GuardedStatement> statements;
    int open_blocks = 0;
    for (Cursor cursor(batch); !cursor.done();) {
        if (cursor.accept(";") || skip_rethrowing_block(cursor, open_blocks)) {
            continue;
        }
        const sql::Tokens condition = take_condition(cursor);
        const Cursor start = cursor;
        require_runnable(start);
        if (is_one_of(start.peek(), {"CREATE", "ALTER"}) && (start.peek(1).is("VIEW") || start.peek(3).is("VIEW"))) {
            statements.push_back({{}, cursor.until({";"}).rest});
            continue;
        }
        Extent extent(start.peek());
        do {
            if (!condition.empty() && cursor.at("ELSE")) {
                unsupported("ELSE");
            }
            skip_token_or_parentheses(cursor);
        } while (!cursor.done() && extent.includes(cursor.peek(), cursor.peek(1)));
        statements.push_back({condition, start.rest.first(start.rest.size() - cursor.rest.size())});
    }
    if (open_blocks > 0) {
        reject(102, "BEGIN TRY has no END TRY.");
    }
    return statements;
}

}  // namespace scd::embedded
