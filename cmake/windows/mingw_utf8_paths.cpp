// GCC 12.2 gives a path's text as UTF-8, but makes a path from text through the C locale, whatever the program's code
// page is. Baker.cmake has the linker call this in place of that conversion, codecvt<wchar_t, char>::do_in.
#include <windows.h>

#include <locale>

extern "C" std::codecvt_base::result widen_utf8(const void* /*facet*/, std::mbstate_t& /*state*/, const char* from,
                                                const char* from_end, const char*& from_next, wchar_t* to,
                                                wchar_t* to_end, wchar_t*& to_next) {
    const int count =
        MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to, static_cast<int>(to_end - to));
    const bool fits = from == from_end || (to != to_end && count > 0);
    from_next = fits ? from_end : from;
    to_next = fits ? to + count : to;
    return fits ? std::codecvt_base::ok : std::codecvt_base::partial;
}
