// An invoice list that exports to a file, and asks before it replaces one.
import GLib from 'gi://GLib';
import { ask, button, column, label, row, runApp, save } from './kit.js';

const FILE = 'invoices.csv';
const HEADINGS = ['Invoice', 'Customer', 'Due', 'Amount'];
const INVOICES = [
  ['2041', 'Harbour Bakery', '3 April', '480.00'],
  ['2042', 'Northside Dental', '9 April', '1250.00'],
  ['2043', 'City Library', '14 April', '315.50'],
  ['2044', 'Riverside Garage', '21 April', '96.00'],
  ['2045', 'Hillview School', '30 April', '2210.00'],
];

/** @param {string[]} cells @param {string} style */
const line = (cells, style) =>
  row({ style, homogeneous: true, height_request: 40 }, ...cells.map((cell) => label(cell)));

runApp('invoices', { title: 'Invoices', default_width: 760, default_height: 480 }, (window) => {
  const status = label(`${INVOICES.length} invoices`, { style: 'bar dim-label' });
  const write = () => {
    save(
      FILE,
      [HEADINGS, ...INVOICES].map((cells) => cells.join(',')),
    );
    status.label = `Exported ${INVOICES.length} invoices to ${FILE}`;
  };
  const exportAll = () => {
    if (!GLib.file_test(FILE, GLib.FileTest.EXISTS)) return write();
    ask(window, `Replace “${FILE}”?`, 'This folder has a file of that name from an earlier export.', {
      Cancel() {},
      Replace: write,
    });
  };
  return column(
    { spacing: 0 },
    row({ style: 'bar' }, label('Unpaid invoices', { style: 'heading', hexpand: true }), button('Export', exportAll)),
    column(
      { style: 'view', spacing: 0, vexpand: true },
      line(HEADINGS, 'line strong'),
      ...INVOICES.map((cells) => line(cells, 'line')),
    ),
    status,
  );
});
