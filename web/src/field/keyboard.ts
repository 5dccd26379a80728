// What a keyboard or a remote presses. Every key that the layout lacks does what it does in any field.

import type { KeyCap } from "../keypad.js";
import { HeldKey, hasLongPress, type Target } from "./held.js";
import type { Field } from "./text.js";

/** The jobs of a keyboard's own keys, on a layout that gives them none. */
const JOBS: Record<string, string> = { " ": "space", Backspace: "delete" };
const JOBS_WHILE_TYPING: Record<string, string> = { ...JOBS, ArrowDown: "next", ArrowUp: "previous" };
const CANDIDATE_STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

export class Keyboard {
  private held: HeldKey | undefined;

  constructor(private readonly target: Target & { stepCandidate: (step: number) => void }) {}

  /** `signal` ends the listening. */
  listen(field: Field, signal: AbortSignal): void {
    const element: HTMLElement = field;
    element.addEventListener("keydown", (event) => this.keyDown(event), { signal });
    element.addEventListener("keyup", (event) => event.code === this.held?.holder && this.release(), { signal });
    element.addEventListener("beforeinput", (event) => this.beforeInput(event), { signal });
    // After either of these, no word would come that the key is up, and its press would be lost.
    element.addEventListener("blur", () => this.release(), { signal });
    signal.addEventListener("abort", () => this.release());
  }

  private keyDown(event: KeyboardEvent): void {
    if (event.repeat && event.code === this.held?.holder) {
      event.preventDefault();
      return;
    }
    // A quick typist presses the next key before the last one is up.
    this.release();
    const isCharacter = Array.from(event.key).length === 1;
    const isShortcut = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
    const selects = event.shiftKey && !isCharacter;
    const cap = this.capFor(event.key);
    // A layout need not have a key for `next` or `previous`.
    const step = this.target.isTyping() ? CANDIDATE_STEPS[event.key] : undefined;
    if (!(cap || step) || isShortcut || selects || event.isComposing || event.defaultPrevented) {
      return;
    }
    event.preventDefault();
    if (!cap) {
      this.target.stepCandidate(step ?? 0);
      return;
    }
    // The space bar stands in for a key, and holding it must not type that key's digit.
    if (event.key in JOBS || !hasLongPress(this.target, cap.presses)) {
      this.target.press(cap.presses);
    } else if (!event.repeat) {
      this.held = new HeldKey(this.target, cap.presses, event.code);
    }
  }

  /** A phone's own keyboard says only what it is about to type. */
  private beforeInput(event: InputEvent): void {
    const cap = event.inputType === "insertText" ? this.capFor(event.data ?? "") : undefined;
    if (cap && event.cancelable && !this.target.isWriting()) {
      event.preventDefault();
      this.target.press(cap.presses);
    }
  }

  private capFor(key: string): KeyCap | undefined {
    const caps = this.target.caps();
    const job = (this.target.isTyping() ? JOBS_WHILE_TYPING : JOBS)[key];
    return caps.find((cap) => cap.presses === key || cap.names.includes(key)) ?? caps.find((cap) => cap.job === job);
  }

  private release(): void {
    const { held } = this;
    this.held = undefined;
    held?.release();
  }
}
