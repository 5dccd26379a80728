// A project's files: an editor for each, with what is wrong in it, and renaming and removing.

import type { Edits, Outcome, Problem, Project } from "../project";
import type { Inspection } from "../worker/inspect";
import { button, byId, count } from "./dom";
import { languageOf } from "./languages";
import { Pane } from "./pane";
import { toast } from "./results";

const WORD_LIST_HINT =
  "Your own words, one to a line. A count after a tab makes one likelier. To leave, press Esc and Tab.";
/** The engine's complaint about a file that could be made beside the config. */
const MISSING_FILE = /^([^/\\]+): there is no such file$/;
/** A name that is safe in an archive, in a TOML string and on the command line. */
const PLAIN_NAME = /^[\p{Letter}\p{Number}_][\p{Letter}\p{Number}_.-]*\.\w+$/u;

export class FilePanes {
  private readonly panes = new Map<string, Pane>();

  constructor(
    private readonly project: () => Project,
    private readonly edit: (edits: Edits) => void,
    /** Waits for the edits that other tabs have made while a dialog held this one up. */
    private readonly catchUp: () => Promise<void>,
  ) {}

  /** Makes the editors those of the project's files. */
  show(): void {
    const { files } = this.project();
    for (const [name, pane] of this.panes) {
      if (!Object.hasOwn(files, name)) {
        pane.destroy();
        this.panes.delete(name);
      }
    }
    const list = byId("files");
    for (const [index, [name, text]] of Object.entries(files).entries()) {
      const pane = this.panes.get(name) ?? this.addPane(name);
      pane.setText(text);
      if (list.children[index] !== pane.element) {
        list.insertBefore(pane.element, list.children[index] ?? null);
      }
    }
  }

  /** Marks a mistake in the file that has it, or else in the config. */
  mark({ value: inspection, problem }: Outcome<Inspection>): void {
    const { config } = this.project();
    const blamed = this.panes.get(problem?.file ?? "") ?? this.panes.get(config);
    for (const [name, pane] of this.panes) {
      pane.mark(pane === blamed ? problem : undefined);
      pane.note.textContent = "";
      if (inspection && !inspection.namedFiles.includes(name)) {
        pane.say(`${config} doesn't name this file, so it has no effect.`);
      } else if (name === config && inspection?.failedExample) {
        pane.say(inspection.failedExample);
      } else if (name === config && inspection?.examples) {
        pane.note.textContent = `${count(inspection.examples, "example")} passed`;
      }
    }
    this.offerToCreate(problem, blamed);
  }

  private offerToCreate(problem: Problem | undefined, blamed: Pane | undefined): void {
    const missing = problem?.reason.match(MISSING_FILE)?.[1];
    if (missing) {
      const create = () => {
        this.change({ files: { ...this.project().files, [missing]: "" } });
        this.panes.get(missing)?.view.focus();
      };
      blamed?.offer(button(`Create ${missing}`, create));
    }
  }

  private addPane(name: string): Pane {
    const { kind, config } = this.project();
    const actions = [button("Rename", () => this.rename(name))];
    if (name !== config) {
      actions.push(button("Remove", () => this.remove(name)));
    }
    const pane = new Pane(name, {
      isFile: true,
      extensions: languageOf(name),
      hint: kind === "keypad" && !name.endsWith(".toml") ? WORD_LIST_HINT : "",
      onEdit: (text) => this.edit({ files: { ...this.project().files, [name]: text } }),
      actions,
    });
    this.panes.set(name, pane);
    return pane;
  }

  /** Renames a file, and each mention of it in a config. */
  private async rename(old: string): Promise<void> {
    const name = window.prompt(`A new name for ${old}`, old)?.trim();
    await this.catchUp();
    const { files, config, inputName } = this.project();
    if (!name || name === old) {
      return;
    }
    if (Object.hasOwn(files, name) || name === inputName) {
      toast(`There is already a file called ${name}.`);
    } else if (!PLAIN_NAME.test(name)) {
      toast("A name has only letters, digits, dots and dashes, and an ending such as .txt.");
    } else if (name.endsWith(".toml") !== old.endsWith(".toml")) {
      toast("The name of a config ends in .toml, and no other name does.");
    } else {
      const inConfig = (text: string) => text.replaceAll(`"${old}"`, `"${name}"`).replaceAll(`'${old}'`, `'${name}'`);
      const entries = Object.entries(files).map(([other, text]) => [
        other === old ? name : other,
        other.endsWith(".toml") ? inConfig(text) : text,
      ]);
      this.change({ files: Object.fromEntries(entries), config: old === config ? name : config });
    }
  }

  private async remove(name: string): Promise<void> {
    if (!this.project().files[name] || window.confirm(`Remove ${name}? Its text will be lost.`)) {
      await this.catchUp();
      const { [name]: _, ...files } = this.project().files;
      this.change({ files });
    }
  }

  private change(edits: Edits): void {
    this.edit(edits);
    this.show();
  }
}
