#include "scd_core/pipeline/checks.hpp"

#include "scd_core/definition/placeholder.hpp"
#include "scd_core/definition/versions.hpp"

namespace scd {
namespace {

// A derived table of the rows, with more columns.
Sql with(const Sql& rows, const SqlList& windows) {
    return windows.empty() ? rows : sql::subquery(select(sql::list({"t.*", sql::list(windows)}), sql::as(rows, "t")));
}

Sql where(const Sql& rows, const Sql& condition) { return sql::lines({sql::as(rows, "t"), sql::where(condition)}); }

class CheckWriter {
public:
    explicit CheckWriter(const Binding& binding)
        : binding_(binding), all_(binding.versions()), in_effect_(versions_in_effect(binding)) {}

    [[nodiscard]] Sql backward_ends() const { return where(in_effect_, is_backwards()); }

    [[nodiscard]] Sql overlaps() const {
        const Sql reaches =
            tick(ValidTo) + (binding_.definition.has_inclusive_ends() ? " >= " : " > ") + "t.scd_next_start";
        return where(with_next_start(),
                     sql::all_of({"t.scd_next_start IS NOT NULL", sql::any_of({binding_.is_open("t"), reaches})}));
    }

    [[nodiscard]] Sql gaps() const {
        return where(with_next_start(),
                     sql::all_of({tick(ValidTo) + " < t.scd_next_start",
                                  sql::is_not(joins(tick(ValidTo), "t.scd_next_start")), sql::is_not(is_backwards())}));
    }

    [[nodiscard]] Sql repeats() const {
        SqlList order{sql::only_if(binding_[DeletedFlag].has_value(), as_bit(binding_.is_set(DeletedFlag, "t")))};
        for (const Input* input : binding_.inputs_of(Type2)) {
            order.push_back(sql::list(sql::exact_order(input->operand("t"))));
        }
        const bool can_be_erased =
            std::ranges::any_of(binding_.inputs_of(Type2), [](const Input* input) { return input->follows.empty(); });
        const Sql labelled =
            with(in_effect_, {Sql("DENSE_RANK() OVER (PARTITION BY {member} ORDER BY {order}) AS scd_label",
                                  {{"member", member()}, {"order", sql::list(order)}})});
        return where(
            with(labelled, {sql::as(binding_.along_member("LAG(t.scd_label)"), "scd_prior_label"),
                            sql::as(binding_.along_member(sql::call("LAG", {tick(ValidTo)})), "scd_prior_end")}),
            sql::all_of({"t.scd_label = t.scd_prior_label", joins("t.scd_prior_end", tick(ValidFrom)),
                         sql::only_if(can_be_erased, sql::is_not(is_erased()))}));
    }

    [[nodiscard]] Sql stale_hashes() const {
        SqlList differences;
        for (const ComputedField& field : binding_.computed) {
            if (binding_.follows_from_inputs(field)) {
                const SqlType type = field.type.is_text() ? nvarchar_type() : field.type;
                const Sql value = field.type.is_text() ? sql::cast(field.expression, type) : field.value();
                differences.push_back(sql::differs(field.operand("t"), {value, type}));
            }
        }
        return sql::only_if(!differences.empty(), where(all_, sql::any_of(differences)));
    }

    [[nodiscard]] Sql several_current() const {
        const Sql claims = sql::any_of({binding_.is_open("t"), binding_.is_flagged("t")});
        const Sql count("{count} OVER (PARTITION BY {member}) AS scd_claims",
                        {{"count", sql::count_if(claims)}, {"member", member()}});
        return where(with(all_, {count}), claims + " AND t.scd_claims > 1");
    }

    [[nodiscard]] Sql disagreeing_flags() const {
        return where(all_, as_bit(binding_.is_open("t")) + " <> " + as_bit(binding_.is_flagged("t")));
    }

    [[nodiscard]] Sql shared_keys(bool of_surrogate_key) const {
        const Identity& identity = binding_.identity;
        const auto uses = [](const Sql& key, const Sql& name) {
            return "COUNT(*) OVER (PARTITION BY " + key + ") AS " + name;
        };
        SqlList counts;
        SqlList are_shared;
        if (identity.exists() && of_surrogate_key) {
            counts.push_back(uses(identity.in("t"), "scd_uses"));
            are_shared.push_back(identity.in("t") + " IS NOT NULL AND t.scd_uses > 1");
        }
        if (!identity.is_numbered) {
            counts.push_back(
                uses(sql::list({member(), binding_[ValidFrom] ? binding_[ValidFrom]->in("t") : Sql()}), "scd_twins"));
            are_shared.emplace_back("t.scd_twins > 1");
        }
        return where(with(all_, counts), sql::any_of(are_shared));
    }

