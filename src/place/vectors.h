// GeoJSON, GPX, KML, GeoPackage and shapefiles, in any coordinate system. Errors name the file.
#pragma once

#include <filesystem>
#include <vector>

#include "core/features.h"
#include "core/model_frame.h"
#include "core/remarks.h"
#include "place/map_box.h"

namespace terrabake {

/// Warns if nothing in the file lies on the model. Where the source has no place on Earth, the file's coordinates are
/// taken as the source's own.
Features read_features(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks);

/// The file's polygons or, if it has none, its closed lines. Throws Error if none of them lies on the model.
std::vector<Features::Polygon> read_outline(const std::filesystem::path& path, const ModelFrame& frame,
                                            Remarks& remarks);

/// The box round those polygons on a source's grid, before there is a model.
MapBox outline_box(const std::filesystem::path& path, const MapExtent& source, Source::Kind kind);

}  // namespace terrabake
