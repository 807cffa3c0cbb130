#include "viewer/xr/host/gpu_timer.h"

namespace terrabake::xr {

GpuTimer::GpuTimer(ID3D11Device* device) : context_(viewer::context_of(device)) {
    const D3D11_QUERY_DESC clock{D3D11_QUERY_TIMESTAMP_DISJOINT};
    const D3D11_QUERY_DESC stamp{D3D11_QUERY_TIMESTAMP};
    if (FAILED(device->CreateQuery(&clock, &clock_)) || FAILED(device->CreateQuery(&stamp, &start_)) ||
        FAILED(device->CreateQuery(&stamp, &end_))) {
        stage_ = Stage::unable;
    }
}

void GpuTimer::begin_frame() {
    if (stage_ != Stage::free) return;
    context_->Begin(clock_.Get());
    context_->End(start_.Get());
    stage_ = Stage::timing;
}

std::optional<double> GpuTimer::end_frame() {
    if (stage_ == Stage::timing) {
        context_->End(end_.Get());
        context_->End(clock_.Get());
        stage_ = Stage::waiting;
        return std::nullopt;
    }
    const auto is_back = [&](ID3D11Query* query, auto& result) {
        return context_->GetData(query, &result, sizeof result, D3D11_ASYNC_GETDATA_DONOTFLUSH) == S_OK;
    };
    D3D11_QUERY_DATA_TIMESTAMP_DISJOINT clock{};
    UINT64 start = 0;
    UINT64 end = 0;
    if (stage_ != Stage::waiting || !is_back(clock_.Get(), clock) || !is_back(start_.Get(), start) ||
        !is_back(end_.Get(), end)) {
        return std::nullopt;
    }
    stage_ = Stage::free;
    if (clock.Disjoint || clock.Frequency == 0 || end < start) return std::nullopt;
    return static_cast<double>(end - start) / static_cast<double>(clock.Frequency);
}

}  // namespace terrabake::xr
