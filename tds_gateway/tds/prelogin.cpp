#include "tds_gateway/tds/prelogin.hpp"

namespace scd::tds {
namespace {

constexpr uint8_t terminator = 0xFF;
constexpr size_t entry_size = 5;

Prelogin version_and_encryption(Encryption encryption) {
    Prelogin prelogin;
    Writer(prelogin.options[PreloginOption::Version]).bytes(product_version).u16(0);
    prelogin.options[PreloginOption::Encryption] = {static_cast<uint8_t>(encryption)};
    return prelogin;
}

}  // namespace

bool Prelogin::is_on(PreloginOption option) const { return options.contains(option) && options.at(option) == Bytes{1}; }

Encryption Prelogin::encryption() const {
    const auto found = options.find(PreloginOption::Encryption);
    // The high bits offer a client certificate.
    return found == options.end() ? Encryption::NotSupported : static_cast<Encryption>(Reader(found->second).u8() & 3);
}

Prelogin decode_prelogin(ByteView payload) {
    Prelogin prelogin;
    for (Reader entries(payload); entries.peek() != terminator;) {
        const auto option = static_cast<PreloginOption>(entries.u8());
        const size_t offset = entries.big_u16();
        const ByteView value = Reader(payload).skip(offset).bytes(entries.big_u16());
        if (option <= PreloginOption::FederatedAuthentication) {
            prelogin.options.try_emplace(option, value.begin(), value.end());
        }
    }
    return prelogin;
}

Bytes encode(const Prelogin& prelogin) {
    Bytes entries;
    Bytes values;
    for (const auto& [option, value] : prelogin.options) {
        const size_t offset = entry_size * prelogin.options.size() + 1 + values.size();
        Writer(entries).u8(static_cast<uint8_t>(option)).big_u16(offset).big_u16(value.size());
        Writer(values).bytes(value);
    }
    Writer(entries).u8(terminator).bytes(values);
    return entries;
}

Prelogin prelogin_request(Encryption encryption, bool federated) {
    Prelogin request = version_and_encryption(encryption);
    request.options[PreloginOption::Instance] = {0};
    request.options[PreloginOption::Thread] = {0, 0, 0, 0};
    request.options[PreloginOption::Mars] = {0};
    if (federated) {
        request.options[PreloginOption::FederatedAuthentication] = {1};
    }
    return request;
}

Prelogin prelogin_answer(const Prelogin& request, Encryption encryption) {
    using enum PreloginOption;
    Prelogin answer = version_and_encryption(encryption);
    for (const auto& [option, value] : request.options) {
        if (option == Mars || option == FederatedAuthentication) {
            answer.options[option] = {static_cast<uint8_t>(request.is_on(option))};
        } else if (option == Instance) {
            answer.options[option] = {0};
        } else if (option == Thread || option == Trace) {
            answer.options[option] = {};
        }
    }
    return answer;
}

}  // namespace scd::tds
