// What a page and its workers both know of.

export type Kind = "keypad" | "minifier";

/** A config to start from. */
export interface Preset {
  name: string;
  group: string;
  extensions: string[];
}

/** All of a user's work on one preset. */
export interface Project {
  preset: string;
  kind: Kind;
  /** The name of the config, in `files`. */
  config: string;
  files: Record<string, string>;
  /** The source code or the presses. */
  input: string;
  inputName: string;
  /** The file that was opened as the input, with one character for each byte. It is empty for typed input. */
  inputBytes: string;
  /** The command line's options of these names. */
  mangle: boolean;
  compress: boolean;
  /** The text that a keypad is scored on. */
  prose: string;
  /** What has been typed on the keypad, and what the keypad has learned from that. */
  message: string;
  learned: string;
  /** Whether the last word of `message` was still being typed when the page was closed. */
  isComposing: boolean;
}

/** Changes to a project. If it has `files`, those are all of them. */
export type Edits = Partial<Project>;

/** A `TextmillError` as plain data, which a worker can send. */
export interface Problem {
  kind: "config" | "input";
  reason: string;
  file?: string;
  line?: number;
  column?: number;
}

export type Outcome<T> = { value: T; problem?: undefined } | { value?: undefined; problem: Problem };
