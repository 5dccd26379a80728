// Scrolls a field's cursor into view. A browser does that for typing, but not for an edit that a script makes.

import type { Dom, Field } from "./text.js";

/** The properties that determine where a field lays out its text. */
const LAYOUT_PROPERTIES = [
  "direction",
  "font-family",
  "font-size",
  "font-style",
  "font-weight",
  "letter-spacing",
  "line-height",
  "overflow-wrap",
  "padding-bottom",
  "padding-left",
  "padding-right",
  "padding-top",
  "tab-size",
  "text-align",
  "text-indent",
  "text-transform",
  "white-space",
  "word-break",
  "word-spacing",
];

export function scrollCursorIntoView(field: Field): void {
  if (field.scrollHeight <= field.clientHeight && field.scrollWidth <= field.clientWidth) {
    return;
  }
  const cursor = measureCursor(field);
  const margin = cursor.height / 2;
  field.scrollTop = clamp(field.scrollTop, cursor.bottom + margin - field.clientHeight, cursor.top - margin);
  field.scrollLeft = clamp(field.scrollLeft, cursor.right + margin - field.clientWidth, cursor.left - margin);
}

/** Returns the cursor's box in the field's unscrolled content. A field has no API for that, so a copy is measured. */
function measureCursor(field: Field): Dom<"DOMRect"> {
  const { ownerDocument } = field;
  const offset = field.selectionEnd ?? 0;
  const text = field.type === "password" ? "•".repeat(field.value.length) : field.value;
  const marker = ownerDocument.createElement("span");
  marker.textContent = "\u2060";
  const copy = ownerDocument.createElement("div");
  copy.append(text.slice(0, offset), marker, text.slice(offset));

  const style = getComputedStyle(field);
  copy.style.cssText = `all: initial; position: fixed; visibility: hidden; box-sizing: border-box; width: ${field.clientWidth}px`;
  for (const name of LAYOUT_PROPERTIES) {
    copy.style.setProperty(name, style.getPropertyValue(name));
  }
  if (field.type !== "textarea") {
    copy.style.whiteSpace = "pre";
  }
  ownerDocument.documentElement.append(copy);
  const origin = copy.getBoundingClientRect();
  const { left, top, height } = marker.getBoundingClientRect();
  copy.remove();
  return new DOMRect(left - origin.left, top - origin.top, 0, height);
}

function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}
