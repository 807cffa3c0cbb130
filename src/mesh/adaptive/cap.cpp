// Meshing to a count. Triangles against bound is close to a power law, so a few trials on part of the field find a
// bound that gives somewhat too many. Loosening a bound never spoils a mesh, so the passes come down on the cap from
// above.
#include "mesh/adaptive/cap.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "mesh/adaptive/estimate.h"
#include "mesh/adaptive/extract.h"
#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/refine.h"
#include "mesh/adaptive/schedule.h"

namespace terrabake::adaptive {
namespace {

constexpr double usual_first_collapse_share = 0.52;

// Forecasts the share of triangles that the rounds from `first` on leave. Terrain that gives way to the first collapse
// keeps giving way, smooth ridges most of all, and each round gains less than the one before.
double rounds_share(const Schedule& schedule, double first_collapse_share, int first) {
    const double for_ridges = 4 * std::max(0.47 - first_collapse_share, 0.0);
    const double first_gain =
        std::clamp(schedule.usual_gain + 0.3 * (0.5 - first_collapse_share) + for_ridges, 0.02, 0.5);
    double share = 1;
    for (int round = first + 1; round <= schedule.rounds; ++round) share *= 1 - first_gain / (round * round);
    return share;
}

// std::pow may round differently from one processor to the next, and the mesh follows from these results.
// This is exact to a 64th in the exponent, from square roots alone.
double power(double base, double exponent) {
    double result = 1;
    for (int i = 0; i < 6; ++i) base = std::sqrt(base);
    for (auto i = static_cast<int>(exponent * 64); i > 0; --i) result *= base;
    return result;
}

// The exponent, from 0.4 to 1, that takes `from` nearest to `to`; both are ratios above 1.
double exponent_between(double from, double to) {
    double exponent = 0.4;
    while (exponent < 1 && power(from, exponent) < to) exponent += 0.03;
    return exponent;
}

struct Attempt {
    Tolerance tolerance;
    Draft draft;
    double first_collapse_share = 1;
};

class CapSearch {
public:
    CapSearch(const Input& input, const MeshOptions& options, cut::Cutter* cutter)
        : input_(input),
          options_(options),
          cutter_(cutter),
          with_base_(options.with_base && cutter == nullptr),
          schedule_(schedule_for(options.effort)),
          cap_(static_cast<std::int64_t>(std::min<std::size_t>(*options.max_triangles, unlimited / 8))),
          exact_(Tolerance::one_step(input)),
          relief_(std::max<double>(input.water.range().high - input.water.range().low, exact_.bound())) {}

    MeshResult run() {
        Attempt attempt = schedule_.rounds == 0 ? start_at_cap() : aim();
        for (int round = 0; round < schedule_.rounds; ++round) {
            if (options_.progress) options_.progress((round + 1.0) / (schedule_.rounds + 1));
            // The last collapse stops at the cap. Falling short of it would take another pass over everything.
            loosen(attempt, forecast(attempt, round) * (round + 1 == schedule_.rounds ? 1.01 : 1));
            if (schedule_.relax) relax(attempt.draft, attempt.tolerance, *schedule_.relax);
            collapse(attempt, schedule_.collapse);
            allow_for_cut(attempt);
        }
        trim(attempt);
        if (schedule_.rounds > 0) {
            // Within a few height steps the error is mostly rounding, which a descent on squares makes worse.
            const bool is_nearly_exact = attempt.tolerance.bound() < 4 * attempt.tolerance.lattice().step();
            relax(attempt.draft, attempt.tolerance, is_nearly_exact ? RelaxOptions{} : last_relax);
        }
        return cutter_ != nullptr ? trim_inside(attempt) : extract(attempt.draft, attempt.tolerance);
    }

private:
    struct Probe {
        double bound;
        double triangles;
    };

    bool is_exact(const Tolerance& tolerance) const { return tolerance.bound() <= exact_.bound(); }

    // Cutting drops triangles and adds others. This moves the cap on the whole mesh to where what is left of it should
    // fill the true one.
    cut::CutMesh allow_for_cut(Attempt& attempt) {
        if (cutter_ == nullptr) return {};
        cut::CutMesh inside = extract_inside(attempt.draft, attempt.tolerance, *cutter_);
        const auto fixed = static_cast<double>(cutter_->fewest_triangles());
        const auto wanted = static_cast<double>(*options_.max_triangles);
        const double factor = (wanted - fixed) / std::max(static_cast<double>(inside.triangles) - fixed, 1.0);
        const double most = std::min(16 * wanted + 1000, unlimited / 8.0);
        cap_ = static_cast<std::int64_t>(std::clamp(attempt.draft.triangles * factor, 2.0, most));
        return inside;
    }

