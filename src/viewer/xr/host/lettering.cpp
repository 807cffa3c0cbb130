#include "viewer/xr/host/lettering.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace terrabake::xr {
namespace {

using viewer::ComPtr;

/// Receives a layout's glyphs, and adds their coverage to a picture. It lives on the stack, so counts no references.
class GlyphPainter final : public IDWriteTextRenderer {
public:
    GlyphPainter(IDWriteFactory* factory, Image& image) : factory_(factory), image_(image) {}

    HRESULT STDMETHODCALLTYPE DrawGlyphRun(void*, FLOAT x, FLOAT y, DWRITE_MEASURING_MODE mode,
                                           const DWRITE_GLYPH_RUN* run, const DWRITE_GLYPH_RUN_DESCRIPTION*,
                                           IUnknown*) noexcept override {
        // This kind of texture is the only smooth one that the first DirectWrite has. Its three colours are averaged.
        const RECT inside{1, 1, image_.width - 1, image_.height - 1};
        ComPtr<IDWriteGlyphRunAnalysis> analysis;
        HRESULT result = factory_->CreateGlyphRunAnalysis(
            run, 1, nullptr, DWRITE_RENDERING_MODE_CLEARTYPE_NATURAL_SYMMETRIC, mode, x, y, analysis.GetAddressOf());
        if (FAILED(result)) return result;
        std::ranges::fill(stripes_, BYTE{0});
        result = analysis->CreateAlphaTexture(DWRITE_TEXTURE_CLEARTYPE_3x1, &inside, stripes_.data(),
                                              static_cast<UINT32>(stripes_.size()));
        const BYTE* next = stripes_.data();
        for (int row = inside.top; row < inside.bottom; ++row) {
            for (int column = inside.left; column < inside.right; ++column, next += 3) {
                std::uint8_t& coverage = image_.at(column, row)[0];
                coverage = std::max(coverage, static_cast<std::uint8_t>((next[0] + next[1] + next[2]) / 3));
            }
        }
        return result;
    }

    HRESULT STDMETHODCALLTYPE DrawInlineObject(void* context, FLOAT x, FLOAT y, IDWriteInlineObject* ellipsis,
                                               BOOL sideways, BOOL right_to_left, IUnknown* effect) noexcept override {
        return ellipsis->Draw(context, this, x, y, sideways, right_to_left, effect);
    }

    HRESULT STDMETHODCALLTYPE GetCurrentTransform(void*, DWRITE_MATRIX* transform) noexcept override {
        return answer(transform, {1, 0, 0, 1, 0, 0});
    }
    HRESULT STDMETHODCALLTYPE GetPixelsPerDip(void*, FLOAT* pixels) noexcept override { return answer(pixels, 1.0F); }
    HRESULT STDMETHODCALLTYPE IsPixelSnappingDisabled(void*, BOOL* is) noexcept override { return answer(is, TRUE); }
    HRESULT STDMETHODCALLTYPE DrawUnderline(void*, FLOAT, FLOAT, const DWRITE_UNDERLINE*, IUnknown*) noexcept override {
        return S_OK;
    }
    HRESULT STDMETHODCALLTYPE DrawStrikethrough(void*, FLOAT, FLOAT, const DWRITE_STRIKETHROUGH*,
                                                IUnknown*) noexcept override {
        return S_OK;
    }
    HRESULT STDMETHODCALLTYPE QueryInterface(REFIID wanted, void** object) noexcept override {
        const bool is_ours = wanted == __uuidof(IUnknown) || wanted == __uuidof(IDWritePixelSnapping) ||
                             wanted == __uuidof(IDWriteTextRenderer);
        *object = is_ours ? this : nullptr;
        return is_ours ? S_OK : E_NOINTERFACE;
    }
    ULONG STDMETHODCALLTYPE AddRef() noexcept override { return 1; }
    ULONG STDMETHODCALLTYPE Release() noexcept override { return 1; }

private:
    template <class Value>
    static HRESULT answer(Value* place, Value value) {
        *place = value;
        return S_OK;
    }

    IDWriteFactory* factory_;
    Image& image_;
    std::vector<BYTE> stripes_ = std::vector<BYTE>(3 * image_.pixels.size());
};

/// Windows's own, or under Wine the one that Linux always has.
const wchar_t* font_family(IDWriteFactory* factory) {
    ComPtr<IDWriteFontCollection> fonts;
    viewer::check(factory->GetSystemFontCollection(fonts.GetAddressOf()), "list the fonts");
    UINT32 index = 0;
    BOOL exists = FALSE;
    fonts->FindFamilyName(L"Segoe UI", &index, &exists);
    return exists ? L"Segoe UI" : L"DejaVu Sans";
}

std::wstring utf16(const std::string& utf8) {
    std::wstring text(utf8.size(), L'\0');
    const auto size = static_cast<int>(utf8.size());
    text.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, text.data(), size));
    return text;
}

}  // namespace

Lettering::Lettering() {
    viewer::check(DWriteCreateFactory(DWRITE_FACTORY_TYPE_SHARED, __uuidof(IDWriteFactory),
                                      reinterpret_cast<IUnknown**>(factory_.GetAddressOf())),
                  "start DirectWrite");
    viewer::check(factory_->CreateTextFormat(font_family(factory_.Get()), nullptr, DWRITE_FONT_WEIGHT_MEDIUM,
                                             DWRITE_FONT_STYLE_NORMAL, DWRITE_FONT_STRETCH_NORMAL, em, L"en-us",
                                             format_.GetAddressOf()),
                  "choose a font");
    ComPtr<IDWriteInlineObject> ellipsis;
    factory_->CreateEllipsisTrimmingSign(format_.Get(), ellipsis.GetAddressOf());
    const DWRITE_TRIMMING by_letter{DWRITE_TRIMMING_GRANULARITY_CHARACTER};
    format_->SetTrimming(&by_letter, ellipsis.Get());
    format_->SetWordWrapping(DWRITE_WORD_WRAPPING_NO_WRAP);
    format_->SetParagraphAlignment(DWRITE_PARAGRAPH_ALIGNMENT_CENTER);
    // The first line loads the font, which takes longer than a frame.
    draw("0", 1);
}

Image Lettering::draw(const std::string& utf8, float most_ems) const {
    constexpr int border = 3;
    constexpr int height = static_cast<int>(1.5F * em);
    const float widest = most_ems * em - 2 * border;
    const std::wstring text = utf16(utf8);
    ComPtr<IDWriteTextLayout> layout;
    viewer::check(factory_->CreateTextLayout(text.data(), static_cast<UINT32>(text.size()), format_.Get(), widest,
                                             height, layout.GetAddressOf()),
                  "lay text out");
    DWRITE_TEXT_METRICS metrics{};
    layout->GetMetrics(&metrics);

    Image image{static_cast<int>(std::ceil(std::min(metrics.width, widest))) + 2 * border, height};
    image.pixels.resize(static_cast<std::size_t>(image.width) * height);
    // Letters that cannot be drawn are no reason to stop showing the terrain.
    GlyphPainter painter(factory_.Get(), image);
    layout->Draw(nullptr, &painter, border, 0);
    return image;
}

}  // namespace terrabake::xr
