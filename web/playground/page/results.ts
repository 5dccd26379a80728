// Handing a result to the user: by the clipboard, or as a file.

import { button, byId, element } from "./dom";

/** Gives a result once it is up to date. */
type Result = () => Promise<string> | string;

const TOAST_MS = 4000;
let toastTimer: number | undefined;

export function copyButton(result: Result): HTMLButtonElement {
  return button("Copy", async () => {
    const text = await result();
    if (!text.trim()) {
      toast("There is nothing to copy.");
      return;
    }
    try {
      await navigator.clipboard.writeText(text);
      toast("Copied.");
    } catch {
      toast("The browser won't let this page copy. Select the text, and copy it yourself.");
    }
  });
}

export function download(contents: Blob, name: string): void {
  const href = URL.createObjectURL(contents);
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Says something for a few seconds. */
export function toast(message: string): void {
  byId("toast").textContent = message;
  window.clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}
