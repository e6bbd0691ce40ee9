/** Each call is a method with at most one argument, such as `rename(input: { id: string }): void`. */
export type LabellingCalls = Record<never, never>;

export type LabellingTopic = 'labels';
