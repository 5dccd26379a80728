// @ts-check
// Copies the models into dist/assets/, and writes the lists of those files and of the bundled configs.

import fs from "node:fs";
import path from "node:path";
import start, { bundled } from "./dist/keypad.js";

const MODELS = "../configs/models";
const ENDINGS = [".model", ".emoji", ".offensive", ".readings", ".spellings"];

/** @type {Record<string, string>} */
const filesByModel = {};
for (const file of fs.readdirSync(MODELS).filter((name) => ENDINGS.includes(path.extname(name)))) {
  fs.copyFileSync(path.join(MODELS, file), path.join("dist/assets", file));
  filesByModel[file.replace(".model", "").replace(".", "-")] = file;
}
await start({ module_or_path: fs.readFileSync("dist/assets/keypad.wasm") });
fs.writeFileSync(
  "dist/lists.js",
  `export const BUNDLED = ${JSON.stringify(bundled())};\nexport const MODELS = ${JSON.stringify(filesByModel)};\n`,
);

// A bundler finds a file only by a URL that is written out like this.
const urls = fs
  .readdirSync("dist/assets")
  .map((file) => `  "${file}": () => new URL("./assets/${file}", import.meta.url),\n`);
fs.writeFileSync("dist/urls.js", `export const URLS = {\n${urls.join("")}};\n`);
