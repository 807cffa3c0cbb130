// The table is a run of records: a pattern, its bump, and a list of bytes that holds the two textures.
#pragma once

namespace terrabake {

void transfer_precoded(auto& io, auto& texture, auto& form) {
    io(texture.format, texture.width, texture.height, form.memory, form.digest);
    io.records(texture.levels, 16, [&](auto& level) { io.list(level); });
    io.list(form.picture);
}

}  // namespace terrabake
