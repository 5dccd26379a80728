import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { makePackage } from "./package.js";

export * from "./types.js";
export const { load, bundled, editableCopy } = makePackage({ locate, read });

/** This asks for the package by its name, so it also works from a bundle that has the package installed beside it. */
function locate(file: string): string {
  return createRequire(import.meta.url).resolve(`textmill/assets/${file}`);
}

function read(place: string | URL): Promise<Uint8Array> {
  return readFile(String(place).startsWith("file:") ? new URL(place) : place);
}
