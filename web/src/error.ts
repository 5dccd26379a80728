/** What went wrong, and where. Its `message` is `file:line:column: reason`, and then the offending line. */
export class TextmillError extends Error {
  override readonly name = "TextmillError";

  constructor(
    message: string,
    /** Whether the fault is in a config and the files that it names, or in the text being transformed. */
    readonly kind: "config" | "input",
    /** The cause, without the place. */
    readonly reason: string,
    readonly file: string | undefined,
    /** From 1. */
    readonly line: number | undefined,
    /** From 1, in Unicode characters. */
    readonly column: number | undefined,
  ) {
    super(message);
  }
}
