// tinyobjloader turns bad numbers into zeros, drops the vertex behind a byte-order mark, and refuses comments after
// data and continued lines. So it is fed one checked and tidied statement at a time, which also gives every error its
// line. Its callback interface is used, as its own triangulation loses faces.
#include "read/obj.h"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <istream>
#include <streambuf>
#include <type_traits>

#include "core/limits.h"
#include "core/units.h"
#include "read/polygon.h"
#include "read/text.h"

namespace terrabake {
namespace {

static_assert(std::is_same_v<tinyobj::real_t, double>, "survey coordinates need tinyobjloader's double build");

// Far past any real coordinate, yet safe to cube and to hold in a float.
constexpr double largest_coordinate = 1e15;

class ObjStatements : public std::streambuf {
public:
    ObjStatements(Bytes file, ObjParts parts, ObjContent& obj) : lines_(file), parts_(parts), obj_(obj) {}

    const TextLines& lines() const { return lines_; }

private:
    int_type underflow() override {
        statement_.clear();
        while (statement_.empty()) {
            const std::optional<std::string_view> line = lines_.next();
            if (!line) return traits_type::eof();
            tidy(*line);
        }
        statement_ += '\n';
        setg(statement_.data(), statement_.data(), statement_.data() + statement_.size());
        return statement_.front();
    }

    static std::string_view without_comment(std::string_view line) {
        line = line.substr(0, line.find('#'));
        return line.substr(0, line.find_last_not_of(" \t") + 1);
    }

    std::string_view with_continuations(std::string_view line) {
        if (!line.ends_with('\\')) return line;
        joined_ = line;
        while (joined_.ends_with('\\')) {
            joined_.back() = ' ';
            joined_ += without_comment(lines_.next().value_or(""));
        }
        return joined_;
    }

    // From the whole line, since 3ds Max puts a # in its materials' names.
    void note_materials(std::string_view line) {
        const std::string keyword = lower_case(take_word(line));
        if (keyword == "usemtl")
            obj_.material_runs.push_back({std::string(trimmed(line)), obj_.corner_positions.size()});
        if (keyword == "mtllib") obj_.libraries.emplace_back(trimmed(line));
    }

    void tidy(std::string_view line) {
        if (parts_ == ObjParts::all) note_materials(line);
        line = without_comment(line);
        const std::string keyword = lower_case(take_word(line));
        // A name may end in a backslash, and must not swallow the vertex on the next line.
        if (keyword.empty() || keyword == "o" || keyword == "g" || keyword == "usemtl" || keyword == "mtllib") return;
        line = with_continuations(line);
        if (keyword == "v" || (keyword == "vn" && parts_ == ObjParts::all)) {
            copy_numbers(keyword, line, 3, 3);
        } else if (keyword == "vt" && parts_ == ObjParts::all) {
            copy_numbers(keyword, line, 1, 2);
        } else if (keyword == "f") {
            copy_corners(line);
        } else if (!is_other_keyword(keyword)) {
            lines_.refuse(
                fmt::format("{} begins no OBJ statement; correct it or export the file again", quoted_word(keyword)));
        }
    }

    // Exporters add statements of their own. But to pass over a mangled vertex would shift every later index.
    static bool is_other_keyword(std::string_view keyword) {
        return std::all_of(keyword.begin(), keyword.end(), [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; });
    }

    void copy_numbers(std::string_view keyword, std::string_view line, int least, int most) {
        statement_ = keyword;
        for (int i = 0; i < most; ++i) {
            const std::string_view word = take_word(line);
            if (word.empty() && i >= least) return;
            if (word.empty()) lines_.refuse("a coordinate is missing; complete the line or export the file again");
            if (!(std::abs(lines_.to_number(word)) <= largest_coordinate)) {
                lines_.refuse(
                    fmt::format("{} is no usable coordinate; correct it or remove that vertex", quoted_word(word)));
            }
            (statement_ += ' ') += word;
        }
    }

    void copy_corners(std::string_view line) {
        statement_ += 'f';
        std::size_t corners = 0;
        for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
            if (++corners > limits::obj_face_corners) {
                lines_.refuse(fmt::format("the face is past the limit of {} corners; triangulate it when exporting",
                                          limits::obj_face_corners));
            }
            word = word.substr(0, word.find_last_not_of('/') + 1);
            check_corner(word);
            (statement_ += ' ') += parts_ == ObjParts::all ? word : word.substr(0, word.find('/'));
        }
        if (corners < 3) lines_.refuse("a face needs 3 corners or more; complete the line or export the file again");
    }

    void check_corner(std::string_view corner) const {
        const char* next = corner.data();
        const char* end = next + corner.size();
        for (int part = 0; part < 3; ++part) {
            int index = 0;
            const auto [after, failure] = std::from_chars(next, end, index);
            if (failure != std::errc() && (part != 1 || after != next)) break;
            if (part == 0 && index == 0)
                lines_.refuse("there is no vertex 0, since OBJ counts from 1; correct the face");
            if (after == end) return;
            if (*after != '/') break;
            next = after + 1;
        }
        lines_.refuse(
            fmt::format("{} is no corner of a face; write whole numbers, as in 7 or 7/2/7", quoted_word(corner)));
    }

