// How each kind of file is edited.

import { insertTab } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const pest = simpleMode({
  start: [
    { regex: /\/\/.*/, token: "comment" },
    { regex: /"(?:[^\\"]|\\.)*"?|'(?:[^\\']|\\.)*'?/, token: "string" },
    { regex: /\w+(?=\s*=)/, token: "propertyName" },
    { regex: /[A-Z][A-Z_]+\b/, token: "keyword" },
    { regex: /\d+/, token: "number" },
    { regex: /\w+/, token: null },
    { regex: /\S/, token: "punctuation" },
  ],
});

export function languageOf(file: string): Extension[] {
  const colours = syntaxHighlighting(classHighlighter);
  if (file.endsWith(".toml")) {
    return [StreamLanguage.define(toml), colours];
  }
  if (file.endsWith(".pest")) {
    return [StreamLanguage.define(pest), colours];
  }
  // A tab parts the columns of a word list.
  return [EditorView.lineWrapping, keymap.of([{ key: "Tab", run: insertTab }])];
}
