#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/conventions.hpp"
#include "scd_core/definition/placeholder.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/procedures/key_guess.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct SuggestCall : Call {
    Spelled<TableName> target, source;

    void declare(Parameters& parameters) {
        parameters.add("Target", target, "The dimension table.").required();
        parameters.add("Source", source, "The staging table or view.");
        parameters.add("Dimension", dimension, "The name to give it. By default, the table's.");
    }
};

std::vector<Column> suggestion_columns() { return {{"definition", nvarchar_type()}}; }

// As a person would type it in a list.
std::string listed(const std::string& name) {
    return std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }) &&
                   std::isdigit(static_cast<unsigned char>(name[0])) == 0
               ? name
               : sql::quote_name(name);
}

constexpr const char* by_name = "guess: from its name";
constexpr const char* by_rows = "as the rows have it";
constexpr const char* new_id = "LOWER(REPLACE(CAST(NEWID() AS char(36)), '-', ''))";

// The columns that other loaders keep for themselves, and a value for each in our rows.
struct BookkeepingColumn {
    std::string_view name;  // its letters alone
    const char* value;
};
constexpr BookkeepingColumn bookkeeping[] = {
    {"dbtscdid", new_id},
    {"dltid", new_id},
    {"dltloadid", "COALESCE(@RunID, 'scd-gateway')"},
    {"lineagekey", "COALESCE(TRY_CAST(@RunID AS int), 0)"},
};

// Names suggest a column's role, and the rows confirm it. Each column takes the first role that fits.
class Suggester {
public:
    Suggester(Session& session, const SuggestCall& call) : session_(session) {
        binding_.dialect = session.dialect();
        binding_.target = require_table(session, *call.target);
        binding_.identity.is_numbered = false;
        if (call.source) {
            source_ = require_table(session, *call.source);
        }
        std::ranges::copy_if(binding_.target.columns, std::back_inserter(unclaimed_),
                             [](const auto& column) { return !column.generated; });
        std::string name = binding_.target.name.name;
        std::erase_if(name, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '_'; });
        add("Dimension", call.dimension.empty() ? name : call.dimension);
        add("Target", listed(binding_.target.name.schema) + "." + listed(binding_.target.name.name));
        add("Source", source_ ? call.source.text : "?");
        if (!source_) {
            notes_.emplace_back("Replace the ? with the staging table, or pass @Source to have its columns matched.");
        }
    }

    Report suggest() {
        find_dates();
        find_surrogate_key();
        find_open_end();
        find_flag();
        find_other_roles();
        find_change_time();
        find_business_key();
        find_end_convention();
        find_deletes();
        sort_attributes();
        add("Map", join(map_, ", "), "guess");
        std::string call = "EXEC scd.DefineDimension";
        for (const auto& [argument, reason] : arguments_) {
            call += fmt::format("\n    {}{}{}", argument, &argument == &arguments_.back().first ? ";" : ",",
                                reason.empty() ? "" : " -- " + reason);
        }
        notes_.push_back(call);
        return {notes_, {{suggestion_columns(), {{call}}}}};
    }

