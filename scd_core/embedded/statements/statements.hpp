#pragma once

#include <string>
#include <string_view>

#include "scd_core/embedded/session.hpp"
#include "scd_core/embedded/translation/translator.hpp"

// Each takes the cursor just past its statement's first word, and checks the whole statement before it acts.
namespace scd::embedded {

void run_statements(Batch& batch, std::string_view sql);

// data_changes.cpp. These return the number of rows. `with` is the statement's WITH clause.
int64_t insert(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with);
int64_t update(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with);
int64_t delete_rows(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with);
int64_t select_into(Batch& batch, const TableName& name, const Query& query);
void truncate(Batch& batch, Cursor& cursor);

// objects.cpp
void create(Batch& batch, Cursor& cursor);
void alter(Batch& batch, Cursor& cursor);
void drop(Batch& batch, Cursor& cursor);

// session_statements.cpp
void declare(Batch& batch, Cursor& cursor);
void set(Batch& batch, Cursor& cursor);
void print(Batch& batch, Cursor& cursor);
void use(Batch& batch, Cursor& cursor);
void begin_transaction(Batch& batch, Cursor& cursor);
void commit_transaction(Batch& batch, Cursor& cursor);
void rollback_transaction(Batch& batch, Cursor& cursor);
void save_transaction(Batch& batch, Cursor& cursor);
// Begins one under SET IMPLICIT_TRANSACTIONS ON.
void begin_implicit_transaction(Batch& batch);
void assign(Variable& variable, Value value, const SqlType& type);

// The LIMIT that SET ROWCOUNT asks for, or nothing.
std::string row_count_limit(const Batch& batch);

}  // namespace scd::embedded
