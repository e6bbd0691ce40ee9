// A mail client that redraws only once its server has answered, which takes longer in some runs than in others.
import Gtk from 'gi://Gtk?version=3.0';
import { button, column, label, latencyMs, make, refill, row, runApp, save } from './kit.js';

const inbox = [
  {
    from: 'Garden Centre',
    subject: 'Spring newsletter',
    body: 'Bulbs, seeds and tools are a fifth off all this week.',
  },
  { from: 'Legal', subject: 'Contract to sign by Friday', body: 'The lease is ready. Please sign both copies.' },
  { from: 'Payroll', subject: 'Your March payslip', body: 'Your payslip is now in the staff portal.' },
  { from: 'Facilities', subject: 'Desk move', body: 'The second floor moves on the 14th.' },
];

runApp('mail', { title: 'Inbox – Mail', default_width: 860, default_height: 480 }, () => {
  /** @type {string[]} */
  const deleted = [];
  let unanswered = 0;
  const list = column({ style: 'view', width_request: 280, spacing: 0 });
  const reader = column({ style: 'page', hexpand: true });
  const progress = make(Gtk.ProgressBar, { no_show_all: true, valign: Gtk.Align.CENTER });

  const draw = () => {
    const entries = inbox.map(({ from, subject }, at) =>
      column({ style: at === 0 ? 'bar chosen' : 'bar', spacing: 2 }, label(from, { style: 'strong' }), label(subject)),
    );
    refill(list, ...entries);
    const [open] = inbox;
    if (!open) return refill(reader, label('No messages', { style: 'dim-label' }));
    refill(
      reader,
      label(open.subject, { style: 'heading' }),
      label(`From ${open.from}`, { style: 'dim-label' }),
      label(open.body),
    );
  };
  const deleteOpen = () => {
    const open = inbox.shift();
    if (!open) return;
    deleted.push(open.subject);
    save('trash.txt', deleted);
    unanswered++;
    progress.visible = true;
    progress.pulse();
    setTimeout(() => {
      progress.visible = --unanswered > 0;
      draw();
    }, latencyMs(900));
  };

  draw();
  return column(
    { spacing: 0 },
    row(
      { style: 'bar side' },
      label('Inbox', { style: 'heading', hexpand: true }),
      progress,
      button('Delete', deleteOpen),
    ),
    row({ spacing: 0, vexpand: true }, list, reader),
  );
});
