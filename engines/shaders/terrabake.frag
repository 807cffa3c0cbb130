#version 300 es
// terrabake's shading as GLSL, made from the source that its preview and its viewer run.
#include "host.glsl"

uniform bool target_is_multisampled;
uniform bool target_takes_srgb;  // As a canvas does. A render target takes linear light.

in vec3 at_position, at_normal;
in vec2 at_uv;
in vec4 at_first, at_second;
in vec3 at_third;

out vec4 pixel_out;

void main() {
    Corner corner = Corner(at_position, at_normal, at_uv, at_first, at_second, at_third);
    pixel_out = saturate(pixel_colour(corner, target_is_multisampled));
    if (target_takes_srgb) {
        vec3 linear = pixel_out.rgb;
        pixel_out.rgb = mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
    }
}
