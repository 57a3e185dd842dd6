#include "scd_core/definition/definition.hpp"
#include <algorithm>
#include "scd_core/sql/quoting.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

void add_role(Parameters& parameters, Definition& definition, Role role) {
    parameters.add(spec_of(role).parameter, definition.roles[role], spec_of(role).help);
}

Parameters all_parameters_of(Definition& definition) {
    Parameters parameters;
    definition.declare_first(parameters);
    definition.declare_later(parameters);
    return parameters;
}

}  // namespace

// Callers may give arguments by position, so the order never changes.
void Definition::declare_first(Parameters& parameters) {
    parameters.add("Target", target, "The dimension table, in this database.").required();
    parameters.add("Source", source, "The staging table or view.").required();
    parameters.add(
        "SurrogateKey", surrogate_key,
        "The column that facts refer to, if there is one. Its IDENTITY, its default or @Map fills it; without "
        "those, an integer continues from its maximum.");
    parameters.add("BusinessKey", business_key, "The target columns that identify a member.").required();
    parameters.add(
        "Type1", attributes[Type1],
        "Columns that are overwritten on every version. * stands for the source's columns that have no other role.");
    parameters.add("Type2", attributes[Type2],
                   "Columns whose change makes a new version. It may have the * in place of @Type1.");
    parameters.add("Untracked", attributes[Untracked], "Columns that are copied into new versions and never compared.");
    parameters.add("Map", map,
                   "target = expression over the source, where names differ or a value is derived. May use @RunID and "
                   "@TaskID.");
    parameters.add("Computed", computed,
                   "target = expression over the target, such as a row hash. Refreshed when a row is written; never "
                   "used to detect change.");
    add_role(parameters, *this, ValidFrom);
    add_role(parameters, *this, ValidTo);
    parameters.add("Grain", grain, {"COLUMN", "SECOND", "DAY"},
                   "The smallest step between versions: the precision of those columns, a second or a day.");
    parameters.add("EndDate", end_date, {"EXCLUSIVE", "INCLUSIVE"},
                   "A version ends at the next one's start, or one tick before it.");
    parameters.add("OpenEnd", open_end, "The end of a current version, such as 9999-12-31, if it is not NULL.");
    add_role(parameters, *this, CurrentFlag);
    parameters.add("FlagValues", flag_values, "Its value on current and on closed versions. NULL means NULL.")
        .defaults_to("1, 0");
    parameters.add("ChangeTime", change_time,
                   "The source column or expression that dates a change. By default, the load's time.");
    parameters.add("Clock", clock,
                   "The zone of the load's time, and of times that have no offset: LOCAL, UTC, or a Windows name such "
                   "as Pacific Standard Time.");
    parameters.add("LagDays", lag_days, "Days subtracted from the load's time.");
    parameters.add("FirstValidFrom", first_valid_from,
                   "The start of a member's first version. By default, its change time.");
    parameters.add("ControlTable", control_table,
                   "A table that holds the dates, the flag and computed columns in the target's place, under the same "
                   "key columns.");
    parameters.add("SourceKind", source_kind, source_kinds,
                   "A source row is a member's present state, a dated event, a step in a member's whole timeline, or "
                   "part of the whole extract of its @ChangeTime.");
    parameters.add("Deletes", deletes, {"IGNORE", "CLOSE", "TOMBSTONE"},
                   "What a deleted member gets: nothing, an end, or a last version with @DeletedFlag set.");
    add_role(parameters, *this, DeletedFlag);
    parameters.add("DeleteWhen", delete_when, "The condition that marks a source row as a delete.");
    parameters.add("AfterLoad", after_load,
                   "SQL run in the load's transaction. Its variables: the load's OUTPUT parameters, @RowsRead, "
                   "@RowsInserted, @RowsUpdated, @Message, @RunID and @TaskID.");
    parameters.add("Noun", noun, "The word for a member in the load's message and column names.");
    parameters.add("Type0", attributes[Type0], "Columns that keep their first value.");
    parameters.add("Type0Changes", type0_changes, {"IGNORE", "REFUSE"},
                   "What a load does when the source changes one of them.");
    parameters.add("Type1Current", attributes[Type1Current],
                   "Columns that are overwritten on the current version only.");
    parameters.add("Type3", type3, "previous = column: keeps the value that a column had before it last changed.");
    parameters.add("Type6", type6, "current = column: keeps a column's present value on every version.");
    parameters.add("CurrentTable", current_table,
                   "Type 4: a table kept at one row for each live member, beside the history in @Target. Columns match "
                   "by name.");
    add_role(parameters, *this, DurableKey);
    add_role(parameters, *this, VersionNumber);
    add_role(parameters, *this, InferredFlag);
    parameters.add("MaxChangePercent", max_change_percent,
                   "Refuse a load that changes more than this share of the current members.");
    parameters.add(
        "Watermark", watermark,
        "A source column that rises with each change: a rowversion, an integer or a time. Loads then compare "
        "only the rows at or past the last load's mark, if the dimension's tables have a rowversion column.");
    parameters.add("JournalLoads", journal_loads, "How many changes scd.UndoLoad can take back. 0 keeps no journal.");
    parameters.add("RowFilters", row_filters, {"REFUSE", "TRUST"},
                   "TRUST says that the row-level security on these tables lets whoever loads see every row.");
    parameters.add("DropIn", drop_in, "The name of a procedure that this load replaces. scd.ScriptWrappers prints it.");
}

