// Stands in for the model. It presses four buttons in turn, and finds each one's number in the prompt.

const BUTTONS = ['Red', 'Gift wrap', 'Express delivery', 'Place order'];

/**
 * @param {string} prompt The last message.
 * @param {{ messages: { role: string }[] }} request
 */
export default function reply(prompt, { messages }) {
  const name = BUTTONS[messages.filter(({ role }) => role === 'assistant').length];
  if (!name) return { action: 'done' };
  return { action: 'click', index: Number(new RegExp(`\\[(\\d+)\\] button "${name}"`).exec(prompt)[1]) };
}
