// What the small GTK apps are made of. They run under GJS, not Node: `gjs -m APP.js`.
import Gdk from 'gi://Gdk?version=3.0';
import GLib from 'gi://GLib';
import Gtk from 'gi://Gtk?version=3.0';

/** @typedef {import('gi://Gtk?version=3.0').Widget} Widget */
/** @typedef {Record<string, unknown> & { style?: string }} Properties `style` holds CSS classes. */

const STYLE = `
  .page { padding: 20px; }
  .bar { padding: 10px 14px; }
  .heading { font-size: 15pt; font-weight: bold; }
  .strong { font-weight: bold; }
  .problem { color: #c01c28; }
  .line { padding: 0 14px; border-bottom: 1px solid #e6e4e1; }
  .side { background: #eceae8; }
  .chosen { background: #3584e4; color: white; }
  .dark { background: #241f31; color: white; }`;

/**
 * Runs an app until its window is closed.
 * @param {string} program @param {Properties} properties @param {(window: Widget) => Widget} build
 * @param {(window: Widget) => void} [onShown]
 */
export function runApp(program, properties, build, onShown) {
  GLib.set_prgname(program);
  Gtk.init(null);
  const style = new Gtk.CssProvider();
  style.load_from_data(STYLE);
  Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION);
  const window = new Gtk.Window(properties);
  window.add(build(window));
  window.connect('destroy', () => Gtk.main_quit());
  window.show_all();
  onShown?.(window);
  Gtk.main();
}

/** @param {typeof Gtk.Box} Kind @param {Properties} properties @param {Widget[]} children */
export function make(Kind, { style, ...properties }, ...children) {
  const widget = new Kind(properties);
  for (const name of style?.split(' ') ?? []) widget.get_style_context().add_class(name);
  for (const child of children) widget.add(child);
  return widget;
}

/** @param {Properties} properties @param {Widget[]} children */
export function row(properties, ...children) {
  return make(Gtk.Box, { spacing: 12, ...properties }, ...children);
}

/** @param {Properties} properties @param {Widget[]} children */
export function column(properties, ...children) {
  return row({ orientation: Gtk.Orientation.VERTICAL, ...properties }, ...children);
}

/** @param {string} text @param {Properties} [properties] */
export function label(text, properties) {
  return make(Gtk.Label, { label: text, xalign: 0, ...properties });
}

/** @param {string} text @param {() => void} onClick @param {Properties} [properties] */
export function button(text, onClick, properties) {
  const widget = make(Gtk.Button, { label: text, valign: Gtk.Align.CENTER, ...properties });
  widget.connect('clicked', onClick);
  return widget;
}

/** @param {string} name What a screen reader calls it. @param {Properties} [properties] */
export function field(name, properties) {
  const widget = make(Gtk.Entry, { hexpand: true, ...properties });
  widget.get_accessible().set_name(name);
  return widget;
}

/** @param {string} name */
export function icon(name) {
  return make(Gtk.Image, { icon_name: name, pixel_size: 48 });
}

/** @param {Widget} box @param {Widget[]} children */
export function refill(box, ...children) {
  box.foreach((child) => child.destroy());
  for (const child of children) box.add(child);
  box.show_all();
}

/**
 * A modal message box. Escape closes it with no answer.
 * @param {Widget} window @param {string} text @param {string} detail @param {Record<string, () => void>} answers
 */
export function ask(window, text, detail, answers) {
  const dialog = new Gtk.MessageDialog({ transient_for: window, modal: true, text, secondary_text: detail });
  Object.keys(answers).forEach((answer, index) => dialog.add_button(answer, index));
  dialog.connect('response', (_, /** @type {number} */ index) => {
    dialog.destroy();
    Object.values(answers)[index]?.();
  });
  dialog.show_all();
}

/** Into the run's working folder, where an oracle reads it. @param {string} file @param {string[]} lines */
export function save(file, lines) {
  GLib.file_set_contents(file, lines.join('\n'));
}

/** How long a server takes to answer, by the run's seed. Most answers are quick. @param {number} slowest */
export function latencyMs(slowest) {
  return Math.round(slowest * ((Number(GLib.getenv('FAILLAB_SEED')) * 0.618_034) % 1) ** 3);
}
