// Minifies one file of a bundle, and updates its source map.

import { posix } from "node:path";
import { gzipSync } from "node:zlib";
import type { Rolldown } from "vite";
import { type Engine, type Observers, TextmillError } from "../node.js";
import type { Language } from "./language.js";

export type Contents = string | Uint8Array;
type OutputFile = Rolldown.OutputChunk | Rolldown.OutputAsset;

/** The comments at the end of a file that name its source map and its debug id. */
const TRAILER = /^(?:\s*(?:\/\/# (?:sourceMappingURL|debugId)=\S*|\/\*# sourceMappingURL=[^*]*\*\/))+\s*$/;
const TRAILER_START = /\n?(?:\/\/|\/\*)# (?:sourceMappingURL|debugId)=/g;
const INLINE_MAP = /(?<=sourceMappingURL=data:[^,]*;base64,)[\w+/=]*/;

export function getLanguage(fileName: string): Language | undefined {
  const languages: Record<string, Language> = {
    ".js": "javascript",
    ".mjs": "javascript",
    ".css": "css",
    ".html": "html",
    ".htm": "html",
  };
  return languages[posix.extname(fileName).toLowerCase()];
}

export function decodeText(contents: Contents): string {
  return typeof contents === "string" ? contents : new TextDecoder().decode(contents);
}

/** Returns the minified `contents`, or `undefined` if that is no smaller. Bytes keep their encoding. */
export function minifyText(engine: Engine, contents: Contents): Contents | undefined {
  const output = typeof contents === "string" ? engine.run(contents) : engine.runBytes(contents);
  return isSmaller(output, contents) ? output : undefined;
}

function isSmaller(output: Contents, input: Contents): boolean {
  return Buffer.byteLength(output) < Buffer.byteLength(input) && gzipSync(output).length <= gzipSync(input).length;
}

export function minifyFile(
  context: Rolldown.PluginContext,
  engine: Engine,
  file: OutputFile,
  bundle: Rolldown.OutputBundle,
  observers: Observers,
): void {
  const contents = file.type === "chunk" ? file.code : file.source;
  if (observers.hasDigestOf(contents)) {
    return;
  }
  try {
    const isPage = getLanguage(file.fileName) === "html";
    for (const warning of isPage ? engine.warnings(decodeText(contents)) : []) {
      context.warn(`${file.fileName}:${warning.message}`);
    }
    const output = isPage ? minifyText(engine, contents) : minifyCode(engine, contents, file, bundle);
    if (file.type === "chunk") {
      file.code = decodeText(output ?? contents);
    } else {
      file.source = output ?? contents;
    }
  } catch (error) {
    if (error instanceof TextmillError) {
      const position = error.line === undefined ? "" : `:${error.line}:${error.column}`;
      context.error({ message: `${file.fileName}${position}: ${error.reason}`, cause: error });
    }
    throw error;
  }
}

/** Minifies a script or a stylesheet. Its map is chained and replaced, and the comments that name the map are kept. */
function minifyCode(
  engine: Engine,
  contents: Contents,
  file: OutputFile,
  bundle: Rolldown.OutputBundle,
): Contents | undefined {
  const [code, trailer] = splitTrailer(decodeText(contents));
  const mapFileName = (file.type === "chunk" && file.sourcemapFileName) || `${file.fileName}.map`;
  const mapFile = bundle[mapFileName]?.type === "asset" ? bundle[mapFileName] : undefined;
  const inlineMap = trailer.match(INLINE_MAP)?.[0];
  const inputMap = mapFile?.source ?? (inlineMap && Buffer.from(inlineMap, "base64"));
  if (!inputMap) {
    return minifyText(engine, contents);
  }

  const name = posix.basename(file.fileName);
  const url = `# sourceMappingURL=${encodeURIComponent(name)}.map`;
  const comment = file.type === "chunk" ? `\n//${url}` : `\n/*${url} */`;
  const mapped = engine.runMapped(code + comment, { source: name, output: name, inputMap: decodeText(inputMap) });
  const [output] = splitTrailer(mapped.code);
  if (!isSmaller(output, code)) {
    return undefined;
  }
  if (mapFile) {
    mapFile.source = mapped.map;
  }
  if (file.type === "chunk" && file.map) {
    const { sources, sourcesContent, names, mappings } = JSON.parse(mapped.map);
    file.map = Object.assign(file.map, { sources, sourcesContent, names, mappings });
  }
  return output + (trailer.replace(INLINE_MAP, Buffer.from(mapped.map).toString("base64")) || "\n");
}

/** Splits `text` into its code and its trailing source map comments. */
function splitTrailer(text: string): [string, string] {
  const starts = Array.from(text.matchAll(TRAILER_START), (match) => match.index);
  const start = starts.slice(-2).find((index) => TRAILER.test(text.slice(index))) ?? text.length;
  return [text.slice(0, start), text.slice(start)];
}
