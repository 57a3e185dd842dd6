#include "tds_gateway/router/outline.hpp"

#include <algorithm>

#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd::router {
namespace {

using sql::Tokens;

std::vector<Clause> split_clauses(Tokens tokens) {
    std::vector<Clause> clauses;
    size_t start = 0;
    int depth = 0;  // of parentheses and CASE
    int cases = 0;
    const auto close = [&](size_t end) {
        if (end > start) {
            clauses.push_back({tokens.subspan(start, end - start), false, start > 0 && !tokens[start - 1].is(";")});
        }
    };
    for (size_t at = 0; at < tokens.size(); ++at) {
        const sql::Token& token = tokens[at];
        const bool is_procedure_number = token.is(";") && at + 1 < tokens.size() && tokens[at + 1].text == "1";
        if (at > 0 && tokens[at - 1].is(".")) {
            continue;
        }
        if (token.is("(") || token.is("CASE")) {
            ++depth;
            cases += token.is("CASE") ? 1 : 0;
        } else if (token.is(")") || (cases > 0 && token.is("END"))) {
            --depth;
            cases -= token.is("END") ? 1 : 0;
        } else if (depth == 0 && token.is(";") && !is_procedure_number) {
            close(at);
            start = at + 1;
        } else if (depth == 0 && is_statement_keyword(token)) {
            close(at);
            start = at;
        }
    }
    close(tokens.size());
    return clauses;
}

// As in DROP TABLE IF EXISTS name.
bool is_part_of_drop(const Clause& clause) {
    return clause.is("IF", {"EXISTS"}) && clause.tokens.size() > 2 && !clause.tokens[2].is("(");
}

class EscapeRewriter {
public:
    EscapeRewriter(std::span<const Variable> parameters, const std::vector<std::string>& outputs)
        : parameters_(parameters), outputs_(outputs) {}

    // `inside` stands between the braces. Nothing if that is not a call.
    std::optional<std::string> rewrite(Tokens inside) {
        const size_t keyword = inside.size() > 2 && inside[1].is("=") ? 2 : 0;
        if (inside.size() < keyword + 2 || !inside[keyword].is("call")) {
            return std::nullopt;
        }
        std::string text = keyword > 0 ? fmt::format("EXEC {} = ", spelled(inside[0])) : "EXEC ";
        Tokens rest = inside.subspan(keyword + 1);
        const auto name = take_procedure_name(rest);
        if (!name || (!rest.empty() && !(rest.size() >= 2 && rest.front().is("(") && rest.back().is(")")))) {
            return std::nullopt;
        }
        const auto arguments = sql::split(rest.empty() ? rest : rest.subspan(1, rest.size() - 2));
        return text + name->quoted() + " " + join(arguments, ", ", [&](Tokens one) { return argument(one); }) + ";";
    }

private:
    std::string argument(Tokens tokens) {
        if (tokens.empty()) {
            return "DEFAULT";
        }
        const std::string last = spelled(tokens.back());
        return fmt::format("{} {}{}", sql::text_of(tokens.first(tokens.size() - 1)), last,
                           contains_name(outputs_, last) ? " OUTPUT" : "");
    }

    std::string spelled(const sql::Token& token) {
        return token.is("?") && markers_ < parameters_.size() ? parameters_[markers_++].name : std::string(token.text);
    }

    std::span<const Variable> parameters_;
    const std::vector<std::string>& outputs_;
    size_t markers_ = 0;
};

}  // namespace

bool Clause::is(std::string_view keyword, std::initializer_list<std::string_view> next) const {
    return is(keyword) && tokens.size() > 1 &&
           std::any_of(next.begin(), next.end(), [&](std::string_view word) { return tokens[1].is(word); });
}

bool Clause::mentions(std::string_view word) const {
    return std::any_of(tokens.begin(), tokens.end(),
                       [&](const sql::Token& token) { return same_name(token.text, word); });
}

std::vector<Clause> outline(Tokens tokens) {
    std::vector<Clause> clauses = split_clauses(tokens);
    const bool jumps = std::any_of(clauses.begin(), clauses.end(), [](const Clause& one) { return one.is("GOTO"); });
    int blocks = 0;
    bool awaits_body = false;
    bool may_have_returned = false;
    for (Clause& clause : clauses) {
        clause.controlled = jumps || blocks > 0 || may_have_returned || (awaits_body && clause.continues);
        clause.is_alone = clauses.size() == 1;
        awaits_body = (clause.is("IF") && !is_part_of_drop(clause)) || clause.is("WHILE") || clause.is("ELSE");
        may_have_returned = may_have_returned || clause.is("RETURN");
        if (clause.is("BEGIN") &&
            !clause.is("BEGIN", {"TRAN", "TRANSACTION", "DISTRIBUTED", "DIALOG", "CONVERSATION"})) {
            ++blocks;
        } else if (clause.is("END") && !clause.is("END", {"CONVERSATION"}) && blocks > 0) {
            --blocks;
        }
    }
    return clauses;
}

std::string without_call_escapes(std::string_view sql, std::span<const Variable> parameters,
                                 const std::vector<std::string>& outputs) {
    if (!sql.contains('{')) {
        return std::string(sql);
    }
    const std::vector<sql::Token> tokens = sql::tokenize(sql);
    EscapeRewriter rewriter(parameters, outputs);
    std::string rewritten;
    const char* copied = sql.data();
    for (size_t at = 0, opening = 0, depth = 0; at < tokens.size(); ++at) {
        if (tokens[at].is("{") && depth++ == 0) {
            opening = at;
        } else if (tokens[at].is("}") && depth > 0 && --depth == 0) {
            if (const auto statement = rewriter.rewrite(Tokens(tokens).subspan(opening + 1, at - opening - 1))) {
                rewritten.append(copied, tokens[opening].text.data()).append(*statement);
                copied = tokens[at].text.data() + 1;
            }
        }
    }
    return rewritten.append(copied, sql.data() + sql.size());
}

}  // namespace scd::router
