#include "tds_gateway/doctor/certificate.hpp"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "tds_gateway/transport/tls.hpp"

namespace scd::doctor {
namespace {

constexpr int days_of_notice = 30;

std::unique_ptr<X509, decltype(&X509_free)> read_certificate(const std::string& file) {
    const std::unique_ptr<BIO, decltype(&BIO_free)> source(BIO_new_file(file.c_str(), "r"), BIO_free);
    return {source ? PEM_read_bio_X509(source.get(), nullptr, nullptr, nullptr) : nullptr, X509_free};
}

}  // namespace

Finding check_certificate(const service::Settings& settings) {
    const std::string& file = settings.tls_certificate;
    if (file.empty()) {
        return {Verdict::Warning,
                "The gateway has no certificate that clients can check. Give --tls-cert and --tls-key."};
    }
    transport::TlsContext::server(file, settings.tls_key);
    const auto certificate = read_certificate(file);
    if (!certificate || X509_cmp_current_time(X509_get0_notBefore(certificate.get())) > 0 ||
        X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0) {
        fail("The certificate {} is not valid today. Renew it.", file);
    }
    int days = 0;
    int seconds = 0;
    ASN1_TIME_diff(&days, &seconds, nullptr, X509_get0_notAfter(certificate.get()));
    const bool soon = days < days_of_notice;
    return {soon ? Verdict::Warning : Verdict::Ok,
            fmt::format("The certificate {} has {} days left.{}", file, days, soon ? " Renew it." : "")};
}

bool certificate_covers(const std::string& file, const std::string& host) {
    const auto certificate = read_certificate(file);
    return certificate && (X509_check_host(certificate.get(), host.data(), host.size(), 0, nullptr) == 1 ||
                           X509_check_ip_asc(certificate.get(), host.c_str(), 0) == 1);
}

}  // namespace scd::doctor
