// libcurl, loaded on first use. Linking it would make every command load some thirty libraries before it starts.
// The program for Windows has its own inside it.
#pragma once

#include <curl/curl.h>

namespace terrabake {

// clang-format off
#define TERRABAKE_CURL_FUNCTIONS(EACH)                                                                 \
    EACH(easy_init) EACH(easy_setopt) EACH(easy_perform) EACH(easy_getinfo) EACH(easy_cleanup)         \
    EACH(easy_escape) EACH(easy_strerror) EACH(free) EACH(slist_append) EACH(slist_free_all)           \
    EACH(mime_init) EACH(mime_addpart) EACH(mime_name) EACH(mime_filename) EACH(mime_type)             \
    EACH(mime_data) EACH(mime_free) EACH(url) EACH(url_set) EACH(url_get) EACH(url_cleanup)
// clang-format on

/// Each member is the function of that name after `curl_`.
struct Libcurl {
#define TERRABAKE_CURL_MEMBER(name) decltype(&curl_##name) name;  // NOLINT(bugprone-macro-parentheses)
    TERRABAKE_CURL_FUNCTIONS(TERRABAKE_CURL_MEMBER)
#undef TERRABAKE_CURL_MEMBER
};

/// Throws Error where the library is not installed.
const Libcurl& libcurl();

}  // namespace terrabake
