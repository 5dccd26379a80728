// The bundled configs and the example layouts, as projects.

import { bundled, editableCopy, load } from "textmill";
import type { Kind, Preset, Project } from "../project";
import SAMPLE_PROSE from "./prose.txt?raw";

const LAYOUTS = "../../../examples/layouts/";
const LAYOUT_FILES = import.meta.glob<string>("../../../examples/layouts/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

const OWN_WORDS = "words.txt";
const NAMING_OWN_WORDS = `\n[append.dictionary]\nwords = ["${OWN_WORDS}"]\n`;

/** The presets for one page. */
export async function presets(kind: Kind): Promise<Preset[]> {
  const configs = (await bundled()).filter((config) => config.kind === kind);
  const all = configs.map(({ name, extensions }) => ({ name, group: "Bundled", extensions }));
  if (kind === "keypad") {
    const layouts = Object.keys(LAYOUT_FILES).filter((path) => path.endsWith(".toml"));
    const names = layouts.map((path) => path.slice(LAYOUTS.length, -".toml".length));
    all.push(...names.map((name) => ({ name, group: "Example layouts", extensions: [] })));
  }
  return all;
}

/** A preset, with its example loaded. It has its own `files`, unless others are given. */
export async function freshProject(preset: string, files?: Project["files"]): Promise<Project> {
  const config = `${preset}.toml`;
  const { kind = "keypad" } = (await bundled()).find(({ name }) => name === preset) ?? {};
  files ??= await filesOf(preset, kind);

  const engine = await load(config, { files });
  const [example] = engine.examples;
  const [extension = "txt"] = engine.extensions;
  engine.free();

  // A keypad for another language has a model of its own name.
  const isEnglish = !files[config].includes(`"${preset}",`);
  return {
    preset,
    kind,
    config,
    files,
    input: example.input,
    inputName: `input.${extension}`,
    inputBytes: "",
    mangle: false,
    compress: false,
    prose: isEnglish ? SAMPLE_PROSE : example.output,
    message: "",
    learned: "",
    isComposing: false,
  };
}

async function filesOf(preset: string, kind: Kind): Promise<Project["files"]> {
  const config = `${preset}.toml`;
  const layout = LAYOUT_FILES[LAYOUTS + config];
  const files = layout ? { [config]: layout } : await editableCopy(preset, config);
  if (kind === "keypad") {
    files[config] += NAMING_OWN_WORDS;
    files[OWN_WORDS] = "";
  }
  return files;
}
