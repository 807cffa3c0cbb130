// Every type of section. To add one, write a file in sections/ and give it a row here.
//
// Such a file has a struct with three static functions. They stand in a header so that the reader links no encoder.
//
//     const char* fault(const Terrain&)                 what is wrong with its part of a terrain, or null
//     void store(const Terrain&, SectionType, Plan&)    plans its sections, or none where the terrain lacks the part
//     void load(Container&, SectionType, Terrain&)      called in the order of the rows, even if the file has none
#pragma once

#include <optional>
#include <tuple>

#include "tbk/sections/contours.h"
#include "tbk/sections/description.h"
#include "tbk/sections/drape.h"
#include "tbk/sections/geometry.h"
#include "tbk/sections/grass.h"
#include "tbk/sections/grass_cover.h"
#include "tbk/sections/layer_textures.h"
#include "tbk/sections/look.h"
#include "tbk/sections/maps.h"
#include "tbk/sections/markings.h"
#include "tbk/sections/place.h"
#include "tbk/sections/roughness.h"
#include "tbk/sections/species.h"
#include "tbk/sections/tile.h"
#include "tbk/sections/upper_layers.h"
#include "tbk/sections/vertex_occlusion.h"
#include "tbk/sections/vertex_weights.h"
#include "tbk/sections/water.h"
#include "tbk/world_index.h"
#include "terrabake/tbk.h"

namespace terrabake::tbk {

struct SectionKind {
    SectionType type;
    std::uint32_t first_version;
    IfUnknown if_unknown;
    std::uint64_t TbkSummary::*counted_in;
};

/// For a type that the row before it sees to, or the reader itself.
struct WithRowAbove {
    static const char* fault(const Terrain&) { return nullptr; }
    static void store(const Terrain&, SectionType, Plan&) {}
    static void load(Container&, SectionType, Terrain&) {}
};

template <class Part>
struct Row : SectionKind, Part {};

inline constexpr std::tuple section_table{
    Row<DescriptionPart>{{section_type("INFO"), 1, IfUnknown::refuse, nullptr}, {}},
    Row<UpperLayersPart>{{section_type("UPPR"), 2, IfUnknown::refuse, nullptr}, {}},
    Row<TilePart>{{section_type("TILE"), 2, IfUnknown::refuse, nullptr}, {}},
    Row<WithRowAbove>{{world_section, 2, IfUnknown::refuse, nullptr}, {}},
    Row<LookPart>{{section_type("LOOK"), 2, IfUnknown::skip, nullptr}, {}},
    Row<PlacePart>{{section_type("PLAC"), 1, IfUnknown::skip, nullptr}, {}},
    Row<GeometryPart>{{chunk_list_section, 1, IfUnknown::refuse, &TbkSummary::geometry_bytes}, {}},
    Row<WithRowAbove>{{normals_section, 1, IfUnknown::refuse, &TbkSummary::geometry_bytes}, {}},
    Row<WithRowAbove>{{chunk_section, 1, IfUnknown::refuse, &TbkSummary::geometry_bytes}, {}},
    Row<MapsPart>{{section_type("MAPS"), 1, IfUnknown::refuse, &TbkSummary::map_bytes}, {}},
    Row<WithRowAbove>{{surface_section, 2, IfUnknown::refuse, &TbkSummary::map_bytes}, {}},
    Row<VertexWeightsPart>{{section_type("WGHT"), 1, IfUnknown::refuse, &TbkSummary::map_bytes}, {}},
    Row<WithRowAbove>{{upper_vertex_weights_section, 2, IfUnknown::refuse, &TbkSummary::map_bytes}, {}},
    Row<VertexOcclusionPart>{{section_type("VOCC"), 1, IfUnknown::skip, &TbkSummary::map_bytes}, {}},
    Row<LayerTexturesPart>{{section_type("LCOL"), 1, IfUnknown::skip, &TbkSummary::texture_bytes}, {}},
    Row<WithRowAbove>{{layer_normal_section, 1, IfUnknown::skip, &TbkSummary::texture_bytes}, {}},
    Row<RoughnessPart>{{section_type("LRGH"), 1, IfUnknown::skip, &TbkSummary::texture_bytes}, {}},
    Row<GrassPart>{{section_type("TUFT"), 1, IfUnknown::skip, &TbkSummary::grass_bytes}, {}},
    Row<WithRowAbove>{{tuft_texture_section, 1, IfUnknown::skip, &TbkSummary::grass_bytes}, {}},
    Row<WithRowAbove>{{instances_section, 1, IfUnknown::skip, &TbkSummary::grass_bytes}, {}},
    Row<GrassCoverPart>{{section_type("GCOV"), 2, IfUnknown::skip, &TbkSummary::grass_bytes}, {}},
    Row<ScatterPart>{{section_type("SPEC"), 2, IfUnknown::skip, &TbkSummary::grass_bytes}, {}},
    Row<WithRowAbove>{{species_texture_section, 2, IfUnknown::skip, &TbkSummary::grass_bytes}, {}},
    Row<WithRowAbove>{{species_instances_section, 2, IfUnknown::skip, &TbkSummary::grass_bytes}, {}},
    Row<WaterPart>{{section_type("WATR"), 2, IfUnknown::skip, &TbkSummary::overlay_bytes}, {}},
    Row<DrapePart>{{section_type("DRAP"), 2, IfUnknown::skip, &TbkSummary::overlay_bytes}, {}},
    Row<ContoursPart>{{section_type("CONT"), 2, IfUnknown::skip, &TbkSummary::overlay_bytes}, {}},
    Row<MarkingsPart>{{section_type("MARK"), 2, IfUnknown::skip, &TbkSummary::overlay_bytes}, {}},
};

/// Zeros that no reader opens. See `pad_to_expansion_limit`.
inline constexpr SectionType padding_section = section_type("FILL");

void for_each_row(auto visit) {
    std::apply([&](const auto&... row) { (visit(row), ...); }, section_table);
}

std::optional<SectionKind> kind_of(SectionType type);
bool is_known(SectionType type, std::uint32_t version);

/// Each section counts with its table entry.
TbkSummary summarise(std::span<const TableEntry> table, std::uint32_t version);

}  // namespace terrabake::tbk
