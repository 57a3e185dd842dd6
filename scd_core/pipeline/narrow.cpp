#include "scd_core/pipeline/narrow.hpp"

#include "scd_core/pipeline/parents.hpp"
#include "scd_core/store/side_tables.hpp"

namespace scd {
namespace {

// Versions are aliased t.
class Narrowing {
public:
    explicit Narrowing(const Reading& reading)
        : reading_(reading),
          binding_(reading.binding),
          source_keys_(binding_.key.as_slots(reading.converted_key())),
          is_same_member_(are_equal(binding_.key.in("t"), reading.converted_key())) {}

    [[nodiscard]] Sql source() const { return sql::as(reading_.rows(), "s"); }

    // These two make a narrowing query of what follows FROM, which most of the others give.
    [[nodiscard]] Sql present(const Sql& from) const {
        return sql::only_if(!from.empty(), select(sql::list({source_keys_, "0 AS scd_absent"}), from));
    }
    [[nodiscard]] Sql absent(const Sql& from) const {
        return sql::only_if(!from.empty(), select(sql::list(binding_.key.in("t")) + ", 1", from));
    }

    [[nodiscard]] Sql unlike_their_version(const Sql& is_version, bool compares_type0, const Value& watermark) const {
        return Sql(
            R"(
                {source}
                LEFT JOIN {versions} AS t
                    ON {is_their_version}
                {parents}
                WHERE {differs})",
            {{"source", source()},
             {"versions", binding_.versions()},
             {"parents", join_parents(reading_.source)},
             {"is_their_version", sql::all_of({is_same_member_, is_version})},
             {"differs", sql::all_of({calls_for_change(compares_type0), is_recent(watermark)})}});
    }

    [[nodiscard]] Sql repeated_in_source() const {
        return Sql(R"(
            SELECT {slots}, 0 AS scd_absent
            FROM {members} AS copies
            GROUP BY {slots}
            HAVING COUNT(*) > 1)",
                   {{"slots", binding_.key.slots()}, {"members", sql::subquery(present(source()))}});
    }

    // Another loader may have left old versions behind when it overwrote a column.
    [[nodiscard]] Sql unlike_a_closed_version(const Value& watermark) const {
        const SqlList settled = is_settled(/*is_current=*/false);
        if (settled.empty() || !binding_.keeps_history()) {
            return {};
        }
        return Sql(R"(
            {source}
            JOIN {versions} AS t ON {is_same_member}
            WHERE NOT ({is_open})
                AND {differs})",
                   {{"source", source()},
                    {"versions", binding_.versions()},
                    {"is_same_member", is_same_member_},
                    {"is_open", binding_.is_open("t")},
                    {"differs", sql::all_of({sql::is_not(sql::all_of(settled)),
                                             sql::only_if(!is_null(watermark), sql::any_of(is_marked_since(watermark))),
                                             sql::only_if(marks_deletes(), "s.scd_kind = 0")})}});
    }

    // @FirstValidFrom makes a version hold at a time when no snapshot had shown its member yet.
    [[nodiscard]] Sql first_seen_after(Instant time) const {
        return sql::only_if(binding_.first_valid_from || binding_[InferredFlag],
                            Sql(R"(
            {source}
            JOIN {memory} AS m ON {is_same_member}
            WHERE m.scd_kind = {first_state} AND m.scd_time > {time})",
                                {{"source", source()},
                                 {"memory", memory_of(binding_)},
                                 {"is_same_member", are_equal(binding_.key.slots_in("m"), reading_.converted_key())},
                                 {"first_state", EventKind::FirstState},
                                 {"time", time}}));
    }

    [[nodiscard]] Sql absent_from_source(const Sql& is_version) const {
        if (binding_.definition.deletes == Deletes::Ignore && !reading_.source.is_restated) {
            return {};
        }
        return Sql(R"(
            {versions} AS t
            WHERE {is_live}
                AND NOT EXISTS (SELECT 1
                    FROM {source} AS s
                    WHERE {is_same_member}))",
                   {{"versions", binding_.versions()},
                    {"is_live", sql::all_of({is_version, binding_.is_real("t"), are_not_null(binding_.key.in("t")),
                                             reading_.is_in_scope()})},
                    {"source", reading_.rows()},
                    {"is_same_member", is_same_member_}});
    }

    // The version already holds what the source has for the group.
    void require_same(Group group, SqlList& conditions, bool is_current = true) const {
        for (const Mapped* input : reading_.source.inputs_of(group)) {
            const Sql same = input->is_link() ? holds_same_parent(reading_, *input) : holds_same_value(*input);
            // What a NULL keeps is the current version's value, which a closed one may lack.
            const bool keeps = input->is_sparse && is_current && !input->is_link();
            conditions.push_back(keeps ? sql::any_of({input->slot_in("s") + " IS NULL", sql::subquery(same)}) : same);
        }
    }

