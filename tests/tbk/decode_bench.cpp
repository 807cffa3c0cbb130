// decode_bench FILE.tbk: the reader's processor time, from bytes in memory to finished buffers, and prints JSON.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <exception>

#include "core/file_bytes.h"
#include "core/geometry.h"
#include "tbk/decode/geometry.h"
#include "tbk/section_table.h"
#include "terrabake/tbk.h"

namespace terrabake {
namespace {

constexpr std::size_t runs = 11;

// `measure` returns when it began, so that it can prepare first.
template <class Measure>
double median_seconds(Measure measure) {
    std::array<double, runs> seconds{};
    for (double& run : seconds) {
        const auto start = measure();
        run = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    std::sort(seconds.begin(), seconds.end());
    return seconds[runs / 2];
}

void report(const char* path) {
    const std::vector<std::byte> file = read_file_bytes(path, tbk::max_decoded_bytes);
    TbkSummary summary;
    const auto triangles = static_cast<double>(triangle_count(decode_tbk(file, &summary).geometry));
    const double geometry = median_seconds([&] {
        tbk::Container container(file, tbk::is_known);
        const auto start = std::clock();
        tbk::read_geometry(container);
        return start;
    });
    const double whole = median_seconds([&] {
        const auto start = std::clock();
        decode_tbk(file);
        return start;
    });
    fmt::print(R"({{"triangles": {:.0f}, "bytes_per_triangle": {:.3f}, "triangles_per_second": {:.0f}, )"
               R"("geometry_seconds": {:.6f}, "file_seconds": {:.6f}}})"
               "\n",
               triangles, static_cast<double>(summary.geometry_bytes) / triangles, triangles / geometry, geometry,
               whole);
}

}  // namespace
}  // namespace terrabake

int main(int argc, char** argv) {
    try {
        if (argc != 2) throw terrabake::Error("usage: decode_bench FILE.tbk");
        terrabake::report(argv[1]);
        return 0;
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        std::fputc('\n', stderr);
        return 1;
    }
}
