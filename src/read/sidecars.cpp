#include "read/sidecars.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "read/gdal_dataset.h"
#include "read/text.h"

namespace terrabake {
namespace {

using XmlNode = GdalLibrary::XmlNode;

std::array<double, 6> six_numbers(std::string_view text) {
    std::array<double, 6> numbers{};
    for (double& number : numbers) {
        const std::string_view word = take_word(text);
        if (word.empty()) throw Error("it has fewer than the six numbers that place a raster");
        number = parse_decimal(word).value_or(NAN);
        if (!std::isfinite(number)) throw Error(fmt::format("{} is not a number", quoted_word(word)));
    }
    return numbers;
}

std::array<double, 6> checked_transform(const std::array<double, 6>& t) {
    if (!std::isnormal(t[1] * t[5] - t[2] * t[4])) throw Error("it gives the cells no size");
    return t;
}

std::string_view xml_text(const XmlNode* node, const char* path) {
    return load_gdal().CPLGetXMLValue(node, path, "");
}

std::optional<double> xml_number(const XmlNode* node, const char* path) {
    std::string_view text = xml_text(node, path);
    const std::string_view word = take_word(text);
    if (word.empty()) return std::nullopt;
    if (const std::optional<double> number = parse_decimal(word)) return number;
    throw Error(fmt::format("its {}, {}, is not a number", path, quoted_word(word)));
}

void read_aux_dataset(const XmlNode* dataset, AuxXml& aux) {
    std::string crs(xml_text(dataset, "SRS"));
    for (const XmlNode* node = dataset->child; node; node = node->next) {
        const std::string_view name = node->value;
        // ArcGIS's place for it.
        if (crs.empty() && name == "Metadata") crs = xml_text(node, "GeodataXform.SpatialReference.WKT");
        if (crs.empty() && name == "GeodataXform") crs = xml_text(node, "SpatialReference.WKT");
        if (name != "PAMRasterBand") continue;
        const double band = xml_number(node, "band").value_or(0);
        if (!(band >= 1 && band <= 4)) continue;
        aux.bands[static_cast<int>(band) - 1] = {xml_number(node, "NoDataValue"), xml_number(node, "Scale"),
                                                 xml_number(node, "Offset"),
                                                 metres_in_unit(xml_text(node, "UnitType"))};
    }
    if (std::string numbers(xml_text(dataset, "GeoTransform")); !numbers.empty()) {
        std::ranges::replace(numbers, ',', ' ');
        aux.transform = checked_transform(six_numbers(numbers));
    }
    if (crs.empty()) return;
    aux.system = parse_coordinate_system(crs);
    if (!aux.system) throw Error("its coordinate system is none that GDAL knows");
}

// Windows programs save text as UTF-16 too. What matters in a sidecar is ASCII.
std::string sidecar_text(const std::filesystem::path& path, std::uint64_t limit) {
    if (std::filesystem::is_empty(path)) return {};
    std::string text(text_of(read_file_bytes(path, limit)));
    for (const std::string_view mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}) {
        if (text.starts_with(mark)) text.erase(0, mark.size());
    }
    std::erase(text, '\0');
    return text;
}

template <class Parse>
void read_sidecar(const std::optional<std::filesystem::path>& path, std::uint64_t limit, Remarks& remarks,
                  Parse parse) {
    const std::string text = path ? sidecar_text(*path, limit) : "";
    if (!path || text.empty()) return;
    try {
        parse(text);
    } catch (const Error& error) {
        remarks.warnings.push_back(fmt::format("{} is not used, as {}", path_text(path->filename()), error.what()));
        if (remarks.warnings.back().find("; ") == std::string::npos) remarks.warnings.back() += "; export it again";
    }
}

}  // namespace

AuxXml parse_aux_xml(const std::string& text) {
    // Most hold only statistics, which are not worth loading GDAL for.
    const auto has = [&](const char* tag) { return text.find(tag) != std::string::npos; };
    constexpr std::array tags{"<SRS", "<WKT", "<GeoTransform", "<NoDataValue", "<Scale", "<Offset", "<UnitType"};
    if (std::ranges::none_of(tags, has)) return {};
    const GdalLibrary& gdal = load_gdal();
    const GdalSession session;
    const std::unique_ptr<XmlNode, void (*)(XmlNode*)> root(gdal.CPLParseXMLString(text.c_str()),
                                                            gdal.CPLDestroyXMLNode);
    const XmlNode* dataset = root ? gdal.CPLGetXMLNode(root.get(), "=PAMDataset") : nullptr;
    if (!dataset) throw Error("it is cut short or damaged");
    AuxXml aux;
    read_aux_dataset(dataset, aux);
    return aux;
}

std::array<double, 6> parse_world_file(std::string_view text) {
    // It places the middle of the first pixel.
    const auto [a, d, b, e, x, y] = six_numbers(text);
    return checked_transform({x - 0.5 * a - 0.5 * b, a, b, y - 0.5 * d - 0.5 * e, d, e});
}

Sidecars::Sidecars(const std::filesystem::path& path, Remarks& remarks) : files_(find_companions(path)) {
    read_sidecar(files_.aux_xml, limits::aux_xml_file_bytes, remarks,
                 [&](const std::string& text) { aux_ = parse_aux_xml(text); });
    read_sidecar(files_.world_file, limits::prj_file_bytes, remarks,
                 [&](const std::string& text) { world_ = parse_world_file(text); });
    // What GDAL writes for a raster that lies nowhere.
    constexpr std::array<double, 6> identity{0, 1, 0, 0, 0, 1};
    if (aux_.transform == identity) aux_.transform.reset();
    if (world_ == identity) world_.reset();
}

void Sidecars::apply(Raster& raster, Remarks& remarks) const {
    if (!raster.transform) raster.transform = world_;
    if (aux_.transform) raster.transform = aux_.transform;
    if (aux_.system) raster.system = aux_.system;
    if (raster.transform && (!raster.system || !raster.system->vertical_unit)) {
        const bool is_needed = !raster.system || raster.system->is_local;
        read_sidecar(files_.prj, limits::prj_file_bytes, remarks, [&](const std::string& text) {
            const std::optional<CoordinateSystem> system = parse_coordinate_system(text);
            if (is_needed && !system) throw Error("it is no coordinate system that GDAL knows");
            if (is_needed) raster.system = system;
            if (system) raster.system->vertical_unit = system->vertical_unit;
        });
    }
    raster.mask = files_.mask;

    const auto entry = aux_.bands.find(raster.band);
    if (entry == aux_.bands.end() || raster.is_packed) return;
    const AuxXml::Band& band = entry->second;
    if (band.nodata) raster.nodata_tag = band.nodata;
    if (band.scale || band.offset) {
        raster.scale = band.scale.value_or(1);
        raster.offset = band.offset.value_or(0);
    }
    if (band.metres_per_value) raster.metres_per_value = band.metres_per_value;
}

}  // namespace terrabake
