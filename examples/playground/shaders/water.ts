/** Rivers and lakes, on the simulation's water meshes. */
export const WATER: string = /* glsl */ `
void main() {
  vec4 water = cellOf(waterMap, place.xz), ripple = ripples(place.xz, water.xy);
  if (mask > 0 || hasSea && place.y < 0.02) discard;
  float mud = smoothstep(0.0, 1.0, water.w / (water.z + 0.01)), speed = length(water.xy);
  vec3 colour = mix(vec3(0.025, 0.14, 0.18), vec3(0.01, 0.09, 0.15), smoothstep(0.0, 2.0, water.z));
  colour = mix(colour, vec3(0.16, 0.22, 0.2), 0.5 * mud);
  colour = mix(colour, vec3(0.7, 0.8, 0.85), smoothstep(0.05, 0.4, ripple.z) * 0.6 * smoothstep(0.05, 0.6, speed));
  vec3 normal = normalize(up + (0.1 + 0.3 * min(speed, 1.0)) * vec3(ripple.x, 0, ripple.y));
  colour = glossy(colour, normal, cellOf(lightMap, place.xz).x);
  gl_FragColor = developed(marked(hazed(colour)), 0.92 * smoothstep(0.03, 0.12, water.z));
}`;

/** The sea, on one plane that reaches the horizon. */
export const SEA: string = /* glsl */ `
void main() {
  vec2 at = place.xz, fromEdge = min(at, cells - 1.0 - at);
  float inside = smoothstep(0.0, 0.05 * SIDE, min(fromEdge.x, fromEdge.y));
  float depth = mix(10.0, max(0.0, -cellOf(landMap, at).x) * 512.0 / SIDE, inside);
  float sun = mix(1.0, cellOf(lightMap, at).x, inside);
  vec4 waves = fractal(at * vec2(0.07, 0.16) + 0.12 * time) + noise(at * vec2(0.6, 1.1) - 0.8 * time);
  vec4 gusts = fractal(at * 2.0 / SIDE);

  vec3 colour = mix(vec3(0.003, 0.03, 0.07), vec3(0.03, 0.3, 0.28), exp(-0.5 * depth));
  colour = mix(colour, vec3(0.2, 0.24, 0.17), 0.6 * inside * smoothstep(0.0, 0.3, cellOf(waterMap, at).w));
  float surf = smoothstep(0.55, 1.0, sin(9.0 * depth + 1.3 * time + 3.0 * waves.z) + 0.5 * waves.w);
  float foam = 0.55 * max(surf * exp(-2.2 * depth), 1.0 - smoothstep(0.0, 0.14, depth));
  vec3 normal = normalize(vec3(0, 1, 0) + (0.12 + 0.07 * gusts.x) * vec3(waves.x, 0, waves.y));
  colour = glossy(mix(colour, vec3(0.85), foam), normal, sun);
  gl_FragColor = developed(marked(hazed(colour)), max(foam, smoothstep(-0.5, 1.4, depth)));
}`;
