// Passes everything on to d3d11.dll, but for the faults that the environment asks for, which Wine has no way to cause.
// The tests put this library's name in place of that one in a copy of the shipped viewer.
//
//   FAULT_LOSE_DEVICE=FILE   At the first draw call after FILE appears the device is lost, and FILE is removed.
//   FAULT_REFUSALS=N         After a loss, so many attempts to make a device fail, as while a driver restarts.
//   FAULT_NO_ONE_PASS=1      The device has no stereo in one pass.
//   FAULT_SHADER=FILE        The pixel shader with this bytecode is replaced by the one in FILE.broken.
#define COBJMACROS
#define D3D11CreateDevice declared_D3D11CreateDevice
#include <d3d11.h>
#undef D3D11CreateDevice
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ID3D11DeviceVtbl real_device;
static ID3D11DeviceContextVtbl real_context;
static ID3D11Device* lost_device;
static int refusals;

static bool is_lost(ID3D11DeviceContext* context) {
    ID3D11Device* device;
    ID3D11DeviceContext_GetDevice(context, &device);
    const char* trigger = getenv("FAULT_LOSE_DEVICE");
    if (trigger && !lost_device && remove(trigger) == 0) {
        lost_device = device;  // Keeps the reference.
        refusals = getenv("FAULT_REFUSALS") ? atoi(getenv("FAULT_REFUSALS")) : 0;
        return true;
    }
    ID3D11Device_Release(device);
    return device == lost_device;
}

static void WINAPI draw(ID3D11DeviceContext* context, UINT indices, UINT instances, UINT first, INT base, UINT start) {
    if (!is_lost(context)) real_context.DrawIndexedInstanced(context, indices, instances, first, base, start);
}

static HRESULT WINAPI removed_reason(ID3D11Device* device) {
    return device == lost_device ? DXGI_ERROR_DEVICE_REMOVED : S_OK;
}

static HRESULT WINAPI create_texture(ID3D11Device* device, const D3D11_TEXTURE2D_DESC* description,
                                     const D3D11_SUBRESOURCE_DATA* data, ID3D11Texture2D** texture) {
    if (device == lost_device) return DXGI_ERROR_DEVICE_REMOVED;
    return real_device.CreateTexture2D(device, description, data, texture);
}

static HRESULT WINAPI check_feature(ID3D11Device* device, D3D11_FEATURE feature, void* data, UINT size) {
    const HRESULT result = real_device.CheckFeatureSupport(device, feature, data, size);
    if (feature == D3D11_FEATURE_D3D11_OPTIONS3 && getenv("FAULT_NO_ONE_PASS")) memset(data, 0, size);
    return result;
}

/// Valid until the next call.
static const void* read_shader(const char* suffix, SIZE_T* size) {
    static char bytes[1 << 20];
    char path[MAX_PATH];
    snprintf(path, sizeof(path), "%s%s", getenv("FAULT_SHADER"), suffix);
    FILE* file = fopen(path, "rb");
    if (!file) abort();
    *size = fread(bytes, 1, sizeof(bytes), file);
    fclose(file);
    return bytes;
}

static HRESULT WINAPI create_pixel_shader(ID3D11Device* device, const void* code, SIZE_T size,
                                          ID3D11ClassLinkage* linkage, ID3D11PixelShader** shader) {
    if (getenv("FAULT_SHADER")) {
        SIZE_T sound_size;
        const void* sound = read_shader("", &sound_size);
        if (size == sound_size && memcmp(code, sound, size) == 0) code = read_shader(".broken", &size);
    }
    return real_device.CreatePixelShader(device, code, size, linkage, shader);
}

static void* writable(const void* table, size_t size) {
    DWORD before;
    if (!VirtualProtect((void*)table, size, PAGE_READWRITE, &before)) abort();
    return (void*)table;
}

/// All devices share their tables of methods, so this is done once.
static void intercept(ID3D11Device* device) {
    if (real_device.Release) return;
    ID3D11DeviceContext* context;
    ID3D11Device_GetImmediateContext(device, &context);
    real_device = *device->lpVtbl;
    real_context = *context->lpVtbl;
    ID3D11DeviceVtbl* device_methods = writable(device->lpVtbl, sizeof(real_device));
    device_methods->GetDeviceRemovedReason = removed_reason;
    device_methods->CreateTexture2D = create_texture;
    device_methods->CheckFeatureSupport = check_feature;
    device_methods->CreatePixelShader = create_pixel_shader;
    ID3D11DeviceContextVtbl* context_methods = writable(context->lpVtbl, sizeof(real_context));
    context_methods->DrawIndexedInstanced = draw;
    ID3D11DeviceContext_Release(context);
}

__declspec(dllexport) HRESULT WINAPI
    D3D11CreateDevice(IDXGIAdapter* adapter, D3D_DRIVER_TYPE type, HMODULE software, UINT flags,
                      const D3D_FEATURE_LEVEL* levels, UINT level_count, UINT version, ID3D11Device** device,
                      D3D_FEATURE_LEVEL* level, ID3D11DeviceContext** context) {
    if (lost_device && ID3D11Device_Release(lost_device) > 0) {
        fputs("fault.dll: something made on the lost device is still held\n", stderr);
        abort();
    }
    lost_device = NULL;
    if (refusals-- > 0) return DXGI_ERROR_UNSUPPORTED;

    const HMODULE real = LoadLibraryW(L"d3d11.dll");
    const PFN_D3D11_CREATE_DEVICE create = (PFN_D3D11_CREATE_DEVICE)GetProcAddress(real, "D3D11CreateDevice");
    const HRESULT result = create(adapter, type, software, flags, levels, level_count, version, device, level, context);
    if (SUCCEEDED(result)) intercept(*device);
    return result;
}
