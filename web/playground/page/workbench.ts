// What both pages have: the picker, the project with its saving, and downloading.

import type { Edits, Kind, Outcome, Preset, Project } from "../project";
import type { Inspection } from "../worker/inspect";
import { byId, element, withCode } from "./dom";
import { FilePanes } from "./files";
import { download } from "./results";
import { forgetEdits, onEditElsewhere, savedEdits, savedPreset, saveEdits, savePreset } from "./storage";
import { Background, Refresher } from "./workers";

export interface Page {
  kind: Kind;
  /** The preset that a first visit shows. */
  first: string;
  /** Shows a project: another one, or the same one as another tab has changed it. */
  show: (project: Project) => void;
  /** The project's files or options have changed. */
  refresh: () => void;
  inspected?: (inspection: Inspection) => void;
}

/** How long the word of another tab's edit may take to come, in milliseconds. */
const NEWS_MS = 100;

export class Workbench {
  /** There is one from the first `Page.show` on. Until then, all that could change it is inert. */
  project!: Project;
  /** The same preset with no edits. */
  private fresh!: Project;
  /** How often saved work has been read. Only the latest reading is shown. */
  private readings = 0;
  /** The reading of another tab's latest edit. */
  private news = Promise.resolve();
  readonly jobs = new Background().jobs;
  private presets: Preset[] = [];
  /** The extensions that the project's own config lists. */
  private extensions: string[] = [];
  private readonly picker = byId<HTMLSelectElement>("preset");
  private readonly files = new FilePanes(
    () => this.project,
    (edits) => this.editConfig(edits),
    async () => {
      await new Promise((resolve) => window.setTimeout(resolve, NEWS_MS));
      await this.news;
    },
  );
  private readonly inspection = new Refresher<Outcome<Inspection>>(
    byId("files"),
    () => this.jobs.inspect(this.project),
    (outcome) => this.showInspection(outcome),
  );

  constructor(private readonly page: Page) {
    window.addEventListener("error", (event) => showFailure(event.error));
    window.addEventListener("unhandledrejection", (event) => showFailure(event.reason));
    this.picker.onchange = () => this.pick();
    byId("reset").onclick = () => this.reset();
    byId("download").onclick = async () =>
      download(await this.jobs.archive(this.project), `${this.project.preset}.zip`);
  }

  async start(): Promise<void> {
    const presets = await this.jobs.presets(this.page.kind);
    this.presets = presets;
    const last = await savedPreset(this.page.kind);
    this.picker.append(...groupsOf(presets));
    this.picker.value = presets.find(({ name }) => name === last)?.name ?? this.page.first;
    await this.pick();
    onEditElsewhere(
      () => this.project.preset,
      () => {
        this.news = this.open(this.fresh);
      },
    );
  }

  /** Changes the project, and saves the change. */
  edit(edits: Edits): void {
    saveEdits(this.project, edits);
    this.setProject({ ...this.project, ...edits });
  }

  /** The same for a change to its files or options. */
  editConfig(edits: Edits): void {
    this.edit(edits);
    this.inspection.ask();
    this.page.refresh();
  }

  /** Switches to the preset for `fileName`, unless the current config lists its extension or no preset does. */
  async selectPresetFor(fileName: string): Promise<void> {
    const listsFile = (extensions: string[]) => extensions.some((it) => fileName.toLowerCase().endsWith(`.${it}`));
    const preset = this.presets.find(({ extensions }) => listsFile(extensions));
    if (preset && preset.name !== this.picker.value && !listsFile(this.extensions)) {
      this.picker.value = preset.name;
      await this.pick();
    }
  }

  /** Each preset has its own saved work, so that picking another loses none. */
  private async pick(): Promise<void> {
    const preset = this.picker.value;
    this.extensions = [];
    setLoading(true);
    savePreset(this.page.kind, preset);
    await this.open(await this.jobs.freshProject(preset));
  }

  /** Shows a preset with its saved edits, unless another has been picked meanwhile. */
  private async open(fresh: Project): Promise<void> {
    if (fresh.preset !== this.picker.value) {
      return;
    }
    this.readings += 1;
    const { readings, project } = this;
    const edits = await savedEdits(fresh.preset, (old) => this.jobs.migrated(fresh.preset, old));
    if (fresh.preset !== this.picker.value || readings !== this.readings) {
      return;
    }
    if (project !== this.project) {
      // The user has made an edit meanwhile.
      return this.open(fresh);
    }
    if (fresh !== this.fresh) {
      byId("description").textContent = "";
    }
    this.fresh = fresh;
    this.setProject({ ...fresh, ...edits });
    setLoading(false);
    this.files.show();
    this.inspection.ask();
    this.page.show(this.project);
    this.page.refresh();
  }

  private async reset(): Promise<void> {
    const { preset } = this.project;
    if (window.confirm(`Discard your changes to ${preset}?`)) {
      await forgetEdits(preset);
      await this.pick();
    }
  }

  private setProject(project: Project): void {
    const { config, inputName, mangle, compress } = project;
    const words = ["textmill run", config, inputName, mangle && "--mangle", compress && "--compress"];
    this.project = project;
    byId("command").textContent = words.filter(Boolean).join(" ");
  }

  private showInspection(outcome: Outcome<Inspection>): void {
    this.files.mark(outcome);
    if (outcome.value) {
      this.extensions = outcome.value.extensions;
      byId("description").replaceChildren(...withCode(outcome.value.description));
      this.page.inspected?.(outcome.value);
    }
  }
}

function setLoading(isLoading: boolean): void {
  const main = byId("main");
  main.inert = isLoading;
  main.ariaBusy = String(isLoading);
  byId("reset").inert = isLoading;
  byId("download").inert = isLoading;
}

function groupsOf(presets: Preset[]): HTMLOptGroupElement[] {
  const labels = new Set(presets.map(({ group }) => group));
  return Array.from(labels, (label) => {
    const members = presets.filter(({ group }) => group === label);
    return element("optgroup", { label }, ...members.map(({ name }) => new Option(name)));
  });
}

function showFailure(cause: unknown): void {
  if (cause instanceof Error) {
    // The package's own advice about an asset is for the developer of a page.
    const asset = cause.message.match(/^can't read textmill\/assets\/([\w.-]+)/)?.[1];
    byId("failure").textContent = asset
      ? `${asset} could not be downloaded. Check your connection, and reload the page.`
      : `The playground failed, and needs a reload: ${cause.message}`;
  }
}
