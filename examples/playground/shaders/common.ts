/** What every shader starts with. Lengths are in cells. */
export const VERTEX: string = /* glsl */ `
varying vec3 place, up;
void main() {
  place = (modelMatrix * vec4(position, 1)).xyz;
  up = normal;
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1);
}`;

export const COMMON: string = /* glsl */ `
uniform sampler2D landMap;   // height, square root of flow, wear, deposits
uniform sampler2D waterMap;  // velocity x and y, depth, sediment
uniform sampler2D lightMap;  // the share of the sun and of the sky in view, and how convex the ground is
uniform sampler2D noiseMap;
uniform vec2 cells;          // the map's columns and rows
uniform vec3 brush;          // x, y and radius
uniform float relief;        // the height of the highest ground
uniform float snowLine;      // as a share of the relief
uniform float aridity, time, chunkSize;
uniform int mask;            // the place of the choice in the Show menu
uniform bool hasSea, borders;
varying vec3 place, up;

#define SIDE max(cells.x, cells.y)
const vec3 SUN = normalize(vec3(-0.88, 0.3, 0.02));
const vec3 SUNLIGHT = vec3(4.7, 3.15, 1.7), SKYLIGHT = vec3(0.33, 0.49, 0.78);

vec4 cellOf(sampler2D map, vec2 at) { return textureLod(map, (at + 0.5) / cells, 0.0); }
vec4 noise(vec2 at) { return texture(noiseMap, at / 256.0) - 0.5; }
vec4 fractal(vec2 at) {
  const mat2 NEXT = mat2(1.7, 1.3, -1.3, 1.7);
  vec4 sum = vec4(0);
  for (float weight = 1.0; weight > 0.15; weight *= 0.6) sum += weight * noise(at = NEXT * at);
  return sum;
}

// Noise that is carried along the velocity. Two copies take turns, so that neither is stretched far.
vec4 ripples(vec2 at, vec2 velocity) {
  vec2 drift = 5.0 * velocity / (length(velocity) + 0.15);
  float phase = fract(0.7 * time);
  vec4 first = noise(1.3 * (at - drift * phase)), second = noise(1.3 * (at - drift * fract(phase + 0.5)) + 37.0);
  return mix(first, second, abs(2.0 * phase - 1.0));
}

// Draws the brush's ring and the chunks' borders.
vec3 marked(vec3 colour) {
  float fromRing = distance(place.xz, brush.xy) - brush.z;
  if (brush.z > 0.0) colour += 1.5 * max(0.0, 1.0 - abs(fromRing) / (1.3 * fwidth(fromRing)));
  if (!borders || place.xz != clamp(place.xz, vec2(-1), cells)) return colour;
  vec2 pixels = abs(fract(place.xz / chunkSize + 0.5) - 0.5) * chunkSize / fwidth(place.xz);
  return mix(colour, vec3(2, 1.1, 0.2), max(0.0, 1.0 - min(pixels.x, pixels.y)));
}

vec4 developed(vec3 colour, float alpha) {
  #ifdef TONE_MAPPING
    colour = toneMapping(colour);
  #endif
  return linearToOutputTexel(vec4(colour, alpha));
}`;
