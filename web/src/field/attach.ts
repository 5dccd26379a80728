// A keypad on a text field.
//
// The field owns the text and the cursor, and a session owns only what is being typed. Before each step, the field is
// compared with how the last step left it. If anything else has changed it, the session starts again at the cursor.

import type { Composing, Engine, KeyCap, Session, Status } from "../keypad.js";
import { Buttons } from "./buttons.js";
import { Keyboard } from "./keyboard.js";
import { scrollCursorIntoView } from "./scroll.js";
import {
  contextOf,
  type Dom,
  type Field,
  findEnclosingWordEnd,
  History,
  hasFocus,
  isAtEndOfWord,
  isSame,
  joinsTwoWords,
  replace,
  sharedLength,
  snapshotOf,
} from "./text.js";
import { deleteCharacter, typeOn } from "./word.js";

export interface AttachOptions {
  /** An element that holds the page's own keys. Each has the presses that it makes in `data-key`. */
  buttons?: Dom<"HTMLElement">;
  /** The session to type with, such as one that has been given learned words. By default it is a new one. */
  session?: Session;
  /** Called after each press, and when the cursor moves, so that the page can draw the candidates. */
  onChange?: () => void;
}

/** After this many milliseconds a tapped letter of a password ends, on a keypad that has no time-out of its own. */
const PASSWORD_TIMEOUT = 1000;

/** Puts a keypad on an `<input>` or a `<textarea>`. */
export function attach(field: Field, keypad: Engine, options: AttachOptions = {}): AttachedKeypad {
  if (typeof field?.selectionStart !== "number") {
    throw new TypeError('`attach` needs a <textarea>, or an <input> that has a cursor, such as type="text"');
  }
  return new AttachedKeypad(field, keypad, options);
}

