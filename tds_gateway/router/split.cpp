#include "tds_gateway/router/split.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"
#include "tds_gateway/router/route.hpp"

namespace scd::router {
namespace {

using sql::TokenKind;
using Clauses = std::span<const Clause>;

constexpr size_t max_carried_variables = 2100;
constexpr size_t max_options_size = size_t{8} * 1024;

[[noreturn]] void refuse(std::string_view what) {
    fail(
        "The gateway runs scd calls itself and sends the statements around them to the warehouse separately, so {}. "
        "Nothing was run. Put the call in a batch of its own.",
        what);
}

bool is_temporary_name(const sql::Token& token) { return token.is_name() && token.unquoted().starts_with('#'); }

bool creates_temporary_table(const Clause& clause) {
    const auto creates = [&](const sql::Token& word, const sql::Token& name) {
        return word.is(clause.is("CREATE") ? "TABLE" : "INTO") && is_temporary_name(name);
    };
    return (clause.is("CREATE") || clause.is("SELECT")) &&
           std::adjacent_find(clause.tokens.begin(), clause.tokens.end(), creates) != clause.tokens.end();
}

bool sets_option(const Clause& clause, const Clause* previous) {
    const auto assigns = [](const sql::Token& token) {
        return token.kind == TokenKind::Symbol && !token.is(",") && !token.is("-");
    };
    return clause.is("SET") && clause.tokens.size() > 2 && clause.tokens[1].kind == TokenKind::Word &&
           std::none_of(clause.tokens.begin(), clause.tokens.end(), assigns) &&
           !(clause.continues && previous != nullptr && previous->is("ALTER", {"DATABASE"}));
}

bool controls_transaction(const Clause& clause) {
    return clause.is("BEGIN", {"TRAN", "TRANSACTION", "DISTRIBUTED"}) || clause.is("COMMIT") || clause.is("ROLLBACK");
}

bool may_return_rows(const Clause& clause) {
    return clause.is("SELECT") || clause.is("EXEC") || clause.is("EXECUTE") || clause.mentions("OUTPUT");
}

// A call's own statements would show through these.
void refuse_leftovers(Clauses after_call) {
    if (after_call[0].mentions("@@ROWCOUNT") || after_call[0].mentions("ROWCOUNT_BIG")) {
        refuse("@@ROWCOUNT is not known after a call (its counts are OUTPUT parameters)");
    }
    for (const Clause& clause : after_call) {
        if (clause.is("INSERT")) {
            return;
        }
        if (clause.mentions("@@IDENTITY") || clause.mentions("SCOPE_IDENTITY")) {
            refuse("an identity value does not last across a call (keep it in a variable first)");
        }
    }
}

// JDBC adds SELECT SCOPE_IDENTITY() to a statement whose generated keys are wanted. In a scope of its own that inserts
// nothing, that is NULL; but the statements between calls run in the session's scope, which may hold an older value.
std::string with_identity_settled(const std::string& sql, const Scope& scope) {
    const std::vector<sql::Token> tokens = sql::tokenize(sql);
    const auto inserts = [](const sql::Token& token) {
        return token.is("INSERT") || token.is("MERGE") || token.is("INTO");
    };
    if (!scope.nested || std::ranges::any_of(tokens, inserts)) {
        return sql;
    }
    std::string settled;
    const char* copied = sql.data();
    for (size_t at = 1; at + 2 < tokens.size(); ++at) {
        if (!tokens[at - 1].is(".") && tokens[at].is("SCOPE_IDENTITY") && tokens[at + 1].is("(") &&
            tokens[at + 2].is(")")) {
            settled.append(copied, tokens[at].text.data()).append("CAST(NULL AS numeric(38,0))");
            copied = tokens[at + 2].text.data() + 1;
        }
    }
    return settled.append(copied, sql.data() + sql.size());
}

class Splitter {
public:
    Splitter(std::string_view sql, Scope& scope)
        : text_(with_identity_settled(without_call_escapes(sql, scope.variables, scope.outputs), scope)),
          tokens_(sql::tokenize(text_)),
          scope_(scope) {
        for (const sql::Token& token : tokens_) {
            if (token.kind == TokenKind::Variable) {
                last_mention_[to_lower(token.text)] = &token;
            }
            describes_ = describes_ || token.is("FMTONLY");
        }
    }

    std::vector<Step> split() {
        const std::vector<Clause> clauses = outline(tokens_);
        size_t start = 0;
        for (size_t at = 0; at < clauses.size(); ++at) {
            if (const auto exec = gateway_exec(clauses[at], at == 0, scope_)) {
                forward(Clauses(clauses).subspan(start, at - start), true);
                call(*exec);
                start = at + 1;
            }
        }
        forward(Clauses(clauses).subspan(start), false);
        return std::move(steps_);
    }

private:
    void call(sql::Tokens tokens) {
        if (++calls_ > max_calls) {
            fail("A batch may hold at most {} scd calls.", max_calls);
        }
        ForwardStep as_written{.sql = use_ + options_ + "EXEC " + std::string(sql::text_of(tokens)),
                               .scoped = !use_.empty() || !options_.empty(),
                               .may_return_rows = true};
        const sql::Token* last = &tokens.back();
        ExecStatement statement = take_exec_head(tokens).value();
        take_operands(tokens, statement);
        if (statement.name.database.empty()) {
            statement.name.database = database_;
        }
        if (!statement.status_variable.empty()) {
            require_carried(scope_.at(statement.status_variable));
        }
        for (const Operand& operand : statement.operands) {
            if (!operand.variable.empty()) {
                require_carried(scope_.at(operand.variable));
            }
        }
        carry_variables(as_written, scope_.variables.size(), last);
        steps_.emplace_back(CallStep{std::move(statement), options_, std::move(as_written)});
    }

