// Reading and changing a field's text, in a way that its own undo can take back.

/** A type of the DOM. It is spelled so that a program with no DOM types can still use the package. */
export type Dom<Name extends string> = typeof globalThis extends Record<Name, { prototype: infer Type }> ? Type : never;
export type Field = Dom<"HTMLInputElement"> | Dom<"HTMLTextAreaElement">;

/** A field's text and selection at one time. */
export interface Snapshot {
  value: string;
  start: number;
  end: number;
}

/** A session needs no more than this much of the text before the cursor. */
const CONTEXT_LENGTH = 2000;
const MAX_WORD_LENGTH = 256;
const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
const LONE_SURROGATE = /\p{Surrogate}/gu;

export function snapshotOf(field: Field): Snapshot {
  return { value: field.value, start: field.selectionStart ?? 0, end: field.selectionEnd ?? 0 };
}

export function hasFocus(field: Field): boolean {
  return (field.getRootNode() as Document | ShadowRoot).activeElement === field;
}

export function isSame(one: Snapshot, other: Snapshot): boolean {
  return one.start === other.start && one.end === other.end && one.value === other.value;
}

/** The text before the cursor, as a session can take it. */
export function contextOf({ value, start }: Snapshot): string {
  return value.slice(Math.max(0, start - CONTEXT_LENGTH), start).replace(LONE_SURROGATE, "\uFFFD");
}

/** Whether the cursor comes after a letter, and before none. */
export function isAtEndOfWord({ value, start, end }: Snapshot): boolean {
  const endsInLetter = /[\p{Letter}\p{Mark}]$/u.test(value.slice(Math.max(0, start - 2), start));
  const goesOn = /^[\p{Letter}\p{Mark}\p{Number}]/u.test(value.slice(end, end + 2));
  return start === end && endsInLetter && !goesOn;
}

/** Returns the offset of the end of the word that the cursor is strictly inside, if there is one. */
export function findEnclosingWordEnd({ value, start, end }: Snapshot): number | undefined {
  const isAfterLetter = /[\p{Letter}\p{Mark}]$/u.test(value.slice(Math.max(0, start - 2), start));
  const rest = value.slice(end, end + MAX_WORD_LENGTH).match(/^[\p{Letter}\p{Mark}]+/u)?.[0];
  return start === end && isAfterLetter && rest && !UNSPACED_SCRIPT.test(rest) ? end + rest.length : undefined;
}

/** Returns whether a word ends at the cursor and another starts there, in a script that separates its words. */
export function joinsTwoWords({ value, end }: Snapshot): boolean {
  const before = Array.from(value.slice(Math.max(0, end - 2), end)).at(-1) ?? "";
  const [after = ""] = value.slice(end, end + 2);
  return [before, after].every((it) => /[\p{Letter}\p{Mark}\p{Number}]/u.test(it) && !UNSPACED_SCRIPT.test(it));
}

/** How much two texts share at their start. A browser selects only whole characters, so this splits none. */
export function sharedLength(old: string, next: string): number {
  let length = 0;
  while (length < old.length && old[length] === next[length]) {
    length += 1;
  }
  return new Intl.Segmenter().segment(old).containing(length)?.index ?? length;
}

/** Replaces a part of a field's text, as typing does: the page gets an `input` event, and undo takes it back. */
export function replace(field: Field, start: number, end: number, text: string): void {
  const { activeElement } = field.getRootNode() as Document | ShadowRoot;
  field.focus({ preventScroll: true });
  // A field that is hidden takes no focus, and the text would go to whichever field has it.
  if (!hasFocus(field)) {
    return;
  }
  field.setSelectionRange(start, end);
  // No newer method keeps the field's history.
  field.ownerDocument.execCommand(text ? "insertText" : "delete", false, text);
  if (activeElement !== field && activeElement !== field.ownerDocument.body) {
    (activeElement as HTMLElement | null)?.focus({ preventScroll: true });
  }
}

/** Undo selects the text that a replacement took away. Where the user had selected nothing, that must not stay. */
export class History {
  private static readonly LENGTH = 1000;
  private replaced: string[] = [];

  /** Notes that the text from `start` to the cursor is about to be replaced. */
  note(before: Snapshot, start: number): void {
    if (before.start === before.end) {
      this.replaced = [...this.replaced.slice(-History.LENGTH), describe({ ...before, start })];
    }
  }

  takeBackSelection(field: Field, event: object): void {
    const now = snapshotOf(field);
    if ((event as InputEvent).inputType === "historyUndo" && this.replaced.includes(describe(now))) {
      field.setSelectionRange(now.end, now.end);
    }
  }
}

function describe({ value, start, end }: Snapshot): string {
  return [value.length, start, end].join();
}
