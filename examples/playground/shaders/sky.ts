/** The sky, the haze that it lends to far things, and its reflection in water. */
export const SKY: string = /* glsl */ `
vec3 sky(vec3 ray) {
  float sunward = 0.5 + 0.5 * dot(ray, SUN), height = max(ray.y, 0.0);
  vec3 horizon = mix(vec3(0.4, 0.47, 0.62), vec3(1.7, 0.92, 0.42), smoothstep(0.25, 1.0, sunward));
  vec3 above = mix(vec3(0.2, 0.38, 0.66), vec3(0.05, 0.15, 0.42), smoothstep(0.1, 0.7, height));
  return mix(above, horizon, exp(-11.0 * height)) + SUNLIGHT * (0.12 * pow(sunward, 40.0) + pow(sunward, 3000.0));
}

vec3 hazed(vec3 colour) {
  vec3 ray = place - cameraPosition;
  float far = length(ray) / SIDE, low = 0.5 + 0.5 * exp(-max(place.y, 0.0) / (0.04 * SIDE));
  return mix(sky(normalize(vec3(ray.x, 0, ray.z))), colour, exp(-0.085 * low * far));
}

// Water of a given colour, with the sky and the sun on its surface.
vec3 glossy(vec3 colour, vec3 normal, float sun) {
  vec3 ray = normalize(place - cameraPosition), bounced = reflect(ray, normal);
  float fresnel = 0.02 + 0.75 * pow(1.0 - max(0.0, -dot(ray, normal)), 5.0);
  vec3 glint = SUNLIGHT * sun * pow(max(0.0, dot(bounced, SUN)), 240.0);
  return mix(colour * (SKYLIGHT + 0.3 * sun * SUNLIGHT), sky(bounced), fresnel) + glint;
}`;

export const SKY_DOME: string = /* glsl */ `
void main() {
  vec3 ray = normalize(place - cameraPosition);
  vec2 overhead = ray.xz / (abs(ray.y) + 0.09);
  float cloud = smoothstep(0.0, 0.7, fractal(overhead * vec2(0.3, 0.7) + 0.004 * time).x) * smoothstep(0.0, 0.08, ray.y);
  vec3 colour = mix(sky(ray), 0.35 + 1.1 * sky(normalize(vec3(ray.x, 0, ray.z))), 0.7 * cloud);
  // With no sea, the map stands in a dusk that deepens downwards.
  gl_FragColor = developed(mix(colour, vec3(0.02, 0.035, 0.06), 1.0 - exp(7.0 * min(ray.y, 0.0))), 1.0);
}`;