    void forward(Clauses clauses, bool precedes_call) {
        if (clauses.empty()) {
            return;
        }
        if (!steps_.empty()) {
            refuse_leftovers(clauses);
        }
        const sql::Token* last = &clauses.back().tokens.back();
        if (last != &tokens_.back() && last[1].is(";")) {
            ++last;  // a MERGE needs it
        }
        const sql::Tokens tokens(clauses.front().tokens.data(), last + 1);
        lines_ += static_cast<size_t>(std::count(counted_, tokens[0].text.data(), '\n'));
        counted_ = tokens[0].text.data();
        // Under FMTONLY, SQL Server walks into every branch, so a guard would raise an error of its own.
        ForwardStep step{.sql = use_ + options_ + std::string(sql::text_of(tokens)),
                         .lines_before = lines_,
                         .guarded = clauses.size() > 1 && !describes_,
                         .may_return_rows = std::any_of(clauses.begin(), clauses.end(), may_return_rows)};
        const size_t earlier_variables = scope_.variables.size();
        for (const Clause& clause : clauses) {
            if (clause.is("DECLARE")) {
                declare(clause, precedes_call);
            }
            if (scope_.nested) {
                keep_inside_scope(clause, &clause == clauses.data() ? nullptr : &clause - 1, precedes_call);
            }
        }
        step.scoped = !use_.empty() || !options_.empty();
        if (step.scoped && std::any_of(clauses.begin(), clauses.end(), controls_transaction)) {
            refuse("a parameterized or dynamic batch cannot both change session options and control a transaction");
        }
        carry_variables(step, earlier_variables, last);
        steps_.emplace_back(std::move(step));
    }

    void declare(const Clause& clause, bool precedes_call) {
        if (precedes_call && clause.mentions("CURSOR") && clause.mentions("LOCAL")) {
            refuse("a local cursor does not last across a call");
        }
        for (Variable& variable : parse_declarations(clause.tokens.subspan(1))) {
            if (scope_.find(variable.name) != nullptr) {
                fail("The variable name '{}' has already been declared.", variable.name);
            }
            if (scope_.variables.size() == max_carried_variables) {
                fail("A batch with an scd call may have at most {} variables.", max_carried_variables);
            }
            scope_.variables.push_back(std::move(variable));
        }
    }

    // What would end with the scope is repeated ahead of each later step, which then runs in a scope of its own.
    void keep_inside_scope(const Clause& clause, const Clause* previous, bool precedes_call) {
        if (creates_temporary_table(clause)) {
            refuse("a temporary table cannot be created in the same parameterized or dynamic batch");
        }
        const bool is_use = clause.is("USE") && clause.tokens.size() == 2;
        if (!is_use && !sets_option(clause, previous)) {
            return;
        }
        const bool takes_variable = clause.tokens.back().kind == TokenKind::Variable;
        if (precedes_call && (clause.controlled || takes_variable || options_.size() > max_options_size)) {
            refuse("a parameterized or dynamic batch can only set a few fixed options, unconditionally, before a call");
        }
        if (precedes_call && clause.tokens.back().is("ON") &&
            (clause.mentions("IMPLICIT_TRANSACTIONS") || clause.mentions("ANSI_DEFAULTS"))) {
            refuse("a parameterized or dynamic batch cannot turn implicit transactions on for a call");
        }
        const std::string statement = join(clause.tokens, " ", &sql::Token::text) + "; ";
        if (is_use) {
            use_ = statement;
            database_ = clause.tokens[1].unquoted();
        } else {
            options_ += statement;
        }
    }

    void carry_variables(ForwardStep& step, size_t earlier_variables, const sql::Token* last) {
        std::set<std::string> mentioned;
        for (const sql::Token& token : sql::tokenize(step.sql)) {
            const bool is_new = token.kind == TokenKind::Variable && mentioned.insert(to_lower(token.text)).second;
            const Variable* variable = is_new ? scope_.find(token.text) : nullptr;
            if (variable == nullptr) {
                continue;
            }
            if (variable < scope_.variables.data() + earlier_variables) {
                step.inputs.push_back(require_carried(*variable).name);
            }
            if (last_mention_[to_lower(token.text)] > last || contains_name(scope_.outputs, variable->name)) {
                step.outputs.push_back(require_carried(*variable).name);
            }
        }
    }

    static Variable require_carried(const Variable& variable) {
        if (variable.type.kind == TypeKind::Unknown) {
            refuse(fmt::format("only variables of the ordinary scalar types last across a call, and {} is not one",
                               variable.name));
        }
        return variable;
    }

    const std::string text_;
    const std::vector<sql::Token> tokens_;
    Scope& scope_;
    std::map<std::string, const sql::Token*> last_mention_;
    bool describes_ = false;
    const char* counted_ = text_.data();
    size_t lines_ = 0;
    size_t calls_ = 0;
    std::string use_;
    std::string database_;
    std::string options_;
    std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> split_batch(std::string_view sql, Scope& scope) { return Splitter(sql, scope).split(); }

}  // namespace scd::router
