// Stands in for Stagehand's model. It finds each element's id in the prompt.

const MOVES = [
  { asked: 'Type "kettle"', element: 'textbox: Item', method: 'fill', arguments: ['kettle'] },
  {
    asked: 'Choose "Express"',
    element: 'select: Delivery',
    method: 'selectOptionFromDropdown',
    arguments: ['Express'],
  },
  { asked: 'Click Place order', element: 'button: Place order', method: 'click', arguments: [] },
];

/** @param {string} prompt The last message. */
export default function reply(prompt) {
  const { asked, element, ...call } = MOVES.find((move) => prompt.includes(move.asked));
  const [, elementId] = new RegExp(`\\[(\\d+-\\d+)\\] ${element}`).exec(prompt);
  return { action: { elementId, description: `This is a script, not a model: ${element}`, ...call }, twoStep: false };
}
