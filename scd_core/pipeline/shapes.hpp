#pragma once

#include <map>
#include "scd_core/definition/clock.hpp"
#include "scd_core/pipeline/reading.hpp"
#include "scd_core/sql/writes.hpp"

// A shape is all that the planner would be told of an ordinary member of a snapshot, but for its times and numbers.
// "One current version, a Type 2 change and a later time" is one.
namespace scd {

// A shape is a sum of these. That of a new member without a change time is 0.
enum Trait : int64_t {
    HasVersion = 1,
    IsDeleted = 2,
    IsAbsent = 4,
    IsDated = 8,
    IsLater = 16,  // the change time is in a later tick than the version's start
};
constexpr int64_t differs_in(Group group) { return int64_t{64} << group; }

// Beside its member's own row: one for each closed version that lacks the source's Type 1 values.
inline constexpr int64_t closed_version_shape = 32;
// The planner must see these members one by one.
inline constexpr int64_t irregular_shape = -1;
inline constexpr int64_t faulty_shape = -2;

struct ShapeCount {
    int64_t shape = 0;
    int64_t rows = 0;
    // The earliest and the latest.
    std::array<std::optional<Instant>, 2> times, starts;

    [[nodiscard]] bool has(int64_t trait) const { return (shape & trait) != 0; }
};

// The rows that may call for a change, aliased f. Each has scd_shape, scd_kind, scd_time and the inputs' slots; and of
// its version, scd_key, scd_start and the numbers' plan columns.
struct Found {
    Sql rows;
    std::vector<ShapeCount> shapes;
    std::map<std::string, Sql> held;  // by field, the column with what the version holds there
    bool is_source = false;           // nothing was copied, so each statement reads the source again
};

inline constexpr const char* found_table = "#scd_found";

// A column of the found rows.
struct FoundColumn {
    Sql name;
    TableColumn like;
    Sql value;
};

// The columns that come from a source row, which is aliased s and read as Reading::rows are. The first is the shape.
// `of_version` is the sum of the traits that need no source row. `first_cases` give other shapes, and the first of them
// comes before the checks of the row.
std::vector<FoundColumn> source_columns(const Reading& reading, Clock& clock, const Sql& of_version, const Sql& start,
                                        const SqlList& first_cases);
TableColumn id_column(const Binding& binding);
sql::Settings values_of(const std::vector<FoundColumn>& columns);
void create_found_table(Session& session, const std::vector<FoundColumn>& columns);

std::vector<ShapeCount> count_shapes(Session& session, const Sql& rows);

// The tick of a change time of those rows.
Sql tick_of_change(const Reading& reading, const Sql& time);
// The start of the version aliased t, where NULL means since ever.
Sql start_of_version(const Binding& binding);

}  // namespace scd
