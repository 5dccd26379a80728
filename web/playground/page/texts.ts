// Texts of any length, saved so that a reload just after an edit loses nothing.
//
// Only localStorage is written at once, but it is small. So a long text has a base in IndexedDB, and localStorage
// holds a patch: how the text differs from that base.

import * as database from "idb-keyval";

/** The text is the first `head` and the last `tail` units of its base, with `middle` between them. */
interface Patch {
  /** The base's key in the database. A short text has none. */
  base?: string;
  head: number;
  tail: number;
  middle: string;
  /** What to read if the page was closed before the base was written. */
  fallback?: Patch;
}

interface Base {
  key: string;
  text: string;
}

/** Past this length of its middle, a patch gets a new base. */
const LONGEST_MIDDLE = 40_000;

/** The bases that this tab has read or written, by their texts' keys. */
const bases = new Map<string, Base>();
let unfinishedWrites = 0;
window.addEventListener("beforeunload", (event) => unfinishedWrites > 0 && event.preventDefault());

export async function readText(key: string): Promise<string | undefined> {
  for (let patch = readPatch(key); patch; patch = patch.fallback) {
    const base = await readBase(key, patch);
    if (base !== undefined) {
      return base.slice(0, patch.head) + patch.middle + base.slice(base.length - patch.tail);
    }
  }
}

/** A short edit is saved before this returns. */
export async function writeText(key: string, text: string): Promise<void> {
  const old = readPatch(key);
  const known = bases.get(key);
  // Another tab may have given the text a new base.
  const base = text.length > LONGEST_MIDDLE && known?.key === old?.base ? known : undefined;
  const patch = { ...patchFrom(base, text), fallback: base && old?.fallback };
  if (patch.middle.length > LONGEST_MIDDLE) {
    await writeBase(key, text, [patch, old]);
  } else {
    writePatch(key, patch);
  }
  if (old?.base && old.base !== readPatch(key)?.base) {
    await database.del(old.base);
  }
}

export async function removeText(key: string): Promise<void> {
  const base = readPatch(key)?.base;
  localStorage.removeItem(key);
  if (base) {
    await database.del(base);
  }
}

/** Until the new base is written, the first of the `fallbacks` that has room stands in for it. */
async function writeBase(key: string, text: string, [exact, earlier]: (Patch | undefined)[]): Promise<void> {
  const base = { key: `text:${Date.now()}:${Math.random()}`, text };
  const patch = { base: base.key, head: text.length, tail: 0, middle: "" };
  bases.set(key, base);
  try {
    writePatch(key, { ...patch, fallback: exact });
  } catch {
    writePatch(key, { ...patch, fallback: earlier });
  }
  unfinishedWrites += 1;
  await database.set(base.key, text).finally(() => {
    unfinishedWrites -= 1;
  });
  const latest = readPatch(key);
  if (latest?.base === base.key) {
    writePatch(key, { ...latest, fallback: undefined });
  }
}

async function readBase(key: string, patch: Patch): Promise<string | undefined> {
  if (!patch.base) {
    return "";
  }
  const known = bases.get(key);
  const text = known?.key === patch.base ? known.text : await database.get<string>(patch.base);
  if (text !== undefined) {
    bases.set(key, { key: patch.base, text });
  }
  return text;
}

function readPatch(key: string): Patch | undefined {
  return JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
}

function writePatch(key: string, patch: Patch): void {
  localStorage.setItem(key, JSON.stringify(patch));
}

function patchFrom(base: Base | undefined, text: string): Patch {
  const old = base?.text ?? "";
  const most = Math.min(old.length, text.length);
  const head = longest(most, (from, to) => old.slice(from, to) === text.slice(from, to));
  const fromEnd = (whole: string, from: number, to: number) => whole.slice(whole.length - to, whole.length - from);
  const tail = longest(most - head, (from, to) => fromEnd(old, from, to) === fromEnd(text, from, to));
  return { base: base?.key, head, tail, middle: text.slice(head, text.length - tail) };
}

/** The greatest length, up to `most`, for which two texts agree. Comparing slices is far quicker than a loop. */
function longest(most: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 1 << 24; step > 0; step >>= 1) {
    while (length + step <= most && agree(length, length + step)) {
      length += step;
    }
  }
  return length;
}
