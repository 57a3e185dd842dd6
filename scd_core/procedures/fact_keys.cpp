#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/definition/visibility.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/load/facts.hpp"
#include "scd_core/load/spans.hpp"
#include "scd_core/load/unfit.hpp"
#include "scd_core/procedures/procedures.hpp"

namespace scd {
namespace {

// The fact table is aliased f, and the versions' spans v.
class FactKeyer {
public:
    FactKeyer(Session& session, const Arguments& call)
        : session_(session),
          call_(call),
          dimension_(resolve_without_source(session, lock_dimension(session, call))),
          fact_(require_table(session, call.text("Fact"))) {
        Problems problems;
        problems.guard("FactKey", [&] { key_ = integer_column(call.text("FactKey")); });
        problems.guard("FactBusinessKey", [&] { resolve_business_key(); });
        problems.guard("Where", [&] { where_ = call.has("Where") ? parse_expression(call.text("Where")) : "1 = 1"; });
        problems.guard("FactTime", [&] { resolve_time(); });
        if (call.has("FactDurableKey")) {
            problems.guard("FactDurableKey", [&] { durable_key_ = integer_column(call.text("FactDurableKey")); });
            if (!dimension_.durable_key) {
                problems.add("@FactDurableKey needs a definition with @DurableKey.");
            }
        }
        if (call.yes("InferMembers") && !dimension_.inferred_flag) {
            problems.add(
                "@InferMembers needs a definition with @InferredFlag, a bit column that marks the placeholders.");
        }
        if (call.yes("InferMembers")) {
            const auto is_key = [&](const std::string& column) {
                return mentions(call.text("FactBusinessKey"), column);
            };
            refuse_masks(session.warehouse().hidden_data(fact_), fact_, is_key, problems);
        }
        problems.throw_if_any();
    }

    Report run() {
        Report report;
        refuse_misread_facts();
        const int64_t inferred = call_.yes("InferMembers") ? infer_members() : 0;
        if (inferred > 0) {
            report.messages.push_back(fmt::format("inferred members {}", inferred));
        }
        session_.begin_step("spans");
        copy_spans();
        session_.begin_step("keys");
        const bool has_unknown_member =
            session_.count(fmt::format("SELECT COUNT(*) FROM {} WHERE {} = {}", dimension_.target.name.quoted(),
                                       dimension_.surrogate.quoted(), dimension_.special_keys[0])) > 0;
        report.outputs = call_.yes("Execute") ? assign(has_unknown_member) : count_without_assigning();
        if (to_integer(report.outputs[2]) > 0 && !has_unknown_member) {
            refuse_without_unknown_member();
        }
        report.results.push_back({fact_key_columns(), {report.outputs}});
        return report;
    }

private:
    [[noreturn]] void refuse_without_unknown_member() const {
        fail(
            "Some facts have no version, and {} has no unknown member for them. Add it first: EXEC "
            "scd.LoadUnknownMember '{}'.",
            dimension_.target.name.shown(), dimension_.stored.name);
    }

    [[nodiscard]] Field integer_column(const std::string& text) const {
        const std::vector<std::string> names = parse_names(text);
        Field column = require_column(fact_, names.size() == 1 ? names[0] : text);
        if (!column.type.is_integer() && column.type.kind != TypeKind::Decimal) {
            fail("{} is {}, not an integer.", column.name, type_name(column.type));
        }
        return column;
    }

    void resolve_business_key() {
        std::vector<std::string> names = parse_names(call_.text("FactBusinessKey"));
        if (names.size() != dimension_.keys.size()) {
            fail("Name one column for each of {}, in that order.", join(dimension_.keys, ", ", &Input::name));
        }
        for (size_t i = 0; i < names.size(); ++i) {
            const Field column = require_column(fact_, names[i]);
            if (column.name == key_.name) {
                fail("{} is also @FactKey, and would be overwritten.", column.name);
            }
            const Input& key = dimension_.keys[i];
            business_key_.push_back(sql::convert_key(sql::prepare(column.operand("f"), key.type, dimension_.date_order),
                                                     key, dimension_.engine));
            key_columns_.push_back(column);
        }
    }