    MeshResult trim_inside(Attempt& attempt) {
        while (true) {
            cut::CutMesh inside = allow_for_cut(attempt);
            if (inside.triangles <= *options_.max_triangles) {
                return cutter_->finish(std::move(inside.mesh), attempt.tolerance.lattice().step());
            }
            if (attempt.draft.triangles == 2) {
                cutter_->require_within(*options_.max_triangles);
                loosen(attempt, 2);
            }
            trim(attempt);
        }
    }

    // For the effort that has no rounds.
    Attempt start_at_cap() {
        double bound = relief_ / 16;
        for (int tries = 1;; ++tries) {
            Attempt attempt = find_start(cap_, bound);
            if (cutter_ == nullptr) return attempt;
            allow_for_cut(attempt);
            const double excess = static_cast<double>(attempt.draft.triangles) / cap_;
            if (tries == 4 || (excess < 1.2 && (excess >= 1 || is_exact(attempt.tolerance)))) return attempt;
            bound = attempt.tolerance.bound() * power(excess / 1.04, exponent_);
        }
    }

    // The count after the last round over the cap, if the bound stays as it is.
    double forecast(const Attempt& attempt, int round) const {
        return attempt.draft.triangles * rounds_share(schedule_, attempt.first_collapse_share, round) / cap_;
    }

    // A mesh after its first collapse that the rounds will bring close to the cap. Starting again costs less than
    // they do, and a mesh that was made for its bound beats one that was loosened to it.
    Attempt aim() {
        double wanted = cap_ / (usual_first_collapse_share * rounds_share(schedule_, usual_first_collapse_share, 0));
        // Near the full grid the count stops answering to the bound.
        wanted = std::min(wanted, std::max(0.8 * input_.samples.grid_triangles(), 1.1 * cap_));
        const Probe start = estimate_start(wanted);
        double bound = start.bound;
        wanted = start.triangles;
        for (int tries = 1;; ++tries) {
            Attempt attempt = find_start(wanted, bound);
            const auto refined = static_cast<double>(attempt.draft.triangles);
            const bool is_last = tries == (cutter_ != nullptr ? 5 : 3);
            if (is_last) {
                collapse(attempt, first_collapse);
            } else {
                // Stopping at the cap would hide by how much the bound is too loose.
                collapse_edges(attempt.draft, attempt.tolerance, first_collapse);
            }
            attempt.first_collapse_share = attempt.draft.triangles / refined;
            allow_for_cut(attempt);
            const double excess = forecast(attempt, 0);
            if (is_last || (excess < 1.15 && (excess > 0.98 || is_exact(attempt.tolerance)))) return attempt;
            wanted = refined * 1.03 / excess;
            bound = attempt.tolerance.bound() * power(excess / 1.03, exponent_);
        }
    }

    // The bound and the refined count from which the rounds should come to the cap. Where there is no
    // estimate, the count is the one given, and the bound one that is quick to try.
    Probe estimate_start(double wanted) {
        if (!CountEstimator::suits(input_, wanted)) return {relief_ / 16, wanted};
        const CountEstimator estimator(input_);
        const auto goal = static_cast<double>(cap_);
        std::optional<Probe> last;
        Probe start{relief_ / 64, wanted};
        for (int tries = 0; tries < 6 && start.bound > exact_.bound(); ++tries) {
            const auto [refined, collapsed] = estimator.triangles_at(start.bound, 4 * wanted);
            const Probe probe{start.bound, collapsed * rounds_share(schedule_, collapsed / refined, 0)};
            start.bound = next_bound(probe, last, goal);
            if (last && probe.triangles > 0.75 * goal && probe.triangles < 1.33 * goal) {
                start.triangles = refined * goal / probe.triangles;
                break;
            }
            last = probe;
        }
        return start;
    }

