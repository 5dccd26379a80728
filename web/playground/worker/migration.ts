// Opens the work that version 0.2.0 saved.

import type { Session } from "textmill";
import { attempt, withEngine } from "../engines";
import type { Edits, Project } from "../project";
import { freshProject } from "./presets";

/** That version saved only the files that were edited, and the message as the actions that typed it. */
export type OldEdits = Pick<Edits, "files" | "input" | "mangle" | "prose"> & { actions?: Action[] };
type Action = { press: string } | { candidate: string } | { suggestion: string };

const MOST_SUGGESTIONS = 6;

export async function migrated(preset: string, { actions = [], files: edited, ...others }: OldEdits): Promise<Edits> {
  // An edited file goes with the other files of its own time. These are the presets that had more than a config.
  const oldFiles: Record<string, Project["files"]> = (await import("./presets-0.2.0.json")).default;
  const old = await freshProject(preset, oldFiles[preset]);
  const project = { ...old, ...others, files: { ...old.files, ...edited } };
  const edits: Edits = edited ? { files: project.files, input: old.input, ...others } : others;
  if (actions.length > 0) {
    // With a mistake in the user's files, the keypad went on as it had been.
    edits.message = (await replayed(actions, project)) ?? (await replayed(actions, old));
  }
  return edits;
}

async function replayed(actions: Action[], project: Project): Promise<string | undefined> {
  const outcome = await withEngine(project, (engine) => {
    const session = engine.session(project.input);
    for (const action of actions) {
      attempt(() => perform(session, action));
    }
    const { text } = session;
    session.free();
    return text;
  });
  return outcome.value;
}

/** A word that was picked is typed even if the keypad no longer offers it. */
function perform(session: Session, action: Action): void {
  if ("press" in action) {
    session.press(action.press);
  } else if ("candidate" in action) {
    session.selectCandidate(session.candidates().indexOf(action.candidate));
    replaceWord(session, action.candidate);
  } else if (!session.selectSuggestion(session.suggestions(MOST_SUGGESTIONS).indexOf(action.suggestion))) {
    replaceWord(session, action.suggestion);
  }
}

function replaceWord(session: Session, word: string): void {
  session.setText(session.text.slice(0, session.composing.word) + word);
}
