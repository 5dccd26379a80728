// The drawn keypad: its message, its lists of words, and its keys.

import { type AttachedKeypad, attach, type Engine, type Session } from "textmill";
import { button, byId, element } from "../page/dom";
import type { Edits } from "../project";
import { adviceFor, hintFor, modeOf } from "./advice";
import { CandidateList } from "./candidates";
import { Keys } from "./keys";

const MOST_SUGGESTIONS = 6;

/** A keypad that has compiled. */
export interface Keypad {
  engine: Engine;
  session: Session;
}

export class Device {
  readonly message = byId<HTMLTextAreaElement>("message");
  private readonly underlines = byId("underlines");
  private readonly keys = new Keys();
  private readonly candidates = new CandidateList(
    (index) => this.attached?.selectCandidate(index),
    (list) => this.rescueFocus(list),
  );
  private keypad: Keypad | undefined;
  /** Whether the saved message ends in a word that was still being typed. */
  private resumesWord = false;
  private attached: AttachedKeypad | undefined;
  /** The keys that were pressed while a keypad was on its way. */
  private earlyKeys: string[] = [];
  /** What Clear took away last. */
  private cleared = "";

  constructor(private readonly save: (edits: Edits) => void) {
    const { message } = this;
    message.oninput = (event) => this.noteEdit(event as InputEvent);
    message.onkeydown = (event) => this.keepIfEarly(event);
    message.onscroll = () => this.underlines.scrollTo(0, message.scrollTop);
    byId("clear").onclick = () => this.clear();
    // After a click, typing is for the message, and not for the button that was clicked.
    byId("keypad").onmousedown = (event) => {
      if ((event.target as Element).closest("button")) {
        event.preventDefault();
        message.focus({ preventScroll: true });
      }
    };
    window.addEventListener("pagehide", () => this.saveUnfinishedWord());
    this.keys.element.addEventListener("keydown", ({ key }) => /^\S$/u.test(key) && message.focus());
  }

  get hasKeypad(): boolean {
    return this.keypad !== undefined;
  }

  /** Goes on with another keypad, or with none. The message stays as it is. */
  use(keypad: Keypad | undefined): void {
    this.attached?.detach();
    this.keypad?.session.free();
    this.keypad?.engine.free();
    this.keypad = keypad;
    const options = { session: keypad?.session, buttons: this.keys.element, onChange: () => this.draw() };
    this.attached = keypad && attach(this.message, keypad.engine, options);
    this.message.readOnly = !keypad;
    if (keypad && this.resumesWord) {
      this.resumesWord = false;
      this.attached?.resumeWord();
    }
    this.draw();
    for (const key of this.earlyKeys.splice(0)) {
      this.replay(key);
    }
  }

  /** The keypad that was on its way will not come. */
  forgetEarlyKeys(): void {
    this.earlyKeys = [];
  }

  /** Shows a saved message. */
  show(text: string, isComposing: boolean): void {
    if (text !== this.message.value) {
      this.message.value = text;
      this.resumesWord = isComposing && !this.attached;
      this.attached?.endWord();
    }
  }

  /** A predicted word is resumed after a reload. A spelled word is ended, so that it is learned. */
  private saveUnfinishedWord(): void {
    const { attached, keypad, message } = this;
    if (attached?.status.mode === "spelling") {
      attached.endWord();
      this.save({ learned: keypad?.session.learned() ?? "" });
    } else if (attached?.isComposing && message.selectionStart === message.value.length) {
      this.save({ isComposing: true });
    }
  }

  private keepIfEarly({ key, ctrlKey, metaKey, isTrusted }: KeyboardEvent): void {
    const types = /^(.|Backspace)$/u.test(key) && !ctrlKey && !metaKey;
    if (types && isTrusted && !this.keypad && byId("keypad").ariaBusy === "true") {
      this.earlyKeys.push(key);
    }
  }

  /** A key that the keypad does not take types itself. */
  private replay(key: string): void {
    const { message } = this;
    const isLeft = message.dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true }));
    message.dispatchEvent(new KeyboardEvent("keyup", { key }));
    if (isLeft && document.activeElement === message) {
      document.execCommand(key === "Backspace" ? "delete" : "insertText", false, key);
    }
  }

  private noteEdit({ inputType }: InputEvent): void {
    const { message } = this;
    // Undo selects what Clear took away, and the next press would take it away again.
    if (inputType === "historyUndo" && message.value === this.cleared) {
      message.selectionStart = message.selectionEnd;
    }
    this.save({ message: message.value, isComposing: false, learned: this.keypad?.session.learned() ?? "" });
  }

  /** Undo brings the message back. */
  private clear(): void {
    this.cleared = this.message.value;
    this.attached?.endWord();
    this.message.focus();
    this.message.select();
    document.execCommand("delete");
  }

  private draw(): void {
    const { attached } = this;
    const caps = attached?.caps ?? [];
    const status = attached?.status;
    const candidates = attached?.candidates() ?? [];
    const suggestions = attached?.suggestions(MOST_SUGGESTIONS) ?? [];
    // A click is lost if its button is replaced, so the buttons stay for a keypad with the same keys.
    if (JSON.stringify(caps) !== JSON.stringify(this.keys.caps)) {
      this.rescueFocus(this.keys.element);
      this.keys.show(caps);
      byId("hint").textContent = attached ? hintFor(caps) : "";
    }
    this.keys.label(status?.symbols ?? []);
    say("mode", status ? modeOf(status) : "");
    say("advice", status ? adviceFor(status, caps, candidates) : "");
    byId("advice").classList.toggle("guess", Boolean(status?.isGuess));
    this.underline();

    this.candidates.update(candidates, attached?.composing.word ?? 0);
    this.showWords(byId("suggestions"), suggestions, (index) => this.attached?.selectSuggestion(index));
  }

  private underline(): void {
    const { value, selectionStart: cursor, scrollTop } = this.message;
    const { revisable = cursor, word = cursor } = this.attached?.composing ?? {};
    this.underlines.replaceChildren(
      value.slice(0, revisable),
      element("span", { className: "revisable" }, value.slice(revisable, word)),
      element("span", { className: this.attached?.status.isGuess ? "guess" : "word" }, value.slice(word, cursor)),
      `${value.slice(cursor)}\n`,
    );
    this.underlines.scrollTo(0, scrollTop);
    // A screen reader says nothing of the field while the focus is on a key.
    say("spoken", document.activeElement === this.message ? "" : value.slice(word, cursor));
  }

  private showWords(list: HTMLElement, words: string[], pick: (index: number) => void): void {
    const shown = Array.from(list.children, (child) => child.textContent);
    if (shown.join("\n") !== words.join("\n")) {
      this.rescueFocus(list);
      list.replaceChildren(...words.map((word, index) => button(word, () => pick(index))));
      list.scrollLeft = 0;
    }
  }

  /** Moves the focus out of a part whose buttons are about to go. */
  private rescueFocus(part: HTMLElement): void {
    if (part.contains(document.activeElement)) {
      this.message.focus();
    }
  }
}

/** A screen reader repeats a text that is set again. */
function say(id: string, text: string): void {
  if (byId(id).textContent !== text) {
    byId(id).textContent = text;
  }
}