    void resolve_time() {
        if (!dimension_.valid_from) {
            return;
        }
        if (!call_.has("FactTime")) {
            fail("It is required, as the dimension keeps history. For the present version, pass 'SYSDATETIME()'.");
        }
        const std::string time = parse_expression(call_.text("FactTime"));
        const auto name = bare_name(time);
        const SqlType type =
            name ? require_column(fact_, *name).type
                 : session_.describe(fmt::format("SELECT {} AS t FROM {} AS f", time, fact_.name.quoted())).at(0).type;
        if (!type.has_date() && !type.is_text() && type.kind != TypeKind::Unknown) {
            fail(
                "{} is {}, not a date. Give an expression that converts it, such as CAST(CAST(DateKey AS char(8)) AS "
                "date).",
                time, type_name(type));
        }
        const sql::Operand typed{name ? require_column(fact_, *name).in("f") : time, type};
        time_ = Clock(session_, dimension_).on_timeline(sql::prepare(typed, datetime2_type, dimension_.date_order));
    }

    // A key that is too long, or no number at all, is simply no member's. One that could be taken for another is
    // refused.
    void refuse_misread_facts() {
        const SuspectRows facts{join(key_columns_, ", ", [](const Field& column) { return column.in("f"); }),
                                fmt::format("{} AS f WHERE {}", fact_.name.quoted(), where_),
                                "Correct the facts, or leave them out with @Where."};
        for (size_t i = 0; i < business_key_.size(); ++i) {
            const Input& key = dimension_.keys[i];
            if (sql::Conversion misread = business_key_[i];
                !key.type.is_text() && !key.type.is_binary() && !misread.fails.empty()) {
                misread.fails += key.type.has_date() ? "" : fmt::format(" AND {} IS NOT NULL", misread.stored.sql);
                refuse_unfit(session_, dimension_, facts, value_for(key, "the fact's"), misread);
            }
        }
        refuse_unfit(session_, dimension_, facts, "The fact's time", time_);
    }

    // A key that had to be cut to fit is not that member's.
    [[nodiscard]] std::string key_matches(const std::function<std::string(const Input&)>& other) const {
        std::vector<std::string> conditions;
        for (size_t i = 0; i < business_key_.size(); ++i) {
            conditions.push_back(other(dimension_.keys[i]) + " = " + business_key_[i].stored.sql);
            if (!business_key_[i].fails.empty()) {
                conditions.push_back(sql::is_not(business_key_[i].fails));
            }
        }
        return sql::all_of(conditions);
    }

    [[nodiscard]] std::string is_orphan() const {
        return fmt::format("{} AND NOT EXISTS (SELECT 1 FROM {} AS t WHERE {})", key_matches([&](const Input& key) {
                               return business_key_[static_cast<size_t>(&key - dimension_.keys.data())].stored.sql;
                           }),
                           dimension_.versions(), key_matches([](const Input& key) { return key.in("t"); }));
    }

    int64_t infer_members() {
        size_t next = 0;
        const std::string keys = join(dimension_.keys, ", ", [&](const Input& key) {
            return business_key_[next++].stored.sql + " AS " + key.slot;
        });
        Change change(session_, dimension_, call_, "infer");
        Dimension inferring = dimension_.with_key_source(fmt::format("SELECT DISTINCT {} FROM {} AS f WHERE {} AND {}",
                                                                     keys, fact_.name.quoted(), where_, is_orphan()));
        for (Input& attribute : inferring.attributes) {
            if (const std::string value = placeholder_for(attribute, false); !value.empty()) {
                attribute.source =
                    sql::operand(fmt::format("CAST({} AS {})", value, type_name(attribute.type)), attribute);
            }
        }
        change.plan(inferring, plan_inferred, capture(session_, inferring, change.clock, ""), Recall::Nothing);
        if (call_.yes("Execute") && !change.planned().is_empty()) {
            Report unused;
            change.finish(unused);
        }
        return change.entry.counts.new_members;
    }

    void copy_spans() {
        const std::string has_facts = fmt::format("EXISTS (SELECT 1 FROM {} AS f WHERE {} AND {})", fact_.name.quoted(),
                                                  where_, key_matches([](const Input& key) { return key.in("t"); }));
        const Spans spans(session_, dimension_, call_.has("Where") ? has_facts : "1 = 1");
        finds_version_ = spans.finds([&](const auto& other) { return key_matches(other); }, time_.stored.sql);
    }

    [[nodiscard]] std::string needs_version() const {
        std::string is_right = key_.in("f") + " = v.scd_key";
        if (durable_key_) {
            is_right += " AND " + sql::same(durable_key_->operand("f"), {"v.scd_durable", bigint_type});
        }
        return sql::is_not(is_right);
    }

