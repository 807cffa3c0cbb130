#include "read/netcdf.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/units.h"
#include "read/companions.h"
#include "read/coordinate_system.h"
#include "read/formats.h"
#include "read/gdal_dataset.h"
#include "read/hdf5.h"
#include "read/path_screen.h"

namespace terrabake {
namespace {

constexpr std::size_t longest_netcdf_header = 16 << 20;

// The header of "The NetCDF File Format" in its classic, 64-bit offset and 64-bit data versions.
class ClassicHeader {
public:
    explicit ClassicHeader(Bytes head) : head_(head), version_(big_endian_at(head, 3, 1)) {}

    // In floating point, where no claim can overflow.
    double file_bytes() {
        const auto records = static_cast<double>(count());
        const bool is_streamed = records == 0xFFFFFFFF || records > 1e19;
        std::vector<std::uint64_t> dimensions;
        for (std::uint64_t left = list(); left > 0; --left) {
            skip(count());
            dimensions.push_back(count());
        }
        skip_attributes();
        double end = 0;
        double end_of_first_record = 0;
        double record_bytes = 0;
        for (std::uint64_t left = list(); left > 0; --left) {
            skip(count());
            bool is_record = false;
            double bytes = 1;
            for (std::uint64_t rank = count(); rank > 0; --rank) {
                const std::uint64_t dimension = count();
                if (dimension >= dimensions.size()) refuse_damaged("its header is not valid");
                is_record |= dimensions[dimension] == 0;
                bytes *= static_cast<double>(std::max<std::uint64_t>(dimensions[dimension], 1));
            }
            skip_attributes();
            bytes *= static_cast<double>(type_bytes());
            count();
            double& furthest = is_record ? end_of_first_record : end;
            furthest = std::max(furthest, static_cast<double>(number(version_ == 1 ? 4 : 8)) + bytes);
            if (is_record) record_bytes += bytes;
        }
        // Padding between records is left out, so that no sound file can fall short.
        return records == 0 || is_streamed ? end : std::max(end, end_of_first_record + (records - 1) * record_bytes);
    }

    /// Of the header itself, once `file_bytes` has read it.
    std::uint64_t length() const { return offset_; }

private:
    std::uint64_t number(int bytes) {
        std::uint64_t value = 0;
        for (; bytes > 0; bytes -= 4, offset_ += 4) value = value << 32 | big_endian_at(head_, offset_, 4);
        return value;
    }
    std::uint64_t count() { return number(version_ == 5 ? 8 : 4); }
    std::uint64_t list() {
        number(4);
        return count();
    }
    void skip(std::uint64_t items, std::uint64_t item_bytes = 1) {
        offset_ += (part_of(head_, offset_, items).size() * item_bytes + 3) / 4 * 4;
    }
    std::uint64_t type_bytes() {
        constexpr std::array<std::uint64_t, 11> sizes{1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
        const std::uint64_t type = number(4);
        if (type < 1 || type > sizes.size()) refuse_damaged("its header is not valid");
        return sizes.at(type - 1);
    }
    void skip_attributes() {
        for (std::uint64_t left = list(); left > 0; --left) {
            skip(count());
            const std::uint64_t item_bytes = type_bytes();
            skip(count(), item_bytes);
        }
    }

    Bytes head_;
    std::uint32_t version_;
    std::uint64_t offset_ = 4;
};

// GDAL's interface to arrays of any rank.
struct ArrayLibrary {
    using Handle = GdalLibrary::Handle;

    ArrayLibrary() {
        TERRABAKE_BIND_GDAL(*this, GDALDatasetGetRootGroup);
        TERRABAKE_BIND_GDAL(*this, GDALGroupOpenMDArrayFromFullname);
        TERRABAKE_BIND_GDAL(*this, GDALGroupRelease);
        TERRABAKE_BIND_GDAL(*this, GDALMDArrayGetDimensions);
        TERRABAKE_BIND_GDAL(*this, GDALMDArrayGetUnit);
        TERRABAKE_BIND_GDAL(*this, GDALMDArrayRelease);
        TERRABAKE_BIND_GDAL(*this, GDALDimensionGetName);
        TERRABAKE_BIND_GDAL(*this, GDALDimensionGetIndexingVariable);
        TERRABAKE_BIND_GDAL(*this, GDALReleaseDimensions);
    }

