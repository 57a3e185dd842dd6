#include <algorithm>
#include <map>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

bool is_whole_number(const SqlType& type) {
    return type.is_integer() || (type.kind == TypeKind::Decimal && type.scale == 0);
}
bool is_yes_or_no(const SqlType& type) { return type.is_integer() || type.kind == TypeKind::Bit; }
bool is_date(const SqlType& type) { return type.has_date(); }
bool is_flag(const SqlType& type) { return is_yes_or_no(type) || type.is_text(); }

bool can_be_key(const SqlType& type) {
    using enum TypeKind;
    return type.kind != Text && type.kind != NText && type.kind != Xml && type.kind != Image && type.kind != Geometry &&
           type.kind != Geography;
}

class TargetResolver {
public:
    TargetResolver(Session& session, const StoredDefinition& stored, Problems& problems)
        : session_(session), arguments_(stored.arguments), problems_(problems) {
        dimension_.stored = stored;
        dimension_.engine = session.engine();
    }

    Dimension resolve() {
        std::optional<Table> target = own_table("Target");
        dimension_.control = own_table("ControlTable");
        dimension_.current_table = own_table("CurrentTable");
        if (!target || (arguments_.has("ControlTable") && !dimension_.control)) {
            problems_.throw_if_any();
        }
        dimension_.target = std::move(target.value());
        resolve_keys();
        resolve_attributes();
        resolve_bookkeeping();
        resolve_derived();
        resolve_settings();
        return std::move(dimension_);
    }

private:
    template <typename Step>
    void given(const std::string& parameter, Step step) {
        if (arguments_.has(parameter)) {
            problems_.guard(parameter, [&] { step(arguments_.text(parameter)); });
        }
    }

    template <typename Parse, typename Step>
    void each(const std::string& parameter, Parse parse, Step step) {
        given(parameter, [&](const std::string& text) {
            for (const auto& item : parse(text)) {
                problems_.guard(parameter, [&] { step(item); });
            }
        });
    }

    std::optional<Table> own_table(const std::string& parameter) {
        std::optional<Table> table;
        given(parameter, [&](const std::string& name) {
            const std::string database = parse_table_name(name).database;
            if (parse_table_name(name).name.starts_with('#')) {
                fail("A temporary table can be a source, but cannot hold a dimension.");
            }
            if (!database.empty() && !same_name(database, to_text(session_.value("SELECT DB_NAME()")))) {
                fail("It must be in this database, where its lock and its journal are. Define the dimension in {}.",
                     database);
            }
            table = require_table(session_, name);
            table->name.database.clear();
        });
        return table;
    }

    enum class Home { Target, Control, Either };

    Field claim(const std::string& parameter, const std::string& name, Home home = Home::Target) {
        const auto& control = dimension_.control;
        const bool in_control =
            control && (home == Home::Control || (home == Home::Either && control->find(name) != nullptr));
        Field field = require_column(in_control ? *control : dimension_.target, name);
        field.in_control = in_control;
        if (const auto [role, is_new] = roles_.emplace(to_lower(name), parameter); !is_new) {
            fail("{} is already in @{}.", name, role->second);
        }
        if (field.generated || (field.identity && parameter != "SurrogateKey")) {
            fail("{} is filled by the warehouse, so a load cannot write it.", name);
        }
        if (field.type.kind == TypeKind::Unknown) {
            fail("The type of {} is not supported.", name);
        }
        return field;
    }

    std::optional<Field> single(const std::string& parameter, Home home, bool (*fits)(const SqlType&),
                                std::string_view kind) {
        std::optional<Field> field;
        given(parameter, [&](const std::string& text) {
            const std::vector<std::string> names = parse_names(text);
            if (names.size() != 1) {
                fail("Name exactly one column.");
            }
            const Field found = claim(parameter, names[0], home);
            if (!fits(found.type)) {
                fail("{} is {}, not {}.", found.name, type_name(found.type), kind);
            }
            field = found;
        });
        return field;
    }

