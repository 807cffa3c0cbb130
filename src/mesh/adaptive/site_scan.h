// Sixteen places that a fan's centre might take, weighed all at once with one in each lane. Each keeps the heights that
// are still open to it. Every loop gives the same bits at every vector width.
#pragma once

#include <array>
#include <cstdint>

#include "mesh/adaptive/fan.h"
#include "mesh/adaptive/plan.h"
#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

/// Where the sites go: on the two ends of an edge, and in a square pattern around its middle.
struct SiteLayout {
    Point first_end;
    Point second_end;
    Box limits;        ///< Sites outside are moved onto it.
    Interval heights;  ///< Before any sample is heard.
};

struct Sites {
    static constexpr int count = 16;
    static constexpr int none = -1;
    static constexpr int only_with_slivers = -2;
    static constexpr int folded = 1 << 30;

    alignas(64) std::array<std::int32_t, count> places;   ///< As from `pair_of`.
    alignas(64) std::array<std::int32_t, count> slivers;  ///< In its fan, or `folded`.
    alignas(64) std::array<float, count> low;
    alignas(64) std::array<float, count> high;
    int most_slivers;  ///< A site with more is not chosen.

    Interval heights(int site) const { return {low[site], high[site]}; }
    Point point(int site) const { return point_at(places[site], heights(site).middle()); }
};

/// Lays the sites out, with no sliver allowed, and hears each one's own sample and those of the edge's ends, which
/// became vertices because they stand out. Returns as `hear_witnesses` does, or `Sites::only_with_slivers` if some
/// have room but all make slivers.
int open_sites(Sites& sites, const SiteLayout& layout, const Samples& samples, const Plan& plan, const Ring& ring,
               float bound);

/// Leaves each site the heights that keep two samples within `bound`, and drops the site `tried`, if any. Returns the
/// one with the most room, or `Sites::none`.
int hear_witnesses(Sites& sites, const Ring& ring, const std::array<Point, 2>& witnesses, float bound, int tried);

}  // namespace terrabake::adaptive
