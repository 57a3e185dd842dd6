#include "scd_core/definition/rules.hpp"

#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/mirrored.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

constexpr size_t longest_name = 48;

void require_plain_word(std::string_view parameter, const std::string& word, Problems& problems) {
    const auto is_letter = [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0 || c == '_'; };
    if (word.size() > longest_name || !std::ranges::all_of(word, is_letter)) {
        problems.add("@{} becomes part of a name, so it takes only letters, digits and _, at most {}.", parameter,
                     longest_name);
    }
}

void require_values(const Table& table, const std::vector<std::string>& written, Problems& problems) {
    for (const TableColumn& column : table.columns) {
        if (column.needs_value() && !contains_name(written, column.name)) {
            problems.add("{} of {} allows no NULL and has no default, so it needs a place in the definition.",
                         column.name, table.name.shown());
        }
    }
}

void check_required_columns(const Binding& binding, Problems& problems) {
    std::vector<std::string> in_target{binding.identity.column.name};
    std::vector<std::string> in_control = in_target;
    for (const Field* field : binding.fields()) {
        (field->in_control ? in_control : in_target).push_back(field->name);
    }
    require_values(binding.target, in_target, problems);
    if (binding.control) {
        std::ranges::transform(binding.key, std::back_inserter(in_control), &Input::name);
        require_values(*binding.control, in_control, problems);
    }
}

void check_current_table(const Binding& binding, const Table& table, Problems& problems) {
    std::vector<std::string> mirrored;
    std::ranges::transform(mirrored_columns(binding), std::back_inserter(mirrored), &Field::name);
    require_values(table, mirrored, problems);
    for (const Input& key : binding.key) {
        problems.guard(binding.definition.current_table.parameter, [&] {
            if (!same_name(require_column(table, key.name).collation, key.collation)) {
                fail("Its {} needs the target's collation, {}, so that the same keys are equal in both.", key.shown,
                     key.collation);
            }
        });
    }
}

void check_end(const Binding& binding, const Field& end, Instant now, Problems& problems) {
    if (binding.open_end && binding.open_end < now + beyond_real_ends) {
        problems.add("@OpenEnd must lie beyond any real end: at least a year from now.");
    }
    if (!end.nullable && !binding.open_end) {
        problems.add("{} allows no NULL, so current versions need an @OpenEnd, such as '9999-12-31'.", end.name);
    }
    if (end.type.kind == TypeKind::SmallDateTime && binding.open_end >= midnight(2079, 6, 7)) {
        problems.add("@OpenEnd: smalldatetime ends on 2079-06-06.");
    }
    const auto has_offset = [](const Field& date) { return date.type.kind == TypeKind::DateTimeOffset; };
    if (has_offset(end) != has_offset(binding[ValidFrom].value())) {
        problems.add("Of @ValidFrom and @ValidTo, both or neither must be datetimeoffset.");
    }
}

void check_identity(const Binding& binding, Problems& problems) {
    const Identity& identity = binding.identity;
    const Definition& definition = binding.definition;
    if (identity.column.identity && !binding.dialect.has_rising_identity) {
        problems.add(
            "Fabric's IDENTITY gives keys in no order, which a load cannot follow. Use a plain bigint column.");
    }
    if (identity.is_numbered) {
        return;
    }
    if (identity.exists() && !identity.is_mapped && identity.generator.empty() && !identity.column.has_default) {
        problems.add("@SurrogateKey: {} is {}, so it needs a default, or an expression in @Map.", identity.column.shown,
                     type_name(identity.column.type));
    }
    const auto needs_numbers = [&](bool applies, std::string_view what) {
        if (applies) {
            problems.add("{} needs an integer @SurrogateKey that rises with each new row.", what);
        }
    };
    needs_numbers(binding.is_flag_only(), "@CurrentFlag without dates");
    needs_numbers(binding.control.has_value(), "@ControlTable");
    needs_numbers(std::ranges::any_of(*definition.follows,
                                      [&](const Followed& each) { return same_name(each.dimension, definition.name); }),
                  "A dimension that follows itself");
    const auto needs_default = [&](bool applies, std::string_view what) {
        if (applies && identity.is_mapped) {
            problems.add(
                "{} adds rows that have no source row for @Map to make {} from. Give that column a default, or map it "
                "to NEWID().",
                what, identity.column.shown);
        }
    };
    needs_default(definition.deletes == Deletes::Tombstone, "@Deletes = 'TOMBSTONE'");
    needs_default(definition.follows.is_given(), "@Follows");
    needs_default(binding[InferredFlag].has_value(), "@InferredFlag");
}

void check_derived(const Binding& binding, Problems& problems) {
    for (const PreviousField& field : binding.previous) {
        if (!same_name(field.collation, field.of.collation) || !sql::holds_all(field.type, field.of.type)) {
            problems.add("@Type3: {} needs the type and collation of {}, {}, to hold its values.", field.shown,
                         field.of.shown, type_name(field.of.type));
        }
        if (!field.nullable) {
            problems.add("@Type3: {} must allow NULL, for members that have not changed yet.", field.name);
        }
    }
    for (const ComputedField& field : binding.computed) {
        for (const ComputedField& other : binding.computed) {
            if (mentions(field.expression, other.name)) {
                problems.add("@Computed: {} reads {}, which is computed too. Repeat its expression instead.",
                             field.name, other.name);
            }
        }
    }
}

}  // namespace