    void resolve_keys() {
        const auto surrogate = single("SurrogateKey", Home::Target, is_whole_number, "an integer");
        dimension_.surrogate = surrogate.value_or(Field());
        if (surrogate && dimension_.control) {
            problems_.guard("ControlTable", [&] { require_column(*dimension_.control, surrogate->name); });
        }
        each("BusinessKey", parse_names, [&](const std::string& name) {
            Input key{claim("BusinessKey", name), {}, fmt::format("k{}", dimension_.keys.size() + 1)};
            if (!can_be_key(key.type)) {
                fail("{} is {}, which cannot be a key.", name, type_name(key.type));
            }
            dimension_.keys.push_back(std::move(key));
        });
        given("BusinessKey", [](const std::string& text) {
            if (parse_names(text).empty()) {
                fail("Name at least one column.");
            }
        });
    }

    Input& add_attribute(const std::string& parameter, const std::string& name, Group group) {
        auto& attributes = dimension_.attributes;
        // A hash that the source supplies may live in the control table.
        const Home home = group == Untracked && dimension_.target.find(name) == nullptr ? Home::Either : Home::Target;
        return attributes.emplace_back(
            Input{claim(parameter, name, home), {}, fmt::format("a{}", attributes.size() + 1), group});
    }

    Input& input_named(const std::optional<std::string>& name) {
        for (auto* list : {&dimension_.keys, &dimension_.attributes}) {
            for (Input& input : *list) {
                if (name && same_name(input.name, *name)) {
                    return input;
                }
            }
        }
        fail("{} is not a column of @BusinessKey, @Type0, @Type1, @Type1Current, @Type2 or @Untracked.",
             name.value_or("The right side"));
    }

    void resolve_attributes() {
        const std::pair<std::string, Group> groups[] = {{"Type2", Type2},
                                                        {"Type1", Type1},
                                                        {"Type1Current", Type1Current},
                                                        {"Type0", Type0},
                                                        {"Untracked", Untracked}};
        for (const auto& group : groups) {
            each(group.first, parse_names,
                 [&](const std::string& name) { add_attribute(group.first, name, group.second); });
        }
        each("Map", parse_assignments, [&](const Assignment& map) {
            if (!std::exchange(input_named(map.column).source.sql, map.expression).empty()) {
                fail("{} is mapped twice.", map.column);
            }
        });
        // Type 6 is Type 1 with another column's source.
        each("Type6", parse_assignments, [&](const Assignment& pair) {
            const Input of = input_named(bare_name(pair.expression));
            Input& mirror = add_attribute("Type6", pair.column, Type1);
            mirror.source.sql = of.source.sql.empty() ? of.quoted() : of.source.sql;
            mirror.mirrors = of.name;
        });
    }

    void resolve_bookkeeping() {
        dimension_.valid_from = single("ValidFrom", Home::Control, is_date, "a date");
        dimension_.valid_to = single("ValidTo", Home::Control, is_date, "a date");
        dimension_.current_flag = single("CurrentFlag", Home::Control, is_flag, "a bit, an integer or text");
        dimension_.deleted_flag = single("DeletedFlag", Home::Either, is_yes_or_no, "a bit or an integer");
        dimension_.inferred_flag = single("InferredFlag", Home::Target, is_yes_or_no, "a bit or an integer");
        dimension_.version_number = single("VersionNumber", Home::Either, is_whole_number, "an integer");
        dimension_.durable_key = single("DurableKey", Home::Either, is_whole_number, "an integer");
        if (dimension_.valid_from && dimension_.valid_to && arguments_.text("Grain") != "DAY") {
            const Grain start(dimension_.valid_from->type);
            const Grain end(dimension_.valid_to->type);
            const Grain second({TypeKind::DateTime2});
            dimension_.grain = start.step() >= end.step() ? start : end;
            if (arguments_.text("Grain") == "SECOND" && dimension_.grain.step() < second.step()) {
                dimension_.grain = second;
            }
        }
        given("OpenEnd", [&](const std::string& text) {
            if (dimension_.valid_to) {
                dimension_.open_end = Grain(dimension_.valid_to->type).floor(parse_timestamp(text).utc());
            }
        });
        given("FirstValidFrom", [&](const std::string& text) {
            dimension_.first_valid_from = dimension_.grain.floor(parse_timestamp(text).utc());
        });
        given("FlagValues", [&](const std::string& text) { resolve_flag_values(text); });
    }

