// A keypad's score, as figures and a table.

import type { Score } from "textmill";
import { count, element, percent } from "../page/dom";

const MOST_COLLISIONS = 5;

export function drawScore(score: Score): HTMLElement[] {
  const figures = element(
    "dl",
    {},
    figure("Words", score.words.toLocaleString("en")),
    figure("Wrong at first", percent(score.wrong, score.words)),
    figure("Unknown", percent(score.unknown, score.words)),
    figure("Presses a character", score.kspc?.toFixed(2) ?? "–"),
  );
  // The two are the same on a keypad with no key for suggestions.
  if (score.kspcShortest !== undefined && score.kspcShortest !== score.kspc) {
    figures.append(figure("With suggestions", score.kspcShortest.toFixed(2)));
  }
  const parts: HTMLElement[] = [figures];
  if (score.untypable > 0) {
    const reason = `Presses aren't counted, since this keypad can't type ${count(score.untypable, "word")}.`;
    parts.push(element("p", {}, reason));
  }
  if (score.collisions.length > 0) {
    parts.push(collisions(score));
  }
  return parts;
}

function figure(name: string, value: string): HTMLElement {
  return element("div", {}, element("dt", {}, name), element("dd", {}, value));
}

function collisions(score: Score): HTMLElement {
  const rows = score.collisions
    .slice(0, MOST_COLLISIONS)
    .map(({ meant, shown, presses, count }) => row("td", [meant, shown, presses, String(count)]));
  return element(
    "table",
    {},
    element("caption", {}, "The collisions that cost most"),
    element("thead", {}, row("th", ["Meant", "Shown", "Presses", "Times"])),
    element("tbody", {}, ...rows),
  );
}

function row(tag: "th" | "td", cells: string[]): HTMLElement {
  return element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
}
