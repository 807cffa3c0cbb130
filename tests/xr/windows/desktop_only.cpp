// Compiles for the desktop and must not for UWP, which shows that the UWP build would catch such a call in the app.
#include <windows.h>

HWND desktop_window() {
    return GetDesktopWindow();
}
