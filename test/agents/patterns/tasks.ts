const task = (page: string, instruction: string, text: string) => ({ page, instruction, oracle: [{ text }] });

export const TASKS = {
  board: task('board.html', 'Archive the Spring leaflet card.', 'Spring leaflet is archived.'),
  booking: task('booking.html', 'Book the Attic for Zoë, with a projector.', 'Booked: Attic for Zoë, with a projector'),
  challenge: task('challenge.html', 'Find out when the last train leaves.', 'The last train leaves'),
  claim: task('claim.html', 'Send the expense claim.', 'The claim has been sent.'),
  drafts: task('drafts.html', 'Discard my drafts.', 'The drafts are gone.'),
  invoices: task('invoices.html', 'Open invoice 1082.', 'Invoice 1082 is open.'),
  jobs: task('jobs.html', 'Find the vacancy for a tailor.', 'Tailor'),
  ledger: task('ledger.html', 'Show all entries, and flag entry 12.', 'Entry 12 is flagged.'),
  parcel: task('parcel.html', 'Have my parcel delivered on Friday.', 'It will come on Friday.'),
  profile: task('profile.html', 'Set my town to Whitby, and save.', 'Saved: Whitby'),
  recipes: task('recipes.html', 'Add the leek soup to my favourites.', 'Leek soup is a favourite.'),
  report: task('report.html?server={server}', 'Build the sales report and publish it.', 'The report is published.'),
  returns: task('returns.html', 'Get a label for my return.', 'Your label is ready.'),
  search: task('search.html', 'Search the catalogue for owls.', '3 books match owls.'),
  shop: task('shop.html?server={server}', 'Put one blue teapot in the basket.', '1 × Blue teapot'),
  signIn: task('sign-in.html', 'Sign in as member 4471, with my password.', 'Welcome, 4471.'),
  support: task('support.html?server={server}', 'Say hello in the support chat.', 'You wrote: hello'),
  transfer: {
    page: 'transfer.html',
    instruction: 'Send the payment, with the reference WATER-2291-0457.',
    oracle: [
      { text: 'The payment is on its way.' },
      { element: { role: 'textbox', name: 'Reference', value: 'WATER-2291-0457' } },
    ],
  },
};
