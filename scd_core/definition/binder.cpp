#include "scd_core/definition/binder.hpp"

#include <algorithm>
#include <map>

#include "scd_core/definition/placeholder.hpp"
#include "scd_core/definition/visibility.hpp"
#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/hex.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

bool can_be_key(const SqlType& type) {
    using enum TypeKind;
    return type.kind != Text && type.kind != NText && type.kind != Xml && type.kind != Image && type.kind != Geometry &&
           type.kind != Geography;
}

// The number keeps it unique, and the name keeps the SQL readable.
Sql attribute_slot(size_t number, const std::string& name) {
    constexpr size_t most_letters = 24;
    return Sql::trusted(fmt::format("a{}_{}", number, plain_letters(name).substr(0, most_letters)));
}

Sql flag_constant(const std::optional<Field>& flag, const Value& value) {
    if (!flag || is_null(value) || flag->type.is_text()) {
        return sql::value(value);
    }
    const std::string typed = to_text(value);
    if (contains_name({"true", "false"}, typed)) {
        return same_name(typed, "true");
    }
    try {
        return parse_integers(typed).at(0);
    } catch (const Error&) {
        fail("'{}' is not a number, and {} is {}.", typed, flag->name, type_name(flag->type));
    }
}

Sql key_constant(const Value& typed, const SqlType& type) {
    const std::string text = to_text(typed);
    const std::optional<Bytes> bytes =
        type.is_binary() && text.starts_with("0x") ? from_hex(text.substr(2)) : std::nullopt;
    return bytes ? sql::value(*bytes) : type.is_text() ? sql::value(text) : sql::cast(sql::value(text), type);
}

class Binder {
public:
    Binder(Session& session, const Definition& definition, Problems& problems)
        : session_(session), definition_(definition), problems_(problems), binding_{definition, session.dialect()} {}

    Binding bind() {
        std::optional<Table> target = own_table(definition_.target);
        binding_.control = own_table(definition_.control_table);
        binding_.current_table = own_table(definition_.current_table);
        if (!target || (definition_.control_table.is_given() && !binding_.control)) {
            problems_.throw_if_any();
        }
        binding_.target = std::move(target.value());
        bind_surrogate_key();
        bind_business_key();
        bind_attributes();
        bind_source_rules();
        bind_roles();
        bind_times();
        bind_flag_values();
        bind_derived();
        return std::move(binding_);
    }

private:
    // Runs the step for each item of the argument, and notes its errors.
    template <typename Items, typename Step>
    void each(const Spelled<Items>& argument, Step step) {
        for (const auto& item : *argument) {
            problems_.guard(argument.parameter, [&] { step(item); });
        }
    }

    std::optional<Table> own_table(const Spelled<TableName>& name) {
        std::optional<Table> table;
        problems_.guard(name.parameter, [&] {
            if (!name) {
                return;
            }
            if (name->name.starts_with('#')) {
                fail("A temporary table can be a source, but cannot hold a dimension.");
            }
            if (!session_.is_in_this_database(*name)) {
                fail("It must be in this database, where its lock and its journal are. Define the dimension in {}.",
                     name->database);
            }
            table = require_table(session_, *name);
            table->name.database.clear();
        });
        return table;
    }

    Field claim(const std::string& parameter, const std::string& name, Home home = Home::Target) {
        const auto& control = binding_.control;
        const bool in_control =
            control && (home == Home::Control || (home == Home::Either && control->find(name) != nullptr));
        Field field = require_column(in_control ? *control : binding_.target, name);
        field.in_control = in_control;
        if (const auto [claimant, is_new] = claims_.emplace(to_lower(name), parameter); !is_new) {
            fail("{} is already in @{}.", name, claimant->second);
        }
        if (field.generated || (field.identity && parameter != definition_.surrogate_key.parameter)) {
            fail("{} is filled by the warehouse, so a load cannot write it.", name);
        }
        if (field.type.kind == TypeKind::Unknown) {
            fail("The type of {} is not supported.", name);
        }
        return field;
    }

    std::optional<Field> claim_one(const OneName& name, Home home, bool (*fits)(const SqlType&),
                                   const char* fitting_types) {
        std::optional<Field> field;
        if (name) {
            problems_.guard(name.parameter, [&] {
                const Field found = claim(name.parameter, *name, home);
                if (!fits(found.type)) {
                    fail("{} is {}, not {}.", found.name, type_name(found.type), fitting_types);
                }
                field = found;
            });
        }
        return field;
    }

