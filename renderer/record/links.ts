export function recordLink(task?: string): string {
  return task === undefined ? '#/record' : `#/record?${new URLSearchParams({ task }).toString()}`;
}

/** The form for a new task, or for the one in a file. */
export function taskFormLink(file?: string): string {
  return file === undefined ? '#/record/task' : `#/record/task?${new URLSearchParams({ file }).toString()}`;
}