    void resolve_flag_values(const std::string& text) {
        const std::vector<Value> values = parse_constants(text);
        if (values.size() != 2 || same_name(to_text(values[0]), to_text(values[1]))) {
            fail("Give two different values, the current one first, as in 'Y, N'.");
        }
        const auto constant = [&](const Value& value) -> std::string {
            const auto& flag = dimension_.current_flag;
            std::string typed = to_lower(to_text(value));
            if (!flag || is_null(value) || flag->type.is_text()) {
                return sql::literal(value);
            }
            if (typed == "true" || typed == "false") {
                return typed == "true" ? "1" : "0";
            }
            if (typed.empty() || typed == "-" ||
                typed.find_first_not_of("0123456789", typed[0] == '-' ? 1 : 0) != std::string::npos) {
                fail("'{}' is not a number, and {} is {}.", to_text(value), flag->name, type_name(flag->type));
            }
            return typed;
        };
        dimension_.flag_on = constant(values[0]);
        dimension_.flag_off = constant(values[1]);
    }

    void resolve_derived() {
        each("Type3", parse_assignments, [&](const Assignment& pair) {
            const Input& of = input_named(bare_name(pair.expression));
            if (of.is_key() || of.group == Type0 || of.group == Untracked) {
                fail("{} never changes or is not compared, so it has no previous value.", of.name);
            }
            if (of.group != Type2 && arguments_.text("SourceKind") == "FEED") {
                fail("In a feed {} must be Type 2: a late event can change which value came before.", of.name);
            }
            dimension_.previous.push_back({claim("Type3", pair.column), of, of.group == Type2,
                                           fmt::format("p{}", dimension_.previous.size() + 1)});
        });
        each("Computed", parse_assignments, [&](const Assignment& computed) {
            dimension_.computed.push_back({claim("Computed", computed.column, Home::Either), computed.expression});
        });
    }

    void resolve_settings() {
        dimension_.is_feed = arguments_.text("SourceKind") == "FEED";
        dimension_.inclusive_ends = arguments_.text("EndDate") == "INCLUSIVE";
        const std::string deletes = arguments_.text("Deletes");
        dimension_.deletes = deletes == "CLOSE"       ? Deletes::Close
                             : deletes == "TOMBSTONE" ? Deletes::Tombstone
                                                      : Deletes::Ignore;
        given("ChangeTime", [&](const std::string& text) { dimension_.change_time = {parse_expression(text)}; });
        given("Watermark", [&](const std::string& text) { dimension_.watermark = {parse_expression(text)}; });
        given("DeleteWhen", [&](const std::string& text) { dimension_.delete_when = parse_expression(text); });
        given("UnknownKey", [&](const std::string& text) { dimension_.special_keys = parse_integers(text); });
        const std::string order = arguments_.text("DateOrder");
        dimension_.date_order = order == "MDY"   ? sql::DateOrder::MonthFirst
                                : order == "DMY" ? sql::DateOrder::DayFirst
                                : order == "YMD" ? sql::DateOrder::YearFirst
                                                 : sql::DateOrder::Unstated;
        session_.warehouse().use_date_format(to_lower(order.empty() ? arguments_.text(date_format_setting) : order));
    }

    Session& session_;
    const Arguments& arguments_;
    Problems& problems_;
    Dimension dimension_;
    std::map<std::string, std::string> roles_;
};

}  // namespace

Dimension resolve_target(Session& session, const StoredDefinition& stored, Problems& problems) {
    return TargetResolver(session, stored, problems).resolve();
}

}  // namespace scd