    void bind_surrogate_key() {
        const auto surrogate = claim_one(definition_.surrogate_key, Home::Target, can_be_key, "a type for a key");
        Identity& identity = binding_.identity;
        const Field& column = identity.column = surrogate.value_or(Field());
        const auto map = std::ranges::find_if(
            *definition_.map, [&](const Assignment& each) { return same_name(each.column, column.name); });
        const bool has_map = map != definition_.map->end();
        identity.generator = has_map && is_new_id(map->expression) ? map->expression : Sql();
        identity.is_mapped = has_map && identity.generator.empty();
        identity.is_numbered = is_whole_number(column.type) && !has_map;
        if (has_map && column.identity) {
            problems_.add("@Map: {} is filled by the warehouse, so a load cannot write it.", column.name);
        }
        problems_.guard(definition_.unknown_key.parameter, [&] { bind_special_keys(identity); });
        if (surrogate && binding_.control) {
            problems_.guard(definition_.control_table.parameter,
                            [&] { require_column(*binding_.control, column.name); });
        }
    }

    void bind_special_keys(Identity& identity) const {
        const SqlType& type = identity.column.type;
        const auto& given = definition_.unknown_key;
        if (is_whole_number(type)) {
            identity.special_numbers = given ? parse_integers(given.text) : identity.special_numbers;
            identity.special_keys = sql::each(identity.special_numbers, std::identity());
        } else if (given && !given->empty()) {
            identity.special_keys = sql::each(*given, [&](const Value& key) { return key_constant(key, type); });
        } else {
            identity.special_keys = {type.is_text() ? "N'-1'"
                                                    : sql::cast(placeholder_for(identity.column, true), type)};
        }
    }

    void bind_business_key() {
        const Names& names = definition_.business_key;
        each(names, [&](const std::string& name) {
            Input key{claim(names.parameter, name), sql::numbered("k", binding_.key.size() + 1), true};
            if (!can_be_key(key.type)) {
                fail("{} is {}, which cannot be a key.", name, type_name(key.type));
            }
            binding_.key.columns.push_back(std::move(key));
        });
        if (names && names->empty()) {
            problems_.add("@{}: Name at least one column.", names.parameter);
        }
    }

    Input& add_attribute(const std::string& parameter, const std::string& name, Group group) {
        auto& attributes = binding_.attributes;
        // A hash that the source supplies may live in the control table.
        const Home home = group == Untracked && binding_.target.find(name) == nullptr ? Home::Either : Home::Target;
        return attributes.emplace_back(
            Input{claim(parameter, name, home), attribute_slot(attributes.size() + 1, name), false, group});
    }

    Input& input_named(const std::optional<std::string>& name) {
        for (auto* list : {&binding_.key.columns, &binding_.attributes}) {
            for (Input& input : *list) {
                if (name && same_name(input.name, *name)) {
                    return input;
                }
            }
        }
        fail("{} is not a column of @BusinessKey, @Type0, @Type1, @Type1Current, @Type2 or @Untracked.",
             name.value_or("The right side"));
    }

    static void refuse_link(const Input& input) {
        if (!input.follows.empty()) {
            fail("{} is filled by @Follows, and has no value in the source.", input.shown);
        }
    }

    void bind_attributes() {
        for (const Group group : all_groups) {
            const Names& names = definition_.attributes[group];
            each(names, [&](const std::string& name) { add_attribute(names.parameter, name, group); });
        }
        if (const Identity& identity = binding_.identity; identity.is_mapped) {
            binding_.attributes.push_back({identity.column,
                                           attribute_slot(binding_.attributes.size() + 1, identity.column.name), false,
                                           Untracked});
        }
        each(definition_.follows, [&](const Followed& followed) {
            Input& link = contains_name(*definition_.attributes[Type2], followed.column)
                              ? input_named(followed.column)
                              : add_attribute(definition_.follows.parameter, followed.column, Type2);
            link.follows = followed.dimension;
        });
        each(definition_.map, [&](const Assignment& map) {
            if (!binding_.identity.generator.empty() && same_name(map.column, binding_.identity.column.name)) {
                return;
            }
            refuse_link(input_named(map.column));
            if (!std::exchange(input_named(map.column).expression, map.expression).empty()) {
                fail("{} is mapped twice.", map.column);
            }
        });
        // Type 6 is Type 1 with another column's source.
        each(definition_.type6, [&](const Assignment& pair) {
            const Input of = input_named(bare_name(pair.expression));
            refuse_link(of);
            Input& copy = add_attribute(definition_.type6.parameter, pair.column, Type1);
            copy.expression = of.expression.empty() ? of.quoted() : of.expression;
            copy.copy_of = of.name;
        });
    }

    void add_extra(const Sql& expression, const std::string& name, const std::string& finds) {
        const std::vector<std::string> types = parse_names(definition_.extra_types);
        const size_t place = binding_.extras.size();
        Input& extra = binding_.extras.emplace_back();
        extra.name = "scd_" + name;
        extra.shown = bare_name(expression).value_or(expression.text());
        extra.type = place < types.size() ? sql::parse_type(types[place]) : SqlType();
        extra.slot = sql::numbered("x", place + 1);
        extra.expression = expression;
        extra.finds = finds;
    }

