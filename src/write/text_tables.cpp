// The exports that are text: OBJ and CSV.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

#include "core/geometry.h"
#include "core/grass_pose.h"
#include "write/exports.h"
#include "write/weld.h"

namespace terrabake {
namespace {

constexpr int obj_digits = 9;

template <class Number, class... Format>
void append_number(std::string& text, Number number, Format... format) {
    std::array<char, 32> digits;
    // Adding zero turns -0 into 0.
    const char* end = std::to_chars(digits.begin(), digits.end(), number + Number{0}, format...).ptr;
    text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void append_vector(std::string& text, std::string_view keyword, const glm::dvec3& vector) {
    text += keyword;
    for (int axis = 0; axis < 3; ++axis) {
        text += ' ';
        append_number(text, vector[axis], std::chars_format::general, obj_digits);
    }
    text += '\n';
}

// Writes what `append(text, i)` gives for each i in order. Blocks are formatted in parallel, a few at a time.
template <class Append>
void write_items(std::ostream& out, std::size_t count, std::size_t items_per_block, Append append) {
    std::array<std::string, 16> blocks;
    for (std::size_t first = 0; first < count && out; first += blocks.size() * items_per_block) {
        tbb::parallel_for(std::size_t{0}, blocks.size(), [&](std::size_t block) {
            std::string text = std::move(blocks[block]);
            text.clear();
            const std::size_t begin = first + block * items_per_block;
            for (std::size_t i = begin; i < std::min(count, begin + items_per_block); ++i) append(text, i);
            blocks[block] = std::move(text);
        });
        for (const std::string& text : blocks) out << text;
    }
}

constexpr std::size_t lines_per_block = 4096;

}  // namespace

void write_obj(std::ostream& out, const Terrain& terrain) {
    const Geometry& geometry = terrain.geometry;
    // Positions are welded apart from normals, so that a solid stays closed along its creases.
    const Weld positions = weld_vertices(geometry, WeldBy::position);
    const Weld normals = weld_vertices(geometry, WeldBy::position_and_normal);

    out << "# terrabake: metres, Y up\n";
    write_items(out, positions.vertex_of.size(), lines_per_block, [&](std::string& text, std::size_t i) {
        append_vector(text, "v", to_metres(geometry.lattice, geometry.vertices[positions.vertex_of[i]].position));
    });
    write_items(out, normals.vertex_of.size(), lines_per_block, [&](std::string& text, std::size_t i) {
        append_vector(text, "vn", decode_normal(geometry.vertices[normals.vertex_of[i]].normal));
    });
    write_items(out, geometry.chunks.size(), 1, [&](std::string& text, std::size_t i) {
        for_each_triangle(geometry, geometry.chunks[i], [&](const Triangle& triangle) {
            text += 'f';
            for (const std::uint32_t vertex : triangle) {
                text += ' ';
                append_number(text, positions.number_of[vertex] + 1);
                text += "//";
                append_number(text, normals.number_of[vertex] + 1);
            }
            text += '\n';
        });
    });
}

void write_csv(std::ostream& out, const Terrain& terrain) {
    const Grass& grass = terrain.grass;
    out << "x,y,z,qx,qy,qz,qw,scale,r,g,b\n";
    write_items(out, grass.instances.size(), lines_per_block, [&](std::string& text, std::size_t i) {
        const auto [position, rotation, scale] = pose_of(grass, grass.instances[i]);
        for (const float value :
             {position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w, scale}) {
            append_number(text, value);
            text += ',';
        }
        for (const unsigned channel : grass.instances[i].colour) {
            append_number(text, channel);
            text += ',';
        }
        text.back() = '\n';
    });
}

}  // namespace terrabake
