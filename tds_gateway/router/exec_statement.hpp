#pragma once

#include <optional>

#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/value.hpp"

namespace scd::router {

// server.database.schema.procedure, of which the first three may be empty.
struct ProcedureName {
    std::string server;
    std::string database;
    std::string schema;
    std::string procedure;

    [[nodiscard]] bool is_call() const;
    [[nodiscard]] bool is_system(std::string_view name) const;
    [[nodiscard]] std::string quoted() const;
};

// Takes a name, with any ;1 after it, off the front of `tokens`.
std::optional<ProcedureName> take_procedure_name(sql::Tokens& tokens);
// Nothing unless the whole text is a name.
std::optional<ProcedureName> parse_procedure_name(std::string_view text);

// An argument as it is written: a constant, a variable, or neither for DEFAULT.
struct Operand {
    std::string parameter;  // with its @; empty when positional
    std::optional<Value> constant;
    std::string variable;
    bool output = false;
};

struct ExecStatement {
    std::string status_variable;
    ProcedureName name;
    std::vector<Operand> operands;
};

// Takes what follows EXEC up to the arguments. EXEC ('text') is read as sp_executesql, with the text still to come.
std::optional<ExecStatement> take_exec_head(sql::Tokens& tokens);
// Takes the arguments. Throws Error for one that T-SQL does not allow.
void take_operands(sql::Tokens& tokens, ExecStatement& statement);

// Whether a statement can begin with this word. Such words are reserved, so none is ever a bare name.
bool is_statement_keyword(const sql::Token& token);

}  // namespace scd::router
