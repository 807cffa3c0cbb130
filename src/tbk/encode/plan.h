#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "tbk/encode/sections.h"

namespace terrabake::tbk {

/// The work of writing a file, gathered first so that it can be done on many threads.
struct Plan {
    using Job = std::function<std::vector<StoredSection>()>;

    std::uint32_t version = format_version;
    std::vector<Job> jobs;
    Memory memory;  ///< What the reader will claim besides the sections' contents.

    void add(SectionType type, std::size_t item, std::function<void(ByteWriter&)> write) {
        jobs.emplace_back([type, item, write = std::move(write)] {
            ByteWriter out;
            write(out);
            std::vector<StoredSection> sections;
            sections.push_back(store_section(type, item, out.finish()));
            return sections;
        });
    }

    void claim(Memory more) { memory = {memory.kept + more.kept, std::max(memory.scratch, more.scratch)}; }
};

}  // namespace terrabake::tbk
