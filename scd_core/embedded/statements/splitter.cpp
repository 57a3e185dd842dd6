#include "scd_core/embedded/statements/splitter.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/embedded/translation/cursor.hpp"
#include "scd_core/embedded/value_rules.hpp"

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

// IF @@TRANCOUNT > 0 COMMIT, or ROLLBACK, is how JDBC and FreeTDS end a transaction. It is the only IF.
bool ends_any_transaction(const Cursor& cursor) {
    return cursor.at("IF") && same_name(cursor.peek(1).text, "@@TRANCOUNT") && cursor.peek(2).is(">") &&
           cursor.peek(3).text == "0" && is_one_of(cursor.peek(4), {"COMMIT", "ROLLBACK"});
}

// Follows one statement's tokens, outside parentheses, to tell its own keywords from the start of the next.
class Extent {
public:
    explicit Extent(const sql::Token& first) : verb_(&first), previous_(&first) {}

    bool includes(const sql::Token& token, const sql::Token& next) {
        const bool included =
            !token.is(";") && (!(is_supported(token) || is_unsupported(token)) || continues(token, next));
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
               (word.is("MERGE") && next.is("JOIN")) ||
               (is_one_of(*verb_, {"ALTER", "CREATE"}) && is_one_of(*previous_, {"ON", "OR", "DELETE", "UPDATE"}));
    }

    const sql::Token* verb_;
    const sql::Token* previous_;
    bool awaited_ = true;  // INSERT's source, UPDATE's SET or ALTER's action is yet to come
};

}  // namespace

std::vector<sql::Tokens> split_statements(sql::Tokens batch) {
    std::vector<sql::Tokens> statements;
    for (Cursor cursor(batch); !cursor.done();) {
        if (cursor.accept(";")) {
            continue;
        }
        const sql::Tokens whole = cursor.rest;
        cursor.rest = whole.subspan(ends_any_transaction(cursor) ? transaction_test_size : 0);
        const Cursor start = cursor;
        if (is_unsupported(start.peek()) || start.at("THROW")) {
            unsupported("{} statements", to_upper(start.peek().text));
        }
        if (!is_supported(start.peek()) && !start.at("WITH") && !start.at("(")) {
            start.unexpected();
        }
        if (is_one_of(start.peek(), {"CREATE", "ALTER"}) && (start.peek(1).is("VIEW") || start.peek(3).is("VIEW"))) {
            statements.push_back(cursor.until({";"}).rest);
            continue;
        }
        Extent extent(start.peek());
        do {
            if (cursor.at("(")) {
                cursor.parenthesized();
            } else {
                cursor.take();
            }
        } while (!cursor.done() && extent.includes(cursor.peek(), cursor.peek(1)));
        statements.push_back(whole.first(whole.size() - cursor.rest.size()));
    }
    return statements;
}

}  // namespace scd::embedded
