// Tells the formats apart.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "read/read.h"

namespace terrabake {

enum class Format { png, jpeg, bmp, tga, pnm, exr, raw, asc, xyz, obj, gdal, archive, unknown };

/// Throws Error for a file that cannot be read at all.
Format identify(const std::filesystem::path& path, const ReadOptions& options);

/// Says what the file is, if that is known, and how to get heights from it.
[[noreturn]] void refuse_format(const std::filesystem::path& path);

/// How surely a file's name says that it holds heights, the surest last. Sidecars and hidden files have none.
enum class Promise { none, table, mesh, image, survey };
Promise promise_of(const std::filesystem::path& name);

/// The same for lines and points.
Promise promise_of_vectors(const std::filesystem::path& name);

/// A file's first bytes. Empty for anything but a readable regular file, so that a pipe is never waited on.
std::string head_of(const std::filesystem::path& path, std::size_t most = 4096);

}  // namespace terrabake
