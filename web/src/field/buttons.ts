// What the page's buttons press.
//
// A click makes the press, since a mouse, a finger, a keyboard and a screen reader can all make one. But a browser
// sends no click for taps that overlap, as those of two thumbs do. Each of those presses when the next lands, or it lifts.

import { HeldKey, type Target } from "./held.js";
import { type Field, hasFocus } from "./text.js";

/** The field that some buttons type into. Of several that share them, it is the last that had the focus. */
const fieldsByButtons = new WeakMap<HTMLElement, Field>();

export class Buttons {
  private held: HeldKey | undefined;
  /** Whether the last pointer has made its press already, so that its click must make none. */
  private skipsClick = false;

  constructor(private readonly target: Target) {}

  /** Listens to each element in `buttons` that has a `data-key`, even to one that is added later, until `signal`. */
  listen(buttons: HTMLElement, field: Field, signal: AbortSignal): void {
    if (!fieldsByButtons.has(buttons) || hasFocus(field)) {
      fieldsByButtons.set(buttons, field);
    }
    const isOurs = () => fieldsByButtons.get(buttons) === field;
    field.addEventListener("focus", () => fieldsByButtons.set(buttons, field), { signal });
    signal.addEventListener("abort", () => isOurs() && fieldsByButtons.delete(buttons));
    signal.addEventListener("abort", () => this.cancel());

    const onKey = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      take: (event: HTMLElementEventMap[Type], key: string) => void,
    ) => {
      const listener = (event: HTMLElementEventMap[Type]) => {
        const button = buttonAt(event.target);
        if (button && isOurs()) {
          take(event, button.getAttribute("data-key") ?? "");
        }
      };
      buttons.addEventListener(type, listener, { signal });
    };
    // The field keeps the focus, and a long touch opens no menu.
    onKey("mousedown", (event) => event.preventDefault());
    onKey("contextmenu", (event) => event.preventDefault());
    onKey("pointerdown", (event, key) => event.button === 0 && this.pointerDown(event, key));
    onKey("click", (event, key) => this.click(event, key));
    for (const type of ["pointerup", "pointerout", "pointercancel"] as const) {
      buttons.addEventListener(type, (event) => this.pointerEnds(event), { signal });
    }
  }

  /** A pointer is not primary if another was down when it landed. */
  private pointerDown({ isPrimary, pointerId }: PointerEvent, key: string): void {
    if (isPrimary) {
      this.cancel();
    } else {
      this.release();
    }
    this.skipsClick = !isPrimary;
    this.held = new HeldKey(this.target, key, pointerId);
  }

  private pointerEnds({ type, pointerId, isPrimary, target, relatedTarget }: PointerEvent): void {
    const staysOnItsButton = type === "pointerout" && buttonAt(relatedTarget) === buttonAt(target);
    if (pointerId !== this.held?.holder || staysOnItsButton) {
      return;
    }
    this.skipsClick ||= this.held.isLong;
    if (type === "pointerup" && !isPrimary) {
      this.release();
    } else {
      this.cancel();
    }
  }

  private click({ detail }: MouseEvent, key: string): void {
    // A click from a keyboard has no `detail`, and no pointer went down for it.
    if (detail === 0 || !this.skipsClick) {
      this.target.press(key);
    }
  }

  private release(): void {
    this.held?.release();
    this.held = undefined;
  }

  private cancel(): void {
    this.held?.cancel();
    this.held = undefined;
  }
}

function buttonAt(target: EventTarget | null): Element | undefined {
  return (target as Element | null)?.closest("[data-key]") ?? undefined;
}
