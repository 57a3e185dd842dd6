#include <doctest/doctest.h>

#include "tds_gateway/service/activity.hpp"
#include "tds_gateway/service/login_throttle.hpp"
#include "tds_gateway/transport/address.hpp"

namespace scd::service {
namespace {

using namespace std::chrono_literals;

TEST_CASE("gateway: guesses at one login queue up, however many connections make them") {
    LoginThrottle throttle;
    const LoginThrottle::Clock::time_point now(1h);
    CHECK((throttle.book("a", "etl", now) == 0s));
    for (const auto spacing : {250ms, 500ms, 1000ms, 2000ms, 4000ms, 4000ms}) {
        CHECK((throttle.failed("a", "etl", now) == spacing));
    }
    CHECK((throttle.book("a", "ETL ", now) == 4s));
    CHECK((throttle.book("a", "etl", now) == 8s));
    CHECK_FALSE(throttle.book("a", "etl", now).has_value());
    CHECK((throttle.book("a", "other", now) == 0s));
    CHECK((throttle.book("b", "etl", now) == 0s));
    throttle.succeeded("a", "etl");
    CHECK((throttle.book("a", "etl", now) == 0s));
}

TEST_CASE("gateway: scd.Status shows another login's calls only to those who may see them") {
    Activity activity("embedded");
    Activity::Member loader(activity, 1, "etl");
    Activity::Member colleague(activity, 2, "etl");
    Activity::Member stranger(activity, 3, "guest");
    loader.call_began("dw", "LoadPayroll");
    CHECK(colleague.status([] { return false; })[1].rows.size() == 1);
    CHECK(stranger.status([] { return false; })[1].rows.empty());
    CHECK(stranger.status([] { return true; })[1].rows.size() == 1);
}

TEST_CASE("gateway: addresses are read as people write them") {
    using transport::parse_address;
    for (const char* text : {"dw:1444", " dw, 1444", "TCP:dw,1444"}) {
        CHECK(parse_address(text, 1433).shown() == "dw:1444");
    }
    CHECK(parse_address("dw", 1433).shown() == "dw:1433");
    CHECK(parse_address("[::1]", 1433).shown() == "[::1]:1433");
    for (const char* text : {"dw:", "dw:99999", ":1433", "::1", "dw\\SQL2019"}) {
        CHECK_THROWS_AS(parse_address(text, 1433), Error);
    }
}

}  // namespace
}  // namespace scd::service
