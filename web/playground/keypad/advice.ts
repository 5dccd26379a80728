// What the keypad says of itself, in words that fit its own keys.

import type { KeyCap, Status } from "textmill";

const NAMES_OF_MODES = { predicting: "Words", spelling: "Letters", digits: "Digits", symbols: "Symbols" };
const SIGNS_OF_CASES = { as_spelt: "abc", capitalised: "Abc", upper: "ABC" };

export function modeOf(status: Status): string {
  const name = NAMES_OF_MODES[status.mode];
  return status.mode === "digits" || status.mode === "symbols" ? name : `${name} · ${SIGNS_OF_CASES[status.case]}`;
}

/** What to do now. */
export function adviceFor(status: Status, caps: KeyCap[], candidates: string[]): string {
  const may = (job: string, purpose: string) => {
    const action = actionFor(job, caps);
    return action ? `${action} ${purpose}.` : "";
  };
  if (status.mode === "spelling") {
    return sentences("Press a key until its letter shows.", may("spell", "for whole words"));
  }
  if (status.mode === "digits") {
    return sentences("Each key types its digit.", may("digits", "for letters"));
  }
  if (status.mode === "symbols") {
    return "Press the key that shows your symbol.";
  }
  if (status.isGuess) {
    return sentences("This word is a guess. Type on, or delete.", may("spell", "to spell it"));
  }
  return sentences("Use one press for each letter.", candidates.length > 1 ? may("next", "for another word") : "");
}

/** How a keyboard works this layout. */
export function hintFor(caps: KeyCap[]): string {
  const isNamed = (name: string) => caps.some((cap) => cap.names.includes(name));
  const has = (job: string) => caps.some((cap) => cap.job === job);
  const named = caps.flatMap((cap) => cap.names.map((name) => `${name} is ${cap.presses}`));
  return sentences(
    "Tap the keys, or type them.",
    named.length > 0 ? `On a keyboard, ${named.join(", ")}.` : "",
    has("next") && !isNamed("ArrowDown") ? "The down arrow goes through the candidates." : "",
    caps.some((cap) => cap.longPress === cap.presses) ? "Hold a digit to type it." : "",
    caps.some((cap) => cap.longPress && cap.longPress !== cap.presses) ? "Hold a key for the job in its corner." : "",
  );
}

export function nameOf(presses: string): string {
  return presses === " " ? "Space" : presses.replaceAll(" ", "␣");
}

function actionFor(job: string, caps: KeyCap[]): string | undefined {
  const held = caps.find((cap) => cap.longPress === job);
  const pressed = caps.find((cap) => cap.job === job);
  return held ? `Hold ${nameOf(held.presses)}` : pressed && `Press ${nameOf(pressed.presses)}`;
}

function sentences(...all: string[]): string {
  return all.filter(Boolean).join(" ");
}
