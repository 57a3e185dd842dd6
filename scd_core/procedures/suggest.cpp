#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/conventions.hpp"
#include "scd_core/definition/versions.hpp"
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

bool is_named_like(const TableColumn& column, std::initializer_list<std::string_view> parts) {
    const std::string name = to_lower(replace_all(replace_all(column.name, "_", ""), " ", "")) + "$";
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

// As a person would type it in a list.
std::string listed(const std::string& name) {
    return std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }) &&
                   std::isdigit(static_cast<unsigned char>(name[0])) == 0
               ? name
               : sql::quote_name(name);
}

// Names suggest a column's role, and the rows confirm it. Each column takes the first role that fits.
class Suggester {
public:
    Suggester(Session& session, const SuggestCall& call) : session_(session) {
        binding_.dialect = session.dialect();
        binding_.target = require_table(session, *call.target);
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
        find_surrogate_key();
        find_dates();
        find_business_key();
        find_end_convention();
        sort_attributes();
        const std::string call = "EXEC scd.DefineDimension\n    " + join(arguments_, ",\n    ") + ";";
        notes_.push_back(call);
        return {notes_, {{suggestion_columns(), {{call}}}}};
    }

private:
    void add(std::string_view parameter, const std::string& value) {
        if (!value.empty()) {
            arguments_.push_back(fmt::format("@{} = N'{}'", parameter, replace_all(value, "'", "''")));
        }
    }

    std::optional<Field> claim(std::string_view parameter, const std::function<bool(const TableColumn&)>& fits) {
        const auto found = std::ranges::find_if(unclaimed_, fits);
        if (found == unclaimed_.end()) {
            return std::nullopt;
        }
        const Field field{*found};
        unclaimed_.erase(found);
        add(parameter, listed(field.name));
        return field;
    }

    bool exists(const Sql& condition, const Sql& grouping = {}) {
        return session_.exists(versions_where(binding_, condition).add_line(grouping));
    }

    Value commonest(const Field& field, const Sql& condition) {
        return scd::commonest(session_, binding_, field, condition).value_or(Null());
    }

    Value over_versions(const Sql& aggregate) {
        return session_.value(select(aggregate, versions_where(binding_, {})));
    }

    void find_surrogate_key() {
        auto key = claim("SurrogateKey", [](const auto& column) { return column.identity; });
        key = key ? key : claim("SurrogateKey", [](const auto& column) {
            return column.type.is_integer() && is_named_like(column, {"key$", "sk"});
        });
        key = key ? key : claim("SurrogateKey", [](const auto& column) { return column.type.is_integer(); });
        if (!key) {
            fail("{} has no integer column that could be its surrogate key.", binding_.target.name.shown());
        }
        binding_.identity.column = *key;
    }

    void find_dates() {
        const auto is_start = [](const TableColumn& column) {
            return column.type.has_date() && is_named_like(column, {"from", "start", "effective", "begin"}) &&
                   !is_named_like(column, {"to$", "end"});
        };
        const auto is_end = [](const TableColumn& column) {
            return column.type.has_date() && is_named_like(column, {"to$", "todate", "end", "expir", "until", "thru"});
        };
        if (std::ranges::none_of(unclaimed_, is_start) || std::ranges::none_of(unclaimed_, is_end)) {
            notes_.emplace_back(
                "No pair of validity dates was found, so this keeps no history. If they are in another table, add "
                "@ControlTable.");
            return;
        }
        // History columns usually follow the attributes, which may have start and end dates of their own.
        std::ranges::reverse(unclaimed_);
        binding_.roles[ValidFrom] = claim("ValidFrom", is_start);
        binding_.roles[ValidTo] = claim("ValidTo", is_end);
        std::ranges::reverse(unclaimed_);
        const Field& end = binding_[ValidTo].value();
        binding_.open_end =
            to_instant(commonest(end, end.in("t") + " >= " + (session_.warehouse().clock().local + beyond_real_ends)));
        if (!binding_.open_end && !end.nullable) {
            binding_.open_end =
                end.type.kind == TypeKind::SmallDateTime ? midnight(2079, 6, 6) : midnight(9999, 12, 31);
        }
        add("OpenEnd", binding_.open_end ? format_timestamp({*binding_.open_end}) : "");
        const auto first = to_instant(over_versions(sql::call("MIN", {binding_.plain_time(ValidFrom, "t")})));
        add("FirstValidFrom", first && first <= sql_epoch ? format_timestamp({*first}) : "");
        find_flag();
    }

