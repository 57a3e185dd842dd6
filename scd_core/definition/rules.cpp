#include "scd_core/definition/rules.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/mirror.hpp"

namespace scd {
namespace {

constexpr size_t longest_name = 48;

bool is_plain_word(const std::string& word) {
    const auto is_letter = [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0 || c == '_'; };
    return word.size() <= longest_name && std::all_of(word.begin(), word.end(), is_letter);
}

void require_values(const Table& table, const std::function<bool(const TableColumn&)>& is_written, Problems& problems) {
    for (const TableColumn& column : table.columns) {
        if (!column.nullable && !column.has_default && !column.identity && !column.generated && !is_written(column)) {
            problems.add("{} of {} allows no NULL and has no default, so it needs a place in the definition.",
                         column.name, table.name.shown());
        }
    }
}

}  // namespace

void check_arguments(const Arguments& definition, Problems& problems) {
    const auto is = [&](const std::string& parameter, std::string_view value) {
        return definition.text(parameter) == value;
    };
    const auto needs = [&](bool applies, std::string_view what, const std::string& parameter) {
        if (applies && !definition.has(parameter)) {
            problems.add("{} needs @{}.", what, parameter);
        }
    };
    for (const std::string parameter : {"Dimension", "Noun"}) {
        if (!is_plain_word(definition.text(parameter))) {
            problems.add("@{} becomes part of a name, so it takes only letters, digits and _, at most {}.", parameter,
                         longest_name);
        }
    }
    if (contains_name({"Dimension", "DimDate", "UnknownMember", "All"}, definition.text("Dimension"))) {
        problems.add("scd.Load{} is a built-in procedure. Choose another name.", definition.text("Dimension"));
    }
    for (const std::string parameter :
         {"Type2", "ValidTo", "CurrentFlag", "OpenEnd", "FirstValidFrom", "ControlTable", "CurrentTable"}) {
        needs(definition.has(parameter), "@" + parameter, "ValidFrom");
    }
    needs(definition.has("ValidFrom"), "@ValidFrom", "ValidTo");
    needs(!is("Deletes", "IGNORE"), "@Deletes", "ValidFrom");
    needs(is("Deletes", "TOMBSTONE"), "@Deletes = 'TOMBSTONE'", "DeletedFlag");
    needs(is("SourceKind", "FEED"), "A feed", "ChangeTime");
    needs(is("SourceKind", "FEED") && !is("Deletes", "IGNORE"), "@Deletes in a feed", "DeleteWhen");
    if (definition.has("DeletedFlag") && !is("Deletes", "TOMBSTONE")) {
        problems.add("@DeletedFlag needs @Deletes = 'TOMBSTONE'.");
    }
    if (definition.has("DeleteWhen") && !is("SourceKind", "FEED")) {
        problems.add("@DeleteWhen needs @SourceKind = 'FEED'. In a snapshot, the absent members are the deleted ones.");
    }
    if (definition.has("Watermark") && is("SourceKind", "FEED")) {
        problems.add("@Watermark is for snapshots. A feed's source should hold only the events to load.");
    }
    if (definition.integer("MaxChangePercent") > 100) {
        problems.add("@MaxChangePercent is at most 100.");
    }
}

void check_tables(const Dimension& dimension, Instant now, Problems& problems) {
    const std::vector<const Field*> fields = dimension.fields();
    const auto is_written_in = [&](bool in_control) {
        return [&, in_control](const TableColumn& column) {
            return same_name(column.name, dimension.surrogate.name) ||
                   std::any_of(fields.begin(), fields.end(), [&](const Field* field) {
                       return field->in_control == in_control && field->name == column.name;
                   });
        };
    };
    require_values(dimension.target, is_written_in(false), problems);
    if (dimension.engine == Engine::Fabric && dimension.surrogate.identity) {
        problems.add(
            "Fabric's IDENTITY gives keys in no order, which a load cannot follow. Use a plain bigint column.");
    }
    if (dimension.control) {
        const auto is_key = [&](const TableColumn& column) {
            return std::any_of(dimension.keys.begin(), dimension.keys.end(),
                               [&](const Input& key) { return same_name(key.name, column.name); });
        };
        require_values(
            *dimension.control,
            [&](const TableColumn& column) { return is_key(column) || is_written_in(true)(column); }, problems);
    }
    if (dimension.current_table) {
        const std::vector<Field> mirrored = mirrored_columns(dimension);
        require_values(
            *dimension.current_table,
            [&](const TableColumn& column) {
                return std::any_of(mirrored.begin(), mirrored.end(),
                                   [&](const Field& field) { return field.name == column.name; });
            },
            problems);
        for (const Input& key : dimension.keys) {
            problems.guard("CurrentTable", [&] {
                if (!same_name(require_column(*dimension.current_table, key.name).collation, key.collation)) {
                    fail("Its {} needs the target's collation, {}, so that the same keys are equal in both.", key.shown,
                         key.collation);
                }
            });
        }
    }
    if (const auto& end = dimension.valid_to) {
        if (dimension.open_end && dimension.open_end < now + beyond_real_ends) {
            problems.add("@OpenEnd must lie beyond any real end: at least a year from now.");
        }
        if (!end->nullable && !dimension.open_end) {
            problems.add("{} allows no NULL, so current versions need an @OpenEnd, such as '9999-12-31'.", end->name);
        }
        if (end->type.kind == TypeKind::SmallDateTime && dimension.open_end >= midnight(2079, 6, 7)) {
            problems.add("@OpenEnd: smalldatetime ends on 2079-06-06.");
        }
        if ((end->type.kind == TypeKind::DateTimeOffset) !=
            (dimension.valid_from->type.kind == TypeKind::DateTimeOffset)) {
            problems.add("Of @ValidFrom and @ValidTo, both or neither must be datetimeoffset.");
        }
    }
    if (const auto& flag = dimension.current_flag;
        flag && !flag->nullable && (dimension.flag_on == "NULL" || dimension.flag_off == "NULL")) {
        problems.add("@FlagValues has a NULL, which {} does not allow.", flag->name);
    }
    for (const PreviousField& field : dimension.previous) {
        if (!same_name(field.collation, field.of.collation) || !sql::holds_all(field.type, field.of.type)) {
            problems.add("@Type3: {} needs the type and collation of {}, {}, to hold its values.", field.shown,
                         field.of.shown, type_name(field.of.type));
        }
        if (!field.nullable) {
            problems.add("@Type3: {} must allow NULL, for members that have not changed yet.", field.name);
        }
    }
    for (const ComputedField& field : dimension.computed) {
        for (const ComputedField& other : dimension.computed) {
            if (mentions(field.expression, other.name)) {
                problems.add("@Computed: {} reads {}, which is computed too. Repeat its expression instead.",
                             field.name, other.name);
            }
        }
    }
    for (const TableColumn& column : dimension.target.columns) {
        if (to_lower(column.name).starts_with("scd_") &&
            contains_name({"scd_order", "scd_key", "scd_control_key", "scd_new_key", "scd_new_order"}, column.name)) {
            problems.add("The column name {} is reserved for the loads' own SQL.", column.name);
        }
    }
}

}  // namespace scd