export class AttachedKeypad {
  /** The session that predicts and learns. A password never reaches it. */
  readonly session: Session;
  private passwordSession: Session | undefined;
  private readonly layouts: KeyCap[][];
  private readonly longPressMs: number | undefined;
  private readonly timeoutMs: number | undefined;
  private readonly listening = new AbortController();
  /** The field as the last step left it. The session's text, `shown`, ends at its cursor. */
  private known = { value: "", start: -1, end: -1 };
  private shown = "";
  private hasPressed = false;
  /** While a word that was already in the field is typed on: the session's text up to the end of that word. */
  private kept: string | undefined;
  private readonly history = new History();
  private isWriting = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly field: Field,
    private readonly keypad: Engine,
    private readonly options: AttachOptions,
  ) {
    this.layouts = keypad.layouts();
    this.longPressMs = keypad.longPressMs;
    this.timeoutMs = keypad.timeoutMs;
    this.session = options.session ?? keypad.session();
    this.follow();
    this.listen();
  }

  /** The keys of the layout that is in use. */
  get caps(): KeyCap[] {
    return this.layouts[this.current.layoutIndex];
  }

  /** The mode and the case, and whether the current word is a guess. */
  get status(): Status {
    return this.current.status;
  }

  /** Where the parts of the field's text that may still change start. Both run to the cursor. */
  get composing(): Composing {
    const offset = this.known.start - this.shown.length;
    const { revisable, word } = this.current.composing;
    return { revisable: offset + revisable, word: offset + word };
  }

  /** What the current word can be, starting with the one that is shown. A password has none. */
  candidates(): string[] {
    return this.passwordSession ? [] : this.queryWord((session) => session.candidates());
  }

  /** Longer words or, between words, the next word. There are at `most` so many, or three. A password has none. */
  suggestions(most?: number): string[] {
    return this.passwordSession ? [] : this.queryWord((session) => session.suggestions(most));
  }

  /** Takes one press, or several, or one key by its device's name. */
  press(keys: string): void {
    this.follow();
    const cap = this.caps.find((cap) => cap.presses === keys || cap.names.includes(keys));
    const { kept } = this;
    if (cap?.job === "delete") {
      this.delete(keys);
    } else if (cap?.job === "letters" && kept) {
      this.step((session) => typeOn(session, keys, kept));
      this.kept = kept;
    } else if (cap?.job === "complete") {
      this.takeSuggestion((session) => session.press(keys));
    } else {
      this.step((session) => session.press(keys));
    }
  }

  /** Takes a key that was held. */
  longPress(key: string): void {
    this.step((session) => session.longPress(key));
  }

  /** Picks one of the `candidates`. The field gets the focus back, so that typing goes on after a click. */
  selectCandidate(index: number): void {
    this.field.focus({ preventScroll: true });
    this.moveToWordEnd();
    this.step((session) => session.selectCandidate(index));
  }

  /** Takes one of the `suggestions`. The field gets the focus back. */
  selectSuggestion(index: number): void {
    this.field.focus({ preventScroll: true });
    this.takeSuggestion((session) => session.selectSuggestion(index));
  }

  /**
   * Resumes the word before the cursor as unfinished presses, for a field that was saved while that word was typed.
   * Without this, the letters that it shows are final.
   */
  resumeWord(): void {
    this.follow();
    this.reopenWord();
    this.kept = undefined;
    this.hasPressed = true;
    this.options.onChange?.();
  }

  /** Whether later presses can still replace the letters of the word before the cursor. */
  get isComposing(): boolean {
    return this.hasPressed && this.kept === undefined && this.candidates().length > 0;
  }

  /** Ends the current word, so that the session learns it. Call this after you set the field's `value`, too. */
  endWord(): void {
    this.restart();
    this.options.onChange?.();
  }

  /** Takes the keypad off the field. */
  detach(): void {
    this.listening.abort();
    clearTimeout(this.timer);
    this.current.setText("");
  }

  private get current(): Session {
    return this.passwordSession ?? this.session;
  }

  /** Returns the end of the word that the user has put the cursor inside. */
  private findWordEnd(): number | undefined {
    const isIdle = !this.hasPressed && this.current.status.mode === "predicting" && this.hasTheSession();
    return isIdle ? findEnclosingWordEnd(this.known) : undefined;
  }

  /** Runs `query` on the session. Inside a word, the session sees that whole word meanwhile. */
  private queryWord(query: (session: Session) => string[]): string[] {
    const { session } = this;
    const end = this.findWordEnd();
    if (end === undefined) {
      return query(session);
    }
    session.setText(contextOf({ ...this.known, start: end }));
    const words = session.reopen() ? query(session) : [];
    session.setText(this.shown);
    return words;
  }

  private moveToWordEnd(): void {
    this.follow();
    const end = this.findWordEnd();
    if (end !== undefined) {
      this.field.setSelectionRange(end, end);
    }
  }

  /** A suggestion replaces a whole word, and a space separates it from a word that follows. */
  private takeSuggestion(take: (session: Session) => void): void {
    this.moveToWordEnd();
    this.step(take);
    if (joinsTwoWords(this.known)) {
      this.step((session) => session.insert(" "));
    }
  }

  private delete(key: string): void {
    if (this.known.start < this.known.end) {
      this.step(() => this.write(0, ""));
    } else {
      const isOldWord = this.kept !== undefined;
      this.step((session) => (isOldWord ? deleteCharacter(session, key) : session.press(key)));
    }
    this.reopenWord();
    this.options.onChange?.();
  }

  private listen(): void {
    const { field, options } = this;
    const { signal } = this.listening;
    const target = {
      caps: () => this.caps,
      isTyping: () => this.hasPressed && this.candidates().length > 0,
      isWriting: () => this.isWriting,
      press: (keys: string) => this.press(keys),
      longPress: (key: string) => this.longPress(key),
      longPressMs: this.longPressMs,
      stepCandidate: (step: number) => {
        const { length } = this.candidates();
        this.selectCandidate((length + step) % length);
      },
    };
    new Keyboard(target).listen(field, signal);
    if (options.buttons) {
      new Buttons(target).listen(options.buttons, field, signal);
      // A phone's own keyboard would cover the page's.
      const { inputMode } = field;
      field.inputMode ||= "none";
      signal.addEventListener("abort", () => Object.assign(field, { inputMode }));
    }
    const notice = () => this.notice();
    field.addEventListener("input", (event) => this.history.takeBackSelection(field, event), { signal });
    field.addEventListener("input", notice, { signal });
    field.addEventListener("focus", notice, { signal });
    field.ownerDocument.addEventListener("selectionchange", notice, { signal });
  }

  /** Follows what the user has done to the field without the keypad. */
  private notice(): void {
    if (!this.isWriting && hasFocus(this.field) && this.follow()) {
      // The page must hear of an edit before it draws. A page that owns the value, as React does, would undo the edit.
      setTimeout(() => this.listening.signal.aborted || this.options.onChange?.());
    }
  }

  /** Starts again at the cursor, if something else has changed the field. Says whether it has. */
  private follow(): boolean {
    // A password stays one while the page shows it as plain text.
    if (!this.passwordSession && isSecret(this.field)) {
      this.passwordSession = this.keypad.passwordSession();
    } else if (isSame(this.known, snapshotOf(this.field)) && this.hasTheSession()) {
      return false;
    }
    this.restart();
    this.reopenWord();
    return true;
  }

  /** Another field may be typing with the same session. */
  private hasTheSession(): boolean {
    return this.current.text === this.shown;
  }

  private restart(): void {
    this.known = snapshotOf(this.field);
    this.shown = contextOf(this.known);
    this.hasPressed = false;
    this.kept = undefined;
    this.current.setText(this.shown);
  }

  /** Makes the word before the cursor the current one, so that it has candidates and can be typed on. */
  private reopenWord(): void {
    const { current } = this;
    if (isAtEndOfWord(this.known) && current.status.mode === "predicting" && current.candidates().length === 0) {
      this.kept = current.reopen() ? this.shown : undefined;
    }
  }

  /** Does something with the session, and makes the field show the result. */
  private step(act: (session: Session) => void): void {
    if (this.field.readOnly || this.field.disabled) {
      return;
    }
    this.follow();
    act(this.current);
    this.hasPressed = true;
    this.kept = undefined;
    this.show();

    clearTimeout(this.timer);
    const timeout = this.timeoutMs ?? (this.passwordSession && PASSWORD_TIMEOUT);
    if (timeout) {
      this.timer = setTimeout(() => this.timeOut(), timeout);
    }
    this.options.onChange?.();
  }

  private timeOut(): void {
    if (!this.hasTheSession()) {
      return;
    }
    this.follow();
    this.current.timeOut();
    this.show();
    this.options.onChange?.();
  }

  private show(): void {
    const { text } = this.current;
    if (text !== this.shown) {
      const shared = sharedLength(this.shown, text);
      const removed = this.shown.length - shared;
      this.shown = text;
      this.write(removed, text.slice(shared));
    }
  }

  /** Replaces the selection, and so many units before it. */
  private write(removed: number, text: string): void {
    const { field, known } = this;
    const start = known.start - removed;
    const value = known.value.slice(0, start) + text + known.value.slice(known.end);
    const isTooLong = field.maxLength >= 0 && value.length > Math.max(field.maxLength, known.value.length);
    if (!isTooLong && (field.type === "textarea" || !text.includes("\n"))) {
      this.history.note(known, start);
      this.isWriting = true;
      replace(field, start, known.end, text);
      this.isWriting = false;
      scrollCursorIntoView(field);
    }
    const cursor = start + text.length;
    this.known = { value, start: cursor, end: cursor };
    // Many pages put what is typed in capitals or in small letters. The word goes on all the same.
    if (
      field.value !== value &&
      field.value.length === value.length &&
      field.value.toLowerCase() === value.toLowerCase()
    ) {
      this.known.value = field.value;
      field.setSelectionRange(cursor, cursor);
    }
    // The field refused the text, the page changed it, or the session's context has all been deleted.
    if (!isSame(this.known, snapshotOf(field)) || (this.shown === "" && cursor > 0)) {
      this.restart();
    }
  }
}

function isSecret(field: Field): boolean {
  return field.type === "password" || /password|one-time-code/.test(field.getAttribute("autocomplete") ?? "");
}