    void find_flag() {
        const Sql is_open = binding_.is_open("t");
        const Sql is_closed = "NOT " + sql::subquery(is_open);
        const auto flag = claim("CurrentFlag", [&](const TableColumn& column) {
            const bool can_flag = column.type.is_integer() || column.type.kind == TypeKind::Bit ||
                                  (column.type.is_text() && column.type.length > 0 && column.type.length <= 20);
            if (!can_flag || !is_named_like(column, {"current", "recent", "latest", "active", "status"})) {
                return false;
            }
            const Field field{column};
            const bool has_history = exists(is_closed);
            return to_integer(over_versions("COUNT(DISTINCT " + field.in("t") + ")")) <= 2 &&
                   (has_history ? commonest(field, is_open) != commonest(field, is_closed)
                                : is_named_like(column, {"iscurrent", "current$", "currentflag", "recent", "latest"}));
        });
        if (flag && flag->type.is_text()) {
            const bool has_history = exists(is_closed);
            const auto spelled = [](const Value& value) { return std::string(trim(to_text(value))); };
            add("FlagValues", fmt::format("{}, {}", exists("") ? spelled(commonest(*flag, is_open)) : "Y",
                                          has_history ? spelled(commonest(*flag, is_closed)) : "N"));
        }
    }

    void find_business_key() {
        const auto is_unique = [&](const TableColumn& column) {
            const Sql key = Field{column}.in("t");
            return (column.type.is_integer() || column.type.length > 0 ||
                    column.type.kind == TypeKind::UniqueIdentifier) &&
                   !column.type.is_binary() && !exists(key + " IS NULL") &&
                   !exists(binding_.is_open("t"), "GROUP BY " + key + " HAVING COUNT(*) > 1");
        };
        const auto is_declared = [](const TableColumn& column) {
            return is_named_like(column, {"alternatekey", "naturalkey", "businesskey", "bk$", "nk$"});
        };
        auto key = claim("BusinessKey", [&](const auto& column) { return is_declared(column) && is_unique(column); });
        key = key ? key : claim("BusinessKey", [&](const auto& column) {
            return is_named_like(column, {"id$", "code$", "number$", "no$", "key$"}) && is_unique(column);
        });
        key = key ? key : claim("BusinessKey", is_unique);
        if (!key) {
            notes_.emplace_back(
                "No one column is unique among the current rows. Check @BusinessKey: it may need several columns, or "
                "the table may have several current versions of a member.");
            key = claim("BusinessKey", is_declared);
            key = key ? key : claim("BusinessKey", [](const auto& /*column*/) { return true; });
        }
        if (!key) {
            fail("{} has no column left for a business key.", binding_.target.name.shown());
        }
        binding_.key.columns.push_back({*key, "k1", true});
        note_if_unsourced(*key);
    }

    void find_end_convention() {
        if (binding_.roles[ValidFrom]) {
            binding_.grain = Grain(binding_.roles[ValidFrom]->type);
            const Joints joints = count_joints(session_, binding_);
            const int64_t most =
                std::max({joints.equal, joints.one_tick_apart, joints.one_second_apart, joints.one_day_apart});
            if (most > joints.equal) {
                add("EndDate", "INCLUSIVE");
                add("Grain", most == joints.one_tick_apart ? "" : most == joints.one_day_apart ? "DAY" : "SECOND");
            }
        }
    }

    void note_if_unsourced(const TableColumn& column) {
        if (source_ && source_->find(column.name) == nullptr) {
            notes_.push_back(fmt::format("{} has no column {}. Add @Map = N'{} = ...'.", source_->name.shown(),
                                         column.name, listed(column.name)));
        }
    }

    void sort_attributes() {
        const bool has_history = exists({}, "GROUP BY " + sql::list(binding_.key.in("t")) + " HAVING COUNT(*) > 1");
        std::vector<std::string> type1;
        std::vector<std::string> type2;
        std::vector<std::string> left_out;
        for (const TableColumn& column : unclaimed_) {
            const bool is_sourced = !source_ || source_->find(column.name) != nullptr;
            if (is_named_like(column, {"hash", "checksum"})) {
                notes_.push_back(fmt::format("{0} looks like a hash. To keep it fresh, add @Computed = N'{0} = ...'.",
                                             listed(column.name)));
            } else if ((!is_sourced && (column.nullable || column.has_default)) ||
                       (!source_ && is_named_like(column, {"batchid", "loaddate", "loadedat"}))) {
                left_out.push_back(column.name);
            } else {
                note_if_unsourced(column);
                const bool varies =
                    !has_history ||
                    session_.exists(sql::as(sql::subquery(members_with_history(binding_, {column})), "members"));
                (varies && binding_.roles[ValidFrom] ? type2 : type1).push_back(listed(column.name));
            }
        }
        add("Type2", join(type2, ", "));
        add("Type1", join(type1, ", "));
        if (!type1.empty() && binding_.roles[ValidFrom]) {
            notes_.emplace_back(
                "The @Type1 columns have never differed between a member's versions. Move to @Type2 any whose history "
                "you want to keep.");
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
    std::vector<TableColumn> unclaimed_;
    std::vector<std::string> arguments_;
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
