// What every fuzz target asks: any input gives a sound result or an Error, and nothing else.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "core/heightfield.h"
#include "terrabake/error.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace terrabake::fuzz {

inline void insist(bool holds, const char* promise) {
    if (holds) return;
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
}

template <class Work>
void allowing_errors(Work work) {
    try {
        work();
    } catch (const Error& error) {
        insist(std::strlen(error.what()) > 0, "an error has a message");
    }
}

inline void insist_on_heights(const Heightfield& field) {
    insist(field.columns >= 2 && field.rows >= 2 && field.heights.size() == field.index(0, field.rows),
           "a grid is whole");
    insist(std::isnormal(field.width) && std::isnormal(field.depth), "a terrain has a size");
    insist(std::all_of(field.heights.begin(), field.heights.end(), [](float y) { return std::isfinite(y); }),
           "heights are finite");
}

/// Writes first inputs into the folder that TERRABAKE_FUZZ_SEEDS names, if it is set.
inline void write_seeds(const std::vector<std::string>& seeds) {
    const char* folder = std::getenv("TERRABAKE_FUZZ_SEEDS");
    for (std::size_t i = 0; folder && i < seeds.size(); ++i) {
        std::FILE* file = std::fopen((std::string(folder) + "/seed" + std::to_string(i)).c_str(), "wb");
        insist(
            file && std::fwrite(seeds[i].data(), 1, seeds[i].size(), file) == seeds[i].size() && std::fclose(file) == 0,
            "the seed folder can be written");
    }
}

}  // namespace terrabake::fuzz
