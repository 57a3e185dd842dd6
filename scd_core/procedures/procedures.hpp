#pragma once

#include "scd_core/session/session.hpp"

// What each scd procedure does, given arguments that the catalog has bound and checked.
// A `_columns` function gives the columns of the procedure's first result set.
namespace scd {

Report define_dimension(Session& session, const Arguments& call);
Report drop_dimension(Session& session, const Arguments& call);
Report upgrade(Session& session, const Arguments& call);

Report load_dimension(Session& session, const Arguments& call);
// If it `rehearses`, a preview writes as a load does, and leaves the rollback to its caller.
Report load_in_transaction(Session& session, const Arguments& call, bool rehearses);
std::vector<Column> summary_columns(const std::string& noun);
std::vector<Column> load_columns(Session& session, const Arguments& call);
Report load_all(Session& session, const Arguments& call);
std::vector<Column> load_all_columns();

Report load_calendar(Session& session, const Arguments& call);
std::vector<Column> calendar_columns();

Report load_unknown_member(Session& session, const Arguments& call);
std::vector<Column> unknown_member_columns(Session& session, const Arguments& call);

Report backfill_attribute(Session& session, const Arguments& call);
std::vector<Column> backfill_columns();

Report assign_fact_keys(Session& session, const Arguments& call);
std::vector<Column> fact_key_columns();

Report check_dimension(Session& session, const Arguments& call);
std::vector<Column> check_columns();
Report repair_dimension(Session& session, const Arguments& call);
std::vector<Column> repair_columns();

Report undo_load(Session& session, const Arguments& call);
std::vector<Column> undo_columns();

Report suggest_definition(Session& session, const Arguments& call);
std::vector<Column> suggestion_columns();

Report show_dimensions(Session& session, const Arguments& call);
std::vector<Column> dimension_list_columns();
Report show_loads(Session& session, const Arguments& call);
std::vector<Column> load_list_columns();
Report show_history(Session& session, const Arguments& call);
std::vector<Column> history_columns();

}  // namespace scd
