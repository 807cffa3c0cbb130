// Changes to the application's Direct3D device, made by replacing its methods.
#include <atomic>

#include "simulation.h"

namespace simulated {
namespace {

/// Returns the method that was there.
template <class Method>
Method replace_method(ID3D11Device* device, int slot_number, Method method) {
    Method* slot = *reinterpret_cast<Method**>(device) + slot_number;
    DWORD protection = 0;
    VirtualProtect(static_cast<void*>(slot), sizeof method, PAGE_EXECUTE_READWRITE, &protection);
    std::swap(*slot, method);
    VirtualProtect(static_cast<void*>(slot), sizeof method, protection, &protection);
    return method;
}

/// Kept alive, so that no later device gets its address.
ID3D11Device* removed_device = nullptr;

HRESULT STDMETHODCALLTYPE simulated_removed_reason(ID3D11Device* device) {
    return device == removed_device ? DXGI_ERROR_DEVICE_REMOVED : S_OK;
}

using CreateBuffer = HRESULT(STDMETHODCALLTYPE*)(ID3D11Device*, const D3D11_BUFFER_DESC*, const D3D11_SUBRESOURCE_DATA*,
                                                 ID3D11Buffer**);
CreateBuffer real_create_buffer = nullptr;
DWORD frame_thread = 0;
std::atomic<bool> uploads_are_held = false;
std::atomic<bool> upload_waits = false;

/// Only a terrain has indices.
HRESULT STDMETHODCALLTYPE watched_create_buffer(ID3D11Device* device, const D3D11_BUFFER_DESC* description,
                                                const D3D11_SUBRESOURCE_DATA* data, ID3D11Buffer** buffer) {
    if ((description->BindFlags & D3D11_BIND_INDEX_BUFFER) != 0) {
        if (GetCurrentThreadId() == frame_thread) {
            report_failure({XR_SUCCESS, "a terrain is uploaded by the thread that draws"});
        } else {
            while ((upload_waits = uploads_are_held.load())) Sleep(5);
        }
    }
    return real_create_buffer(device, description, data, buffer);
}

}  // namespace

/// Wine never loses a device, so this replaces the method that would say so.
void remove_device() {
    constexpr int removed_reason_slot = 39;
    removed_device = simulation().session->device.Get();
    removed_device->AddRef();
    replace_method(removed_device, removed_reason_slot, &simulated_removed_reason);
}

void watch_uploads(ID3D11Device* device) {
    constexpr int create_buffer_slot = 3;
    frame_thread = GetCurrentThreadId();
    const CreateBuffer before = replace_method(device, create_buffer_slot, &watched_create_buffer);
    if (before != &watched_create_buffer) real_create_buffer = before;
}

void hold_uploads(bool held) {
    uploads_are_held = held;
}

bool is_upload_waiting() {
    return upload_waits;
}

}  // namespace simulated
