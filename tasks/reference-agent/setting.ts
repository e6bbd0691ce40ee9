/** A variable that the lab gives to its agents. */
export function setting(name: string): string {
  const value = process.env[name];
  if (!value)
    throw new Error(`${name} is not set. Start this agent with \`faillab record TASK -- node ${process.argv[1]}\`.`);
  return value;
}
