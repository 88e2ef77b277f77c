// Inverts a window's lightness and keeps its hues. Colours are premultiplied.

// The window without a frame of the desktop's, in the texture: the least x and y, and the greatest.
uniform vec4 body;
// A point in the title bar; and 1 to make the window dark, or 0.
uniform vec3 title;

float lightest(vec4 pixel) { return max(pixel.r, max(pixel.g, pixel.b)); }

vec4 inverted(vec4 pixel, vec2 place, vec4 bar) {
  bool isInBody = all(greaterThanEqual(place, body.xy)) && all(lessThanEqual(place, body.zw));
  // A round corner has shadow inside the body, but a translucent terminal has more colour than that.
  bool isShadow = pixel.a < (isInBody ? 0.6 : 0.9) && lightest(pixel) <= 0.25 * pixel.a;
  // The desktop draws frames on its own side.
  bool isFrameRight = !isInBody && bar.a > 0.9 && (lightest(bar) < 0.5) == (title.z > 0.5);
  if (isShadow || isFrameRight)
    return pixel;
  // As the eye weighs them, or a blue link would stay dark, and a yellow mark light.
  vec3 turned = clamp(pixel.rgb + pixel.a - 2.0 * dot(pixel.rgb, vec3(0.299, 0.587, 0.114)), 0.0, pixel.a);
  // White becomes the grey of a dark theme, and that grey nearly white.
  vec3 shown = title.z > 0.5 ? 0.11 * pixel.a + 0.82 * turned : 0.04 * pixel.a + 1.02 * turned;
  return vec4(min(shown, pixel.a), pixel.a);
}
