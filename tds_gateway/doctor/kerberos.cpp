#include "tds_gateway/doctor/kerberos.hpp"

#include <algorithm>
#include <filesystem>

#include "tds_gateway/service/shared_state.hpp"

namespace scd::doctor {
namespace {

using namespace kerberos;

Finding check_keytab_file(const Keytab& keytab) {
    using std::filesystem::perms;
    if ((std::filesystem::status(keytab.path()).permissions() & perms::others_read) != perms::none) {
        return {
            Verdict::Warning,
            fmt::format("Anyone on this host can read {0}, and so log in with it. Run: chmod o-r {0}", keytab.path())};
    }
    return {Verdict::Ok, fmt::format("Other users of this host cannot read the keytab {}.", keytab.path())};
}

Finding check_clock(const Ticket& ticket) {
    constexpr std::chrono::minutes allowed(5);  // Active Directory's default
    const std::chrono::seconds gap = std::chrono::abs(ticket.clock_lead);
    if (gap < std::chrono::minutes(1)) {
        return {Verdict::Ok, fmt::format("{} logs in with the keytab, and this host's clock agrees with the KDC's.",
                                         ticket.account)};
    }
    return {gap < allowed ? Verdict::Warning : Verdict::Failure,
            fmt::format("This host's clock is {} seconds {} the KDC's, and Kerberos allows 300. Set it by NTP.",
                        gap.count(), ticket.clock_lead.count() > 0 ? "ahead of" : "behind")};
}

// Clients ask for the port that they connect to.
Findings check_port(const Keytab& keytab, const std::string& listen) {
    const uint16_t port = transport::parse_address(listen, 1433).port;
    const auto has_port = [&](const std::string& name) { return name.contains(fmt::format(":{}@", port)); };
    if (std::ranges::any_of(keytab.service_names(), has_port)) {
        return {};
    }
    return {{Verdict::Warning, fmt::format("No service name has the port of --listen. Clients that connect there ask "
                                           "for MSSQLSvc/HOST:{}; register it, and add it to the keytab.",
                                           port)}};
}

Identity arrive(Account& account, const Identity& caller, const std::string& service_name) {
    const Account::Admission admission = account.admission();
    Acceptor acceptor(admission.credential, {});
    acceptor.step(Initiator(caller, service_name, {}).step({}));
    return {acceptor.caller().name, acceptor.caller().credential, admission.advice};
}

}  // namespace

Findings check_kerberos(const service::Settings& settings, const session::DirectLogin& login) {
    const Keytab keytab(settings.keytab);
    if (login.proof == session::DirectLogin::Proof::Keytab && keytab.service_names().empty()) {
        return {check_keytab_file(keytab), check_clock(keytab.log_in(login.user))};
    }
    Account account(keytab, {.delegates = !settings.warehouse.empty()});
    Findings findings = check_port(keytab, settings.listen);
    findings.push_back(check_keytab_file(keytab));
    try {
        const Ticket own = keytab.log_in();
        findings.push_back(check_clock(own));
        const Identity caller = login.proof == session::DirectLogin::Proof::TicketCache ? Identity::from_ticket_cache()
                                                                                        : Identity::from(own);
        Identity delegated;
        for (const std::string& name : keytab.service_names()) {
            delegated = arrive(account, caller, name);
            findings.push_back({Verdict::Ok, fmt::format("The KDC knows {}, and the keytab opens its tickets.", name)});
        }
        if (!settings.warehouse.empty()) {
            const service::WarehouseRoute route(settings);
            const std::string warehouse = route.service_name(route.address);
            Initiator(delegated, warehouse, {}).step({});
            findings.push_back(
                {Verdict::Ok, fmt::format("The gateway may act as {} towards {}.", caller.name, warehouse)});
        }
    } catch (const Error& error) {
        findings.push_back({Verdict::Failure, error.what()});
    }
    if (login.proof == session::DirectLogin::Proof::Keytab && !settings.warehouse.empty()) {
        findings.push_back({Verdict::Warning,
                            "The next checks log in as the gateway's own account, which needs no login "
                            "on the warehouse. To check a caller's, run kinit and give -E."});
    }
    return findings;
}

}  // namespace scd::doctor
