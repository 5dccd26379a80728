// The analysis pass over a bundle and Vite's public directory.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Rolldown } from "vite";
import type { Engine, Observers } from "../node.js";
import { type Contents, decodeText, getLanguage } from "./files.js";
import type { Language } from "./language.js";

/** The WebAssembly module accepts 32 MiB, and decoding a byte can yield three. */
const MAX_FILE_SIZE = 10 << 20;
/** As in Git, a file is binary if it has a NUL byte among this many first bytes. */
const SNIFF_LENGTH = 8_000;
const INLINE_SCRIPT = /<script\b[^>]*>(.*?)<\/script>/gs;

interface Site {
  bundle: Rolldown.OutputBundle;
  publicDirectory: string | undefined;
  /** The pages as the user wrote them. */
  pageSources: string[];
  loadEngine: (language: Language) => Promise<Engine>;
}

export async function collectObservers(site: Site): Promise<Observers> {
  const observers = (await site.loadEngine("html")).createObservers();
  const hasPages = Object.keys(site.bundle).some((fileName) => getLanguage(fileName) === "html");
  for (const [fileName, contents] of readTextFiles(site)) {
    const language = getLanguage(fileName);
    if (language && hasPages) {
      (await site.loadEngine(language)).collectObservers(decodeText(contents), observers);
    } else {
      observers.collectDigests(contents);
    }
    if (language === "html" && fileName in site.bundle) {
      preserveInjectedScripts(decodeText(contents), site.pageSources, observers);
    }
  }
  return observers;
}

/** A plugin that injects a script may publish its hash for a server's policy, as `@vitejs/plugin-legacy` does. */
function preserveInjectedScripts(page: string, pageSources: string[], observers: Observers): void {
  for (const [, script] of page.matchAll(INLINE_SCRIPT)) {
    if (pageSources.length > 0 && !pageSources.some((source) => source.includes(script))) {
      observers.collectDigests(`sha256-${createHash("sha256").update(script).digest("base64")}`);
    }
  }
}

function* readTextFiles({ bundle, publicDirectory }: Site): Generator<[string, Contents]> {
  const isText = (contents: Contents) =>
    typeof contents === "string" || !contents.subarray(0, SNIFF_LENGTH).includes(0);
  for (const file of Object.values(bundle)) {
    const contents = file.type === "chunk" ? file.code : file.source;
    if (contents.length <= MAX_FILE_SIZE && isText(contents)) {
      yield [file.fileName, contents];
    }
  }
  if (!publicDirectory || !fs.existsSync(publicDirectory)) {
    return;
  }
  for (const name of fs.readdirSync(publicDirectory, { recursive: true, encoding: "utf8" })) {
    const filePath = path.join(publicDirectory, name);
    const stats = fs.statSync(filePath, { throwIfNoEntry: false });
    const contents = stats?.isFile() && stats.size <= MAX_FILE_SIZE ? fs.readFileSync(filePath) : undefined;
    if (contents && isText(contents)) {
      yield [filePath, contents];
    }
  }
}
