// A titled editor, which can mark a mistake.

import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, lineNumbers, placeholder } from "@codemirror/view";
import { minimalSetup } from "codemirror";
import type { Problem } from "../project";
import { button, element, withCode } from "./dom";

export interface PaneOptions {
  /** Whether the title is a file's name. */
  isFile?: boolean;
  /** What an empty editor says. */
  hint?: string;
  extensions?: Extension[];
  /** Without this, the text can only be read. */
  onEdit?: (text: string, replacesAll: boolean) => void;
  /** Handles a file that is opened or dropped. By default, its UTF-8 replaces the text. */
  onOpen?: (file: File) => Promise<void>;
  /** The buttons beside the title. A pane that can be edited also gets one that opens a file. */
  actions?: HTMLButtonElement[];
}

export class Pane {
  readonly element: HTMLElement;
  readonly view = new EditorView();
  /** Stands beside the title. */
  readonly note = element("span", { className: "note", role: "status" });
  private readonly problem = element("p", { className: "problem", role: "status" });
  private readonly extensions: Extension;

  constructor(title: string, { isFile, hint = "", extensions = [], onEdit, onOpen, actions = [] }: PaneOptions) {
    const open = onOpen ?? ((file: File) => this.replaceWith(file));
    this.extensions = [
      minimalSetup,
      lineNumbers(),
      lintGutter(),
      placeholder(hint),
      EditorView.contentAttributes.of({ "aria-label": title, tabindex: "0" }),
      EditorState.readOnly.of(!onEdit),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) {
          let retainedLength = 0;
          update.changes.iterGaps((_from, _to, length) => {
            retainedLength += length;
          });
          onEdit?.(update.state.doc.toString(), retainedLength === 0);
        }
      }),
      EditorView.domEventHandlers({
        drop(event) {
          const file = event.dataTransfer?.files[0];
          if (file && onEdit) {
            void open(file);
          }
          return Boolean(file);
        },
      }),
      extensions,
    ];
    const heading = element("h2", { className: isFile ? "file" : "" }, title);
    const buttons = onEdit ? [this.opener(open), ...actions] : actions;
    for (const action of buttons) {
      action.ariaLabel = `${action.textContent} ${title}`;
    }
    const header = element("header", {}, heading, this.note, element("div", { className: "actions" }, ...buttons));
    this.element = element("section", { className: "pane", ariaLabel: title }, header, this.view.dom, this.problem);
    this.view.setState(EditorState.create({ extensions: this.extensions }));
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts afresh on a text, if it is another. That is no edit, and can't be undone. */
  setText(doc: string): void {
    if (doc !== this.text) {
      this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
    }
  }

  /** Replaces the text as an edit, which can be undone. */
  replaceText(insert: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert }, selection: { anchor: 0 } });
  }

  /** Shows an error or else the warnings, and marks their positions in the text. */
  mark(error: Problem | undefined, warnings: Problem[] = []): void {
    const { state } = this.view;
    const diagnostics: Diagnostic[] = [];
    const rows = (error ? [error] : warnings).map(({ line, column, reason }) => {
      if (!line || !column) {
        return withCode(reason);
      }
      const from = offsetOf(state.doc, line, column);
      const to = Math.max(from, state.wordAt(from)?.to ?? offsetOf(state.doc, line, column + 1));
      diagnostics.push({ from, to, severity: error ? "error" : "warning", message: reason });
      return [button(`Line ${line}, column ${column}`, () => this.goTo(from)), " ", ...withCode(reason)];
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
    this.problem.replaceChildren(...rows.flatMap((row, index) => (index > 0 ? [element("br", {}), ...row] : row)));
    if (diagnostics.length > 0 && this.view.hasFocus) {
      // The message takes room from the editor, perhaps the line that is being typed.
      this.view.dispatch({ scrollIntoView: true });
    }
  }

  /** Adds a way to mend what is wrong. */
  offer(remedy: HTMLButtonElement): void {
    this.problem.append(" ", remedy);
  }

  /** Says what is wrong, where that has no place in this text. */
  say(reason: string): void {
    this.problem.replaceChildren(...withCode(reason));
  }

  destroy(): void {
    this.view.destroy();
    this.element.remove();
  }

  private goTo(offset: number): void {
    const anchor = Math.min(offset, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
  }

  private opener(open: (file: File) => Promise<void>): HTMLButtonElement {
    const chooser = element("input", { type: "file" });
    chooser.onchange = async () => {
      const [file] = chooser.files ?? [];
      if (file) {
        await open(file);
      }
      chooser.value = "";
    };
    return button("Open…", () => chooser.click());
  }

  private async replaceWith(file: File): Promise<void> {
    const bytes = await file.arrayBuffer();
    let insert: string;
    try {
      insert = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      this.say(`${file.name} is not UTF-8; save it as UTF-8, and open it again`);
      return;
    }
    this.replaceText(insert);
  }
}

/** The engine counts columns in characters, and the editor in UTF-16 units. */
function offsetOf(doc: Text, lineNumber: number, column: number): number {
  const line = doc.line(Math.min(lineNumber, doc.lines));
  let offset = line.from;
  let left = column - 1;
  for (const character of line.text) {
    if (left === 0) {
      break;
    }
    offset += character.length;
    left -= 1;
  }
  return offset;
}

/** A mistake in words, for a place that is not the one that has it. */
export function describe({ file, line, reason }: Problem): string {
  const place = [file, line && `line ${line}`].filter(Boolean).join(", ");
  return place ? `${place}: ${reason}` : reason;
}
