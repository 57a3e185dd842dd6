#include <sqlite3.h>

#include "scd_core/embedded/storage/extensions.hpp"
#include "scd_core/embedded/value_rules.hpp"

namespace scd::embedded {
namespace {

// Alphabetical, with a small letter just before its capital.
int compare_with_case(std::string_view left, std::string_view right) {
    const int order = compare_text(left, right);
    return order != 0 ? order : without_trailing_spaces(right).compare(without_trailing_spaces(left));
}

int compare_instants(std::string_view left, std::string_view right) {
    const Instant a = read_stored_time(left).utc();
    const Instant b = read_stored_time(right).utc();
    return a < b ? -1 : a > b ? 1 : 0;
}

// SQL Server weighs a uniqueidentifier's bytes in this order.
int compare_guids(std::string_view left, std::string_view right) {
    for (const size_t at : {24, 26, 28, 30, 32, 34, 19, 21, 16, 14, 11, 9, 6, 4, 2, 0}) {
        const int order =
            left.substr(std::min(at, left.size()), 2).compare(right.substr(std::min(at, right.size()), 2));
        if (order != 0) {
            return order;
        }
    }
    return 0;
}

template <int (*compare)(std::string_view, std::string_view)>
void install(sqlite3* db, const char* name) {
    const auto callback = [](void* /*unused*/, int left_size, const void* left, int right_size, const void* right) {
        const std::string_view a(static_cast<const char*>(left), static_cast<size_t>(left_size));
        const std::string_view b(static_cast<const char*>(right), static_cast<size_t>(right_size));
        try {
            return compare(a, b);
        } catch (const std::exception&) {
            return a.compare(b);  // another program stored them; a collation cannot fail, nor throw through SQLite
        }
    };
    sqlite3_create_collation(db, name, SQLITE_UTF8, nullptr, callback);
}

}  // namespace

void install_collations(sqlite3* db) {
    install<compare_text>(db, "any_case");
    install<compare_with_case>(db, "with_case");
    install<compare_decimals>(db, "decimal");
    install<compare_instants>(db, "instant");
    install<compare_guids>(db, "guid");
}

}  // namespace scd::embedded
