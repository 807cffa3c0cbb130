// Lines of text as pictures. DirectWrite draws them, so the app needs no font and a file's name may be in any script.
#pragma once

#include <dwrite.h>

#include <string>

#include "core/image.h"
#include "viewer/d3d11/device.h"

namespace terrabake::xr {

class Lettering {
public:
    /// Pixels to the font's em: somewhat more than a HoloLens gives the panel's letters.
    static constexpr float em = 44;

    Lettering();

    /// Red is the ink's coverage, with a clear border. Text wider than `most_ems` ends in an ellipsis.
    Image draw(const std::string& utf8, float most_ems) const;

private:
    viewer::ComPtr<IDWriteFactory> factory_;
    viewer::ComPtr<IDWriteTextFormat> format_;
};

}  // namespace terrabake::xr