    TextLines lines_;
    ObjParts parts_;
    ObjContent& obj_;
    std::string joined_;
    std::string statement_;
};

// Resolves references to one list. A face may come before what it names, so those are checked at the end.
class ObjReferences {
public:
    explicit ObjReferences(const char* noun) : noun_(noun) {}

    std::uint32_t resolve(int index, std::size_t count, std::size_t line) {
        if (index == 0) return no_obj_index;
        const std::int64_t resolved = index > 0 ? index - 1 : static_cast<std::int64_t>(count) + index;
        if (resolved < 0) refuse({index, line}, count);
        if (resolved >= static_cast<std::int64_t>(count) && (ahead_.empty() || index > ahead_.back().index)) {
            ahead_.push_back({index, line});
        }
        return static_cast<std::uint32_t>(resolved);
    }

    void check(std::size_t count) const {
        for (const Reference& reference : ahead_) {
            if (static_cast<std::size_t>(reference.index) > count) refuse(reference, count);
        }
    }

private:
    struct Reference {
        int index;
        std::size_t line;
    };

    [[noreturn]] void refuse(const Reference& reference, std::size_t count) const {
        refuse_line(reference.line, fmt::format("{} {} is out of range, as there are {}; export the file again", noun_,
                                                reference.index, count));
    }

    const char* noun_;
    std::vector<Reference> ahead_;
};

class ObjParser {
public:
    ObjParser(Bytes file, ObjParts parts) : statements_(file, parts, obj_), parts_(parts) {}

    ObjContent parse() && {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, double x, double y, double z, double) {
            of(self).add_position({x, y, z});
        };
        callbacks.normal_cb = [](void* self, double x, double y, double z) {
            of(self).obj_.normals.emplace_back(x, y, z);
        };
        callbacks.texcoord_cb = [](void* self, double u, double v, double) { of(self).obj_.uvs.emplace_back(u, v); };
        callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            of(self).add_face({corners, static_cast<std::size_t>(count)});
        };
        std::istream stream(&statements_);
        stream.exceptions(std::ios::badbit);
        tinyobj::LoadObjWithCallback(stream, callbacks, this);

        positions_.check(obj_.positions.size());
        uvs_.check(obj_.uvs.size());
        normals_.check(obj_.normals.size());
        if (face_sizes_.empty()) {
            throw Error(obj_.positions.empty() ? "it holds no OBJ vertices or faces; export the mesh again"
                                               : "it has vertices but no faces; export a mesh rather than points");
        }
        obj_.triangles.reserve(triangle_count_);
        PolygonCutter cutter;
        std::vector<glm::dvec3> polygon;
        std::uint32_t first = 0;
        for (const std::uint32_t size : face_sizes_) {
            polygon.clear();
            for (std::uint32_t i = 0; i < size; ++i)
                polygon.push_back(obj_.positions[obj_.corner_positions[first + i]]);
            for (const auto& [a, b, c] : cutter.cut(polygon))
                obj_.triangles.push_back({first + a, first + b, first + c});
            first += size;
        }
        return std::move(obj_);
    }

private:
    static ObjParser& of(void* self) { return *static_cast<ObjParser*>(self); }

    void check_count(std::uint64_t count, std::uint64_t limit, const char* things) const {
        if (count <= limit) return;
        statements_.lines().refuse(
            fmt::format("the mesh is past the limit of {} {}; cut it into tiles", limit, things));
    }

    void add_position(const glm::dvec3& position) {
        check_count(obj_.positions.size() + 1, limits::obj_vertices, "vertices");
        // tinyobjloader's own arithmetic overflows on hundreds of digits, and on a zero with a huge exponent.
        if (!std::isfinite(position.x + position.y + position.z)) {
            statements_.lines().refuse("a coordinate has too many digits; export the file again");
        }
        obj_.positions.push_back(position);
    }

    void add_face(std::span<const tinyobj::index_t> corners) {
        triangle_count_ += corners.size() - 2;
        check_count(triangle_count_, limits::obj_triangles, "triangles");
        face_sizes_.push_back(static_cast<std::uint16_t>(corners.size()));
        const std::size_t line = statements_.lines().number();
        for (const tinyobj::index_t& corner : corners) {
            obj_.corner_positions.push_back(positions_.resolve(corner.vertex_index, obj_.positions.size(), line));
            if (parts_ == ObjParts::positions) continue;
            obj_.corner_uvs.push_back(uvs_.resolve(corner.texcoord_index, obj_.uvs.size(), line));
            obj_.corner_normals.push_back(normals_.resolve(corner.normal_index, obj_.normals.size(), line));
        }
    }

    ObjContent obj_;
    ObjStatements statements_;
    ObjParts parts_;
    ObjReferences positions_{"vertex"};
    ObjReferences uvs_{"texture coordinate"};
    ObjReferences normals_{"normal"};
    std::vector<std::uint16_t> face_sizes_;
    std::uint64_t triangle_count_ = 0;
};

}  // namespace

ObjContent parse_obj(Bytes file, ObjParts parts) {
    return ObjParser(file, parts).parse();
}

}  // namespace terrabake
