// A user's work, kept in the browser. Each text is saved by itself, and each tab shows what the others save.

import * as database from "idb-keyval";
import type { Edits, Kind, Project } from "../project";
import type { OldEdits } from "../worker/migration";
import { byId } from "./dom";
import { readText, removeText, writeText } from "./texts";

const TEXTS = ["input", "inputName", "inputBytes", "prose", "message", "learned"] as const;
const OPTIONS = ["mangle", "compress", "isComposing"] as const;

/** Which files a project has. Once one is edited they are all saved, since a later preset's might not fit it. */
interface Listing {
  config: string;
  names: string[];
}

/** `migrate` turns what version 0.2.0 saved into edits. */
export async function savedEdits(preset: string, migrate: (old: OldEdits) => Promise<Edits>): Promise<Edits> {
  const oldKey = `edits:${preset}`;
  const old = await guarded(() => database.get<OldEdits>(oldKey));
  if (!old) {
    return (await guarded(() => readEdits(preset))) ?? {};
  }
  const edits = await migrate(old);
  await guarded(async () => {
    await writeEdits({ preset, config: `${preset}.toml`, files: {} }, edits);
    await database.del(oldKey);
  });
  return edits;
}

/** Saves edits to a project, which does not have them yet. */
export function saveEdits(project: Project, edits: Edits): void {
  void guarded(() => writeEdits(project, edits));
}

export function forgetEdits(preset: string): Promise<unknown> {
  const isOurs = (key: string) => key.startsWith(keyOf(preset, ""));
  return guarded(() => Promise.all(Object.keys(localStorage).filter(isOurs).map(removeText)));
}

/** Calls `listener` when another tab changes the work on the preset that is open. */
export function onEditElsewhere(openPreset: () => string, listener: () => void): void {
  window.addEventListener("storage", ({ key }) => key?.startsWith(keyOf(openPreset(), "")) && listener());
}

/** The preset that was last picked on a page. */
export function savedPreset(kind: Kind): Promise<string | undefined> {
  return guarded(() => database.get<string>(kind));
}

export function savePreset(kind: Kind, preset: string): void {
  void guarded(() => database.set(kind, preset));
}

async function readEdits(preset: string): Promise<Edits> {
  const read = (name: string) => readText(keyOf(preset, name));
  const edits: Edits = {};
  for (const name of TEXTS) {
    const text = await read(name);
    if (text !== undefined) {
      edits[name] = text;
    }
  }
  for (const name of OPTIONS) {
    edits[name] = (await read(name)) === "true";
  }
  const listing: Listing | null = JSON.parse((await read("files")) ?? "null");
  if (listing) {
    const entries = listing.names.map(async (name) => [name, (await read(`files/${name}`)) ?? ""]);
    edits.config = listing.config;
    edits.files = Object.fromEntries(await Promise.all(entries));
  }
  return edits;
}

/** Every write starts before this first waits, so that closing the page can't come between them. */
function writeEdits(project: Pick<Project, "preset" | "config" | "files">, edits: Edits): Promise<unknown> {
  const key = (name: string) => keyOf(project.preset, name);
  const changed = [...TEXTS, ...OPTIONS].filter((name) => edits[name] !== undefined);
  const writes = changed.map((name) => writeText(key(name), String(edits[name])));
  if (edits.files) {
    const { files, config = project.config } = edits;
    for (const [name, text] of Object.entries(files)) {
      if (text !== project.files[name] || localStorage.getItem(key(`files/${name}`)) === null) {
        writes.push(writeText(key(`files/${name}`), text));
      }
    }
    const listing: Listing = { config, names: Object.keys(files) };
    writes.push(writeText(key("files"), JSON.stringify(listing)));
    const removed = Object.keys(project.files).filter((name) => !Object.hasOwn(files, name));
    writes.push(...removed.map((name) => removeText(key(`files/${name}`))));
  }
  return Promise.all(writes);
}

function keyOf(preset: string, name: string): string {
  return `textmill/${preset}/${name}`;
}

/** A browser may refuse to store anything, and the page goes on without. */
async function guarded<T>(job: () => Promise<T>): Promise<T | undefined> {
  try {
    return await job();
  } catch {
    byId("failure").textContent = "This browser won't save your work. Download it before you leave.";
  }
}
