#include "scd_core/load/capture.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/load/narrow.hpp"

namespace scd {
namespace {

struct ValueCheck {
    std::string fails;
    std::string complaint;  // the keys follow it
    const Input* key = nullptr;
};

bool has_typed_time(const Dimension& dimension) { return dimension.change_time->type.has_date(); }

std::string change_time(const Dimension& dimension) {
    if (!dimension.change_time) {
        return fmt::format("CAST(NULL AS {})", sql::finest_time(dimension.engine));
    }
    return has_typed_time(dimension) ? sql::as_plain_time("s.scd_time", dimension.change_time->type, dimension.engine)
                                     : sql::as_plain_time("TRY_CAST(s.scd_time AS datetimeoffset)",
                                                          {TypeKind::DateTimeOffset}, dimension.engine);
}

// Keys come first: a row is named by its key, so that must be sound before anything else is reported.
std::vector<ValueCheck> checks_of(const Dimension& dimension) {
    std::vector<ValueCheck> checks;
    for (const Input* input : dimension.inputs()) {
        const bool is_key = input->slot.starts_with('k');
        if (input->source.sql.empty()) {
            continue;
        }
        const std::string applies = is_key ? "" : "s.scd_kind = 0 AND ";
        if (input->source.nullable && (is_key || !input->nullable)) {
            checks.push_back({fmt::format("{}s.{} IS NULL", applies, input->slot),
                              is_key ? fmt::format("The source has a NULL in the business key column {}", input->name)
                                     : fmt::format("{} does not allow NULL, but the source has one for", input->name),
                              is_key ? input : nullptr});
        }
        if (const std::string fails = conversion_of(dimension, *input).fails; !fails.empty()) {
            const std::string_view why = input->type.is_text()
                                             ? "is too long, or has characters outside the column's code page"
                                         : input->type.is_binary() ? "is too long"
                                                                   : "is out of range, or does not convert";
            checks.push_back(
                {applies + fails,
                 fmt::format("{} is {}, and the source's value {}, for", input->name, type_name(input->type), why),
                 is_key ? input : nullptr});
        }
    }
    if (dimension.change_time && !has_typed_time(dimension)) {
        checks.push_back({fmt::format("s.scd_time IS NOT NULL AND {} IS NULL", change_time(dimension)),
                          "The change time is not a date for"});
    }
    return checks;
}

// A fault is the number of the first check that fails. One past the last means that the row is gone.
std::string select_rows(const Dimension& dimension, bool narrowed) {
    const std::vector<ValueCheck> checks = checks_of(dimension);
    std::string faults =
        narrowed ? fmt::format(" WHEN s.k1 IS NULL THEN CASE WHEN k.scd_absent = 0 THEN {} END", checks.size() + 1)
                 : "";
    for (size_t i = 0; i < checks.size(); ++i) {
        faults += fmt::format(" WHEN {} THEN {}", checks[i].fails, i + 1);
    }
    const std::string values = join(dimension.inputs(), ", ", [&](const Input* input) {
        if (input->source.sql.empty()) {
            return fmt::format("CAST(NULL AS {}) AS {}", type_name(input->type), input->slot);
        }
        const std::string value = conversion_of(dimension, *input).stored.sql;
        const bool may_be_absent = narrowed && input->slot.starts_with('k');
        return fmt::format("{} AS {}", may_be_absent ? fmt::format("COALESCE({}, k.{})", value, input->slot) : value,
                           input->slot);
    });
    const std::string from =
        narrowed ? fmt::format("#scd_keys AS k LEFT JOIN {} AS s ON {}", mapped_source(dimension),
                               source_key_matches(dimension, [](const Input& key) { return "k." + key.slot; }))
                 : mapped_source(dimension) + " AS s";
    const std::string order = join(dimension.keys, ", ", [&](const Input& key) {
        return key.slot + (key.collation.empty() ? "" : " COLLATE " + key.collation);
    });
    return fmt::format(
        "SELECT ROW_NUMBER() OVER (ORDER BY {0}) AS scd_row, RANK() OVER (ORDER BY {0}) AS scd_member, 0 AS scd_part, "
        "c.* "
        "FROM (SELECT {1} AS scd_kind, {2} AS scd_time, {3} AS scd_fault, {4} FROM {5}) AS c",
        order, narrowed ? "CASE WHEN s.k1 IS NULL THEN 1 ELSE 0 END" : "s.scd_kind", change_time(dimension),
        faults.empty() ? "CAST(NULL AS int)" : "CASE" + faults + " END", values, from);
}

// The captured key is NULL or cut, so the source is asked again, for the message alone.
void refuse_bad_keys(Session& session, const Dimension& dimension, const std::vector<ValueCheck>& checks) {
    for (const ValueCheck& check : checks) {
        if (check.key == nullptr) {
            continue;
        }
        const std::vector<Row> rows =
            session.rows(fmt::format("SELECT TOP ({}) {} FROM {} AS s WHERE {}", keys_shown + 1,
                                     dimension.slot_list("s"), mapped_source(dimension), check.fails));
        if (!rows.empty()) {
            fail("{}: {}. Correct the source.", check.complaint, dimension.show_keys(rows));
        }
    }
}

[[noreturn]] void refuse_fault(Session& session, const Dimension& dimension, int64_t fault) {
    const std::vector<ValueCheck> checks = checks_of(dimension);
    refuse_bad_keys(session, dimension, checks);
    const std::string keys = dimension.show_keys(
        session.rows(fmt::format("SELECT TOP ({}) {} FROM #scd_rows WHERE scd_fault = {} ORDER BY scd_row",
                                 keys_shown + 1, dimension.slot_list(""), fault)));
    if (static_cast<size_t>(fault) > checks.size()) {
        fail("The source changed during the load: it no longer has {}. Run the load again when the source is complete.",
             keys);
    }
    fail("{} {}. Correct the source, or change the column or @Map.", checks[static_cast<size_t>(fault - 1)].complaint,
         keys);
}

}  // namespace

void create_capture_table(Session& session, const Dimension& dimension) {
    session.create_temporary(
        "#scd_rows",
        fmt::format("scd_row bigint NULL, scd_member bigint NULL, scd_part int NULL, scd_kind int NULL, scd_time {0} "
                    "NULL, scd_fault int NULL, "
                    "{1}, scd_key bigint NULL, scd_end {0} NULL, scd_flags int NULL, scd_number bigint NULL, "
                    "scd_durable bigint NULL",
                    sql::finest_time(dimension.engine), join(dimension.inputs(), ", ", [](const Input* input) {
                        return fmt::format("{} {} NULL", input->slot, sql::declaration(*input));
                    })));
}

std::string capture_query(const Dimension& dimension) { return select_rows(dimension, false); }

Captured capture(Session& session, const Dimension& dimension, const std::string& narrowing) {
    create_capture_table(session, dimension);
    const std::string insert =
        fmt::format("INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault, {}) {}",
                    join(dimension.inputs(), ", ", &Input::slot), select_rows(dimension, !narrowing.empty()));
    if (narrowing.empty()) {
        session.begin_step("capture");
        session.execute(insert);
    } else {
        // SELECT INTO may run in parallel, but its table ends with the batch.
        session.begin_step("narrow and capture");
        session.execute(
            fmt::format("SELECT * INTO #scd_keys FROM ({}) AS narrowed;\n"
                        "{} WHERE EXISTS (SELECT 1 FROM #scd_keys);\nDROP TABLE #scd_keys",
                        narrowing, insert));
    }
    const Row totals =
        session.rows("SELECT COUNT_BIG(*), MAX(scd_row - scd_member), MIN(scd_fault) FROM #scd_rows").at(0);
    if (const auto fault = to_integer(totals[2])) {
        refuse_fault(session, dimension, *fault);
    }
    return {*to_integer(totals[0]), to_integer(totals[1]) > 0};
}

}  // namespace scd
