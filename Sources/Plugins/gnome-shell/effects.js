// The effects on a window's actor.
import Clutter from 'gi://Clutter';
import Cogl from 'gi://Cogl';
import GObject from 'gi://GObject';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';

let shader = '';
const CODE = `vec2 place = cogl_tex_coord_in[0].st;
  cogl_color_out = cogl_color_in * inverted(texture2D(cogl_sampler0, place), place, texture2D(cogl_sampler0, title.xy));`;
const FRAGMENT = (Shell.SnippetHook || Cogl.SnippetHook).FRAGMENT;

/** @param {string} folder */
export function loadShader(folder) {
  shader = Shell.get_file_contents_utf8_sync(`${folder}/invert.glsl`);
}

/** The window is not painted. */
export const Hiding = GObject.registerClass({GTypeName: 'DuskdHiding'}, class extends Clutter.Effect {
  vfunc_paint() {}
});

// GNOME 51 has another class for shaders.
/** @type {typeof Effect} */
const Shading = GObject.registerClass({GTypeName: 'DuskdShading'}, Shell.GLSLEffect ? class extends Shell.GLSLEffect {
  vfunc_build_pipeline() {
    this.add_glsl_snippet(FRAGMENT, shader, CODE, false);
  }
} : class extends Clutter.ShaderEffect {
  vfunc_get_static_snippet() {
    return Cogl.Snippet.new(FRAGMENT, shader, CODE);
  }
});

export const Inversion = GObject.registerClass({GTypeName: 'DuskdInversion'}, class extends Shading {
  /** @param {string} scheme */
  constructor(scheme) {
    super();
    this.scheme = scheme;
  }

  /** @type {(name: string, values: number[]) => void} */
  setUniform(name, values) {
    this.set_uniform_float(Shell.GLSLEffect ? this.get_uniform_location(name) : name, values.length, values);
  }

  /** @param {unknown[]} context */
  vfunc_paint_target(...context) {
    const window = this.actor.meta_window;
    const [frame, buffer, volume] = [window.get_frame_rect(), window.get_buffer_rect(), this.actor.get_paint_volume()];
    const {x, y, width, height} = window.decorated ? window.frame_rect_to_client_rect(frame) : frame;
    // The texture has two more pixels before all that is painted, and one after it.
    /** @type {(x: number, y: number) => number[]} */
    const place = (across, down) => volume ? [
      (across - buffer.x - volume.get_origin().x + 2) / (volume.get_width() + 3),
      (down - buffer.y - volume.get_origin().y + 2) / (volume.get_height() + 3)] : [0, 0];
    this.setUniform('body', [...place(x, y), ...place(x + width, y + height)]);
    this.setUniform('title', [...place(x + width / 4, y - 4), Number(this.scheme === 'dark')]);
    super.vfunc_paint_target(...context);
  }
});

/**
 * A window that fills a monitor would otherwise go to it directly, past its effects.
 * @param {boolean} isAllowed
 */
export function allowBypass(isAllowed) {
  const verb = isAllowed ? 'enable' : 'disable';
  const untilGNOME47 = isAllowed ? Meta.enable_unredirect_for_display : Meta.disable_unredirect_for_display;
  if (untilGNOME47)
    untilGNOME47(global.display);
  else
    global.compositor[`${verb}_unredirect`]();
}
