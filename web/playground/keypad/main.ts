// The keypad's page.

import { EditorView } from "@codemirror/view";
import type { Score } from "textmill";
import { attempt, compile, failure } from "../engines";
import { byId, count, element, withCode } from "../page/dom";
import { describe, Pane } from "../page/pane";
import { copyButton } from "../page/results";
import { Workbench } from "../page/workbench";
import { inBackground, Refresher } from "../page/workers";
import type { Outcome, Problem, Project } from "../project";
import { Device, type Keypad } from "./device";
import { drawScore } from "./score";

const device = new Device((edits) => workbench.edit(edits));
const inputPane = new Pane("Input", {
  extensions: [EditorView.lineWrapping],
  onEdit: (input) => {
    workbench.edit({ input });
    keypad.ask();
    output.ask();
  },
});
const outputPane: Pane = new Pane("Output", {
  extensions: [EditorView.lineWrapping],
  actions: [copyButton(() => output.settled().then(() => outputPane.text))],
});
const prosePane = new Pane("Text to score", {
  hint: "Paste ordinary prose here.",
  extensions: [EditorView.lineWrapping],
  onEdit: (prose) => {
    workbench.edit({ prose });
    score.ask();
  },
});

// The keypad runs on the page, as a text field needs. The others have a worker each, so that they hold up no press.
const keypad = new Refresher(byId("keypad"), () => startKeypad(workbench.project), showKeypad);
const output = inBackground(outputPane.element, (jobs) => jobs.run(workbench.project), showOutput);
const score = inBackground(byId("score"), (jobs) => jobs.score(workbench.project), showScore);
const workbench: Workbench = new Workbench({ kind: "keypad", first: "phone-12", show, refresh });
let shownPreset: string | undefined;

function show(project: Project): void {
  if (project.preset !== shownPreset) {
    shownPreset = project.preset;
    device.use(undefined);
    if (document.activeElement === byId("preset")) {
      device.message.focus();
    }
  }
  inputPane.setText(project.input);
  prosePane.setText(project.prose);
  device.show(project.message, project.isComposing);
}

function refresh(): void {
  keypad.ask();
  output.ask();
  score.ask();
}

function startKeypad(project: Project): Promise<Outcome<Keypad>> {
  return compile(project).then((engine) => {
    const outcome = attempt(() => ({ engine, session: engine.session(project.input) }));
    if (outcome.problem) {
      engine.free();
    }
    return outcome;
  }, failure);
}

function showKeypad({ value, problem }: Outcome<Keypad>): void {
  const { config, input, learned } = workbench.project;
  if (!value) {
    const file = isInInput(problem) ? "The input" : (problem.file ?? config);
    const effect = device.hasKeypad ? "the keypad stays as it was" : "there is no keypad until that is mended";
    byId("notice").textContent = `${file} has a mistake, so ${effect}.`;
    device.forgetEarlyKeys();
    return;
  }
  const { engine, session } = value;
  if (learned) {
    session.restore(learned);
  }
  device.use(value);
  byId("notice").textContent = untypable(engine.untypable);
  const hasSections = engine.unframe(input).start > 0;
  inputPane.note.textContent = hasSections
    ? "words and then presses, each after their count"
    : "presses, a message to a line";
}

function untypable(words: string[]): string {
  const [first] = words;
  return first ? `The layout can't type ${count(words.length, "listed word")}, such as “${first}”.` : "";
}

function showOutput({ value: text, problem }: Outcome<string>): void {
  inputPane.mark(isInInput(problem) ? problem : undefined);
  outputPane.setText(text ?? "");
  outputPane.say(problem && !isInInput(problem) ? describe(problem) : "");
}

function showScore({ value, problem }: Outcome<Score>): void {
  const parts = value ? drawScore(value) : [element("p", {}, ...withCode(`No score: ${problem.reason}`))];
  byId("figures").replaceChildren(...parts);
}

function isInInput(problem: Problem | undefined): boolean {
  return problem?.kind === "input" && !problem.file;
}

byId("run").append(inputPane.element, outputPane.element);
byId("scoring").prepend(prosePane.element);
byId("message-actions").prepend(copyButton(() => device.message.value));
// A keypad that came in the middle of a word would break it, so an edited one comes before the next press.
for (const type of ["focusin", "pointerdown", "keydown"]) {
  byId("keypad").addEventListener(type, () => keypad.hurry(), { capture: true });
}
await workbench.start();
if (document.activeElement === document.body) {
  device.message.focus();
}
