// This is C because MinGW's Windows Runtime headers do not compile as C++, and the cross build has to check it.
#include "viewer/uwp/local_folder.h"

#include <roapi.h>
#include <windows.storage.h>

// The Windows SDK declares these, and has no library that defines them.
static const IID application_data_statics_id = {
    0x5612147b, 0xe843, 0x45e3, {0x94, 0xd8, 0x06, 0x16, 0x9e, 0x3c, 0x8e, 0x17}};
static const IID storage_item_id = {0x4207a996, 0xca2f, 0x42f7, {0xbd, 0xe8, 0x8b, 0x10, 0x45, 0x7a, 0x7f, 0x30}};

HRESULT terrabake_local_folder(HSTRING* path) {
    static const WCHAR class_name[] = L"Windows.Storage.ApplicationData";
    HSTRING_HEADER header;
    HSTRING name = NULL;
    __x_ABI_CWindows_CStorage_CIApplicationDataStatics* statics = NULL;
    __x_ABI_CWindows_CStorage_CIApplicationData* data = NULL;
    __x_ABI_CWindows_CStorage_CIStorageFolder* folder = NULL;
    __x_ABI_CWindows_CStorage_CIStorageItem* item = NULL;

    HRESULT result = RoInitialize(RO_INIT_MULTITHREADED);
    if (SUCCEEDED(result)) result = WindowsCreateStringReference(class_name, ARRAYSIZE(class_name) - 1, &header, &name);
    if (SUCCEEDED(result)) result = RoGetActivationFactory(name, &application_data_statics_id, (void**)&statics);
    if (SUCCEEDED(result)) result = statics->lpVtbl->get_Current(statics, &data);
    if (SUCCEEDED(result)) result = data->lpVtbl->get_LocalFolder(data, &folder);
    if (SUCCEEDED(result)) result = folder->lpVtbl->QueryInterface(folder, &storage_item_id, (void**)&item);
    if (SUCCEEDED(result)) result = item->lpVtbl->get_Path(item, path);

    if (item) item->lpVtbl->Release(item);
    if (folder) folder->lpVtbl->Release(folder);
    if (data) data->lpVtbl->Release(data);
    if (statics) statics->lpVtbl->Release(statics);
    return result;
}
