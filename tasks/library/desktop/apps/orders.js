// A long list of orders. A notch of the wheel moves it by three rows, as on most desktops.
import Gdk from 'gi://Gdk?version=3.0';
import Gtk from 'gi://Gtk?version=3.0';
import { button, column, label, make, row, runApp, save } from './kit.js';

const ROW_PX = 40;
const GOODS = ['Desk lamp', 'Monitor arm', 'Keyboard', 'Office chair', 'Label printer', 'Headset', 'Whiteboard'];

runApp('orders', { title: 'Orders', default_width: 640, resizable: false }, () => {
  /** @type {number[]} */
  const shipped = [];
  const rows = Array.from({ length: 30 }, (_, at) => {
    const number = 1001 + at;
    const state = label('Packed', { style: 'dim-label', width_chars: 9 });
    const ship = button(`Ship ${number}`, () => {
      shipped.push(number);
      save('shipped.txt', shipped.map(String));
      state.label = 'Shipped';
      ship.sensitive = false;
    });
    const goods = label(`${1 + (at % 4)} × ${GOODS[at % GOODS.length]}`, { hexpand: true });
    return row(
      { style: 'line', height_request: ROW_PX, spacing: 24 },
      label(`Order ${number}`, { style: 'strong' }),
      goods,
      state,
      ship,
    );
  });
  const list = make(
    Gtk.ScrolledWindow,
    { height_request: 6 * ROW_PX, overlay_scrolling: false },
    column({ style: 'view', spacing: 0 }, ...rows),
  );
  list.connect('scroll-event', (_, /** @type {import('gi://Gdk?version=3.0').Event} */ event) => {
    const [notched, direction] = event.get_scroll_direction();
    const steps = { [Gdk.ScrollDirection.UP]: -1, [Gdk.ScrollDirection.DOWN]: 1 };
    list.vadjustment.value += 3 * ROW_PX * (notched ? (steps[direction] ?? 0) : event.get_scroll_deltas()[2]);
    return true;
  });
  return column(
    { spacing: 0 },
    label('Ready to ship', { style: 'bar heading' }),
    list,
    label(`${rows.length} orders`, { style: 'bar dim-label' }),
  );
});
