#include "viewer/xr/host/presenter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <glm/matrix.hpp>
#include <utility>

#include "core/units.h"

namespace terrabake::xr {
namespace {

/// Anything darker is as good as transparent on a display that adds light.
constexpr float additive_brightness_floor = 16.0F / 255;

/// Unasked, the log gets the figures of one period in so many: about one a minute.
constexpr int periods_between_log_lines = 30;

FieldOfView field_of(const XrView& eye) {
    return {eye.fov.angleLeft, eye.fov.angleRight, eye.fov.angleUp, eye.fov.angleDown};
}

FieldOfView field_of_both(const Eyes& eyes) {
    const FieldOfView a = field_of(eyes[0]);
    const FieldOfView b = field_of(eyes[1]);
    return {std::max(a.left, b.left), std::min(a.right, b.right), std::min(a.up, b.up), std::max(a.down, b.down)};
}

/// How large it is in the room, as a map's scale if it has one.
std::string size_text(const Exhibit& exhibit, float scale) {
    const auto rounded = [](double value) {
        const double step = std::pow(10.0, std::floor(std::log10(value)) - 2);
        return std::round(value / step) * step;
    };
    const std::optional<Placement>& place = exhibit.renderer.tiles().root().terrain.place;
    if (place && place->scale >= 10 * scale) {
        return "1:" + format_count(static_cast<std::uint64_t>(std::llround(rounded(place->scale / scale))));
    }
    return format_length(rounded(scale * std::max(exhibit.extent.size.x, exhibit.extent.size.z)));
}

std::optional<glm::dvec3> looked_at(const Exhibit& exhibit, const Transform& transform, const Pose& head) {
    if (exhibit.extent.largest_scale == 0) return std::nullopt;
    const glm::dmat4 from_room = glm::inverse(model_matrix(transform, exhibit.extent));
    return exhibit.renderer.tiles().point_along(from_room * glm::dvec4(head.position, 1),
                                                from_room * glm::dvec4(head.forward(), 0));
}

}  // namespace

Presenter::Presenter(const Runtime& xr, XrSystemId system, XrSession session, XrSpace space, ID3D11Device* device,
                     Terrains& terrains, const Log& log)
    : space_(space),
      terrains_(terrains),
      log_(log),
      loader_(device, terrains, log),
      display_(xr, system, session, device),
      card_pass_(device),
      gpu_timer_(device),
      room_(xr, system, session, space, log),
      anchor_(xr, session, space, log) {
    if (const std::optional<Sizing> sizing = anchor_.load()) hologram_.recall(*sizing);
}

void Presenter::keep_loading() {
    terrains_.advance();
    if (!loader_.advance()) return;
    meter_.restart();
    periods_measured_ = 0;
}

void Presenter::skip_frame() {
    hologram_.let_go();
    meter_.restart();
}

void Presenter::follow_origin(XrTime time) {
    while (!origin_changes_.empty() && origin_changes_.front().changeTime <= time) {
        const XrEventDataReferenceSpaceChangePending& change = origin_changes_.front();
        hologram_.move_origin(change.poseValid ? std::optional(from_xr(change.poseInPreviousSpace)) : std::nullopt);
        panel_.forget_place();
        origin_changes_.erase(origin_changes_.begin());
    }
}

PanelContent Presenter::panel_content() const {
    PanelContent content{terrains_.name(), "Loading…", terrains_.count() > 1};
    if (content.title.empty()) content.title = "terrabake";
    if (const Exhibit* exhibit = loader_.exhibit(); exhibit && !loader_.is_loading()) {
        content.status = transform_ ? size_text(*exhibit, transform_->scale) : "Finding its place…";
    }
    if (content.can_switch) {
        content.status = fmt::format("{} of {} · {}", terrains_.index() + 1, terrains_.count(), content.status);
    }
    if (shows_figures_) content.figures = meter_.lines();
    return content;
}

void Presenter::press(Button button) {
    if (button == Button::previous) terrains_.step(-1);
    if (button == Button::next) terrains_.step(1);
    if (button == Button::reset) hologram_.reset();
    if (button == Button::figures) shows_figures_ = !shows_figures_;
}

std::optional<Transform> Presenter::place(Senses senses, XrTime time, const Extent& extent) {
    senses.anchor = anchor_.locate(time);
    const std::optional<Transform> transform = hologram_.update(senses, extent);
    anchor_.serve(hologram_, time);
    return transform;
}

void Presenter::measure(const FrameCost& cost) {
    if (!meter_.add(cost)) return;
    if (periods_measured_++ % periods_between_log_lines != 0 && !shows_figures_) return;
    log_(fmt::format("{}: {}", loader_.exhibit()->name, fmt::join(meter_.lines(), "; ")));
}

const XrCompositionLayerBaseHeader* Presenter::draw(XrTime time, const Eyes& eyes, bool tracked, const Hands& hands,
                                                    bool display_adds_light) {
    const auto began = std::chrono::steady_clock::now();
    follow_origin(time);
    if (!first_frame_) first_frame_ = time;
    const double seconds = static_cast<double>(time - *first_frame_) * 1e-9;
    // The displays of some headsets are angled outwards, so neither eye alone tells where the head faces.
    const Pose head = between(from_xr(eyes[0].pose), from_xr(eyes[1].pose), 0.5F);
    Senses senses{seconds, head, field_of_both(eyes), tracked, hands};

    if (const std::optional<Button> button = panel_.update(head, seconds, panel_content(), senses.hands))
        press(*button);
    if (tracked) senses.surfaces = room_.update(head, time, hologram_.wants_surfaces());
    Exhibit* exhibit = loader_.exhibit();
    if (exhibit && transform_) senses.looked_at = looked_at(*exhibit, *transform_, head);
    transform_ = exhibit ? place(senses, time, exhibit->extent) : std::nullopt;
    const std::optional<Transform> transform = transform_;

    const DepthRange range =
        transform ? depth_range(head, *transform, exhibit->extent.radius()) : depth_range(head, {head}, 0);
    const std::array views{eye_view(from_xr(eyes[0].pose), field_of(eyes[0]), range),
                           eye_view(from_xr(eyes[1].pose), field_of(eyes[1]), range)};
    const viewer::Target& target = display_.acquire();
    gpu_timer_.begin_frame();
    std::vector<Card> cards;
    std::size_t triangles = 0;
    if (transform) {
        const viewer::Frame frame{.model = model_matrix(*transform, exhibit->extent),
                                  .seconds = seconds,
                                  .elapsed = seconds - std::exchange(last_drawn_, seconds),
                                  .transparent = true,
                                  .brightness_floor = display_adds_light ? additive_brightness_floor : 0};
        triangles = exhibit->renderer.draw(target, views, frame).triangles;
        for (const std::string& problem : exhibit->renderer.take_problems()) log_(problem);
        if (!hologram_.is_held()) cards = exhibit->readout.update(head, senses.hands, seconds, frame.model);
    } else {
        card_pass_.clear(target);
    }
    for (Card& card : panel_.cards(panel_content())) cards.push_back(std::move(card));
    card_pass_.draw(target, views, cards);
    const std::optional<double> gpu = gpu_timer_.end_frame();
    const XrCompositionLayerBaseHeader* layer = display_.release(space_, eyes, range);

    const std::chrono::duration<double> cpu = std::chrono::steady_clock::now() - began;
    if (transform) measure({seconds, cpu.count(), gpu, triangles});
    return layer;
}

}  // namespace terrabake::xr