private:
    static SqlList is_marked_since(const Value& watermark) {
        return {"s.scd_mark >= " + sql::value(watermark), "s.scd_mark IS NULL"};
    }

    [[nodiscard]] bool marks_deletes() const { return !reading_.source.delete_when.empty(); }

    [[nodiscard]] Sql calls_for_change(bool compares_type0) const {
        Sql differs = sql::is_not(is_settled_and_current(compares_type0));
        if (!marks_deletes()) {
            return differs;
        }
        const Sql is_live = sql::all_of({binding_.key.in("t")[0] + " IS NOT NULL", binding_.is_real("t")});
        return sql::any_of(
            {sql::subquery("s.scd_kind = 0 AND " + differs), sql::subquery("s.scd_kind = 1 AND " + is_live)});
    }

    [[nodiscard]] Sql is_recent(const Value& watermark) const {
        if (is_null(watermark)) {
            return {};
        }
        SqlList reasons = is_marked_since(watermark);
        // A deleted member may come back with the mark that it always had, and may have been inferred meanwhile.
        if (binding_.definition.deletes != Deletes::Ignore) {
            const Sql is_real = binding_.is_real("t");
            reasons.push_back(binding_.key.in("t")[0] + " IS NULL");
            reasons.push_back(sql::only_if(!is_real.empty(), sql::is_not(is_real)));
        }
        return sql::any_of(reasons);
    }

    [[nodiscard]] Sql holds_same_value(const Mapped& input) const {
        const sql::Conversion conversion = reading_.conversion(input);
        const Sql same = sql::same(input.operand("t"), conversion.comparable);
        return sql::all_of(
            {same, sql::only_if(!conversion.fails.empty() && !input.type.is_text(), sql::is_not(conversion.fails))});
    }

    // What holds for every version of an unchanged member.
    [[nodiscard]] SqlList is_settled(bool is_current) const {
        SqlList conditions;
        require_same(Type1, conditions, is_current);
        for (const RoleField& number : binding_.numbers()) {
            conditions.push_back(number.field.in("t") + " IS NOT NULL");
        }
        return conditions;
    }

    [[nodiscard]] Sql is_settled_and_current(bool compares_type0) const {
        SqlList conditions{binding_.is_real("t"), binding_.key.in("t")[0] + " IS NOT NULL"};
        for (const Mapped& key : reading_.source.keys()) {
            if (const Sql fails = reading_.conversion(key).fails; !fails.empty()) {
                conditions.push_back(sql::is_not(fails));
            }
        }
        require_same(Type2, conditions);
        require_same(Type1Current, conditions);
        if (compares_type0) {
            require_same(Type0, conditions);
        }
        const SqlList on_every_version = is_settled(/*is_current=*/true);
        conditions.insert(conditions.end(), on_every_version.begin(), on_every_version.end());
        return sql::all_of(conditions);
    }

    const Reading& reading_;
    const Binding& binding_;
    Sql source_keys_;
    Sql is_same_member_;
};

}  // namespace

Searches search_for_changes(const Reading& reading, const Value& watermark) {
    const Narrowing narrowing(reading);
    const Sql is_current = reading.binding.is_current("t");
    // Copies of a key may disagree in a Type 0 column alone, whose changes are otherwise of no interest.
    const bool compares_type0 = reading.binding.definition.type0_changes == Type0Changes::Refuse || !is_null(watermark);
    const bool seeks_copies = !compares_type0 && !reading.source.inputs_of(Type0).empty();
    return {narrowing.unlike_their_version(is_current, compares_type0, watermark),
            narrowing.unlike_a_closed_version(watermark), narrowing.absent_from_source(is_current),
            sql::only_if(seeks_copies, narrowing.repeated_in_source())};
}

Sql holds_same_values(const Reading& reading, Group group) {
    SqlList conditions;
    Narrowing(reading).require_same(group, conditions);
    return sql::only_if(!conditions.empty(), sql::all_of(conditions));
}

// A watermark's seal shows that no closed version has been left behind.
Sql changed_members(const Reading& reading, const Value& watermark) {
    const Narrowing narrowing(reading);
    const Searches searches = search_for_changes(reading, watermark);
    return sql::lines({narrowing.present(searches.unlike_current), searches.repeated,
                       sql::only_if(is_null(watermark), narrowing.present(searches.unlike_closed)),
                       narrowing.absent(searches.absent)},
                      "UNION ALL");
}

Sql all_members(const Reading& reading) {
    const Narrowing narrowing(reading);
    return sql::lines({narrowing.present(narrowing.source()),
                       narrowing.absent(narrowing.absent_from_source(reading.binding.is_current("t")))},
                      "UNION ALL");
}

Sql restated_members(const Reading& reading, Instant time) {
    const Narrowing narrowing(reading);
    const Sql held = reading.binding.holds_at(time, "t");
    return sql::lines(
        {narrowing.present(narrowing.unlike_their_version(held, /*compares_type0=*/true, {})),
         narrowing.present(narrowing.first_seen_after(time)), narrowing.absent(narrowing.absent_from_source(held))},
        "UNION ALL");
}

}  // namespace scd
