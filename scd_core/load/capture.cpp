#include "scd_core/load/capture.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/load/narrow.hpp"
#include "scd_core/load/unfit.hpp"

namespace scd {
namespace {

// SQL Server takes no hint on a memory-optimized or remote table, nor on a view that says NOLOCK.
constexpr std::array hint_refusals{4138, 7377, 10794};

constexpr const char* correct_the_source = "Correct the source, or change the column or @Map.";

struct ValueCheck {
    std::string applies;  // to these rows of the source
    std::string subject;
    sql::Conversion conversion;
};

std::string typed_null(const Input& input) { return fmt::format("CAST(NULL AS {})", type_name(input.type)); }

std::string change_time(const Dimension& dimension, Clock& clock) {
    return dimension.change_time ? clock.on_timeline(mapped_change_time(dimension)).stored.sql
                                 : fmt::format("CAST(NULL AS {})", sql::finest_time(dimension.engine));
}

// Keys come first: a row is named by its key, so that must be sound before anything else is reported.
std::vector<ValueCheck> checks_of(const Dimension& dimension, Clock& clock) {
    std::vector<ValueCheck> checks;
    for (const Input* input : dimension.inputs()) {
        if (input->source.sql.empty()) {
            continue;
        }
        const std::string applies = input->is_key() ? "1 = 1" : "s.scd_kind = 0";
        if (const sql::Operand value = mapped_value(dimension, *input);
            value.nullable && (input->is_key() || !input->nullable)) {
            checks.push_back(
                {applies,
                 fmt::format("{}{} does not allow NULL, but the source's value",
                             input->is_key() ? "The business key column " : "", input->shown),
                 {.fails = value.sql + " IS NULL",
                  .causes = {{"", value.type.is_text() && !input->type.is_text() ? "is NULL or blank" : "is NULL"}}}});
        }
        checks.push_back({applies, value_for(*input, "the source's"), conversion_of(dimension, *input)});
    }
    if (dimension.change_time) {
        checks.push_back({"1 = 1", "The change time", clock.on_timeline(mapped_change_time(dimension))});
    }
    std::erase_if(checks, [](const ValueCheck& check) { return check.conversion.fails.empty(); });
    return checks;
}

// A fault is the number of the first check that fails.
std::string select_source(const Dimension& dimension, Clock& clock, std::string_view hint = "") {
    const std::vector<ValueCheck> checks = checks_of(dimension, clock);
    std::string faults;
    for (size_t i = 0; i < checks.size(); ++i) {
        const std::string applies = checks[i].applies == "1 = 1" ? "" : checks[i].applies + " AND ";
        faults += fmt::format(" WHEN {}{} THEN {}", applies, checks[i].conversion.fails, i + 1);
    }
    const std::string values = join(dimension.inputs(), ", ", [&](const Input* input) {
        return (input->source.sql.empty() ? typed_null(*input) : conversion_of(dimension, *input).stored.sql) + " AS " +
               input->slot;
    });
    return fmt::format("SELECT s.scd_kind, {} AS scd_time, {} AS scd_fault, {} FROM {} AS s",
                       change_time(dimension, clock), faults.empty() ? "CAST(NULL AS int)" : "CASE" + faults + " END",
                       values, mapped_source(dimension, "", hint));
}

// Every source row of the keys in #scd_keys, and a delete for each absent one. Without read committed snapshot, a scan
// can miss a row that a writer moves. So the absent keys are sought again too, and a row that turns up beats its
// delete.
std::string select_narrowed(const Dimension& dimension, Clock& clock, bool holds_source_still) {
    std::string rows = fmt::format("{} WHERE EXISTS (SELECT 1 FROM #scd_keys AS k WHERE {})",
                                   select_source(dimension, clock, holds_source_still ? " WITH (TABLOCK)" : ""),
                                   source_key_matches(dimension, [](const Input& key) { return "k." + key.slot; }));
    if (dimension.deletes != Deletes::Ignore) {
        rows += fmt::format(
            " UNION ALL SELECT 1, NULL, NULL, {0}{1} FROM #scd_keys GROUP BY {0} HAVING MIN(scd_absent) > 0",
            dimension.slot_list(""),
            join(dimension.attributes, "", [](const Input& input) { return ", " + typed_null(input); }));
    }
    return rows;
}

std::string insert_numbered(const Dimension& dimension, const std::string& rows) {
    return fmt::format(
        "INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault, {0}) "
        "SELECT ROW_NUMBER() OVER (ORDER BY {1}), RANK() OVER (ORDER BY {1}), 0, c.* FROM ({2}) AS c",
        join(dimension.inputs(), ", ", &Input::slot), dimension.slot_list("c"), rows);
}

// A key that matched no row is NULL, or was there when narrowing and is gone now. Its fault follows the last check's.
std::string insert_unmatched(const Dimension& dimension, Clock& clock) {
    return fmt::format(
        "INSERT INTO #scd_rows (scd_fault, {}) SELECT DISTINCT {}, {} FROM #scd_keys AS k WHERE NOT EXISTS (SELECT 1 "
        "FROM #scd_rows AS r WHERE {})",
        dimension.slot_list(""), checks_of(dimension, clock).size() + 1, dimension.slot_list("k"),
        dimension.slots_match("r", "k"));
}

void narrow_and_capture(Session& session, const Dimension& dimension, Clock& clock, const std::string& narrowing) {
    const auto fill = [&](bool holds_source_still) {
        return fmt::format("{};\n{}", insert_numbered(dimension, select_narrowed(dimension, clock, holds_source_still)),
                           insert_unmatched(dimension, clock));
    };
    if (dimension.engine == Engine::Fabric) {
        session.create_temporary("#scd_keys", dimension.slot_declarations() + ", scd_absent int NULL");
        session.execute(fmt::format("INSERT INTO #scd_keys {};\n{}", narrowing, fill(false)));
        return;
    }
    // SELECT INTO may run in parallel, but its table ends with the batch.
    const auto run = [&](bool holds_source_still) {
        session.execute(fmt::format("SELECT * INTO #scd_keys FROM ({}) AS narrowed;\n{};\nDROP TABLE #scd_keys",
                                    narrowing, fill(holds_source_still)));
    };
    try {
        run(dimension.deletes != Deletes::Ignore && dimension.engine == Engine::SqlServer);
    } catch (const WarehouseError& error) {
        if (std::ranges::find(hint_refusals, error.number) == hint_refusals.end()) {
            throw;
        }
        run(false);
    }
}

// What was captured of a bad value is NULL or cut, so the source is asked again, for the message alone.
[[noreturn]] void refuse_fault(Session& session, const Dimension& dimension, Clock& clock, int64_t fault) {
    for (const ValueCheck& check : checks_of(dimension, clock)) {
        refuse_unfit(session, dimension,
                     {dimension.slot_list("s"),
                      fmt::format("{} AS s WHERE {}", mapped_source(dimension), check.applies), correct_the_source},
                     check.subject, check.conversion);
    }
    fail(
        "The source changed during the load: it no longer has {} as it was read. Run the load again when the source is "
        "complete.",
        dimension.show_keys(
            session.rows(fmt::format("SELECT TOP ({}) {} FROM #scd_rows WHERE scd_fault = {} ORDER BY scd_row",
                                     keys_shown + 1, dimension.slot_list(""), fault))));
}

void create_capture_table(Session& session, const Dimension& dimension) {
    const auto declared = [](const auto& field) {
        return fmt::format(", {} {} NULL", field.slot, sql::declaration(field));
    };
    session.create_temporary(
        "#scd_rows",
        fmt::format(
            "scd_row bigint NULL, scd_member bigint NULL, scd_part int NULL, scd_kind int NULL, scd_time {0} NULL, "
            "scd_fault int NULL{1}{2}{3}, scd_key bigint NULL, scd_end {0} NULL, scd_flags int NULL, "
            "scd_number bigint NULL, scd_durable bigint NULL",
            sql::finest_time(dimension.engine), join(dimension.keys, "", declared),
            join(dimension.attributes, "", declared), join(dimension.previous, "", declared)));
}

}  // namespace

std::string capture_query(const Dimension& dimension, Clock& clock) { return select_source(dimension, clock); }

Captured capture(Session& session, const Dimension& dimension, Clock& clock, const std::string& narrowing) {
    create_capture_table(session, dimension);
    if (narrowing.empty()) {
        session.begin_step("capture");
        session.execute(insert_numbered(dimension, select_source(dimension, clock)));
    } else {
        session.begin_step("narrow and capture");
        narrow_and_capture(session, dimension, clock, narrowing);
    }
    const Row totals = session
                           .rows(
                               "SELECT COUNT_BIG(*), MAX(scd_row - scd_member), MIN(scd_fault), MIN(scd_time), "
                               "MAX(scd_time), COUNT_BIG(scd_time) FROM #scd_rows")
                           .at(0);
    if (const auto fault = to_integer(totals[2])) {
        refuse_fault(session, dimension, clock, *fault);
    }
    Captured captured{
        *to_integer(totals[0]), to_integer(totals[1]) > 0, false, {to_instant(totals[3]), to_instant(totals[4])}};
    if (to_integer(totals[5]) < captured.rows) {
        captured.extreme_times.emplace_back();
    }
    return captured;
}

void capture_as_format_1(Session& session, const Dimension& dimension, Clock& clock, Captured& captured) {
    for (const Input& key : dimension.keys) {
        if (const std::string former = sql::convert_as_format_1(key.source, key, dimension.engine); !former.empty()) {
            refuse_unfit(session, dimension,
                         {dimension.slot_list("s"),
                          mapped_source(dimension, fmt::format(", {} AS scd_former", former)) + " AS s WHERE 1 = 1",
                          "Keep the stored spelling with a CAST in @Map."},
                         value_for(key, "the source's"),
                         {.fails = "s.scd_former <> " + conversion_of(dimension, key).stored.sql,
                          .causes = {{"", "was stored otherwise before the upgrade, and would now be a new member"}}});
        }
    }
    const std::vector<const Input*> inputs = dimension.inputs_of(Type2);
    std::string former_columns;
    const std::string values = join(inputs, ", ", [&](const Input* input) {
        const std::string former = sql::convert_as_format_1(input->source, *input, dimension.engine);
        former_columns += former.empty() ? "" : fmt::format(", {} AS {}_former", former, input->slot);
        return former.empty() ? conversion_of(dimension, *input).stored.sql : fmt::format("s.{}_former", input->slot);
    });
    if (former_columns.empty() || captured.rows == 0) {
        return;
    }
    captured.has_former_rows = true;
    captured.rows +=
        session.execute(fmt::format("INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, {}) "
                                    "SELECT {} + ROW_NUMBER() OVER (ORDER BY "
                                    "r.scd_member), r.scd_member, {}, 0, {}, {} FROM {} AS s JOIN #scd_rows AS r ON {} "
                                    "WHERE r.scd_row <= r.scd_member AND s.scd_kind = 0",
                                    join(inputs, ", ", &Input::slot), captured.rows, static_cast<int>(Part::Formerly),
                                    change_time(dimension, clock), values, mapped_source(dimension, former_columns),
                                    source_key_matches(dimension, [](const Input& key) { return "r." + key.slot; })));
}

}  // namespace scd
