#pragma once

#include "scd_core/embedded/storage/database.hpp"

struct sqlite3_value;

// What a connection needs in order to run translated T-SQL.
namespace scd::embedded {

void install_collations(sqlite3* db);
void install_functions(sqlite3* db);
void install_sequence(sqlite3* db, const char* function, Sequence& sequence);

// If one of our functions made this thread's statement fail, throws what it threw.
void rethrow_function_error();

Value stored_value(sqlite3_value* value);

}  // namespace scd::embedded
