#include "overlay/marking/simplify.h"

#include <algorithm>
#include <queue>

namespace terrabake::marking {
namespace {

struct Span {
    double worst = 0;
    std::size_t first = 0;
    std::size_t split = 0;
    std::size_t last = 0;

    bool operator<(const Span& other) const { return worst != other.worst ? worst < other.worst : first > other.first; }
};

Span measure_span(std::size_t first, std::size_t last, const Deviation& deviation) {
    // A long span is not split near its ends, or a zigzag would take quadratic time.
    const std::size_t margin = last - first > 4096 ? (last - first) / 16 : 0;
    Span span{0, first, (first + last) / 2, last};
    double at_split = 0;
    for (std::size_t point = first + 1; point < last; ++point) {
        const double off = deviation(point, first, last);
        span.worst = std::max(span.worst, off);
        if (off > at_split && point > first + margin && point < last - margin) {
            at_split = off;
            span.split = point;
        }
    }
    return span;
}

}  // namespace

double keep_worst_points(std::vector<bool>& kept, const Deviation& deviation, double tolerance, std::size_t most) {
    std::priority_queue<Span> spans;
    for (std::size_t first = 0, last = 1; last < kept.size(); ++last) {
        if (!kept[last]) continue;
        spans.push(measure_span(first, last, deviation));
        first = last;
    }
    for (; most > 0 && !spans.empty() && spans.top().worst > tolerance; --most) {
        const Span span = spans.top();
        spans.pop();
        kept[span.split] = true;
        spans.push(measure_span(span.first, span.split, deviation));
        spans.push(measure_span(span.split, span.last, deviation));
    }
    return spans.empty() ? 0 : spans.top().worst;
}

}  // namespace terrabake::marking