    // A refined mesh of about `wanted` triangles and at least the cap, or else an exact one.
    Attempt find_start(double wanted, double bound) {
        const std::int64_t give_up_at = 4 * std::min(static_cast<std::int64_t>(wanted) + 12'000, unlimited / 4);
        std::optional<Probe> coarse;
        std::optional<Probe> fine;
        std::optional<Attempt> start;
        wanted = std::max(wanted, 1.04 * cap_);
        for (int corrections = 0; corrections < 6; corrections += fine ? 1 : 0) {
            const Tolerance tolerance = bound > exact_.bound() ? Tolerance(input_, bound) : exact_;
            Draft draft = refine(tolerance, {.with_base = with_base_, .most_triangles = give_up_at});
            const Probe probe{tolerance.bound(), static_cast<double>(draft.triangles)};
            std::optional<Probe> other = fine ? fine : coarse;
            // On terraces the count stalls, and the bound that would raise it is far tighter than the cap needs.
            const bool has_stalled = !fine && coarse && probe.triangles < 1.03 * coarse->triangles;
            if (has_stalled && probe.triangles >= 1.1 * cap_) return {tolerance, std::move(draft)};
            if (probe.triangles >= std::max<double>(0.92 * wanted, cap_) || is_exact(tolerance)) {
                start = Attempt{tolerance, std::move(draft)};
                if (probe.triangles <= 1.12 * wanted) break;
                other = coarse ? coarse : fine;
                fine = probe;
            } else {
                coarse = probe;
            }
            bound = next_bound(probe, other, wanted);
            if (has_stalled && !fine) bound /= 4;
            // Where the count jumps, as on terraces, the power law points outside what is already known.
            if (coarse && fine && (corrections >= 2 || bound >= coarse->bound || bound <= fine->bound)) {
                bound = std::sqrt(coarse->bound * fine->bound);
            }
        }
        if (!start->draft.within_tolerance) {
            const double error = extract(start->draft, start->tolerance).max_error;
            start->tolerance = start->tolerance.loosened(std::max(start->tolerance.bound(), 1.001 * error));
        }
        return std::move(*start);
    }

    double next_bound(const Probe& probe, const std::optional<Probe>& other, double wanted) {
        if (other) {
            const auto ratio = [](double a, double b) { return std::max(a / b, b / a); };
            exponent_ = exponent_between(ratio(probe.triangles, other->triangles), ratio(probe.bound, other->bound));
        }
        return probe.bound * power(std::clamp(probe.triangles / wanted, 1.0 / 20, 20.0), exponent_);
    }

    void collapse(Attempt& attempt, CollapseOptions options) const {
        // A closed solid cannot have an odd count.
        const std::int64_t least = std::min(cap_ - cap_ / 200, with_base_ ? cap_ / 2 * 2 : cap_);
        options.least_triangles = is_exact(attempt.tolerance) ? 0 : least;
        options.allow_slivers = attempt.tolerance.bound() > relief_;
        collapse_edges(attempt.draft, attempt.tolerance, options);
    }

    void loosen(Attempt& attempt, double excess, double extra = 1) const {
        const double factor = std::min(power(excess, exponent_) * extra, 1.5);
        if (factor > 1) attempt.tolerance = attempt.tolerance.loosened(attempt.tolerance.bound() * factor);
    }

    void trim(Attempt& attempt) const {
        if (schedule_.rounds == 0 && attempt.draft.triangles > cap_) collapse(attempt, first_collapse);
        for (double push = 0.01; attempt.draft.triangles > cap_;) {
            if (attempt.tolerance.bound() > 8 * relief_) {
                // No collapse is left at any height. Refinement can stop at any count.
                attempt = {exact_.loosened(2 * relief_),
                           refine(exact_, {.with_base = with_base_, .most_triangles = cap_})};
                return;
            }
            const std::int64_t excess = attempt.draft.triangles - cap_;
            loosen(attempt, static_cast<double>(attempt.draft.triangles) / cap_, 1 + push);
            collapse(attempt, {});
            if (attempt.draft.triangles - cap_ > excess / 2) push = std::min(3 * push, 1.0);
        }
    }

    const Input& input_;
    const MeshOptions& options_;
    cut::Cutter* cutter_;
    bool with_base_;  // A cutter counts the base by itself.
    Schedule schedule_;
    std::int64_t cap_;
    Tolerance exact_;
    double relief_;
    double exponent_ = 0.6;  // The bound goes as the count to the minus this.
};

}  // namespace

MeshResult mesh_to_cap(const Input& input, const MeshOptions& options, cut::Cutter* cutter) {
    return CapSearch(input, options, cutter).run();
}

}  // namespace terrabake::adaptive
