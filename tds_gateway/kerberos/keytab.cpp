#include "tds_gateway/kerberos/keytab.hpp"

#include <krb5.h>

#include <algorithm>
#include <atomic>
#include <ctime>

#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd::kerberos {
namespace {

// A library context serves one thread at a time, so each piece of work makes its own.
class Library {
public:
    Library() {
        krb5_context made = nullptr;
        require(krb5_init_context(&made), "Kerberos cannot read its settings, usually /etc/krb5.conf");
        context_.reset(made, krb5_free_context);
    }

    [[nodiscard]] krb5_context get() const { return context_.get(); }

    void require(krb5_error_code code, std::string_view what) const {
        if (code != 0) {
            const char* text = krb5_get_error_message(get(), code);
            const std::string cause = text;
            krb5_free_error_message(get(), text);
            fail("{}: {}.", what, cause);
        }
    }

    // The result keeps the context alive.
    template <typename Object, typename Release>
    std::shared_ptr<Object> own(Object* object, Release release) const {
        return {object, [context = context_, release](Object* owned) { release(context.get(), owned); }};
    }

    [[nodiscard]] std::shared_ptr<_krb5_kt> open_keytab(const std::string& name) const {
        krb5_keytab keytab = nullptr;
        require(krb5_kt_resolve(get(), name.c_str(), &keytab), "Cannot open the keytab " + name);
        return own(keytab, krb5_kt_close);
    }

    [[nodiscard]] std::shared_ptr<krb5_principal_data> parse(const std::string& name) const {
        krb5_principal principal = nullptr;
        require(krb5_parse_name(get(), name.c_str(), &principal), fmt::format("'{}' is no Kerberos name", name));
        return own(principal, krb5_free_principal);
    }

    [[nodiscard]] std::string name_of(krb5_const_principal principal) const {
        char* text = nullptr;
        require(krb5_unparse_name(get(), principal, &text), "Cannot spell a Kerberos name");
        return own(text, krb5_free_unparsed_name).get();
    }

private:
    std::shared_ptr<_krb5_context> context_;
};

void remember(std::vector<std::string>& names, const std::string& name) {
    if (!std::ranges::contains(names, name)) {
        names.push_back(name);
    }
}

}  // namespace

Keytab::Keytab(std::string path) : path_(std::move(path)) {
    const Library library;
    const auto file = library.open_keytab("FILE:" + path_);
    const std::string unreadable = "Cannot read the keytab " + path_;
    krb5_kt_cursor cursor = nullptr;
    library.require(krb5_kt_start_seq_get(library.get(), file.get(), &cursor), unreadable);
    const auto reading = library.own(
        &cursor, [&](krb5_context context, krb5_kt_cursor* open) { krb5_kt_end_seq_get(context, file.get(), open); });
    for (krb5_keytab_entry entry{}; krb5_kt_next_entry(library.get(), file.get(), &entry, &cursor) == 0;) {
        const auto read = library.own(&entry, krb5_free_keytab_entry_contents);
        const std::string name = library.name_of(entry.principal);
        remember(names_, name);
        if (to_upper(name).starts_with("MSSQLSVC/")) {
            remember(service_names_, name);
        }
        keys_.push_back(
            {name, entry.vno, entry.key.enctype, {entry.key.contents, entry.key.contents + entry.key.length}});
    }
    if (names_.empty()) {
        fail("The keytab {} holds no keys.", path_);
    }
}

Store Keytab::service_keys(const std::string& account) const {
    static std::atomic<uint64_t> copies = 0;
    const Library library;
    const std::string name = fmt::format("MEMORY:scd-gateway-{}", ++copies);
    const auto copy = library.open_keytab(name);
    for (Key key : keys_) {
        if (!std::ranges::contains(service_names_, key.name)) {
            continue;
        }
        const auto is_accounts = [&](const Key& other) { return other.name == account && other.secret == key.secret; };
        const auto principal = library.parse(std::ranges::any_of(keys_, is_accounts) ? account : key.name);
        krb5_keytab_entry entry{.principal = principal.get(), .vno = key.version};
        entry.key = {
            .enctype = key.cipher, .length = static_cast<unsigned>(key.secret.size()), .contents = key.secret.data()};
        library.require(krb5_kt_add_entry(library.get(), copy.get(), &entry), "Cannot use the keytab " + path_);
    }
    return {name, copy};
}

Ticket Keytab::log_in(const std::string& account) const {
    const Library library;
    const auto file = library.open_keytab("FILE:" + path_);
    const std::string failed = "Cannot log in with the keytab " + path_;
    krb5_ccache cache = nullptr;
    library.require(krb5_cc_new_unique(library.get(), "MEMORY", nullptr, &cache), failed);
    Ticket ticket{.cache = {fmt::format("MEMORY:{}", krb5_cc_get_name(library.get(), cache)),
                            library.own(cache, krb5_cc_destroy)}};

    krb5_get_init_creds_opt* options = nullptr;
    library.require(krb5_get_init_creds_opt_alloc(library.get(), &options), failed);
    const auto owned_options = library.own(options, krb5_get_init_creds_opt_free);
    krb5_get_init_creds_opt_set_forwardable(options, 1);  // constrained delegation needs it
    library.require(krb5_get_init_creds_opt_set_out_ccache(library.get(), options, cache), failed);

    // Active Directory lets an account log in under its own name, and seldom under a service name.
    krb5_creds granted{};
    krb5_error_code outcome = KRB5KDC_ERR_C_PRINCIPAL_UNKNOWN;
    for (const std::string& name : account.empty() ? std::span(names_) : std::span(&account, 1)) {
        outcome = krb5_get_init_creds_keytab(library.get(), &granted, library.parse(name).get(), file.get(), 0, nullptr,
                                             options);
        if (outcome != KRB5KDC_ERR_C_PRINCIPAL_UNKNOWN) {
            break;
        }
    }
    library.require(outcome, failed);
    const auto owned_grant = library.own(&granted, krb5_free_cred_contents);
    const auto seconds = [](krb5_timestamp time) { return std::chrono::seconds(static_cast<uint32_t>(time)); };
    ticket.account = library.name_of(granted.client);
    ticket.lifetime = seconds(granted.times.endtime) - seconds(granted.times.authtime);
    ticket.clock_lead = std::chrono::seconds(std::time(nullptr)) - seconds(granted.times.authtime);
    return ticket;
}

}  // namespace scd::kerberos
