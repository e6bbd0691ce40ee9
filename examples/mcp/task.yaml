id: book-room
surface: web
instruction: Book the Attic for Zoë, with a projector.
start: { serve: ./site }
oracle:
  - text: 'Booked: Attic for Zoë, with a projector'
