#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/load/facts.hpp"
#include "scd_core/load/journal.hpp"
#include "scd_core/load/statements.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

constexpr const char* images = "#scd_images";

class Undo {
public:
    Undo(Session& session, const Arguments& call)
        : session_(session),
          call_(call),
          dimension_(resolve_without_source(session, lock_dimension(session, call))),
          journal_(journal_of(dimension_.stored, dimension_.engine).view),
          load_(load_to_undo()) {}

    Report run() {
        session_.begin_step("check");
        copy_images();
        refuse_changed_rows();
        refuse_referenced_rows();
        const Row counts =
            session_
                .rows(fmt::format(
                    "SELECT COUNT_BIG(CASE WHEN {} THEN 1 END), COUNT_BIG(CASE WHEN {} THEN 1 END) FROM {} AS j",
                    load_.inserted.holds("j.scd_key"), is_before_image(), images))
                .at(0);
        // The guard view shows nothing to a login without rights on the target.
        const Counts& logged = load_.counts;
        if (to_integer(counts[0]) != logged.new_members + logged.new_versions ||
            to_integer(counts[1]) < std::max(logged.expired, logged.overwritten)) {
            fail("The journal of load {} is incomplete, or this login may not both read and update {}.", load_.id,
                 dimension_.target.name.shown());
        }
        if (call_.yes("Execute")) {
            session_.begin_step("apply");
            revert(*to_integer(counts[0]), *to_integer(counts[1]));
        }
        return {
            .results = {{undo_columns(), {{load_.id, load_.kind, Timestamp{load_.load_time}, counts[0], counts[1]}}}},
            .outputs = counts};
    }

private:
    LogEntry load_to_undo() {
        const std::optional<LogEntry> load = latest_entry(session_, dimension_.stored, "Changed = 1");
        if (const auto idle = load ? std::nullopt : latest_entry(session_, dimension_.stored, "1 = 1")) {
            return *idle;  // it wrote no rows, but its time holds earlier snapshots back
        }
        if (!load) {
            fail("No load of {} is left to undo.", dimension_.stored.name);
        }
        if (load->journal_layout.empty()) {
            fail(
                "The journal does not reach back to {} {}. It keeps the latest @JournalLoads = {} changes, and no "
                "replaced keys.",
                load->kind, load->id, dimension_.setting("JournalLoads"));
        }
        if (load->journal_layout != journal_layout(dimension_)) {
            fail("Load {} ran with other columns or types than {} has now. Put its definition back first.", load->id,
                 dimension_.stored.name);
        }
        return *load;
    }

    [[nodiscard]] Field kept(const Field& field) const { return side_column(field, dimension_.engine); }
    static std::string is_before_image() { return fmt::format("j.scd_image <> {}", static_cast<int>(Image::After)); }

    // The journal has no index, and is read several times.
    void copy_images() {
        const std::vector<Field> columns = journal_columns(dimension_);
        session_.create_temporary(images, join(columns, ", ", [](const Field& column) {
                                      return fmt::format("{} {} NULL", column.quoted(), sql::declaration(column));
                                  }));
        session_.execute(fmt::format("INSERT INTO {} SELECT {} FROM {} WHERE scd_load = {}", images,
                                     join(columns, ", ", &Field::quoted), journal_, load_.id));
    }

    [[nodiscard]] std::string kept_keys() const {
        return join(dimension_.keys, ", ", [&](const Input& key) { return kept(key).in("j"); });
    }

    void refuse_changed_rows() {
        const std::string was_closed = fmt::format("j.scd_image = {}", static_cast<int>(Image::BeforeClosing));
        std::vector<std::string> unchanged{dimension_.surrogate.in("t") + " IS NOT NULL"};
        for (const Field* field : dimension_.fields()) {
            sql::Operand left = kept(*field).operand("j");
            if (dimension_.valid_to && field == &*dimension_.valid_to) {
                left.sql = fmt::format("CASE WHEN {} THEN CAST(j.scd_end AS {}) ELSE {} END", was_closed,
                                       type_name(field->type), left.sql);
            } else if (dimension_.current_flag && field == &*dimension_.current_flag) {
                left.sql = fmt::format("CASE WHEN {} THEN CAST({} AS {}) ELSE {} END", was_closed, dimension_.flag_off,
                                       type_name(left.type), left.sql);
            }
            unchanged.push_back(sql::same(field->operand("t"), left));
        }
        std::vector<Row> keys = session_.rows(fmt::format(
            "SELECT TOP ({}) {} FROM {} AS j LEFT JOIN {} AS t ON {} = j.scd_key WHERE j.scd_image <> {} AND {}",
            keys_shown + 1, kept_keys(), images, dimension_.versions(), dimension_.surrogate.in("t"),
            static_cast<int>(Image::Before), sql::is_not(sql::all_of(unchanged))));
        if (keys.empty() && dimension_.valid_to && load_.kind != "repair") {
            // A version that was added by hand would be left overlapping one that reopens. Before a repair, some did.
            const std::string key = dimension_.surrogate.in("t");
            const std::string open_beside_reopening = fmt::format(
                "SELECT {0} FROM {1} AS j JOIN {2} AS o ON {3} = j.scd_key JOIN {2} AS t ON {4} WHERE {5}", key, images,
                dimension_.versions(), dimension_.surrogate.in("o"), dimension_.keys_match("o", "t"),
                sql::all_of(
                    {is_before_image(), reopens(), sql::is_not(dimension_.is_open("o")), dimension_.is_open("t")}));
            keys = session_.rows(fmt::format(
                "SELECT TOP ({}) {} FROM {} AS t WHERE {} IN ({} EXCEPT SELECT scd_key FROM {})", keys_shown + 1,
                dimension_.key_list("t"), dimension_.versions(), key, open_beside_reopening, images));
        }
        if (!keys.empty()) {
            fail("Rows that load {} wrote have changed since, and undoing it would lose that: {}.", load_.id,
                 dimension_.show_keys(keys));
        }
    }

