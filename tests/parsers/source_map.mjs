// Checks the map beside a minified script: each identifier must lead to its original, in place and in name.
//
//     node source_map.mjs FOLDER_WITH_NODE_MODULES SOURCE TARGET
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [home, source, target] = process.argv.slice(2);
const load = createRequire(`${home}/`);
const { TraceMap, originalPositionFor } = load("@jridgewell/trace-mapping");

/** @typedef {{ value: string, loc: { start: { line: number, column: number } } }} Identifier */

/** @type {(text: string) => Identifier[]} */
function identifiers(text) {
  const tokens = [];
  load("acorn").parse(text, { ecmaVersion: "latest", locations: true, onToken: tokens });
  return tokens.filter((token) => token.type.label === "name");
}

const sourceText = readFileSync(source, "utf8");
const map = new TraceMap(readFileSync(`${target}.map`, "utf8"));
assert.deepEqual(map.sourcesContent, [sourceText]);

const originals = identifiers(sourceText);
let index = -1;
let renamed = 0;
for (const identifier of identifiers(readFileSync(target, "utf8"))) {
  const { line, column, name } = originalPositionFor(map, identifier.loc.start);
  const place = { line, column };
  // Both names of `{a:b}` come from the shorthand `{a}`.
  const previous = originals[index]?.loc.start;
  if (previous?.line !== line || previous?.column !== column) index++;
  const original = originals[index];
  assert.deepEqual(place, { ...original.loc.start }, `${target}: ${original.value} is not at ${line}:${column}`);
  assert.equal(name ?? identifier.value, original.value);
  if (identifier.value !== original.value) renamed++;
}
assert.equal(index + 1, originals.length);
assert.ok(renamed > 0, `${target}: nothing is renamed`);
