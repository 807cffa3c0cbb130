#include "platform/certificates.h"

#include "platform/windows/win32.h"

// This needs windows.h first.
#include <wincrypt.h>

namespace terrabake::platform {

std::optional<std::vector<std::string>> trusted_certificates() {
    std::vector<std::string> roots;
    if (HCERTSTORE store = CertOpenSystemStoreW(0, L"ROOT")) {
        for (PCCERT_CONTEXT root = nullptr; (root = CertEnumCertificatesInStore(store, root)) != nullptr;) {
            roots.emplace_back(reinterpret_cast<const char*>(root->pbCertEncoded), root->cbCertEncoded);
        }
        CertCloseStore(store, 0);
    }
    return roots;
}

}  // namespace terrabake::platform
