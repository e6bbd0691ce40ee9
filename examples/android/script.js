// Stands in for agent.py's model. It finds the title in the task, and each control in the list that it is shown.

/** @param {string} listing The last message. */
export default function reply(listing, { messages }) {
  const [, title] = /title "(.*?)"/.exec(messages[0].content);
  const tap = (name) => () => {
    return { action: 'tap', index: Number(new RegExp(`^\\[(\\d+)\\] ${name}$`, 'm').exec(listing)[1]) };
  };
  const steps = [
    tap('Notes'),
    tap('New note'),
    tap('Title'),
    () => ({ action: 'type', text: title }),
    tap('Save'),
    () => ({ action: 'done', text: 'The note is saved.' }),
  ];
  return steps[messages.filter(({ role }) => role === 'assistant').length]();
}