    [[nodiscard]] std::string reopens() const {
        const std::string end = kept(*dimension_.valid_to).in("j");
        return fmt::format(
            "({0} IS NULL OR {0} >= {1})", end,
            dimension_.open_end ? dimension_.open_end_sql() : sql::literal(Timestamp{midnight(9999, 12, 31)}));
    }

    void refuse_referenced_rows() {
        if (!load_.inserted.last) {
            return;
        }
        for (const ColumnReference& fact : known_facts(session_, dimension_)) {
            const std::string key = "f." + sql::quote_name(fact.column);
            const int64_t rows =
                session_.count(fmt::format("SELECT COUNT_BIG(*) FROM {} AS f WHERE {} AND {} <> {}",
                                           fact.table.quoted(), load_.inserted.holds(key), key, unknown_member_key));
            if (rows > 0) {
                fail(
                    "{} rows of {}.{} point at versions that load {} added. Delete those facts, or set their keys to "
                    "NULL or -1, first.",
                    rows, fact.table.shown(), fact.column, load_.id);
            }
        }
    }

    void revert(int64_t inserted, int64_t updated) {
        if (dimension_.current_table) {
            session_.create_temporary("#scd_members", dimension_.slot_declarations());
            session_.execute(fmt::format("INSERT INTO #scd_members SELECT {} FROM {} AS j", kept_keys(), images));
        }
        // New rows go first, so that a unique index on current rows is never violated on the way.
        for (const Table* table : {dimension_.control ? &*dimension_.control : nullptr, &dimension_.target}) {
            if (table != nullptr && inserted > 0) {
                const std::string key = dimension_.surrogate.quoted();
                expect(inserted,
                       session_.execute(fmt::format("DELETE FROM {} WHERE {} AND {} <> {}", table->name.quoted(),
                                                    load_.inserted.holds(key), key, unknown_member_key)));
            }
        }
        if (updated > 0) {
            std::vector<FieldValue> values;
            for (const Field* field : dimension_.fields()) {
                if (std::ranges::none_of(dimension_.keys, [&](const Input& key) { return &key == field; })) {
                    values.push_back({field, kept(*field).in("j")});
                }
            }
            expect(updated,
                   update_fields(session_, dimension_, values,
                                 fmt::format("(SELECT * FROM {} AS j WHERE {}) AS j", images, is_before_image()),
                                 "j.scd_key", "", updated));
        }
        refresh_current_table(session_, dimension_, "#scd_members");
        for (const std::string& view : {journal_, memory_of(dimension_.stored, dimension_.engine).view}) {
            session_.execute(fmt::format("DELETE FROM {} WHERE scd_load >= {}", view, load_.id));
        }
        // The later loads changed nothing, but their times and watermarks must go as well.
        session_.execute(fmt::format(
            "UPDATE scd.Loads SET UndoneAt = {}, JournalLayout = NULL WHERE DimensionId = {} AND LoadId >= {} AND "
            "UndoneAt IS NULL",
            sql::literal(Timestamp{dimension_.read_clock(session_)}), dimension_.stored.id, load_.id));
    }

    void expect(int64_t expected, int64_t touched) const {
        if (touched != expected) {
            fail("The rows of load {} have changed since: it wrote {} where there are now {}.", load_.id, expected,
                 touched);
        }
    }

    Session& session_;
    const Arguments& call_;
    Dimension dimension_;
    std::string journal_;
    LogEntry load_;
};

}  // namespace

std::vector<Column> undo_columns() {
    return {{"load_id", int_type},
            {"kind", nvarchar_type(10)},
            {"load_time", datetime2_type},
            {"rows_removed", int_type},
            {"rows_restored", int_type}};
}

Report undo_load(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&] { return Undo(session, call).run(); });
}

}  // namespace scd
