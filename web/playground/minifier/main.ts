// The minifier's page.

import { EditorView } from "@codemirror/view";
import { button, byId, count, percent } from "../page/dom";
import { describe, Pane } from "../page/pane";
import { copyButton, download, toast } from "../page/results";
import { Workbench } from "../page/workbench";
import { inBackground } from "../page/workers";
import type { Outcome, Project } from "../project";
import type { Inspection, Setting } from "../worker/inspect";
import type { Minified } from "../worker/jobs";
import { colour, colours } from "./colours";

const OPTIONS = ["mangle", "compress"] as const;
type Option = (typeof OPTIONS)[number];

const source = new Pane("Source", {
  hint: "Paste code here.",
  extensions: [colours],
  onEdit: (input, replacesAll) => {
    // Text that replaces a whole file does not inherit its encoding.
    workbench.edit(replacesAll ? { input, inputBytes: "" } : { input });
    refresh();
  },
  onOpen: openFile,
});
const output = new Pane("Output", {
  extensions: [colours, EditorView.lineWrapping],
  actions: [copyButton(async () => (await waitForResult())?.output.value?.text ?? ""), button("Save", saveResult)],
});
const minifying = inBackground(output.element, (jobs) => jobs.minify(workbench.project), showMinified);
const workbench: Workbench = new Workbench({ kind: "minifier", first: "javascript", show, refresh, inspected });
let latestResult: Minified | undefined;

function refresh(): void {
  minifying.ask();
}

/** Returns the current project's result once it is up to date, unless another project has been opened meanwhile. */
async function waitForResult(): Promise<Minified | undefined> {
  const { preset } = workbench.project;
  await minifying.settled();
  return latestResult?.preset === preset ? latestResult : undefined;
}

async function saveResult(): Promise<void> {
  const result = await waitForResult();
  if (result?.output.value?.text.trim()) {
    const fileName = result.inputName.replace(/(\.[^.]*)?$/, ".min$1");
    download(new Blob([result.output.value.bytes.slice()]), fileName);
  } else {
    toast("There is nothing to save.");
  }
}

async function openFile(file: File): Promise<void> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  await workbench.selectPresetFor(file.name);
  const { preset } = workbench.project;
  const { value, problem } = await workbench.jobs.decodeInput(workbench.project, bytes);
  if (problem) {
    source.say(describe({ ...problem, file: problem.file ?? file.name }));
  } else if (preset === workbench.project.preset) {
    source.replaceText(value.text);
    workbench.edit({ inputName: file.name, inputBytes: value.inputBytes });
    refresh();
  }
}

function show(project: Project): void {
  source.setText(project.input);
  for (const option of OPTIONS) {
    showOption(option, { hasEffect: true, isInConfig: false });
  }
}

function inspected(inspection: Inspection): void {
  for (const option of OPTIONS) {
    showOption(option, inspection[option]);
  }
}

/** A box stands for the command line's option, which can't undo what the config says. */
function showOption(option: Option, { hasEffect, isInConfig }: Setting): void {
  const box = byId<HTMLInputElement>(option);
  box.checked = isInConfig || workbench.project[option];
  box.disabled = isInConfig || !(hasEffect || box.checked);
  box.nextElementSibling?.replaceChildren(isInConfig ? `${option} = true` : `--${option}`);
}

function showMinified({ value: minified, problem }: Outcome<Minified>): void {
  const result = minified?.output.value;
  source.mark(minified?.output.problem, result?.warnings);
  source.note.textContent = minified ? count(minified.sourceBytes, "byte") : "";
  colour(source.view, minified?.sourceTokens);

  latestResult = minified;
  output.setText(result?.text ?? "");
  output.say(problem ? describe(problem) : "");
  output.note.textContent = minified ? sizes(minified) : "";
  colour(output.view, result?.tokens);
}

function sizes({ sourceBytes, output: { value: result } }: Minified): string {
  if (!result || sourceBytes === 0) {
    return "";
  }
  const gzipped = `${result.gzipped.toLocaleString("en")}\u00A0gzipped`;
  return [count(result.bytes.length, "byte"), percent(result.bytes.length, sourceBytes), gzipped].join(" · ");
}

byId("run").append(source.element, output.element);
for (const option of OPTIONS) {
  const box = byId<HTMLInputElement>(option);
  box.onchange = () => workbench.editConfig({ [option]: box.checked });
}
await workbench.start();
