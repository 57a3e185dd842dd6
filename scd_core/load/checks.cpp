#include "scd_core/load/checks.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/definition/conventions.hpp"
#include "scd_core/load/statements.hpp"

namespace scd {
namespace {

class CheckWriter {
public:
    explicit CheckWriter(const Dimension& dimension) : dimension_(dimension) {}

    [[nodiscard]] std::string where(const std::string& condition, const std::string& windows = "") const {
        return fmt::format("{} AS t WHERE {}", with(dimension_.versions(), windows), condition);
    }

    // Of the rows that are in effect at some time.
    [[nodiscard]] std::string in_effect_where(const std::string& condition, const std::string& windows = "") const {
        return fmt::format("{} AS t WHERE {}", with(versions_in_effect(dimension_), windows), condition);
    }

    [[nodiscard]] std::string tick(const std::optional<Field>& field) const {
        const std::string time = dimension_.plain_time(field, "t");
        return dimension_.grain.is_day() ? fmt::format("CAST({} AS date)", time) : time;
    }

    [[nodiscard]] std::string next_start() const {
        return dimension_.along_member("LEAD(" + tick(dimension_.valid_from) + ")") + " AS scd_next_start";
    }
    [[nodiscard]] std::string is_backwards() const {
        return tick(dimension_.valid_to) + " < " + tick(dimension_.valid_from);
    }

    [[nodiscard]] std::string joins(const std::string& end, const std::string& start) const {
        return dimension_.inclusive_ends ? is_next_tick(dimension_, end, start) : end + " = " + start;
    }

    [[nodiscard]] std::string overlaps() const {
        return in_effect_where(
            fmt::format("t.scd_next_start IS NOT NULL AND ({} OR {} {} t.scd_next_start)", dimension_.is_open("t"),
                        tick(dimension_.valid_to), dimension_.inclusive_ends ? ">=" : ">"),
            next_start());
    }

    [[nodiscard]] std::string gaps() const {
        const std::string end = tick(dimension_.valid_to);
        return in_effect_where(fmt::format("{} < t.scd_next_start AND {} AND {}", end,
                                           sql::is_not(joins(end, "t.scd_next_start")), sql::is_not(is_backwards())),
                               next_start());
    }

    [[nodiscard]] std::string repeats() const {
        std::vector<std::string> order{
            fmt::format("CASE WHEN {} THEN 1 ELSE 0 END", is_set(dimension_.deleted_flag, "t"))};
        for (const Input* input : dimension_.inputs_of(Type2)) {
            order.push_back(join(sql::exact_order(input->operand("t")), ", "));
        }
        const std::span terms = std::span(order).subspan(dimension_.deleted_flag ? 0 : 1);
        const std::string labelled = with(versions_in_effect(dimension_),
                                          fmt::format("DENSE_RANK() OVER (PARTITION BY {} ORDER BY {}) AS scd_label",
                                                      dimension_.key_list("t"), join(terms, ", ")));
        return fmt::format(
            "{} AS t WHERE t.scd_label = t.scd_prior_label AND {}",
            with(labelled,
                 fmt::format("{} AS scd_prior_label, {} AS scd_prior_end", dimension_.along_member("LAG(t.scd_label)"),
                             dimension_.along_member("LAG(" + tick(dimension_.valid_to) + ")"))),
            joins("t.scd_prior_end", tick(dimension_.valid_from)));
    }

    [[nodiscard]] std::string stale_hashes() const {
        std::vector<std::string> differences;
        for (const ComputedField& field : dimension_.computed) {
            if (dimension_.follows_from_inputs(field)) {
                const SqlType type = field.type.is_text() ? nvarchar_type() : field.type;
                const std::string value = field.type.is_text()
                                              ? fmt::format("CAST({} AS nvarchar(max))", field.expression)
                                              : computed_value(field);
                differences.push_back(sql::differs(field.operand("t"), {value, type}));
            }
        }
        return differences.empty() ? "" : where(sql::any_of(differences));
    }

    [[nodiscard]] std::string several_current() const {
        const std::string claims = fmt::format("({} OR {})", dimension_.is_open("t"), dimension_.is_flagged("t"));
        return where(claims + " AND t.scd_claims > 1",
                     fmt::format("COUNT(CASE WHEN {} THEN 1 END) OVER (PARTITION BY {}) AS scd_claims", claims,
                                 dimension_.key_list("t")));
    }

private:
    static std::string with(const std::string& rows, const std::string& windows) {
        return windows.empty() ? rows : fmt::format("(SELECT t.*, {} FROM {} AS t)", windows, rows);
    }

    const Dimension& dimension_;
};

}  // namespace

std::vector<Check> checks_of_versions(const Dimension& dimension) {
    const CheckWriter write(dimension);
    const bool is_dated = dimension.valid_from.has_value();
    const std::string key = dimension.surrogate.in("t");
    const auto as_bit = [](const std::string& condition) {
        return fmt::format("CASE WHEN {} THEN 1 ELSE 0 END", condition);
    };
    return {
        {"ends_before_start", is_dated ? write.in_effect_where(write.is_backwards()) : "", true},
        {"flag_disagrees",
         dimension.current_flag
             ? write.where(as_bit(dimension.is_open("t")) + " <> " + as_bit(dimension.is_flagged("t")))
             : "",
         true},
        // A member that was closed and came back has a gap by design.
        {"gaps", is_dated && dimension.deletes != Deletes::Close ? write.gaps() : ""},
        {"missing_control_rows", dimension.control ? write.where("t.scd_control_key IS NULL") : ""},
        {"missing_durable_keys", dimension.durable_key ? write.where(dimension.durable_key->in("t") + " IS NULL") : "",
         true},
        {"null_keys", write.where(key + " IS NULL")},
        {"overlaps", is_dated ? write.overlaps() : "", true},
        {"repeated_versions", dimension.inputs_of(Type2).empty() ? "" : write.repeats()},
        {"several_current", write.several_current(), true},
        {"shared_keys", write.where(key + " IS NOT NULL AND t.scd_uses > 1",
                                    fmt::format("COUNT(*) OVER (PARTITION BY {}) AS scd_uses", key))},
        {"stale_hashes", write.stale_hashes(), true},
        {"wrong_version_numbers",
         dimension.version_number
             ? write.in_effect_where(sql::is_not(dimension.version_number->in("t") + " = t.scd_place"),
                                     dimension.along_member("ROW_NUMBER()") + " AS scd_place")
             : "",
         true},
    };
}

}  // namespace scd
