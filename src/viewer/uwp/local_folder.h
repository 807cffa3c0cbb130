#pragma once

#include <windows.h>
#include <winstring.h>

/// The path of the app's LocalState folder, where `terrabake deploy` puts terrains. The caller deletes the string.
EXTERN_C HRESULT terrabake_local_folder(HSTRING* path);