    Handle (*GDALDatasetGetRootGroup)(Handle dataset){};
    Handle (*GDALGroupOpenMDArrayFromFullname)(Handle group, const char* name, GdalLibrary::Strings options){};
    void (*GDALGroupRelease)(Handle group){};
    Handle* (*GDALMDArrayGetDimensions)(Handle array, std::size_t* count){};
    const char* (*GDALMDArrayGetUnit)(Handle array){};
    void (*GDALMDArrayRelease)(Handle array){};
    const char* (*GDALDimensionGetName)(Handle dimension){};
    Handle (*GDALDimensionGetIndexingVariable)(Handle dimension){};
    void (*GDALReleaseDimensions)(Handle* dimensions, std::size_t count){};
};

struct NetcdfDimension {
    std::string name;
    std::string unit;

    NetcdfDimension(const ArrayLibrary& arrays, GdalLibrary::Handle dimension)
        : name(lower_case(arrays.GDALDimensionGetName(dimension))) {
        const GdalOwner values(arrays.GDALDimensionGetIndexingVariable(dimension), arrays.GDALMDArrayRelease);
        if (values) unit = lower_case(arrays.GDALMDArrayGetUnit(values.get()));
    }

    bool is_longitude() const { return is_one_of(name, {"lon", "long", "longitude"}) || has_degrees("e", "east"); }
    bool is_latitude() const { return is_one_of(name, {"lat", "latitude"}) || has_degrees("n", "north"); }
    bool has_degrees(std::string_view letter, std::string_view word) const {
        const std::string_view last = std::string_view(unit).substr(unit.find_last_of("_ ") + 1);
        return unit.starts_with("degree") && (last == letter || last == word);
    }
};

}  // namespace

bool is_netcdf(std::string_view head) {
    return head.starts_with("CDF\x01") || head.starts_with("CDF\x02") || head.starts_with("CDF\x05") ||
           head.starts_with("\x89HDF\r\n\x1A\n");
}

void check_netcdf(const std::filesystem::path& path) {
    if (!head_of(path).starts_with("CDF")) return check_hdf5(path);
    // The library reads zeros past the end.
    const std::string head = head_of(path, longest_netcdf_header);
    const auto bytes = static_cast<double>(std::filesystem::file_size(path));
    ClassicHeader header(std::as_bytes(std::span(head)));
    if (!(header.file_bytes() <= bytes)) refuse_cut_file();
    PathScreen screen;
    screen.feed(std::string_view(head).substr(0, header.length()));
    screen.check();
}

NetcdfAxes netcdf_axes(const std::filesystem::path& path, const std::string& variable) {
    constexpr unsigned open_arrays = 0x10;
    const GdalLibrary& gdal = load_gdal();
    const GdalSession session;
    const ArrayLibrary arrays;
    const GdalOwner file(
        gdal.GDALOpenEx(name_for_gdal(path).c_str(), open_arrays, netcdf_driver.data(), nullptr, nullptr),
        gdal.GDALClose);
    const GdalOwner root(file ? arrays.GDALDatasetGetRootGroup(file.get()) : nullptr, arrays.GDALGroupRelease);
    const std::string name = variable.starts_with('/') ? variable : '/' + variable;
    const GdalOwner grid(root ? arrays.GDALGroupOpenMDArrayFromFullname(root.get(), name.c_str(), nullptr) : nullptr,
                         arrays.GDALMDArrayRelease);
    if (!grid) return {};
    std::size_t rank = 0;
    GdalLibrary::Handle* handles = arrays.GDALMDArrayGetDimensions(grid.get(), &rank);
    std::vector<NetcdfDimension> dimensions;
    for (GdalLibrary::Handle handle : std::span(handles, rank)) dimensions.emplace_back(arrays, handle);
    arrays.GDALReleaseDimensions(handles, rank);
    if (rank < 2) return {};

    const NetcdfDimension& across = dimensions[rank - 1];
    const NetcdfDimension& down = dimensions[rank - 2];
    const bool is_transposed =
        (down.is_longitude() && across.is_latitude()) || (down.name == "x" && across.name == "y");
    const NetcdfDimension& eastward = is_transposed ? down : across;
    const std::optional<double> metres = metres_in_unit(eastward.unit);
    return {is_transposed, eastward.is_longitude() && !metres, metres};
}

double classic_netcdf_bytes(Bytes head) {
    return ClassicHeader(head).file_bytes();
}

}  // namespace terrabake
