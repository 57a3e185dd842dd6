#include "tds_gateway/catalog/parameters.hpp"

namespace scd::catalog {

Parameter required(std::string name, std::string help) {
    return {.name = std::move(name), .help = std::move(help), .required = true};
}

Parameter text(std::string name, std::string help, std::string default_value) {
    return {.name = std::move(name), .help = std::move(help), .default_value = std::move(default_value)};
}

Parameter time(std::string name, std::string help, std::string default_value) {
    return {.name = std::move(name),
            .help = std::move(help),
            .kind = ParameterKind::Time,
            .default_value = std::move(default_value)};
}

Parameter integer(std::string name, std::string help, std::string default_value) {
    return {.name = std::move(name),
            .help = std::move(help),
            .kind = ParameterKind::Integer,
            .default_value = std::move(default_value)};
}

Parameter choice(std::string name, std::vector<std::string> choices, std::string help) {
    Parameter parameter = text(std::move(name), std::move(help), choices.front());
    parameter.choices = std::move(choices);
    return parameter;
}

Parameter count(std::string name, std::string help) {
    return {.name = std::move(name), .help = std::move(help), .kind = ParameterKind::Integer, .output = true};
}

Parameter dimension() { return required("Dimension", "The dimension's name."); }
Parameter execute() { return choice("Execute", {"Y", "N"}, "N shows what the call would do, and writes nothing."); }
Parameter lock_timeout() {
    return integer("LockTimeoutSeconds", "How long to wait for another load, or for any other lock.", "300");
}
Parameter preview_rows() { return integer("PreviewRows", "The most edits that a preview lists.", "10000"); }
Parameter allow_future() {
    return choice("AllowFuture", {"N", "Y"}, "Accept times more than a day past the warehouse's clock.");
}
Parameter confirm(std::string help) { return choice("Confirm", {"N", "Y"}, std::move(help)); }
Parameter run_id() { return text("RunID", "The scheduler's name for the run."); }
Parameter task_id() { return text("TaskID", "The scheduler's name for the task."); }

Parameters definition_parameters() {
    return {
        required("Dimension", "Its name. scd.Load<name> becomes a procedure."),
        required("Target", "The dimension table, in this database."),
        required("Source", "The staging table or view."),
        required("SurrogateKey",
                 "An integer column. Its values come from its IDENTITY or default, or else continue from its maximum."),
        required("BusinessKey", "The target columns that identify a member."),
        text("Type1", "Columns that are overwritten on every version."),
        text("Type2", "Columns whose change makes a new version."),
        text("Untracked", "Columns that are copied into new versions and never compared."),
        text("Map",
             "target = expression over the source, where names differ or a value is derived. May use @RunID and "
             "@TaskID."),
        text("Computed",
             "target = expression over the target, such as a row hash. Refreshed when a row is written; never used to "
             "detect change."),
        text("ValidFrom",
             "The column where a version starts, of any date type. Without it and @ValidTo, no history is kept."),
        text("ValidTo", "The column where a version ends."),
        choice("Grain", {"COLUMN", "SECOND", "DAY"},
               "The smallest step between versions: the precision of those columns, a second or a day."),
        choice("EndDate", {"EXCLUSIVE", "INCLUSIVE"}, "A version ends at the next one's start, or one tick before it."),
        time("OpenEnd", "The end of a current version, such as 9999-12-31, if it is not NULL."),
        text("CurrentFlag", "The column that marks the current version."),
        text("FlagValues", "Its value on current and on closed versions. NULL means NULL.", "1, 0"),
        text("ChangeTime", "The source column or expression that dates a change. By default, the load's time."),
        text("Clock",
             "The zone of the load's time, and of times that have no offset: LOCAL, UTC, or a Windows name such as "
             "Pacific Standard Time.",
             "LOCAL"),
        integer("LagDays", "Days subtracted from the load's time.", "0"),
        time("FirstValidFrom", "The start of a member's first version. By default, its change time."),
        text("ControlTable",
             "A table that holds the dates, the flag and computed columns in the target's place, under the same key "
             "columns."),
        choice("SourceKind", {"SNAPSHOT", "FEED"}, "A source row is a member's present state, or a dated event."),
        choice("Deletes", {"IGNORE", "CLOSE", "TOMBSTONE"},
               "What a deleted member gets: nothing, an end, or a last version with @DeletedFlag set."),
        text("DeletedFlag", "The bit column that marks a tombstone."),
        text("DeleteWhen", "In a feed, the condition that marks a delete."),
        text("AfterLoad",
             "SQL run in the load's transaction. Its variables: the load's OUTPUT parameters, @RowsRead, "
             "@RowsInserted, @RowsUpdated, @Message, @RunID and @TaskID."),
        text("Noun", "The word for a member in the load's message and column names.", "member"),
        text("Type0", "Columns that keep their first value."),
        choice("Type0Changes", {"IGNORE", "REFUSE"}, "What a load does when the source changes one of them."),
        text("Type1Current", "Columns that are overwritten on the current version only."),
        text("Type3", "previous = column: keeps the value that a column had before it last changed."),
        text("Type6", "current = column: keeps a column's present value on every version."),
        text("CurrentTable",
             "Type 4: a table kept at one row for each live member, beside the history in @Target. Columns match by "
             "name."),
        text("DurableKey", "Type 7: an integer column that all versions of a member share."),
        text("VersionNumber", "An integer column that numbers a member's versions from 1."),
        text("InferredFlag", "The bit column that marks a member that scd.AssignFactKeys inferred."),
        integer("MaxChangePercent", "Refuse a load that changes more than this share of the current members."),
        text("Watermark",
             "A source column that rises with each change: a rowversion, an integer or a time. Loads then compare only "
             "the rows at or past the last load's mark, if the dimension's tables have a rowversion column."),
        integer("JournalLoads", "How many changes scd.UndoLoad can take back. 0 keeps no journal.", "10"),
        choice("RowFilters", {"REFUSE", "TRUST"},
               "TRUST says that the row-level security on these tables lets whoever loads see every row."),
        text("DropIn", "The name of a procedure that this load replaces. scd.ScriptWrappers prints it."),
        confirm("Accept a definition whose loads erase history, or rows of the current table."),
        execute(),
        lock_timeout(),
        {.name = "DateOrder",
         .help = "How to read date text such as 05/01/2026. Without it, text that could mean two days is refused.",
         .choices = {"MDY", "DMY", "YMD"}},
        text("UnknownKey",
             "The surrogate keys of the special rows, which no load touches; -1 if not given. The first is the unknown "
             "member's."),
    };
}

}  // namespace scd::catalog