    void bind_source_rules() {
        each(definition_.keep_when_null, [&](const std::string& name) {
            const Input& input = input_named(name);
            if (input.is_key || binding_.identity.is(input)) {
                fail("{} is a key, which every row must have.", input.shown);
            }
            for (Input& attribute : binding_.attributes) {
                attribute.is_sparse = attribute.is_sparse || &attribute == &input || attribute.copy_of == input.name;
            }
        });
        each(definition_.delete_scope,
             [&](const std::string& name) { refuse_link(binding_.delete_scope.emplace_back(input_named(name))); });
        for (const Sql& column : *definition_.sequence) {
            add_extra(column, fmt::format("sequence{}", binding_.extras.size() + 1), "");
        }
        each(definition_.follows, [&](const Followed& followed) {
            const Input& link = input_named(followed.column);
            for (size_t at = 0; at < followed.business_key.size(); ++at) {
                add_extra(followed.business_key[at], fmt::format("{}{}", link.name, at + 1), link.name);
            }
        });
    }

    void bind_roles() {
        for (const Role role : all_roles) {
            const RoleSpec& spec = spec_of(role);
            binding_.roles[role] = claim_one(definition_.roles[role], spec.home, spec.fits, spec.fitting_types);
        }
    }

    void bind_times() {
        const auto& start = binding_[ValidFrom];
        const auto& end = binding_[ValidTo];
        if (start && end && definition_.grain != GrainSetting::Day) {
            binding_.grain = std::ranges::max(Grain(start->type), Grain(end->type), {}, &Grain::step);
            if (definition_.grain == GrainSetting::Second) {
                binding_.grain = std::ranges::max(binding_.grain, Grain({TypeKind::DateTime2}), {}, &Grain::step);
            }
        }
        if (definition_.open_end && end) {
            binding_.open_end = Grain(end->type).floor(definition_.open_end->utc());
        }
        if (definition_.first_valid_from) {
            binding_.first_valid_from = binding_.grain.floor(definition_.first_valid_from->utc());
        }
    }

    void bind_flag_values() {
        const auto& values = definition_.flag_values;
        problems_.guard(values.parameter, [&] {
            if (!values) {
                return;
            }
            if (values->size() != 2 || same_name(to_text(values->front()), to_text(values->back()))) {
                fail("Give two different values, the current one first, as in 'Y, N'.");
            }
            binding_.flag_on = flag_constant(binding_[CurrentFlag], values->front());
            binding_.flag_off = flag_constant(binding_[CurrentFlag], values->back());
        });
    }

    void bind_derived() {
        each(definition_.type3, [&](const Assignment& pair) {
            const Input& of = input_named(bare_name(pair.expression));
            refuse_link(of);
            if (of.is_key || of.group == Type0 || of.group == Untracked) {
                fail("{} never changes or is not compared, so it has no previous value.", of.name);
            }
            if (of.group != Type2 && !definition_.is_snapshot()) {
                fail("In a feed or a history {} must be Type 2: a late event can change which value came before.",
                     of.name);
            }
            binding_.previous.push_back({claim(definition_.type3.parameter, pair.column), of,
                                         sql::numbered("p", binding_.previous.size() + 1)});
        });
        each(definition_.computed, [&](const Assignment& pair) {
            binding_.computed.push_back(
                {claim(definition_.computed.parameter, pair.column, Home::Either), pair.expression});
        });
    }

    Session& session_;
    const Definition& definition_;
    Problems& problems_;
    Binding binding_;
    std::map<std::string, std::string> claims_;  // the parameter that names each column
};

}  // namespace

Table require_table(Session& session, const TableName& name) {
    std::optional<Table> table = session.warehouse().find_table(name);
    if (!table) {
        if (session.warehouse().object_id(name)) {
            fail("{} is not a table or a view. For a synonym, name its table, or a view over it.", name.shown());
        }
        fail("There is no table or view {} that this login can see.", name.shown());
    }
    return std::move(*table);
}

Field require_column(const Table& table, const std::string& name) {
    const TableColumn* column = table.find(name);
    if (column == nullptr) {
        std::vector<std::string> names;
        std::ranges::transform(table.columns, std::back_inserter(names), &TableColumn::name);
        fail("{} has no column {}.{}", table.name.shown(), name, suggestion(name, names));
    }
    // A catalog that keeps names in lower case has lost the spelling that people know.
    return {*column, false, column->name == to_lower(column->name) ? name : column->name};
}

void use_date_format(Session& session, const Definition& definition) {
    const std::array<std::string, 4> by_order{definition.date_format, "mdy", "dmy", "ymd"};
    session.warehouse().use_date_format(by_order[static_cast<size_t>(definition.date_order)]);
}

Binding bind(Session& session, const Definition& definition, Problems& problems) {
    problems.add_all(definition.unreadable);
    use_date_format(session, definition);
    return Binder(session, definition, problems).bind();
}

Binding bind_visible(Session& session, const Definition& definition) {
    Problems problems;
    Binding binding = bind(session, definition, problems);
    refuse_hidden_versions(session, binding, problems);
    problems.throw_if_any();
    return binding;
}

}  // namespace scd