    [[nodiscard]] Sql misnumbered(const Field& number) const {
        return where(with(in_effect_, {sql::as(binding_.along_member("ROW_NUMBER()"), "scd_place")}),
                     sql::is_not(number.in("t") + " = t.scd_place"));
    }

    [[nodiscard]] Sql lacking(const Sql& value) const { return where(all_, value + " IS NULL"); }

private:
    static Sql as_bit(const Sql& condition) { return sql::choose(condition, 1, 0); }
    // As scd.EraseMember leaves a version by default.
    [[nodiscard]] Sql is_erased() const {
        return sql::all_of(binding_.inputs_of(Type2), [](const Input* input) {
            return sql::only_if(
                input->follows.empty(),
                input->nullable
                    ? input->in("t") + " IS NULL"
                    : sql::same(input->operand("t"),
                                sql::operand(sql::cast(placeholder_for(*input, false), input->type), *input)));
        });
    }

    [[nodiscard]] Sql member() const { return sql::list(binding_.key.in("t")); }

    [[nodiscard]] Sql tick(Role date) const {
        const Sql time = binding_.plain_time(date, "t");
        return binding_.grain.is_day() ? sql::cast(time, date_type) : time;
    }

    [[nodiscard]] Sql is_backwards() const { return tick(ValidTo) + " < " + tick(ValidFrom); }

    [[nodiscard]] Sql with_next_start() const {
        return with(in_effect_,
                    {sql::as(binding_.along_member(sql::call("LEAD", {tick(ValidFrom)})), "scd_next_start")});
    }

    [[nodiscard]] Sql joins(const Sql& end, const Sql& start) const {
        return binding_.definition.has_inclusive_ends() ? is_next_tick(binding_.grain, end, start)
                                                        : end + " = " + start;
    }

    const Binding& binding_;
    Sql all_;
    Sql in_effect_;
};

}  // namespace

std::vector<Check> checks_of_versions(const Binding& binding) {
    const CheckWriter write(binding);
    const bool is_dated = binding[ValidFrom].has_value();
    const bool is_numbered = binding.identity.is_numbered;
    std::vector<Check> checks{
        {"ends_before_start", is_dated ? write.backward_ends() : "", Remedy::Mend},
        {"flag_disagrees", binding[CurrentFlag] ? write.disagreeing_flags() : "", Remedy::Mend},
        // A member that was closed and came back has a gap by design.
        {"gaps", is_dated && binding.definition.deletes != Deletes::Close ? write.gaps() : ""},
        {"missing_control_rows", binding.control ? write.lacking("t.scd_control_key") : "", Remedy::Skip},
        {"null_keys", binding.identity.exists() ? write.lacking(binding.identity.in("t")) : "",
         is_numbered ? Remedy::Skip : Remedy::None},
        {"overlaps", is_dated ? write.overlaps() : "", Remedy::Mend},
        {"repeated_versions", binding.inputs_of(Type2).empty() || !is_dated ? "" : write.repeats()},
        {"several_current", write.several_current(), Remedy::Mend},
        {"shared_keys", write.shared_keys(true), Remedy::Skip, write.shared_keys(is_numbered)},
        {"stale_hashes", write.stale_hashes(), Remedy::Rewrite},
        {"wrong_version_numbers", binding[VersionNumber] ? write.misnumbered(*binding[VersionNumber]) : "",
         Remedy::Mend},
    };
    if (const Sql has_bad_day = binding.has_bad_day("t"); !has_bad_day.empty()) {
        checks.push_back({"bad_days", versions_where(binding, has_bad_day), Remedy::Skip});
    }
    for (const Role role : all_roles) {
        if (const char* name = spec_of(role).missing_check) {
            checks.push_back({name, binding[role] ? write.lacking(binding[role]->in("t")) : "", Remedy::Mend});
        }
    }
    return checks;
}

}  // namespace scd
