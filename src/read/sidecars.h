// What GIS programs write beside a raster of any format: a world file, a .prj, an .aux.xml and a .msk.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/remarks.h"
#include "read/companions.h"
#include "read/raster.h"

namespace terrabake {

/// The values of an .aux.xml that bear on heights. The files that it may name are passed over.
struct AuxXml {
    struct Band {
        std::optional<double> nodata, scale, offset, metres_per_value;
    };

    std::optional<std::array<double, 6>> transform;
    std::optional<CoordinateSystem> system;
    std::map<int, Band> bands;  ///< From 0.
};

/// Both throw Error for text that is not of their kind.
AuxXml parse_aux_xml(const std::string& text);
std::array<double, 6> parse_world_file(std::string_view text);

/// As in GDAL, an .aux.xml overrides the file, and the others supply what it lacks. One that cannot be understood
/// gets a warning.
class Sidecars {
public:
    Sidecars(const std::filesystem::path& path, Remarks& remarks);

    bool give_coordinates() const { return aux_.transform || world_; }

    void apply(Raster& raster, Remarks& remarks) const;

private:
    Companions files_;
    AuxXml aux_;
    std::optional<std::array<double, 6>> world_;
};

}  // namespace terrabake
