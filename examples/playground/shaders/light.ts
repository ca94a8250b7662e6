/** Finds the horizon of each cell: towards the sun for its shadow, and all round for its share of the sky. */
export const LIGHT_VERTEX: string = /* glsl */ `
varying vec3 place, up;
void main() {
  place = up = position;
  gl_Position = vec4(position, 1);
}`;

export const LIGHT: string = /* glsl */ `
float heightAt(vec2 at) {
  float height = cellOf(landMap, at).x;
  return hasSea ? max(height, 0.0) : height;
}

// The steepest rise in a direction, looking in steps that grow.
float horizon(vec2 at, vec2 direction, float reach, float growth) {
  float here = heightAt(at), rise = -1.0;
  for (float far = 1.5; far < reach; far = far * growth + 0.5) {
    vec2 there = at + direction * far;
    if (there == clamp(there, vec2(0), cells)) rise = max(rise, (heightAt(there) - here) / far);
  }
  return rise;
}

void main() {
  vec2 at = gl_FragCoord.xy - 0.5;
  float sun = smoothstep(-0.07, 0.07, SUN.y / length(SUN.xz) - horizon(at, normalize(SUN.xz), 0.6 * SIDE, 1.08));
  float hidden = 0.0, around = 0.0;
  for (float turn = 0.3; turn < 6.3; turn += 0.7854) {
    vec2 direction = vec2(cos(turn), sin(turn));
    hidden += sin(atan(max(0.0, horizon(at, direction, 0.08 * SIDE, 2.2)))) / 8.0;
    around += heightAt(at + 3.0 * direction) / 8.0;
  }
  gl_FragColor = vec4(sun, 1.0 - hidden, 0.5 + 0.5 * (heightAt(at) - around), 1);
}`;
