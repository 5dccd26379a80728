// A key that is down, whatever holds it.

import type { KeyCap } from "../keypad.js";

/** What the keys act on. */
export interface Target {
  /** The keys of the layout that is in use. */
  caps: () => KeyCap[];
  /** Whether a word is being typed, so that the up and down arrows go through its candidates. */
  isTyping: () => boolean;
  /** Whether the keypad is changing the field. Some browsers announce that as typing too. */
  isWriting: () => boolean;
  press: (presses: string) => void;
  longPress: (key: string) => void;
  longPressMs: number | undefined;
}

export function hasLongPress({ caps, longPressMs }: Target, presses: string): boolean {
  return longPressMs !== undefined && caps().some((cap) => cap.presses === presses && cap.longPress);
}

/** It makes its long press, if it has one, once it has been down for long enough. */
export class HeldKey {
  isLong = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `holder` is the `code` of a keyboard's key, or the id of a pointer. */
  constructor(
    private readonly target: Target,
    private readonly presses: string,
    readonly holder: string | number,
  ) {
    if (hasLongPress(target, presses)) {
      this.timer = setTimeout(() => this.pressLong(), target.longPressMs);
    }
  }

  /** Makes its press, unless it has made a long one. */
  release(): void {
    this.cancel();
    if (!this.isLong) {
      this.target.press(this.presses);
    }
  }

  cancel(): void {
    clearTimeout(this.timer);
  }

  private pressLong(): void {
    this.isLong = true;
    this.target.longPress(this.presses);
  }
}