private:
    using Test = std::function<bool(const TableColumn&)>;

    void add(std::string_view parameter, const std::string& value, const char* reason = "") {
        if (!value.empty()) {
            arguments_.emplace_back(fmt::format("@{} = N'{}'", parameter, replace_all(value, "'", "''")), reason);
        }
    }

    std::optional<Field> take(const Test& fits) {
        const auto found = std::ranges::find_if(unclaimed_, fits);
        if (found == unclaimed_.end()) {
            return std::nullopt;
        }
        Field field{*found};
        unclaimed_.erase(found);
        return field;
    }

    std::optional<Field> claim(std::string_view parameter, const char* reason, const Test& fits) {
        std::optional<Field> field = take(fits);
        add(parameter, field ? listed(field->name) : "", reason);
        return field;
    }

    bool exists(const Sql& condition, const Sql& grouping = {}) {
        return session_.exists(versions_where(binding_, condition).add_line(grouping));
    }

    std::string commonest(const Field& field, const Sql& condition) {
        return std::string(trim(to_text(scd::commonest(session_, binding_, field, condition).value_or(Null()))));
    }

    Value over_versions(const Sql& aggregate) {
        return session_.value(select(aggregate, versions_where(binding_, {})));
    }

    // Also under another spelling, as customer_id is for CustomerID.
    [[nodiscard]] const TableColumn* in_source(const TableColumn& column) const {
        if (!source_ || source_->find(column.name) != nullptr) {
            return source_ ? source_->find(column.name) : nullptr;
        }
        const std::string letters = plain_letters(column.name);
        const auto found =
            std::ranges::find(source_->columns, letters, [](const auto& each) { return plain_letters(each.name); });
        return found == source_->columns.end() || letters.empty() ? nullptr : &*found;
    }

    [[nodiscard]] bool has_column(std::string_view name) const { return binding_.target.find(name) != nullptr; }

    bool holds_days(const TableColumn& column) {
        return column.type.has_date() || (spec_of(ValidFrom).fits(column.type) &&
                                          !exists(Field{column}.in("t") + " NOT BETWEEN 10000101 AND 99991231"));
    }

    void find_dates() {
        const auto is_start = [&](const TableColumn& column) {
            return is_named_like(column, {"from", "start", "effective", "begin"}) &&
                   !is_named_like(column, {"to$", "end"}) && holds_days(column);
        };
        const auto is_end = [&](const TableColumn& column) {
            return is_named_like(column, {"to$", "todate", "tokey", "end", "expir", "until", "thru"}) &&
                   holds_days(column);
        };
        // A tool's own columns come first. Others usually follow the attributes, which may have such dates as well.
        const std::vector<TableColumn> in_order = unclaimed_;
        std::ranges::reverse(unclaimed_);
        std::ranges::stable_sort(unclaimed_, std::greater(), [&](const TableColumn& column) {
            return std::pair(is_named_like(column, {"dbtvalid", "dltvalid"}), in_source(column) == nullptr);
        });
        if (std::ranges::any_of(unclaimed_, is_start) && std::ranges::any_of(unclaimed_, is_end)) {
            binding_.roles[ValidFrom] = claim("ValidFrom", by_name, is_start);
            binding_.roles[ValidTo] = claim("ValidTo", by_name, is_end);
            binding_.grain = Grain(binding_[ValidFrom]->type);
        }
        std::ranges::sort(unclaimed_, {}, [&](const TableColumn& column) {
            return std::ranges::find(in_order, column.name, &TableColumn::name) - in_order.begin();
        });
    }

    void find_surrogate_key() {
        const std::vector<Index> indexes = session_.warehouse().indexes(binding_.target);
        const auto is_own = [&](const TableColumn& column) { return in_source(column) == nullptr; };
        const auto is_named = [](const TableColumn& column) {
            return is_named_like(column, {"key$", "sk$"}) &&
                   !is_named_like(column, {"alternate", "natural", "business", "lineage"});
        };
        // dbt gives a tombstone the id of the version before it, and then that is no key.
        if (has_column("dbt_scd_id") && exists({}, "GROUP BY t.dbt_scd_id HAVING COUNT(*) > 1")) {
            return;
        }
        auto key = claim("SurrogateKey", "dbt's key of a version",
                         [](const auto& column) { return same_name(column.name, "dbt_scd_id"); });
        key =
            key ? key : claim("SurrogateKey", "it is an IDENTITY", [](const auto& column) { return column.identity; });
        key = key ? key
                  : claim("SurrogateKey", "guess: it has a unique index, and the source lacks it",
                          [&](const auto& column) {
                              const auto is_its = [&](const Index& index) {
                                  return index.is_unique && index.columns == std::vector{column.name};
                              };
                              return is_own(column) && (is_named(column) || column.has_default) &&
                                     std::ranges::any_of(indexes, is_its);
                          });
        key = key ? key : claim("SurrogateKey", by_name, [&](const auto& column) {
            return is_own(column) && is_named(column) && column.name == binding_.target.columns[0].name;
        });
        if (!key) {
            return;
        }
        Identity& identity = binding_.identity;
        identity.column = *key;
        identity.is_numbered = is_whole_number(key->type);
        if (identity.is_numbered) {
            find_special_rows();
            return;
        }
        identity.special_keys = {sql::cast(key->type.is_text() ? "N'-1'" : placeholder_for(*key, true), key->type)};
        if (!key->has_default) {
            map_.push_back(fmt::format("{} = {}", listed(key->name), key->type.is_text() ? new_id : "NEWID()"));
        }
    }

    void find_special_rows() {
        Identity& identity = binding_.identity;
        std::vector<int64_t> keys;
        int64_t key = 0;
        session_.each({{"DISTINCT " + sql::cast(identity.in("t"), bigint_type), &key}},
                      sql::as(binding_.target.name, "t") + " WHERE " + identity.in("t") + " BETWEEN -99 AND 0",
                      [&] { keys.push_back(key); });
        std::ranges::sort(keys, {}, [](int64_t each) { return std::pair(each != -1, -each); });
        if (!keys.empty() && keys != identity.special_numbers) {
            identity.special_keys = sql::each(keys, std::identity());
            add("UnknownKey", join(keys, ", ", [](int64_t each) { return std::to_string(each); }),
                "guess: such keys usually mark special rows");
        }
    }

    void find_open_end() {
        if (!binding_[ValidTo]) {
            return;
        }
        const Field& end = *binding_[ValidTo];
        const Instant far_ahead = session_.warehouse().clock().local + beyond_real_ends;
        const auto found =
            commonest_time(session_, binding_, ValidTo, binding_.plain_time(ValidTo, "t") + " >= " + far_ahead);
        if (found || !end.nullable) {
            binding_.open_end = found                                      ? found->utc()
                                : end.type.kind == TypeKind::SmallDateTime ? midnight(2079, 6, 6)
                                                                           : midnight(9999, 12, 31);
            add("OpenEnd", format_timestamp({*binding_.open_end}), found ? by_rows : "guess");
        }
        // SQLMesh starts its first load's rows in 1970.
        const auto first = to_instant(over_versions(sql::call("MIN", {binding_.plain_time(ValidFrom, "t")})));
        if (first && (first <= sql_epoch || first == midnight(1970, 1, 1))) {
            add("FirstValidFrom", format_timestamp({*first}), "guess: the earliest start is a stand-in");
        }
    }

    // Without dates, only the values can tell which of the two means current.
    Sql says_current(const Field& flag) const {
        return flag.in("t") +
               (flag.type.is_text() ? " IN ('Current', 'True', 'Y', 'Yes', 'T', '1', 'Active')" : " = 1");
    }

    void find_flag() {
        const bool is_dated = binding_[ValidTo].has_value();
        const auto is_open = [&](const Field& flag) { return is_dated ? binding_.is_open("t") : says_current(flag); };
        const auto flag = claim("CurrentFlag", by_name, [&](const TableColumn& column) {
            const Field field{column};
            const bool is_plain = is_named_like(
                column, {"iscurrent", "current$", "currentflag", "currentind", "currentrow", "recent", "latest"});
            if (!spec_of(CurrentFlag).fits(column.type) || !(is_dated || binding_.identity.is_numbered) ||
                in_source(column) != nullptr || !(is_plain || is_named_like(column, {"current", "active", "status"})) ||
                (column.type.is_text() && !column.type.has_length()) ||
                to_integer(over_versions("COUNT(DISTINCT " + field.in("t") + ")")) > 2) {
                return false;
            }
            const Sql is_closed = sql::is_not(is_open(field));
            const bool says_so = column.type.is_text() && exists(field.in("t") + " IN ('Current', 'Expired', 'True')");
            return is_dated && exists(is_closed) ? commonest(field, is_open(field)) != commonest(field, is_closed)
                                                 : is_plain || says_so;
        });
        if (!flag) {
            if (!is_dated) {
                notes_.emplace_back(
                    "No validity dates and no current flag were found, so this keeps no history. If they are in "
                    "another table, add @ControlTable.");
            }
            return;
        }
        const Sql is_closed = sql::is_not(is_open(*flag));
        if (flag->type.is_text()) {
            const std::string on = exists(is_open(*flag)) ? commonest(*flag, is_open(*flag)) : "Y";
            const std::string off = exists(is_closed) ? commonest(*flag, is_closed)
                                    : on == "Current" ? "Expired"
                                    : on == "True"    ? "False"
                                                      : "N";
            add("FlagValues", fmt::format("{}, {}", on, off), exists(is_closed) ? by_rows : "guess");
            binding_.flag_on = sql::value(on);
        } else {
            binding_.flag_on = 1;
        }
        binding_.roles[CurrentFlag] = flag;
    }

    void find_other_roles() {
        const auto claim_role = [&](Role role, std::initializer_list<std::string_view> names) {
            return claim(spec_of(role).parameter, by_name, [&](const TableColumn& column) {
                return spec_of(role).fits(column.type) && is_named_like(column, names) && in_source(column) == nullptr;
            });
        };
        claim_role(InferredFlag, {"inferred"});
        binding_.roles[DeletedFlag] = claim_role(DeletedFlag, {"dbtisdeleted"});
        if (has_column("_dlt_valid_to") || (has_column("valid_to") && !binding_.identity.exists())) {
            add("Clock", "UTC", "guess: dlt and SQLMesh write UTC");
        }
        if (const auto copy = take([](const auto& column) { return same_name(column.name, "dbt_updated_at"); })) {
            add("Computed", fmt::format("{} = {}", copy->name, listed(binding_[ValidFrom].value_or(*copy).name)),
                "as dbt writes it");
        }
    }

    void find_change_time() {
        if (!binding_[ValidFrom]) {
            return;
        }
        const TableColumn* start = in_source(*binding_[ValidFrom]);
        const TableColumn* end = in_source(binding_[ValidTo].value());
        if (start != nullptr && start->type.has_date()) {
            is_feed_ = end != nullptr;
            add("SourceKind", is_feed_ ? "FEED" : "", "guess: the source's rows have starts and ends of their own");
            add("ChangeTime", listed(start->name), by_name);
            add("EndTime", is_feed_ ? listed(end->name) : "", by_name);
            return;
        }
        const Sql starts = binding_.plain_time(ValidFrom, "t");
        const Sql is_dated = starts + " > " + midnight(1970, 1, 1);
        const Sql is_live = sql::only_if(has_column("dbt_is_deleted"), "t.dbt_is_deleted <> 'True'");
        for (const TableColumn& column : unclaimed_) {
            const Sql time = sql::as_plain_time(Field{column}.in("t"), column.type, binding_.dialect);
            if (column.type.has_date() && is_named_like(column, {"updated", "modified", "changed"}) &&
                exists(is_dated) && !exists(sql::all_of({is_dated, is_live, sql::is_not(time + " = " + starts)}))) {
                add("ChangeTime", listed(column.name), "each version starts at its value");
                return;
            }
        }
    }

    void find_business_key() {
        std::vector<TableColumn> eligible = unclaimed_;
        std::erase_if(eligible, [&](const TableColumn& column) { return bookkeeping_value(column) != nullptr; });
        const KeyGuess guess =
            guess_business_key(session_, binding_, eligible, source_ && !is_feed_ ? &*source_ : nullptr);
        binding_.key = as_business_key(guess.columns);
        if (guess.columns.empty()) {
            add("BusinessKey", "?", "no index, name or history shows which columns identify a member");
            notes_.emplace_back(
                "Replace the ? in @BusinessKey with the columns that identify a member, and take them out of the "
                "attributes.");
        }
        add("BusinessKey", join(guess.columns, ", ", [](const Field& column) { return listed(column.name); }),
            guess.reason);
        for (const Field& column : guess.columns) {
            take([&](const TableColumn& other) { return other.name == column.name; });
            find_in_source(column);
        }
    }

    void find_end_convention() {
        if (binding_[ValidFrom] && binding_.key.size() > 0) {
            const Joints joints = count_joints(session_, binding_);
            const int64_t most =
                std::max({joints.equal, joints.one_tick_apart, joints.one_second_apart, joints.one_day_apart});
            if (most > joints.equal) {
                add("EndDate", "INCLUSIVE", by_rows);
                add("Grain",
                    most == joints.one_tick_apart  ? ""
                    : most == joints.one_day_apart ? "DAY"
                                                   : "SECOND",
                    by_rows);
            }
        }
    }

    void find_deletes() {
        const bool has_ended_members = binding_.key.size() > 0 && binding_.keeps_history() &&
                                       exists({}, "GROUP BY " + sql::list(binding_.key.in("t")) + " HAVING " +
                                                      sql::count_if(binding_.is_open("t")) + " = 0");
        if (binding_[DeletedFlag]) {
            add("Deletes", "TOMBSTONE", "as dbt's hard_deletes: new_record");
        } else if (has_column("_dlt_valid_to")) {
            add("Deletes", "CLOSE", "guess: as dlt does by default");
        } else if (is_feed_) {
            add("Deletes", "CLOSE", "an end that no row follows is a delete");
        } else if (has_ended_members && has_column("dbt_scd_id")) {
            add("Deletes", "CLOSE", "as dbt's hard_deletes: invalidate");
        } else if (has_ended_members) {
            notes_.emplace_back(
                "Some members have no current version. If the source is complete and absent members should end, add "
                "@Deletes = 'CLOSE'.");
        }
    }

    void find_in_source(const TableColumn& column) {
        const TableColumn* found = in_source(column);
        if (found != nullptr && !same_name(found->name, column.name)) {
            map_.push_back(fmt::format("{} = {}", listed(column.name), listed(found->name)));
        } else if (source_ && found == nullptr) {
            notes_.push_back(fmt::format("{} has no column {}. Add @Map = N'{} = ...'.", source_->name.shown(),
                                         column.name, listed(column.name)));
        }
    }

    static const char* bookkeeping_value(const TableColumn& column) {
        const auto* found = std::ranges::find(bookkeeping, plain_letters(column.name), &BookkeepingColumn::name);
        return found == std::end(bookkeeping) ? nullptr : found->value;
    }

    // A Type 1 column is overwritten on closed versions too, so that choice is left to the reader.
    void sort_attributes() {
        const bool has_history = binding_.key.size() > 0 &&
                                 exists({}, "GROUP BY " + sql::list(binding_.key.in("t")) + " HAVING COUNT(*) > 1");
        std::vector<std::string> attributes;
        std::vector<std::string> untracked;
        std::vector<std::string> unvaried;
        std::vector<std::string> left_out;
        for (const TableColumn& column : unclaimed_) {
            const bool is_sourced = !source_ || in_source(column) != nullptr;
            if (const char* value = bookkeeping_value(column)) {
                untracked.push_back(listed(column.name));
                map_.push_back(fmt::format("{} = {}", listed(column.name), value));
            } else if (is_named_like(column, {"hash", "checksum"}) && in_source(column) == nullptr) {
                notes_.push_back(fmt::format("{0} looks like a hash. To keep it fresh, add @Computed = N'{0} = ...'.",
                                             listed(column.name)));
            } else if ((!is_sourced && (column.nullable || column.has_default)) ||
                       (!source_ && is_named_like(column, {"batchid", "loaddate", "loadedat"}))) {
                left_out.push_back(column.name);
            } else {
                find_in_source(column);
                attributes.push_back(listed(column.name));
                if (has_history &&
                    !session_.exists(sql::as(sql::subquery(members_with_history(binding_, {column})), "members"))) {
                    unvaried.push_back(listed(column.name));
                }
            }
        }
        add(binding_.keeps_history() ? "Type2" : "Type1", join(attributes, ", "),
            binding_.keeps_history() ? "guess: this overwrites nothing" : "");
        add("Untracked", join(untracked, ", "), "the earlier loader's own columns");
        if (!unvaried.empty() && binding_.keeps_history()) {
            notes_.push_back(
                fmt::format("These have never differed between a member's versions, so the earlier load may have "
                            "overwritten them: {}. Move to @Type1 those whose history you do not want.",
                            join(unvaried, ", ")));
        }
        if (!left_out.empty()) {
            notes_.push_back(
                fmt::format("Left out, so a new version takes their default, or else the value of the version before: "
                            "{}. To fill one, give it a type and an @Map.",
                            join(left_out, ", ")));
        }
    }

    Session& session_;
    Binding binding_;  // as far as it has been guessed
    std::optional<Table> source_;
    bool is_feed_ = false;
    std::vector<TableColumn> unclaimed_;
    std::vector<std::pair<std::string, std::string>> arguments_;  // each with its reason
    std::vector<std::string> map_;
    std::vector<std::string> notes_;
};

Report suggest(Session& session, const SuggestCall& call) { return Suggester(session, call).suggest(); }

}  // namespace

CoreProcedure suggest_procedure() {
    return declare_procedure(
        "SuggestDefinition",
        "Reads an existing dimension table and its rows, and prints a call of scd.DefineDimension for it.", suggest,
        suggestion_columns());
}

}  // namespace scd
