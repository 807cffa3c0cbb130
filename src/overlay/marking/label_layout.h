#pragma once

#include <cstddef>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "overlay/marking/plane.h"
#include "overlay/marking/surface.h"
#include "terrabake/terrain.h"

namespace terrabake::marking {

/// Finds room for one label after another. None touches the ground, however it turns, and none overlaps another in the
/// default view. No layout suits every view, so overlaps from above and from other sides are only kept few.
class LabelLayout {
public:
    struct Place {
        double top;  ///< The y at which the stem ends.
        Box plate;
    };

    LabelLayout(const Terrain& terrain, const Surface& surface, double em);

    /// Chooses a stem and one of `plates`, which are in ems from its top, and says whether there was room. The first
    /// plate is preferred.
    bool add(const glm::dvec3& foot, std::span<const Box> plates);

    /// Lets each label choose again, now that it can make way for those that came after it.
    void untangle();

    /// Of the labels that had room, in their order.
    const Place& place(std::size_t label) const { return labels_[label].place; }

private:
    struct Eye {
        glm::dmat4 view;
        bool has_perspective;
        double weight;  ///< What an overlap costs in this view.
    };

    /// A label as one eye sees it.
    struct Seen {
        Box plate;
        Box text;
        Box stem;
        Box dot;
        double distance;  ///< From the eye, over the ground.
    };

    struct Label {
        glm::dvec3 foot;
        std::vector<Place> lowest;  ///< For each plate, its shortest stem.
        Place place{};
        std::vector<Seen> seen;  ///< For each eye.
    };

    bool choose(Label& label) const;
    double crowding(const Label& label, const Place& place, double limit) const;
    Seen see(const Eye& eye, const glm::dvec3& foot, const Place& place) const;
    double highest_within(const glm::dvec3& foot, double radius) const;
    double hidden_share(const glm::dvec3& foot, const Place& place) const;

    const Surface& surface_;
    double em_;
    double summit_;
    std::vector<Eye> eyes_;  ///< The first is the default view.
    std::vector<Label> labels_;
};

}  // namespace terrabake::marking