void check_settings(const Definition& definition, Problems& problems) {
    const auto needs = [&](bool applies, std::string_view what, const auto& other) {
        if (applies && !other.is_given()) {
            problems.add("{} needs @{}.", what, other.parameter);
        }
    };
    require_plain_word("Dimension", definition.name, problems);
    require_plain_word("Noun", definition.noun, problems);
    if (contains_name({"Dimension", "DimDate", "UnknownMember", "All"}, definition.name)) {
        problems.add("scd.Load{} is a built-in procedure. Choose another name.", definition.name);
    }
    const PerRole<OneName>& roles = definition.roles;
    const bool deletes = definition.deletes != Deletes::Ignore;
    const bool tombstones = definition.deletes == Deletes::Tombstone;
    const auto needs_history = [&](bool applies, std::string_view what) {
        if (applies && !roles[ValidFrom].is_given() && !roles[CurrentFlag].is_given()) {
            problems.add("{} needs @ValidFrom and @ValidTo, or @CurrentFlag.", what);
        }
    };
    const bool is_snapshot = definition.is_snapshot();
    const std::string kind = definition.is_feed() ? "feed" : "history";
    needs_history(definition.attributes[Type2].is_given(), "@Type2");
    needs_history(definition.control_table.is_given(), "@ControlTable");
    needs_history(definition.current_table.is_given(), "@CurrentTable");
    needs_history(deletes, "@Deletes");
    needs(roles[ValidTo].is_given(), "@ValidTo", roles[ValidFrom]);
    needs(roles[CurrentFlag].is_given() && !is_snapshot, "@CurrentFlag in a " + kind, roles[ValidFrom]);
    needs(definition.open_end.has_value(), "@OpenEnd", roles[ValidFrom]);
    needs(definition.first_valid_from.has_value(), "@FirstValidFrom", roles[ValidFrom]);
    needs(definition.follows.is_given(), "@Follows", roles[ValidFrom]);
    needs(roles[ValidFrom].is_given(), "@ValidFrom", roles[ValidTo]);
    needs(definition.unknown_key.is_given(), "@UnknownKey", definition.surrogate_key);
    needs(tombstones, "@Deletes = 'TOMBSTONE'", roles[DeletedFlag]);
    needs(!is_snapshot, "A " + kind, definition.change_time);
    if (!is_snapshot && deletes && !definition.delete_when.is_given() && !definition.end_time.is_given()) {
        problems.add("@Deletes in a {} needs @DeleteWhen or @EndTime.", kind);
    }
    if (roles[DeletedFlag].is_given() && !tombstones) {
        problems.add("@DeletedFlag needs @Deletes = 'TOMBSTONE'.");
    }
    if (definition.end_time.is_given() && is_snapshot) {
        problems.add("@EndTime needs @SourceKind = 'FEED' or 'HISTORY'. A snapshot's rows have not ended.");
    }
    if (definition.watermark.is_given() && !is_snapshot) {
        problems.add("@Watermark is for snapshots. A {}'s source should hold only the {} to load.", kind,
                     definition.is_feed() ? "events" : "members");
    }
    if (definition.delete_scope.is_given() && !(is_snapshot && deletes)) {
        problems.add("@DeleteScope is for a snapshot with @Deletes = 'CLOSE' or 'TOMBSTONE'.");
    }
    if (definition.delete_scope.is_given() && definition.watermark.is_given()) {
        problems.add("@DeleteScope and @Watermark exclude each other: one scope's mark would hide another's changes.");
    }
    needs(definition.is_stacked(), "@SourceKind = 'SNAPSHOTS'", definition.change_time);
    needs(definition.is_stacked(), "@SourceKind = 'SNAPSHOTS'", roles[ValidFrom]);
    if (definition.is_stacked() && definition.watermark.is_given()) {
        problems.add(
            "@Watermark is of no use with @SourceKind = 'SNAPSHOTS', which skips the extracts that it has loaded.");
    }
    for (const Group group : all_groups) {
        if (const Names& names = definition.attributes[group];
            group != definition.star_group() && contains_name(*names, "*")) {
            problems.add("@{}: One * may stand in @Type1 or in @Type2, and nowhere else.", names.parameter);
        }
    }
    if (definition.ignore.is_given() && !definition.star_group()) {
        problems.add("@Ignore needs a * in @Type1 or @Type2. Without one, only the columns that you name are loaded.");
    }
    const auto at_most = [&](std::string_view parameter, std::optional<int64_t> value, int64_t limit) {
        if (value > limit) {
            problems.add("@{} is at most {}.", parameter, limit);
        }
    };
    at_most("MaxChangePercent", definition.max_change_percent, 100);
    at_most("MaxDeletePercent", definition.max_delete_percent, 100);
    at_most("MaxRejects", definition.max_rejects, most_rejects);
    at_most("RetentionDays", definition.retention_days, 36'500);
}

void check_tables(const Binding& binding, Instant now, Problems& problems) {
    check_required_columns(binding, problems);
    check_identity(binding, problems);
    if (binding.current_table) {
        check_current_table(binding, *binding.current_table, problems);
    }
    if (binding[ValidTo]) {
        check_end(binding, *binding[ValidTo], now, problems);
    }
    if (const auto& flag = binding[CurrentFlag];
        flag && !flag->nullable && (binding.flag_on == "NULL" || binding.flag_off == "NULL")) {
        problems.add("@FlagValues has a NULL, which {} does not allow.", flag->name);
    }
    check_derived(binding, problems);
    for (const TableColumn& column : binding.target.columns) {
        if (contains_name({"scd_order", "scd_key", "scd_control_key", "scd_new_key", "scd_uses"}, column.name)) {
            problems.add("The column name {} is reserved for the loads' own SQL.", column.name);
        }
    }
}

}  // namespace scd
