#include <gtest/gtest.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "core/texture.h"
#include "support/dressed.h"
#include "support/surfaces.h"
#include "tbk/encode/planes.h"
#include "tbk/overlaid_terrain.h"
#include "tbk/picture/block_codec.h"
#include "tbk/picture/mip_chain.h"
#include "tbk/stored_form.h"

namespace terrabake::test {
namespace {

std::size_t coded_bytes(const Texture& texture) {
    return texture.stored.content->picture.size();
}

double rms_difference(const Image& a, const Image& b, int first_channel, int channels) {
    double squares = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
        for (int c = first_channel; c < first_channel + channels; ++c)
            squares += std::pow(a.pixels[i][c] - b.pixels[i][c], 2);
    }
    return std::sqrt(squares / static_cast<double>(a.pixels.size() * channels));
}

TEST(Wavelet, AnyShapeComesBackExactlyAtAStepOfOne) {
    for (int trial = 0; trial < 60; ++trial) {
        tbk::Plane plane(1 + static_cast<int>(hash_of(trial, 0) % 40), 1 + static_cast<int>(hash_of(trial, 1) % 40));
        for (std::size_t i = 0; i < plane.values.size(); ++i) {
            plane.values[i] = trial % 2 == 0 ? static_cast<std::int32_t>(hash_of(trial, i) % tbk::largest_plane_value)
                                             : tbk::largest_plane_value;
        }
        tbk::ByteWriter out;
        tbk::write_plane(out, tbk::quantise_bands(tbk::split_into_bands(plane), tbk::Keep::values, 0));
        const tbk::Bytes bytes = out.finish();
        tbk::ByteReader in(bytes);
        ASSERT_EQ(tbk::read_plane(in, plane.width, plane.height).values, plane.values)
            << plane.width << " x " << plane.height;
    }
}

TEST(Wavelet, TheErrorIsThatOfRoundingToTheStep) {
    tbk::Plane plane(97, 64);
    for (std::size_t i = 0; i < plane.values.size(); ++i)
        plane.values[i] = static_cast<std::int32_t>(hash_of(i) % 60000);
    const tbk::Plane back =
        tbk::reconstruct(tbk::quantise_bands(tbk::split_into_bands(plane), tbk::Keep::values, 1000));
    double squares = 0;
    for (std::size_t i = 0; i < plane.values.size(); ++i) squares += std::pow(back.values[i] - plane.values[i], 2);
    EXPECT_NEAR(std::sqrt(squares / static_cast<double>(plane.values.size())), 1000 / std::sqrt(12.0), 40);
}

// Against block compression of the exact normals between their extremes, which is what format 1 held.
TEST(CodedSurface, NormalsAreNoWorseThanPlainBlocksAndFarSmaller) {
    for (const double roughness : {0.0005, 0.004}) {
        Heightfield corners = hills(129, 97);
        for (std::size_t i = 0; i < corners.heights.size(); ++i) corners.heights[i] += roughness * random_unit(i);
        const Maps maps = tbk::SurfaceEncoder(corners, corners, 0.1).finish({});

        const auto exact = [&](int x, int y) {
            const double across =
                corners.at(x, y) + corners.at(x, y + 1) - corners.at(x + 1, y) - corners.at(x + 1, y + 1);
            const double down =
                corners.at(x, y) + corners.at(x + 1, y) - corners.at(x, y + 1) - corners.at(x + 1, y + 1);
            return glm::normalize(glm::vec3(across / corners.cell_width(), 2, down / corners.cell_depth()));
        };
        const auto plain = [&](int axis) {
            const Image channel =
                painted(128, 96, [&](int x, int y) { return grey(tbk::signed_byte(exact(x, y)[axis])); });
            return decompress_level(compress_texture({channel}, TextureFormat::bc4), 0);
        };
        const std::array<Image, 3> images{plain(0), plain(2), decompress_level(maps.normal, 0)};
        double plain_error = 0;
        double coded_error = 0;
        for (int y = 0; y < 96; ++y) {
            for (int x = 0; x < 128; ++x) {
                const auto miss = [&](int red, int green) {
                    return std::hypot((red - 128) / 127.0 - exact(x, y).x, (green - 128) / 127.0 - exact(x, y).z);
                };
                plain_error += miss(images[0].at(x, y)[0], images[1].at(x, y)[0]);
                coded_error += miss(images[2].at(x, y)[0], images[2].at(x, y)[1]);
            }
        }
        EXPECT_LT(coded_error, 1.02 * plain_error) << roughness;
        EXPECT_LT(coded_bytes(maps.normal), level_bytes(maps.normal, 0) * 2 / 3) << roughness;
    }
}

TEST(CodedSurface, AFlatOneIsExactAndNearlyFree) {
    const Heightfield flat = sample_surface(65, 65, [](double, double) { return 0.25; });
    const Maps maps = tbk::SurfaceEncoder(flat, flat, 0.1).finish({});
    for (const Rgba8& texel : decompress_level(maps.normal, 0).pixels) ASSERT_EQ(texel, (Rgba8{128, 128, 0, 255}));
    for (const Rgba8& texel : decompress_level(maps.occlusion, 0).pixels) ASSERT_EQ(texel[0], 255);
    EXPECT_LT(coded_bytes(maps.normal), 200U);
}

TEST(CodedSurface, CoversThatFollowTheSlopeCostLessThanTheirNoise) {
    Heightfield corners = hills(129, 129);
    for (std::size_t i = 0; i < corners.heights.size(); ++i) corners.heights[i] += 0.006F * random_unit(i);
    const auto bytes_with = [&](int shift) {
        tbk::SurfaceEncoder surface(corners, corners, 0.1);
        tbk::Cover rock{12, {128, 128}};
        for (int i = 0; i < 128 * 128; ++i) {
            const float upness = surface.normal_at((i + shift) % 128, i / 128).y;
            rock.levels.values[i] = static_cast<std::uint8_t>(std::clamp((0.95F - upness) * 80, 0.0F, 12.0F));
        }
        return coded_bytes(std::move(surface).finish({rock}).normal);
    };
    const std::size_t heights = coded_bytes(tbk::SurfaceEncoder(corners, corners, 0.1).finish({}).normal);
    EXPECT_LT(bytes_with(0) - heights, (bytes_with(40) - heights) * 3 / 4);
}

TEST(CodedPictures, APhotographTakesAFewBitsAPixel) {
    const Image photograph = painted(256, 520, [](int x, int y) {
        const auto grain = static_cast<int>(hash_of(x / 2, y / 2) % 24);
        return Rgba8{static_cast<std::uint8_t>(40 + x / 2 + grain), static_cast<std::uint8_t>(60 + y / 4 + grain),
                     static_cast<std::uint8_t>(50 + grain), 128};
    });
    Layer layer;
    set_layer_textures(layer, photograph, {});
    EXPECT_LT(8 * coded_bytes(layer.colour), 2 * photograph.pixels.size());
    const Image back = decompress_level(layer.colour, 0);
    EXPECT_LT(rms_difference(back, photograph, 0, 3), 4);
    EXPECT_EQ(rms_difference(back, photograph, 3, 1), 0);
}

TEST(CodedPictures, NormalsThatTheReliefGivesAreNotStored) {
    Layer layer;
    set_layer_textures(layer, ridges(32, 32, false, 1), ridges(32, 32, true, 1));
    EXPECT_LT(coded_bytes(layer.normal), 16U);
    EXPECT_LT(rms_difference(decompress_level(layer.normal, 0), ridges(32, 32, true, 1), 0, 2), 4);

    set_layer_textures(layer, ridges(32, 32, false, 1), ridges(32, 32, true, 3));
    EXPECT_LT(rms_difference(decompress_level(layer.normal, 0), ridges(32, 32, true, 3), 0, 2), 5);
}

}  // namespace
}  // namespace terrabake::test
