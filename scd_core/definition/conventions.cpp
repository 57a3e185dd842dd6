#include "scd_core/definition/conventions.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

std::string is_next_day(const std::string& earlier, const std::string& later) {
    return fmt::format("DATEDIFF(day, {}, {}) = 1", earlier, later);
}

// True if the open end fits.
bool check_open_end(Session& session, const Dimension& dimension, Instant now, Problems& problems) {
    const std::string end = dimension.valid_to->in("t");
    const std::string table = dimension.target.name.shown();
    const auto commonest = [&](const std::string& condition) {
        return session.rows(
            fmt::format("SELECT TOP (1) {0} FROM {1} AS t WHERE {2} GROUP BY {0} ORDER BY COUNT(*) DESC", end,
                        dimension.versions(), condition));
    };
    const std::string is_declared = dimension.open_end ? end + " = " + dimension.open_end_sql() : end + " IS NULL";
    // A change dated far ahead also ends a version there, but then another version starts.
    const std::string is_followed =
        fmt::format("EXISTS (SELECT 1 FROM {} AS n WHERE {} AND {} >= {})", dimension.versions(),
                    dimension.keys_match("n", "t"), dimension.valid_from->in("n"), end);
    const auto other =
        commonest(fmt::format("{} >= {} AND {} AND NOT {}", end, sql::literal(Timestamp{now + beyond_real_ends}),
                              sql::is_not(is_declared), is_followed));
    if (!other.empty() &&
        (!dimension.open_end || to_instant(other[0][0]) < dimension.open_end || commonest(is_declared).empty())) {
        problems.add("Current versions in {} end at {}. Say so: @OpenEnd = '{}'.", table, to_text(other[0][0]),
                     to_text(other[0][0]));
        return false;
    }
    if (dimension.open_end && !dimension.control && !commonest(end + " IS NULL").empty() &&
        commonest(is_declared).empty()) {
        problems.add("Current versions in {} end at NULL. Leave @OpenEnd out.", table);
        return false;
    }
    return true;
}

void check_flag(Session& session, const Dimension& dimension, Problems& problems) {
    const std::string flag = dimension.current_flag->in("t");
    const auto is = [&](const std::string& constant) {
        return flag + (constant == "NULL" ? " IS NULL" : " = " + constant);
    };
    const std::string rows = fmt::format("{} AS t WHERE {}", dimension.versions(),
                                         dimension.control ? "t.scd_control_key IS NOT NULL" : "1 = 1");
    const Row found =
        session
            .rows(fmt::format("SELECT COUNT(CASE WHEN {0} OR {1} OR {2} IS NULL THEN NULL ELSE 1 END), COUNT(CASE WHEN "
                              "{3} THEN 1 END), COUNT(CASE WHEN {3} AND {0} THEN 1 END) FROM {4}",
                              is(dimension.flag_on), is(dimension.flag_off), flag, dimension.is_open("t"), rows))
            .at(0);
    if (to_integer(found[0]) > 0 || (to_integer(found[1]) > 0 && to_integer(found[2]) == 0)) {
        const auto commonest = [&](std::string_view negation) {
            return std::string(trim(to_text(session.value(
                fmt::format("SELECT TOP (1) {0} FROM {1} AND {2}({3}) GROUP BY {0} ORDER BY COUNT(*) DESC", flag, rows,
                            negation, dimension.is_open("t"))))));
        };
        problems.add(
            "The values of {} do not fit @FlagValues = '{}'. Most open versions have {}, and most closed ones {}.",
            dimension.current_flag->name, dimension.setting("FlagValues"), commonest(""), commonest("NOT "));
    }
}

}  // namespace

void check_ends(Session& session, const Dimension& dimension, Problems& problems) {
    const Joints joints = count_joints(session, dimension);
    const int64_t fitting = dimension.inclusive_ends ? joints.one_tick_apart : joints.equal;
    const std::string table = dimension.target.name.shown();
    if (dimension.inclusive_ends && joints.equal > fitting) {
        problems.add("In {} a version ends when the next one starts. Say so: @EndDate = 'EXCLUSIVE'.", table);
    } else if (joints.one_tick_apart > fitting) {
        problems.add("In {} a version ends one tick before the next one starts. Say so: @EndDate = 'INCLUSIVE'.",
                     table);
    } else if (joints.one_second_apart > std::max(fitting, joints.one_tick_apart)) {
        problems.add(
            "In {} a version ends the second before the next one starts. Say so: @EndDate = 'INCLUSIVE', @Grain = "
            "'SECOND'.",
            table);
    } else if (joints.one_day_apart > fitting) {
        problems.add(
            "In {} a version ends the day before the next one starts. Say so: @EndDate = 'INCLUSIVE', @Grain = 'DAY'.",
            table);
    }
}

