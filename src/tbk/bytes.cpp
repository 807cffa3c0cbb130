#include "tbk/bytes.h"

#include <string>

#include "terrabake/error.h"

namespace terrabake::tbk {

void damaged(std::string_view cause) {
    throw Error("the file is damaged: " + std::string(cause) + "; copy or bake it again");
}

std::span<std::byte> ByteWriter::grow(std::size_t count) {
    bytes_.resize(bytes_.size() + count);
    return std::span(bytes_).last(count);
}

}  // namespace terrabake::tbk
