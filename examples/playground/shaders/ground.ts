/** Colours the ground from its slope, its height and the erosion's maps. */
export const GROUND: string = /* glsl */ `
struct Cover { float rock, scree, silt, snow, stream; };

Cover coverOf(vec4 land, float slope, float convex, vec4 grain) {
  float height = land.x / relief, loose = smoothstep(0.03, 0.4, land.w + 0.12 * grain.y);
  float high = smoothstep(0.45, 1.0, height / min(snowLine, 2.0) + 0.2 * grain.z);
  float snowFrom = snowLine + (hasSea ? 0.0 : 0.27);
  float worn = smoothstep(0.5, 3.0, land.z);
  Cover cover;
  cover.rock = smoothstep(0.95, 1.25, slope + 0.25 * grain.x + 0.7 * high + 0.25 * convex + 0.08 * worn);
  cover.scree = loose * smoothstep(0.25, 0.5, slope);
  cover.silt = loose * (1.0 - smoothstep(0.08, 0.3, slope)) * smoothstep(2.0, 9.0, land.y);
  cover.snow = smoothstep(0.0, 0.05, height - snowFrom + 0.1 * grain.y - 0.22 * convex - 0.2 * (slope - 0.8));
  cover.snow *= 1.0 - smoothstep(0.25, 0.5, 0.6 * convex + 0.45 * grain.x + 0.5 * (slope - 1.0));
  cover.stream = smoothstep(8.0, 26.0, land.y);
  return cover;
}

vec3 colourOf(Cover cover, vec4 land, float slope, float convex, vec4 grain) {
  vec4 patches = fractal(place.xz * 12.0 / SIDE), fine = noise(2.3 * place.xz + place.y);
  float height = land.x / relief, beds = noise(vec2(0.9 * place.y + 2.0 * patches.x, 7)).x;
  vec3 grass = mix(vec3(0.085, 0.14, 0.028), vec3(0.2, 0.18, 0.055), smoothstep(-0.3, 0.9, patches.x + height + convex));
  float woods = smoothstep(0.0, 0.16, patches.y * 0.6 + 0.35 * grain.w - 0.5 * convex - 1.1 * height + 0.5 * min(slope, 0.5));
  grass = mix(grass, vec3(0.018, 0.05, 0.022) * (1.0 + 1.6 * fine.y), 0.9 * woods);
  vec3 dust = mix(vec3(0.34, 0.21, 0.1), vec3(0.27, 0.11, 0.055), smoothstep(-0.3, 0.3, beds));
  vec3 rock = mix(vec3(0.17, 0.155, 0.145), vec3(0.3, 0.13, 0.07), aridity) * (1.0 + 0.5 * beds + 0.6 * grain.w);

  vec3 colour = mix(grass, dust, aridity * (1.0 - 0.7 * smoothstep(4.0, 10.0, land.y)));
  colour = mix(colour, rock, cover.rock);
  colour = mix(colour, mix(vec3(0.25, 0.23, 0.2), vec3(0.36, 0.24, 0.15), aridity), 0.7 * cover.scree);
  colour = mix(colour, vec3(0.29, 0.24, 0.14), 0.7 * cover.silt);
  if (hasSea) colour = mix(vec3(0.4, 0.32, 0.19), colour, smoothstep(0.03, 0.25, land.x + 0.15 * grain.z));
  return mix(colour * (1.0 + 0.25 * fine.x), vec3(0.8, 0.82, 0.86), cover.snow);
}

float maskOf(Cover cover, vec4 land, vec4 water) {
  float masks[] = float[](
    cover.rock, cover.scree, cover.silt, log(max(1.0, land.y / 2.0)) / 3.5, 1.0 - exp(-0.6 * land.z), 1.0 - exp(-3.0 * land.w),
    pow(water.z, 0.3), pow(water.w, 0.4), length(water.xy)
  );
  return clamp(masks[mask - 1], 0.0, 1.0);
}

vec3 heat(float value) {
  vec3 cool = mix(vec3(0.01, 0.015, 0.05), vec3(0.3, 0.03, 0.14), min(1.0, 2.0 * value));
  return mix(cool, vec3(1, 0.6, 0.08), smoothstep(0.4, 1.0, value));
}

void main() {
  vec4 land = cellOf(landMap, place.xz), water = cellOf(waterMap, place.xz);
  vec4 grain = fractal(0.13 * (place.xz + 0.4 * place.y));
  vec3 light = cellOf(lightMap, place.xz).xyz, normal = normalize(up);
  float slope = length(normal.xz) / normal.y, convex = 2.0 * light.z - 1.0;
  Cover cover = coverOf(land, slope, convex, grain);

  normal.xz += (0.12 + 0.4 * cover.rock * (1.0 - 0.7 * cover.snow)) * fractal(0.35 * (place.xz + 0.5 * place.y)).xy;
  normal = normalize(normal);
  vec3 lighting = SUNLIGHT * light.x * max(0.0, dot(normal, SUN)) +
    SKYLIGHT * light.y * light.y * (0.75 + 0.35 * normal.y) + vec3(0.1, 0.07, 0.04) * (1.0 - normal.y);
  vec3 colour = colourOf(cover, land, slope, convex, grain) * lighting;

  vec4 ripple = ripples(place.xz, water.xy);
  float white = smoothstep(0.1, 0.9, slope + 1.2 * ripple.z) * 0.5;
  vec3 stream = mix(vec3(0.04, 0.19, 0.24) * (1.0 + ripple.w), vec3(0.7, 0.8, 0.85), white);
  stream = glossy(stream, normalize(vec3(0.3 * ripple.x, 1, 0.3 * ripple.y)), light.x);
  colour = mix(colour, stream, 0.9 * cover.stream * (1.0 - cover.snow) * step(hasSea ? 0.0 : -1e4, land.x));

  if (mask > 0) colour = heat(maskOf(cover, land, water)) * (0.8 + 0.6 * dot(normal, SUN));
  gl_FragColor = developed(marked(hazed(colour)), 1.0);
}`;
