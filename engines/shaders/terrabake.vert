#version 300 es
// terrabake's shading as GLSL, made from the source that its preview and its viewer run.
#define VERTEX_STAGE
#include "host.glsl"

uniform mat4 modelViewMatrix, projectionMatrix;
uniform vec3 plant_form;

in vec3 position, normal;
in vec2 uv;
in vec4 first, second;
in vec3 third;
in vec4 plant_place, plant_rotation;
in vec3 plant_tint;

out vec3 at_position, at_normal;
out vec2 at_uv;
out vec4 at_first, at_second;
out vec3 at_third;

void main() {
    Corner corner = Corner(position, normal, uv, first, second, third);
#if defined(PART_GRASS) || defined(PART_PLANT)
    corner = placed_plant(corner, plant_place, plant_rotation, plant_tint, plant_form);
#endif
#ifdef PART_BACKDROP
    // The vertices are the screen's, and the normal becomes the pixel's ray.
    mat4 unproject = inverse(projectionMatrix);
    vec4 nearer = unproject * vec4(position.xy, 0.25, 1.0);
    vec4 further = unproject * vec4(position.xy, 0.75, 1.0);
    vec3 ray = further.xyz / further.w - nearer.xyz / nearer.w;
    corner.position = (inverse(modelViewMatrix) * (nearer / nearer.w)).xyz;
    corner.normal = inverse(mat3(modelViewMatrix)) * (ray / -ray.z);
    corner.uv = position.xy;
    gl_Position = vec4(position.xy, 0.5, 1.0);
#else
    gl_Position = projectionMatrix * (modelViewMatrix * vec4(drawn_position(corner), 1.0));
#endif
    at_position = corner.position;
    at_normal = corner.normal;
    at_uv = corner.uv;
    at_first = corner.first;
    at_second = corner.second;
    at_third = corner.third;
}