std::string is_next_tick(const Dimension& dimension, const std::string& earlier, const std::string& later) {
    if (dimension.grain.is_day()) {
        return is_next_day(earlier, later);
    }
    // A datetime's ticks are 3 or 4 ms apart. The outer test keeps DATEDIFF from overflowing.
    const bool in_thirds = dimension.grain.next(sql_epoch) - sql_epoch != dimension.grain.step();
    const int64_t nanoseconds = in_thirds ? 4'000'000 : dimension.grain.step().count() * 100;
    const bool is_fine = nanoseconds < 1000;
    return fmt::format(
        "CASE WHEN {1} <= {0} OR DATEDIFF(day, {0}, {1}) > 1 THEN 0 WHEN DATEDIFF(second, {0}, {1}) > {2} THEN 0 "
        "WHEN DATEDIFF({3}, {0}, {1}) <= {4} THEN 1 ELSE 0 END = 1",
        earlier, later, is_fine ? 1 : 60, is_fine ? "nanosecond" : "microsecond",
        is_fine ? nanoseconds : nanoseconds / 1000);
}

std::string is_withdrawn(const Dimension& dimension, std::string_view alias) {
    if (!dimension.is_feed || !dimension.valid_from) {
        return "1 = 0";
    }
    const std::string start = dimension.plain_time(dimension.valid_from, alias);
    const std::string end = dimension.plain_time(dimension.valid_to, alias);
    return dimension.inclusive_ends ? is_next_tick(dimension, end, start) : end + " = " + start;
}

std::string versions_in_effect(const Dimension& dimension) {
    return !dimension.is_feed ? dimension.versions()
                              : fmt::format("(SELECT * FROM {} AS w WHERE {})", dimension.versions(),
                                            sql::is_not(is_withdrawn(dimension, "w")));
}

std::string members_with_history(const Dimension& dimension, const Field& field) {
    const std::vector<std::string> terms = sql::exact_order(field.operand("t"));
    return fmt::format(
        "SELECT {} FROM {} AS t GROUP BY {} HAVING {} OR COUNT({}) BETWEEN 1 AND COUNT(*) - 1", dimension.key_list("t"),
        dimension.versions(), dimension.key_list("t"),
        join(terms, " OR ", [](const std::string& term) { return fmt::format("COUNT(DISTINCT {}) > 1", term); }),
        terms[0]);
}

Joints count_joints(Session& session, const Dimension& dimension) {
    const std::string are_midnights = "j.ends = CAST(j.ends AS date) AND j.next_start = CAST(j.next_start AS date)";
    const std::string is_next_second =
        "CASE WHEN DATEDIFF(day, j.ends, j.next_start) IN (0, 1) THEN DATEDIFF(second, j.ends, j.next_start) END = 1";
    const std::array<std::string, 4> kinds{
        dimension.grain.is_day() ? "DATEDIFF(day, j.ends, j.next_start) = 0" : "j.ends = j.next_start",
        is_next_tick(dimension, "j.ends", "j.next_start"),
        dimension.grain.step() < std::chrono::seconds(1) ? is_next_second : "1 = 0",
        dimension.grain.is_day() ? "1 = 0" : is_next_day("j.ends", "j.next_start") + " AND " + are_midnights};
    const Row row =
        session
            .rows(fmt::format(
                "SELECT {} FROM (SELECT {} AS ends, {} AS next_start FROM {} AS t) AS j WHERE j.next_start IS NOT NULL",
                join(kinds, ", ",
                     [](const std::string& kind) { return fmt::format("COUNT(CASE WHEN {} THEN 1 END)", kind); }),
                dimension.plain_time(dimension.valid_to, "t"),
                dimension.along_member("LEAD(" + dimension.plain_time(dimension.valid_from, "t") + ")"),
                versions_in_effect(dimension)))
            .at(0);
    return {*to_integer(row[0]), *to_integer(row[1]), *to_integer(row[2]), *to_integer(row[3])};
}

void check_conventions(Session& session, const Dimension& dimension, Instant now, Problems& problems) {
    if (dimension.control) {
        if (const int64_t rows = session.count(fmt::format(
                "SELECT COUNT_BIG(*) FROM {} AS t WHERE t.scd_control_key IS NULL", dimension.versions()))) {
            problems.add("{} rows of {} have no row in {}. Add those first.", rows, dimension.target.name.shown(),
                         dimension.control->name.shown());
        }
    }
    // The flag is judged by which versions are open.
    if (dimension.valid_to && check_open_end(session, dimension, now, problems) && dimension.current_flag) {
        check_flag(session, dimension, problems);
    }
}

}  // namespace scd
