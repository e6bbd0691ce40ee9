// A picture viewer that draws its own toolbar, as games and many media apps do. Its tree has no controls.
import Gdk from 'gi://Gdk?version=3.0';
import Gtk from 'gi://Gtk?version=3.0';
import { column, label, make, runApp, save } from './kit.js';

/** @typedef {import('gi://Gdk?version=3.0').Event} Event */
/** @typedef {import('cairo').Context} Context */

const TOOLS = [
  { name: 'Rotate left', key: 'l', turn: 270 },
  { name: 'Rotate right', key: 'r', turn: 90 },
];
const TOOL = { width: 130, height: 44 };

/** A sunset over water, 420 by 280, round the origin. @param {Context} pen */
function drawPicture(pen) {
  pen.setSourceRGB(0.98, 0.72, 0.45);
  pen.rectangle(-210, -140, 420, 280);
  pen.fill();
  pen.setSourceRGB(1, 0.94, 0.72);
  pen.arc(80, 20, 46, 0, 2 * Math.PI);
  pen.fill();
  pen.setSourceRGB(0.13, 0.36, 0.55);
  pen.rectangle(-210, 40, 420, 100);
  pen.fill();
  pen.setSourceRGB(1, 1, 1);
  pen.moveTo(-90, 66);
  pen.lineTo(-90, -30);
  pen.lineTo(-30, 66);
  pen.fill();
}

runApp('viewer', { title: 'harbour.jpg – Picture Viewer', default_width: 720, default_height: 560 }, (window) => {
  let angle = 270;
  const describe = () =>
    `harbour.jpg · ${angle === 0 ? 'upright' : `turned by ${angle}°`} · Keys: L rotates left, R rotates right`;
  const status = label(describe(), { style: 'bar' });
  const canvas = make(Gtk.DrawingArea, { vexpand: true, events: Gdk.EventMask.BUTTON_PRESS_MASK });
  /** @param {typeof TOOLS[number] | undefined} tool */
  const use = (tool) => {
    if (!tool) return;
    angle = (angle + tool.turn) % 360;
    save('harbour.xmp', [`rotation=${angle}`]);
    status.label = describe();
    canvas.queue_draw();
  };

  canvas.connect('draw', (_, /** @type {Context} */ pen) => {
    pen.setSourceRGB(0.14, 0.14, 0.16);
    pen.paint();
    pen.setFontSize(14);
    TOOLS.forEach(({ name }, at) => {
      pen.setSourceRGB(0.26, 0.26, 0.3);
      pen.rectangle(at * TOOL.width + 8, 8, TOOL.width - 8, TOOL.height - 8);
      pen.fill();
      pen.setSourceRGB(1, 1, 1);
      pen.moveTo(at * TOOL.width + 28, 31);
      pen.showText(name);
    });
    pen.translate(canvas.get_allocated_width() / 2, (canvas.get_allocated_height() + TOOL.height) / 2);
    pen.rotate((angle * Math.PI) / 180);
    drawPicture(pen);
    pen.$dispose();
  });
  canvas.connect('button-press-event', (_, /** @type {Event} */ event) => {
    const [, x, y] = event.get_coords();
    if (y < TOOL.height) use(TOOLS[Math.floor(x / TOOL.width)]);
  });
  window.connect('key-press-event', (_, /** @type {Event} */ event) =>
    use(TOOLS.find(({ key }) => key === Gdk.keyval_name(event.get_keyval()[1]).toLowerCase())),
  );
  return column({ spacing: 0 }, canvas, status);
});
