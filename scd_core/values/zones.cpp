#include "scd_core/values/zones.hpp"

#include <unicode/basictz.h>
#include <unicode/strenum.h>

#include <map>
#include <memory>

#include "scd_core/values/text.hpp"

namespace scd {
namespace {

std::string windows_name_of(const icu::UnicodeString& id) {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeString windows_id;
    std::string name;
    return icu::TimeZone::getWindowsID(id, windows_id, status).toUTF8String(name);
}

// A statement asks for one zone once for each row.
const icu::BasicTimeZone* find_zone(const std::string& windows_name) {
    thread_local std::string last_name;
    thread_local std::unique_ptr<icu::TimeZone> last_zone;
    if (windows_name != last_name) {
        UErrorCode status = U_ZERO_ERROR;
        icu::UnicodeString id;
        icu::TimeZone::getIDForWindowsID(icu::UnicodeString::fromUTF8(windows_zone_name(windows_name).value_or("")),
                                         nullptr, id, status);
        last_zone.reset(id.isEmpty() != 0 ? nullptr : icu::TimeZone::createTimeZone(id));
        last_name = windows_name;
    }
    return dynamic_cast<const icu::BasicTimeZone*>(last_zone.get());
}

}  // namespace

std::optional<std::string> windows_zone_name(const std::string& name) {
    static const std::map<std::string, std::string> names = [] {
        std::map<std::string, std::string> by_lower_name;
        UErrorCode status = U_ZERO_ERROR;
        const std::unique_ptr<icu::StringEnumeration> ids(icu::TimeZone::createEnumeration(status));
        while (const icu::UnicodeString* id = ids->snext(status)) {
            if (std::string iana, windows = windows_name_of(*id); !windows.empty()) {
                by_lower_name[to_lower(id->toUTF8String(iana))] = by_lower_name[to_lower(windows)] = windows;
            }
        }
        return by_lower_name;
    }();
    const auto found = names.find(to_lower(name));
    return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::string own_zone_name() {
    icu::UnicodeString id;
    return windows_name_of(std::unique_ptr<icu::TimeZone>(icu::TimeZone::createDefault())->getID(id));
}

std::optional<Timestamp> in_zone(const Timestamp& time, const std::string& windows_name) {
    using std::chrono::milliseconds;
    const icu::BasicTimeZone* zone = find_zone(windows_name);
    if (zone == nullptr) {
        return std::nullopt;
    }
    const auto date_of = [](Instant instant) {
        return static_cast<UDate>(std::chrono::floor<milliseconds>(instant).time_since_epoch().count());
    };
    UErrorCode status = U_ZERO_ERROR;
    int32_t standard = 0;
    int32_t saving = 0;
    const auto offset = [&] {
        return std::chrono::duration_cast<std::chrono::minutes>(milliseconds(standard + saving));
    };
    Instant utc = time.utc();
    if (!time.offset) {
        zone->getOffsetFromLocal(date_of(time.local), UCAL_TZ_LOCAL_FORMER, UCAL_TZ_LOCAL_FORMER, standard, saving,
                                 status);
        utc -= offset();
    }
    zone->getOffset(date_of(utc), 0, standard, saving, status);
    return Timestamp{utc + offset(), offset()};
}

}  // namespace scd
