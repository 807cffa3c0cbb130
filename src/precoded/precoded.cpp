#include "precoded/precoded.h"

#include <cstdint>
#include <memory>
#include <span>

#include "precoded/fields.h"
#include "tbk/stored_form.h"

namespace terrabake {
namespace {

/// The count of records, and then the records.
const std::uint64_t precoded_words[] = {
#if __has_include("precoded_patterns.inc")
#include "precoded_patterns.inc"
#else
    0
#endif
};

}  // namespace

bool take_precoded_pattern(MaterialLayer& material) {
    tbk::ByteReader table(std::as_bytes(std::span(precoded_words)));
    for (auto records = table.next<std::uint32_t>(); records > 0; --records) {
        const auto pattern = table.next<std::uint32_t>();
        const auto bump = table.next<float>();
        tbk::ByteReader in(table.take_list());
        if (pattern != material.pattern || bump != material.bump) continue;
        for (Texture* texture : {&material.layer.colour, &material.layer.normal}) {
            const auto form = std::make_shared<StoredForm::Content>();
            transfer_precoded(in, *texture, *form);
            texture->stored.content = form;
        }
        return true;
    }
    return false;
}

}  // namespace terrabake