void Definition::declare_later(Parameters& parameters) {
    parameters.add("DateOrder", date_order, {"", "MDY", "DMY", "YMD"},
                   "How to read date text such as 05/01/2026. Without it, text that could mean two days is refused.");
    parameters.add("UnknownKey", unknown_key,
                   "The surrogate keys of the special rows, which no load touches; -1 if not given. The first is the "
                   "unknown member's.");
    parameters.add("EndTime", end_time,
                   "In a feed or a history, where a source row ends. An end that no row follows is a delete.");
    parameters.add("Sequence", sequence, "Source columns that order a member's rows of one time. The last wins.");
    parameters.add("KeepWhenNull", keep_when_null, "Columns in which a NULL from the source means unchanged.");
    parameters.add(
        "DeleteScope", delete_scope,
        "Columns. A snapshot deletes an absent member only if it has rows with that member's values of them.");
    parameters.add("Follows", follows,
                   "column = Dimension(source columns): a Type 2 column that holds the surrogate key of that "
                   "dimension's version in effect.");
    parameters.add("MaxRejects", max_rejects, "How many bad rows a load may set aside. With more, it fails.");
    parameters.add("MaxDeletePercent", max_delete_percent,
                   "Refuse a snapshot that deletes more than this share of the current members.");
    parameters.add("RetentionDays", retention_days, "How long rejected rows and failures are kept.");
    parameters.add("Ignore", ignore, "Source columns that the * leaves out.");
    parameters.add(
        "SchemaChanges", schema_changes, {"KEEP", "FOLLOW"},
        "Under FOLLOW a load adds the new source columns that the * covers, and widens columns with their source's.");
    parameters.add("StarColumns", star_columns, "").stored_only();
    parameters.add("ExtraTypes", extra_types, "").stored_only();
    parameters.add("ZonedSource", has_zoned_source, "").stored_only();
    parameters.add("DateFormat", date_format, "").stored_only();
}

Definition Definition::from_stored(std::string name, const Arguments& stored) {
    Definition definition{std::move(name)};
    all_parameters_of(definition).read(stored, definition.unreadable);
    definition.cover(parse_names(definition.star_columns));
    return definition;
}

std::optional<Group> Definition::star_group() const {
    for (const Group group : {Type1, Type2}) {
        if (attributes[group] && contains_name(parse_names(attributes[group].text), "*")) {
            return group;
        }
    }
    return std::nullopt;
}

void Definition::cover(const std::vector<std::string>& columns) {
    const std::optional<Group> group = star_group();
    star_columns = group ? join(columns, ", ", sql::quote_name) : "";
    if (group) {
        std::vector<std::string>& names = attributes[*group].meaning = parse_names(attributes[*group].text);
        names.insert(names.erase(std::ranges::find(names, "*")), columns.begin(), columns.end());
    }
}

std::vector<std::pair<std::string, std::string>> Definition::chosen_settings() const {
    Definition defaults;
    const Arguments stored = stored_form();
    std::vector<std::pair<std::string, std::string>> settings;
    for (const Parameter& parameter : all_parameters_of(defaults).declared()) {
        if (stored.has(parameter.name) && stored.text(parameter.name) != parameter.default_value) {
            settings.emplace_back(parameter.name, stored.text(parameter.name));
        }
    }
    return settings;
}

Arguments Definition::stored_form() const {
    Definition copy = *this;
    return all_parameters_of(copy).written();
}

}  // namespace scd
