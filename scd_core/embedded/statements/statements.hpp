#pragma once

#include <string>
#include <string_view>

#include "scd_core/embedded/session.hpp"
#include "scd_core/embedded/translation/translator.hpp"

// Each takes the cursor just past its statement's first word, and checks the whole statement before it acts.
namespace scd::embedded {

void run_statements(Batch& batch, std::string_view sql);
// If `work` throws, rolls back what XACT_ABORT or a cancelled write requires.
void as_statement(Batch& batch, const std::function<void()>& work);

// data_changes.cpp. These return the number of rows. `with` is the statement's WITH clause.
int64_t insert(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with);
int64_t update(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with);
int64_t delete_rows(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with);
int64_t select_into(Batch& batch, const TableName& name, const Query& query);
void truncate(Batch& batch, Cursor& cursor);
// Inside Transactions::atomically(). The items of `rows` are as the columns store them.
int64_t insert_rows(Batch& batch, StoredTable& table, const std::vector<const TableColumn*>& given, const Query& rows);

// bulk_copy.cpp
void insert_bulk(Batch& batch, Cursor& cursor);
void insert_bulk_rows(Batch& batch, const BulkRows& rows);

// system_procedures.cpp
void execute(Batch& batch, Cursor& cursor);
// Whether execute() knows the procedure that is called here.
bool calls_system_procedure(Cursor cursor);
// The SET options and temporary tables of `work` end with it.
void in_own_scope(Session& session, Options& options, const std::function<void()>& work);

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
Value evaluate(Batch& batch, const Expression& expression);
// What SET LOCK_TIMEOUT asks for.
std::chrono::milliseconds lock_patience(const Options& options);
void assign(Variable& variable, Value value, const SqlType& type);

// The LIMIT that SET ROWCOUNT asks for, or nothing.
std::string row_count_limit(const Batch& batch);

}  // namespace scd::embedded
