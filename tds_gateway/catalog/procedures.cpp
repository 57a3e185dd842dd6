#include "scd_core/procedures/procedures.hpp"

#include <algorithm>

#include "scd_core/definition/registry.hpp"
#include "tds_gateway/catalog/help.hpp"
#include "tds_gateway/catalog/parameters.hpp"
#include "tds_gateway/wrappers/wrappers.hpp"

namespace scd::catalog {
namespace {

template <typename Result>
auto in_session(Result (*function)(Session&, const Arguments&)) {
    return [function](const Arguments& arguments, const CallContext& context) {
        Session session(context.warehouse(), context.on_step, arguments);
        return function(session, arguments);
    };
}

auto always(const std::vector<Column>& columns) {
    return [columns](const Arguments& /*arguments*/, const CallContext& /*context*/) { return columns; };
}

Parameter as_of() { return time("AsOf", "The load's time. By default, the warehouse's clock."); }
Parameter allow_mass_delete() {
    return choice("AllowMassDelete", {"N", "Y"}, "Accept a snapshot that lacks more than half of the current members.");
}
Parameter allow_mass_change() {
    return choice("AllowMassChange", {"N", "Y"}, "Accept a load that exceeds @MaxChangePercent.");
}
Parameter compare() {
    return choice("Compare", {"AUTO", "FULL"}, "FULL compares every source row, whatever the @Watermark says.");
}

Procedure load_dimension_procedure() {
    return {"LoadDimension",
            "Loads a dimension from its source. scd.Load<name> is the same without @Dimension.",
            {dimension(), as_of(), execute(),
             choice("Output", {"SUMMARY", "NONE"}, "NONE leaves out the message and the row of counts."),
             allow_mass_delete(), allow_future(), run_id(), task_id(), allow_mass_change(), compare(), preview_rows(),
             lock_timeout(), count("NewMembers", "Keys that had no version."),
             count("NewVersions", "The other inserted rows."),
             count("ExpiredVersions", "Rows that were open and are now closed."),
             count("Type1Updates", "Existing rows whose attributes were overwritten."),
             count("MemberRows", "Rows after the load, the special rows aside."),
             count("CurrentRows", "The current ones among them.")},
            in_session(load_dimension),
            in_session(load_columns)};
}

std::vector<Procedure> loading_procedures() {
    return {
        {"DefineDimension", "Checks a definition against its tables, and stores or replaces it.",
         definition_parameters(), in_session(define_dimension), always({})},
        load_dimension_procedure(),
        {"LoadAll",
         "Loads several dimensions in one transaction, and returns a row of counts for each.",
         {text("Dimensions", "The dimensions, in order. By default all, in the order they were defined."), as_of(),
          execute(), allow_mass_delete(), allow_future(), run_id(), task_id(), allow_mass_change(), compare(),
          preview_rows(), lock_timeout()},
         in_session(load_all),
         always(load_all_columns())},
        {"LoadDimDate",
         "Adds the missing days to a calendar table, filling whichever of the usual columns it has.",
         {text("Target", "The calendar table.", "Dimension.Date"), time("From", "The first day.", "2010-01-01"),
          time("To", "The last day.", "2030-12-31"),
          integer("FiscalStartMonth",
                  "The first month of the fiscal year, which is named for the year in which it ends.", "1"),
          choice("FirstWeekday", {"MONDAY", "SUNDAY"}, "The day whose weekday number is 1."), run_id(), task_id(),
          text("AfterLoad",
               "SQL run in the same transaction. Its variables: @RowsInserted, @Message, @RunID and @TaskID."),
          execute(), lock_timeout(), count("DateRows", "Rows after the call."), count("AddedNow", "Days added.")},
         in_session(load_calendar),
         always(calendar_columns())},
        {"LoadUnknownMember",
         "Adds the unknown member, for facts without a version, if it is missing, and returns it.",
         {dimension(), text("Values", "column = expression, for columns that should not take the usual placeholder."),
          text("Show", "The columns to return. By default, all."), execute(), lock_timeout()},
         in_session(load_unknown_member),
         in_session(unknown_member_columns)},
        {"BackfillAttribute",
         "Fills columns on existing versions from their own history, splitting the versions that it cuts through.",
         {dimension(), required("Columns", "The attributes to fill."),
          text("Source", "The table with their history. By default, the dimension's source."),
          text("ChangeTime", "Its column that dates each value. Without it, a member's one value fills every version."),
          execute(), allow_future(), preview_rows(), lock_timeout(), count("Members", "Members that changed."),
          count("UpdatedVersions", "Existing rows that changed."), count("NewVersions", "Rows that splits added."),
          confirm("Accept a backfill that overwrites history, or that finds no value for a new column.")},
         in_session(backfill_attribute),
         always(backfill_columns())},
        {"AssignFactKeys",
         "Gives each fact the surrogate key of the version in effect at its time, or the unknown member's.",
         {dimension(), required("Fact", "The fact table."), required("FactKey", "Its column for the surrogate key."),
          required("FactBusinessKey", "Its columns with the business key, in the definition's order."),
          text("FactTime", "Its column or expression that dates a fact."),
          text("Where", "A condition that limits the facts."),
          choice("InferMembers", {"N", "Y"},
                 "Create a placeholder member for each unknown key. A later load completes it in place."),
          text("FactDurableKey", "Its column for the durable key."), execute(), lock_timeout(),
          count("FactRows", "Facts looked at."), count("KeysChanged", "Facts whose key changed."),
          count("UnknownRows", "Facts on the unknown member afterwards.")},
         in_session(assign_fact_keys),
         always(fact_key_columns())},
    };
}

std::vector<Procedure> upkeep_procedures() {
    const Parameter any_dimension = text("Dimension", "One dimension. By default, all.");
    return {
        {"CheckDimension",
         "Counts the rows that break each rule of a sound history, then lists samples.",
         {dimension(), text("Checks", "The checks to run. By default, all."),
          choice("FailOnViolation", {"N", "Y"}, "Raise an error if any check finds a row."),
          integer("SampleRows", "The most rows listed for each check.", "10"), lock_timeout(),
          count("Violations", "The sum of the counts.")},
         in_session(check_dimension),
         always(check_columns())},
        {"RepairDimension",
         "Mends the faults that have one right answer. It previews unless told to execute.",
         {dimension(), choice("Execute", {"N", "Y"}, "Y writes the repairs."),
          choice("CloseUnknownEnds", {"N", "Y"},
                 "End a last version that ends before it starts one tick after its start."),
          preview_rows(), lock_timeout(), count("KeysReplaced", "Rows that got a surrogate key of their own."),
          count("Members", "Members whose versions were mended."), count("UpdatedVersions", "Those versions.")},
         in_session(repair_dimension),
         always(repair_columns())},
        {"UndoLoad",
         "Takes back the latest load, backfill, repair or inference that changed something.",
         {dimension(), execute(), lock_timeout(), count("RowsRemoved", "Rows that it had inserted."),
          count("RowsRestored", "Rows that it had updated."),
          time("BackTo", "Take back every change whose load time is later than this, in place of the latest alone."),
          confirm("Accept losing values that were since put into columns outside the definition.")},
         in_session(undo_load),
         always(undo_columns())},
        {"SuggestDefinition",
         "Reads an existing dimension table and its rows, and prints a call of scd.DefineDimension for it.",
         {required("Target", "The dimension table."), text("Source", "The staging table or view."),
          text("Dimension", "The name to give it. By default, the table's.")},
         in_session(suggest_definition),
         always(suggestion_columns())},
        {"ShowDimensions",
         "Lists the definitions, each with the call that would make it again.",
         {any_dimension},
         in_session(show_dimensions),
         always(dimension_list_columns())},
        {"ShowLoads",
         "Lists the latest loads, with their counts and their time by step.",
         {any_dimension, integer("Top", "How many.", "20")},
         in_session(show_loads),
         always(load_list_columns())},
        {"ShowHistory",
         "Lists one member's versions, with what changed and the load that added each.",
         {dimension(), required("Key", "The business key's value, or its values separated by commas.")},
         in_session(show_history),
         always(history_columns())},
        {"DropDimension",
         "Drops a definition, its journal and its remembered events. The dimension table stays.",
         {dimension(), execute(), lock_timeout()},
         in_session(drop_dimension),
         always({})},
        {"Upgrade",
         "Brings the scd tables of an earlier release to this one's format. It needs db_owner.",
         {execute(), lock_timeout()},
         in_session(upgrade),
         always({})},
        {"Status",
         "Shows this gateway's version, connections and running calls.",
         {},
         [](const Arguments& /*arguments*/, const CallContext& context) { return Report{.results = context.status()}; },
         [](const Arguments& /*arguments*/, const CallContext& context) { return context.status().at(0).columns; }},
        script_wrappers_procedure(),
        help_procedure(),
    };
}

}  // namespace

const std::vector<Procedure>& procedures() {
    static const std::vector<Procedure> all = [] {
        std::vector<Procedure> list = loading_procedures();
        std::ranges::move(upkeep_procedures(), std::back_inserter(list));
        return list;
    }();
    return all;
}

Procedure load_procedure(const std::string& dimension) {
    Procedure procedure = load_dimension_procedure();
    const auto for_dimension = [&](auto function) {
        return [function, dimension](Arguments arguments, const CallContext& context) {
            arguments.set("Dimension", dimension);
            return function(arguments, context);
        };
    };
    procedure.name = "Load" + dimension;
    procedure.summary = "Loads the dimension " + dimension + " from its source.";
    procedure.parameters.erase(procedure.parameters.begin());
    procedure.run = for_dimension(procedure.run);
    procedure.describe = for_dimension(procedure.describe);
    return procedure;
}

std::vector<std::string> dimension_names(Warehouse& warehouse) {
    Session session(warehouse, {}, {});
    std::vector<std::string> names;
    for (const StoredDefinition& definition : list_definitions(session)) {
        names.push_back(definition.name);
    }
    return names;
}

}  // namespace scd::catalog
