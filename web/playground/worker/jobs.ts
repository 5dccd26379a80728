// The jobs that take a whole project.

import { gzipSync, strFromU8, strToU8, zipSync } from "fflate";
import type { Engine, Score, Tokens, Unframed } from "textmill";
import { attempt, problemOf, withEngine } from "../engines";
import type { Outcome, Problem, Project } from "../project";

export interface Minified {
  /** The preset and the input name of the project that was minified. */
  preset: string;
  inputName: string;
  sourceBytes: number;
  sourceTokens?: Tokens;
  output: Outcome<{ text: string; tokens: Tokens; bytes: Uint8Array; gzipped: number; warnings: Problem[] }>;
}

/** A problem of its own is the config's. One in its `output` is the source's. */
export function minify(project: Project): Promise<Outcome<Minified>> {
  return withEngine(project, (engine) => {
    // If either of these fails, so does the run, which reports it.
    const source = attempt(() => engine.unframe(project.input)).value;
    const inputBytes = attempt(() => encodeInput(engine, project));
    const sourceTokens = source && attempt(() => tokensInInput(engine, source)).value;
    const output = attempt(() => {
      const bytes = engine.runBytes(inputBytes.value ?? encodeInput(engine, project));
      const text = engine.decode(bytes);
      return {
        text,
        tokens: engine.tokens(text, source?.reserved),
        bytes,
        gzipped: gzipSync(bytes).length,
        warnings: engine.warnings(project.input).map(problemOf),
      };
    });
    const { preset, inputName } = project;
    return { preset, inputName, sourceBytes: inputBytes.value?.length ?? 0, sourceTokens, output };
  });
}

/** Decodes a file as the command line does. The result also has the bytes in the form of `Project.inputBytes`. */
export function decodeInput(
  project: Project,
  bytes: Uint8Array,
): Promise<Outcome<{ text: string; inputBytes: string }>> {
  return withEngine(project, (engine) => ({ text: engine.decode(bytes), inputBytes: strFromU8(bytes, true) }));
}

/** Returns the input as a file: the opened file itself, or after an edit the text in that file's encoding. */
function encodeInput(engine: Engine, { input, inputBytes }: Project): Uint8Array {
  if (!inputBytes) {
    return strToU8(input);
  }
  const file = strToU8(inputBytes, true);
  // The editor normalizes line terminators.
  const isUnedited = engine.decode(file).replace(/\r\n?/g, "\n") === input;
  return isUnedited ? file : engine.encodeLike(input, file);
}

function tokensInInput(engine: Engine, { text, start, reserved }: Unframed): Tokens {
  const tokens = engine.tokens(text, reserved);
  const inInput = (offset: number) => start + offset;
  return { ...tokens, starts: tokens.starts.map(inInput), ends: tokens.ends.map(inInput) };
}

export function run(project: Project): Promise<Outcome<string>> {
  return withEngine(project, (engine) => engine.run(project.input));
}

export function score(project: Project): Promise<Outcome<Score>> {
  return withEngine(project, (engine) => engine.score(project.prose));
}

/** The project's files, its input, and the text that a keypad is scored on, as a ZIP archive. */
export async function archive(project: Project): Promise<Blob> {
  const prose = project.kind === "keypad" ? { "text-to-score.txt": project.prose } : {};
  const texts = Object.entries({ ...prose, [project.inputName]: project.input, ...project.files });
  const files: Record<string, Uint8Array> = Object.fromEntries(texts.map(([name, text]) => [name, strToU8(text)]));
  if (project.inputBytes && !Object.hasOwn(project.files, project.inputName)) {
    const { value } = await withEngine(project, (engine) => encodeInput(engine, project));
    files[project.inputName] = value ?? files[project.inputName];
  }
  return new Blob([zipSync(files)], { type: "application/zip" });
}
