// A bundler hashes a stylesheet before the plugin minifies it. This makes its name follow the minified content.

import { createHash } from "node:crypto";
import type { Rolldown } from "vite";
import { TextmillError } from "../node.js";
import { type Contents, getLanguage } from "./files.js";

const DEFAULT_PATTERN = "assets/[name]-[hash][extname]";
const DEFAULT_HASH_LENGTH = 8;

/** Returns an `assetFileNames` that fills in `[hash]` for each stylesheet that `minify` changes. */
export function hashAssetNames(
  { assetFileNames = DEFAULT_PATTERN, hashCharacters = "base64" }: Rolldown.OutputOptions,
  minify: (contents: Contents) => Contents | undefined,
): (asset: Rolldown.PreRenderedAsset) => string {
  return (asset) => {
    const pattern = typeof assetFileNames === "function" ? assetFileNames(asset) : assetFileNames;
    const isStylesheet = asset.names.some((name) => getLanguage(name) === "css");
    const output = isStylesheet ? ignoreSyntaxError(() => minify(asset.source)) : undefined;
    if (output === undefined) {
      return pattern;
    }
    const hash = createHash("sha256")
      .update(output)
      .digest(hashCharacters === "base64" ? "base64url" : "hex");
    return pattern.replace(/\[hash(?::(\d+))?\]/g, (_, length) => hash.slice(0, Number(length ?? DEFAULT_HASH_LENGTH)));
  };
}

/** The error is reported later, when the stylesheet has a file name. */
function ignoreSyntaxError(minify: () => Contents | undefined): Contents | undefined {
  try {
    return minify();
  } catch (error) {
    if (error instanceof TextmillError) {
      return undefined;
    }
    throw error;
  }
}