    // A fact that is outside all its member's versions may keep one of them, and one on a special row was put there on
    // purpose.
    [[nodiscard]] std::string has_no_valid_key() const {
        const std::string is_own = key_matches([](const Input& key) { return key.in("scd_d"); });
        return fmt::format("{} AND NOT EXISTS (SELECT 1 FROM {} AS scd_d WHERE {} = {} AND {})",
                           sql::is_not(dimension_.is_special(key_.in("f"))), dimension_.target.name.quoted(),
                           dimension_.surrogate.in("scd_d"), key_.in("f"), is_own);
    }

    [[nodiscard]] std::string is_unknown() const {
        return fmt::format("{} = {}", key_.in("f"), dimension_.special_keys[0]);
    }

    [[nodiscard]] std::string unknown_durable_key() const {
        const auto& key = dimension_.durable_key;
        return !durable_key_
                   ? ""
                   : fmt::format("COALESCE((SELECT MAX({}) FROM {} AS scd_d WHERE {} = {}), -1)", key->in("scd_d"),
                                 (key->in_control ? *dimension_.control : dimension_.target).name.quoted(),
                                 dimension_.surrogate.in("scd_d"), dimension_.special_keys[0]);
    }

    Row assign(bool has_unknown_member) {
        const std::string table = fact_.name.quoted();
        const auto set = [&](const std::string& key, const std::string& durable) {
            return fmt::format("UPDATE f SET {} = {}{} FROM {} AS f", key_.quoted(), key,
                               durable_key_ ? fmt::format(", {} = {}", durable_key_->quoted(), durable) : "", table);
        };
        // Once they are keyed, a filter on the keys would pick other facts.
        const bool filters_by_key =
            mentions(where_, key_.name) || (durable_key_ && mentions(where_, durable_key_->name));
        const Row foreseen = filters_by_key ? count_without_assigning() : Row();
        int64_t changed =
            session_.execute(fmt::format("{} JOIN #scd_spans AS v ON {} WHERE {} AND {}",
                                         set("v.scd_key", "v.scd_durable"), finds_version_, where_, needs_version()));
        const std::string unkeyed = fmt::format("WHERE {} AND {}", where_, has_no_valid_key());
        if (has_unknown_member) {
            changed += session_.execute(
                fmt::format("{} {}", set(std::to_string(dimension_.special_keys[0]), unknown_durable_key()), unkeyed));
        } else if (!session_.rows(fmt::format("SELECT TOP (1) 1 FROM {} AS f {}", table, unkeyed)).empty()) {
            refuse_without_unknown_member();
        }
        remember_fact(session_, dimension_, {fact_.name, key_.name});
        if (filters_by_key) {
            return {foreseen[0], changed, foreseen[2]};
        }
        const Row totals =
            session_
                .rows(fmt::format("SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN {} THEN 1 END) FROM {} AS f WHERE {}",
                                  is_unknown(), table, where_))
                .at(0);
        return {totals[0], changed, totals[1]};
    }

    Row count_without_assigning() {
        const std::string would_be_inferred = call_.yes("InferMembers") ? is_orphan() : "1 = 0";
        return session_
            .rows(fmt::format("SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN outcome IN (1, 2) THEN 1 END), COUNT_BIG(CASE "
                              "WHEN outcome IN (2, 3) THEN 1 END) FROM "
                              "(SELECT CASE WHEN v.scd_key IS NOT NULL THEN CASE WHEN {} THEN 1 END WHEN {} THEN 1 "
                              "WHEN {} THEN 2 WHEN {} THEN 3 END AS outcome "
                              "FROM {} AS f LEFT JOIN #scd_spans AS v ON {} WHERE {}) AS facts",
                              needs_version(), would_be_inferred, has_no_valid_key(), is_unknown(), fact_.name.quoted(),
                              finds_version_, where_))
            .at(0);
    }

    Session& session_;
    const Arguments& call_;
    Dimension dimension_;
    Table fact_;
    Field key_;
    std::optional<Field> durable_key_;
    std::vector<Field> key_columns_;
    std::vector<sql::Conversion> business_key_;
    std::string where_;
    sql::Conversion time_;
    std::string finds_version_;
};

}  // namespace

std::vector<Column> fact_key_columns() {
    return {{"fact_rows", bigint_type}, {"keys_changed", bigint_type}, {"unknown_rows", bigint_type}};
}

Report assign_fact_keys(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&] { return FactKeyer(session, call).run(); });
}

}  // namespace scd
