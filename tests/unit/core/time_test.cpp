#include "scd_core/values/time.hpp"

#include <doctest/doctest.h>

#include "scd_core/values/error.hpp"

using namespace scd;

TEST_CASE("dates are read as people type them") {
    const std::pair<const char*, const char*> spellings[] = {
        {"2026-02-01", "2026-02-01"},
        {" 2026/2/1 ", "2026-02-01"},
        {"20260201", "2026-02-01"},
        {"1 Feb 2026", "2026-02-01"},
        {"February 1, 2026", "2026-02-01"},
        {"01-FEB-2026", "2026-02-01"},
        {"25/02/2026", "2026-02-25"},
        {"02/25/2026", "2026-02-25"},
        {"2026-02-01T14:30", "2026-02-01 14:30:00"},
        {"Feb  1 2026  2:30PM", "2026-02-01 14:30:00"},
        {"2026-10-20 10:00:58.940", "2026-10-20 10:00:58.94"},
        {"2026-02-01t14:30:00z", "2026-02-01 14:30:00 +00:00"},
        {"2026-02-01 14:30:00 -05:30", "2026-02-01 14:30:00 -05:30"},
        {"0001-01-01", "0001-01-01"},
        {"9999-12-31 23:59:59.9999999", "9999-12-31 23:59:59.9999999"},
        {"1 OCT 2026", "2026-10-01"}};
    for (const auto& spelling : spellings) {
        CAPTURE(std::string(spelling.first));
        CHECK(format_timestamp(parse_timestamp(spelling.first)) == spelling.second);
    }
}

TEST_CASE("what is not clearly a date is refused") {
    for (const char* text : {"", "01/02/2026", "2026-02-30", "26-02-01", "2026-02-01 25:00", "2026-02-01 10:60",
                             "2026-02-01 10:00 +01:60", "tomorrow", "0000-01-01", "2026-02-01 10:00 +15:00"}) {
        CAPTURE(std::string(text));
        CHECK_THROWS_AS(parse_timestamp(text), Error);
    }
}
