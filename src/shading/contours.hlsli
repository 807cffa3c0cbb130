// Contour lines, from a pixel's own height, so that they are as crisp from near as from far.

/// The share of a pixel that lines cover. `rise` is the change of height across the pixel.
float contour_lines(float height, float rise, float spacing, float pixels_wide) {
    const float pixels_apart = spacing / rise;
    const float away = abs(frac(height / spacing + 0.5F) - 0.5F) * pixels_apart;
    // Lines that crowd together fade out, before they can beat against the pixels.
    return saturate(0.5F + 0.5F * pixels_wide - away) * smoothstep(2.0F, 5.0F, pixels_apart / pixels_wide);
}

/// How much of a pixel's colour is the contours' ink.
float contour_share(Fragment fragment) {
    const float rise = max(length(float2(fragment.dx.y, fragment.dy.y)), 1e-20F);
    const float height = fragment.position.y - terrain.contour_origin;
    const float pixel = pixel_on_map(fragment) / longest_side();
    const float wide = clamp(tuning.contour_width / pixel, 1.0F, 1.8F);
    const float fine = contour_lines(height, rise, terrain.contour_spacing, wide);
    const float bold = contour_lines(height, rise, terrain.contour_spacing * terrain.bold_every, 1.6F * wide);
    // Level ground that lies at a line's height would be all line, and its rise is nothing but rounding.
    const float least_rise = 0.1F * terrain.contour_spacing * pixel + 3e-7F * abs(fragment.position.y);
    return rise > least_rise ? max(fine * tuning.contour_strength.x, bold * tuning.contour_strength.y) : 0.0F;
}
