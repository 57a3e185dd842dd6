#include "scd_core/warehouse/sql_server/set_options.hpp"

#include <fmt/core.h>

namespace scd {
namespace {

struct Switch {
    const char* name;
    int64_t bit;
    bool wanted;
};

constexpr int64_t implicit_transactions = 2;
constexpr int64_t ansi_padding = 16;

constexpr Switch switches[] = {
    {"IMPLICIT_TRANSACTIONS", implicit_transactions, false},
    {"ANSI_WARNINGS", 8, true},
    {"ANSI_PADDING", ansi_padding, true},
    {"ANSI_NULLS", 32, true},
    {"ARITHABORT", 64, true},
    {"QUOTED_IDENTIFIER", 256, true},
    {"ANSI_NULL_DFLT_ON", 1024, true},
    {"CONCAT_NULL_YIELDS_NULL", 4096, true},
    {"NUMERIC_ROUNDABORT", 8192, false},
    {"XACT_ABORT", 16384, false},
};

}  // namespace

bool CallerOptions::lacks_ansi_padding() const { return bits && (*bits & ansi_padding) == 0; }

bool CallerOptions::has_implicit_transactions() const { return bits && (*bits & implicit_transactions) != 0; }

std::string CallerOptions::neutralizer(const std::string& date_format) const {
    std::string statements = reads_uncommitted ? "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " : "";
    for (const Switch& option : switches) {
        if (!bits || ((*bits & option.bit) != 0) != option.wanted) {
            statements += fmt::format("SET {} {}; ", option.name, option.wanted ? "ON" : "OFF");
        }
    }
    return statements + fmt::format(
                            "SET TEXTSIZE 2147483647; SET NOCOUNT ON; SET LANGUAGE us_english; SET DATEFORMAT {}; SET "
                            "DATEFIRST 7;\n",
                            date_format.empty() ? "mdy" : date_format);
}

}  // namespace scd
