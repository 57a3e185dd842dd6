#include "scd_core/definition/binder.hpp"

#include <algorithm>
#include <map>

#include "scd_core/definition/visibility.hpp"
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
        bind_keys();
        bind_attributes();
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

    void bind_keys() {
        const auto surrogate = claim_one(definition_.surrogate_key, Home::Target, is_whole_number, "an integer");
        binding_.identity.column = surrogate.value_or(Field());
        if (definition_.unknown_key) {
            binding_.identity.special_keys = *definition_.unknown_key;
        }
        if (surrogate && binding_.control) {
            problems_.guard(definition_.control_table.parameter,
                            [&] { require_column(*binding_.control, surrogate->name); });
        }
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

    void bind_attributes() {
        for (const Group group : all_groups) {
            const Names& names = definition_.attributes[group];
            each(names, [&](const std::string& name) { add_attribute(names.parameter, name, group); });
        }
        each(definition_.map, [&](const Assignment& map) {
            if (!std::exchange(input_named(map.column).expression, map.expression).empty()) {
                fail("{} is mapped twice.", map.column);
            }
        });
        // Type 6 is Type 1 with another column's source.
        each(definition_.type6, [&](const Assignment& pair) {
            const Input of = input_named(bare_name(pair.expression));
            Input& copy = add_attribute(definition_.type6.parameter, pair.column, Type1);
            copy.expression = of.expression.empty() ? of.quoted() : of.expression;
            copy.copy_of = of.name;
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
            if (of.is_key || of.group == Type0 || of.group == Untracked) {
                fail("{} never changes or is not compared, so it has no previous value.", of.name);
            }
            if (of.group != Type2 && definition_.is_feed()) {
                fail("In a feed {} must be Type 2: a late event can change which value came before.", of.name);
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

std::string date_format_of(const Definition& definition) {
    const std::array<std::string, 4> by_order{definition.date_format, "mdy", "dmy", "ymd"};
    return by_order[static_cast<size_t>(definition.date_order)];
}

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

Binding bind(Session& session, const Definition& definition, Problems& problems) {
    problems.add_all(definition.unreadable);
    session.warehouse().use_date_format(date_format_of(definition));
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
