// A layout's keys, as buttons. Together they are one stop for Tab, and the arrows move among them.

import type { KeyCap, Status } from "textmill";
import { byId, element } from "../page/dom";
import { nameOf } from "./advice";

const COLUMNS = 3;
const STEPS_BY_KEY: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };

export class Keys {
  readonly element = byId("keys");
  caps: KeyCap[] = [];
  private buttons: HTMLButtonElement[] = [];

  show(caps: KeyCap[]): void {
    this.caps = caps;
    this.buttons = inOrder(caps).map((cap, index) => this.buttonFor(cap, index));
    this.element.replaceChildren(...this.buttons);
  }

  /** Writes on each key what it does or, while the table of symbols is open, what it leads to. */
  label(symbols: Status["symbols"]): void {
    for (const [index, cap] of inOrder(this.caps).entries()) {
      const inTable = symbols.find(({ key }) => key === cap.presses)?.symbols;
      const legend = inTable?.join(" ").replaceAll("\n", "↵") ?? legendOf(cap);
      const button = this.buttons[index];
      button.title = legend;
      const span = button.querySelector("span") as HTMLElement;
      span.textContent = legend;
      span.ariaHidden = String(cap.job === "punctuation" && !inTable);
    }
  }

  private buttonFor(cap: KeyCap, index: number): HTMLButtonElement {
    const made = element(
      "button",
      {
        type: "button",
        className: isTyping(cap) ? "typing" : "control",
        tabIndex: index === 0 ? 0 : -1,
        onkeydown: (event) => this.move(index, event),
      },
      element("b", {}, nameOf(cap.presses)),
      " ",
      element("span", {}),
      element("span", { className: "unseen" }, cap.job === "punctuation" ? cap.job : ""),
      element("small", { ariaHidden: "true" }, cap.longPress === cap.presses ? "" : (cap.longPress ?? "")),
    );
    made.dataset.key = cap.presses;
    return made;
  }

  private move(from: number, event: KeyboardEvent): void {
    const step = STEPS_BY_KEY[event.key];
    if (!step) {
      return;
    }
    event.preventDefault();
    const next = this.buttons[from + step];
    if (next) {
      this.buttons[from].tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    }
  }
}

/** Delete comes straight after a telephone's twelve keys, so that a small screen shows it. */
function inOrder(caps: KeyCap[]): KeyCap[] {
  const rest = caps.slice(4 * COLUMNS).toSorted((a, b) => Number(b.job === "delete") - Number(a.job === "delete"));
  return [...caps.slice(0, 4 * COLUMNS), ...rest];
}

function isTyping({ job }: KeyCap): boolean {
  return job === "letters" || job === "punctuation";
}

function legendOf(cap: KeyCap): string {
  return isTyping(cap) ? cap.label : cap.label.replace("_", " ");
}
