// The package as its users get it: packed, and installed in an empty folder. `npm test` gives Node the small
// stack of a browser's worker.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { installed, web } from "./support.js";

const read = (file) => fs.readFileSync(path.join(web, "..", file), "utf8");

const { folder, run } = installed();
const entry = createRequire(path.join(folder, "index.js")).resolve("textmill");
const { load, bundled, editableCopy, TextmillError } = await import(pathToFileURL(entry));

/** Loads a minifier whose one token rule is called `token`. */
function withGrammar(grammar) {
  const config = 'kind = "minifier"\ngrammar = "g.pest"\nrules.tokens = ["token"]';
  return load("g.toml", { files: { "g.toml": config, "g.pest": `${grammar}\nWHITESPACE = { " " }` } });
}

test("each bundled config gives its golden output, and so does its editable copy", async () => {
  const names = (await bundled()).map(({ name }) => name);
  assert.deepEqual(names.toSorted(), fs.readdirSync(path.join(web, "../tests/golden")).toSorted());
  for (const name of names) {
    const [input, output] = ["input", "output"].map((file) => read(`tests/golden/${name}/${file}`));
    const copy = await load("mine.toml", { files: await editableCopy(name, "mine.toml") });
    assert.equal((await load(name)).run(input), output, name);
    assert.equal(copy.run(input), output, name);
  }
});

test("each module is within its gzipped size limit", () => {
  // The minifier also has the tables of the legacy encodings.
  for (const [kind, limit] of Object.entries({ keypad: 2 ** 20, minifier: 1.25 * 2 ** 20 })) {
    const module = fs.readFileSync(path.join(path.dirname(entry), `assets/${kind}.wasm`));
    assert.ok(gzipSync(module).length < limit, kind);
  }
});

test("engines share a model, even if none is freed", async () => {
  const engines = [await load("phone")];
  const before = process.memoryUsage().rss;
  for (let count = 0; count < 300; count += 1) {
    engines.push(await load("phone"));
    assert.equal(engines.at(-1).run("43556"), "hello\n");
  }
  assert.ok(process.memoryUsage().rss - before < 200_000_000);
});

test("a page's script that doesn't parse is a warning with its place", async () => {
  const [warning] = (await load("html")).warnings("<p>\n<script>a = ( ; )</script>");
  assert.ok(warning instanceof TextmillError);
  assert.deepEqual([warning.line, warning.column], [2, 15]);
});

test("a session works on a text field, and what it learns can be stored", async () => {
  const phone = await load("phone-12");
  const session = phone.session();
  session.setText("See you ");
  session.press("86667");
  assert.deepEqual(session.status, { mode: "predicting", case: "as_spelt", isGuess: true, symbols: [] });
  session.longPress("#");
  session.press("9999");
  session.timeOut();
  session.press("9");
  session.insert("!");
  assert.equal(session.finish(), "See you zw!");

  const later = phone.session();
  later.restore(session.learned());
  later.press("99");
  assert.ok(later.candidates().includes("Zw"));
  assert.throws(() => later.restore("[1]"), TextmillError);
  assert.deepEqual([phone.longPressMs, phone.timeoutMs], [500, 1000]);
});

test("the package's page has examples that run, and that its types accept", () => {
  const blocks = Array.from(read("web/README.md").matchAll(/```js\n(.*?)```/gs), (match) => match[1]);
  assert.ok(blocks.length >= 3);
  for (const [number, block] of blocks.entries()) {
    fs.writeFileSync(path.join(folder, `example${number}.js`), block);
    const printed = Array.from(block.matchAll(/console\.log.* \/\/ (.*)/g), (match) => match[1]);
    // The others are for a page or a bundler, and have tests of their own.
    if (printed.length > 0) {
      assert.deepEqual(run("node", `example${number}.js`).split("\n").filter(Boolean), printed);
    }
  }
  const files = blocks.map((_, number) => `example${number}.js`);
  const tsc = path.join(web, "node_modules/.bin/tsc");
  run(tsc, "--strict", "--noEmit", "--allowJs", "--checkJs", "--module", "nodenext", ...files);
  fs.writeFileSync(path.join(folder, "bare.ts"), 'export { load } from "textmill";');
  run(tsc, "--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022", "bare.ts");
});

test("a config, a word list and a model may be bytes", async () => {
  const stored = path.join(web, "../tests/stored");
  const [model] = fs.readdirSync(stored, { recursive: true }).filter((file) => file.endsWith(".model"));
  const files = {
    "pad/pad.toml": Buffer.from('extends = "phone"\r\ndictionary.words = ["../own.model", "words.txt"]'),
    "pad/words.txt": Buffer.from("\uFEFFzyzzyva\r\n", "utf16le"),
    "own.model": fs.readFileSync(path.join(stored, model)),
  };
  assert.equal((await load("pad/pad.toml", { files })).run("9999982"), "zyzzyva\n");
});

test("bytes that are not UTF-8 come back as they were, where the language allows them", async () => {
  const output = (await load("lua")).runBytes(Buffer.from("s = 'caf\xE9'", "latin1"));
  assert.equal(Buffer.from(output).toString("latin1"), "s='caf\xE9'\n");
});

test("what is encoded decodes to the same text", async () => {
  const phone = await load("phone");
  const text = "Meet Zby at the café 🙂\n";
  assert.equal(phone.run(phone.encode(text)), text);
  assert.equal(phone.run(phone.encodeShortest(text)), text);
  assert.ok(phone.encodeShortest(text).length < phone.encode(text).length);
});

test("a source map leads a mangled name home, and through the input's own map", async () => {
  const source = "function f(parameter) {\n  return '🙂' + parameter;\n}\n";
  const plain = (await load("javascript")).runMapped(source, { source: "a.js", output: "b.js" });
  const options = { source: "b.js", output: "c.js", inputMap: plain.map };
  const { code, map } = (await load("javascript", { mangle: true })).runMapped(plain.code, options);
  assert.equal(code, "function f(e){return'🙂'+e}\n//# sourceMappingURL=c.js.map\n");
  const home = originalPositionFor(new TraceMap(map), { line: 1, column: code.indexOf("+e") + 1 });
  assert.deepEqual(home, { source: "a.js", line: 2, column: 16, name: "parameter" });
});

test("a source map leads an exported name home, though its variable is renamed", async () => {
  const source = "const limit = 1;\nexport { limit };\n";
  const engine = await load("javascript", { mangle: true });
  const { code, map } = engine.runMapped(source, { source: "a.js", output: "b.js" });
  const home = originalPositionFor(new TraceMap(map), { line: 1, column: code.indexOf("limit") });
  assert.deepEqual([home.line, home.column], [2, 9]);
});

test("offsets count as JavaScript does", async () => {
  const source = "s = '🙂é' -- ß\nt = 1";
  const { starts, ends, kindIndexes, kinds } = (await load("lua")).tokens(source);
  const texts = Array.from(starts, (start, index) => source.slice(start, ends[index]));
  assert.deepEqual(texts, ["s", "=", "'🙂é'", "-- ß", "t", "=", "1"]);
  assert.deepEqual(kinds[kindIndexes[3]], { name: "comment", role: "comment" });

  const session = (await load("phone")).session();
  session.press("$** 4663");
  assert.equal(session.text.slice(session.composing.word), session.candidates()[0]);
});

test("what a session learns can be given to the next", async () => {
  const phone = await load("phone", { set: ["dictionary.learn=true"] });
  const first = phone.session();
  first.press("8379 4663");
  assert.ok(first.selectCandidate(first.candidates().indexOf("hood")));
  assert.equal(first.finish(), "very hood");
  assert.deepEqual(
    first.taught().map(({ word }) => word),
    ["hood"],
  );

  const second = phone.session();
  second.addPairs(first.pairs());
  phone.free();
  second.press("8379 4663");
  assert.equal(second.text, "very hood");
});

test("a mistake is an exception with its place", async () => {
  const files = { "a.toml": 'extends = "phone"\n\n[dictionary]\nrankng = "context"' };
  const inConfig = { name: "TextmillError", kind: "config", file: "a.toml", line: 4, column: 1, reason: /`ranking`/ };
  await assert.rejects(load("a.toml", { files }), inConfig);
  await assert.rejects(withGrammar("token = { nothing }"), { file: "g.pest", line: 1, column: 11 });

  const json = await load("json");
  assert.throws(() => json.run('[\n"🙂", oops]'), { kind: "input", line: 2, column: 6, message: /^2:6: .*oops/s });
  assert.throws(() => json.run('["\uFFFD", "\uD83D"]'), { line: 1, column: 8, reason: /surrogate/ });
  assert.throws(() => json.session(), TextmillError);
  assert.equal(json.run('[ "\uFFFD" ]'), '["\uFFFD"]\n');
});

test("a wrong call is an exception, and the engine goes on", async () => {
  for (const options of [{ mangel: true }, { set: "mangle=true" }, { files: new Map() }]) {
    await assert.rejects(load("json", options), TypeError);
  }
  await assert.rejects(load("phone", { mangle: true }), { reason: /needs a minifier/ });
  const phone = await load("phone");
  const session = phone.session();
  const calls = ["run", "runBytes", "runMapped", "encode", "score", "tokens"].map((name) => phone[name].bind(phone));
  calls.push(session.press.bind(session), session.addPairs.bind(session));
  for (const call of calls) {
    for (const value of [undefined, null, 4663, {}, [{}]]) {
      assert.throws(() => call(value), TypeError);
    }
  }
  for (const value of [undefined, 4663, {}]) {
    await assert.rejects(load(value), { name: "Error" });
  }
  assert.equal(session.selectCandidate(-1), false);
  assert.equal(session.selectSuggestion(2 ** 31), false);
  session.press("4663");
  assert.equal(session.text, "good");
  assert.equal(session.suggestions().length, 3);
  assert.ok(session.suggestions(Infinity).length > 3);
});

test("input at a limit is taken, and past it refused, with no trap", async () => {
  const json = await load("json");
  const nested = "[".repeat(1_000_000) + "]".repeat(1_000_000);
  assert.equal(json.run(nested).length, nested.length + 1);
  assert.throws(() => json.run("[".repeat(30_000_000)), TextmillError);
  assert.throws(() => json.run(" ".repeat(2 ** 25 + 1)), { reason: /32 MiB/ });

  const nesting = await withGrammar('token = @{ "(" ~ token* ~ ")" }');
  assert.equal(nesting.run("(".repeat(300) + ")".repeat(300)).length, 601);
  assert.throws(() => nesting.run("(".repeat(100_000)), TextmillError);

  const terms = (count, operator) => Array.from({ length: count }, (_, number) => `"<${number}>"`).join(operator);
  assert.equal((await withGrammar(`token = @{ ${terms(500, "|")} }`)).run("<499>"), "<499>\n");
  await withGrammar(`token = @{ ${terms(500, "~")} }`);
  const chain = Array.from({ length: 50 }, (_, number) => `r${number} = { r${number + 1} | ${terms(100, "|")} }`);
  await assert.rejects(withGrammar(`token = { r0 }\n${chain.join("\n")}\nr50 = { "z" }`), { reason: /2500 terms/ });
  await assert.rejects(withGrammar(`token = { ${terms(50_000, "|")} }`), TextmillError);
  await withGrammar(`token = @{ ${"!".repeat(490)}"a" ~ "${"\\t".repeat(500)}" }`);
  for (const opener of ["(", "/*", "!", "\\t"]) {
    await assert.rejects(withGrammar(`token = { ${opener.repeat(100_000)}"a" }`), TextmillError);
    await assert.rejects(withGrammar(`token = { "${opener.repeat(100_000)}\\q" }`), TextmillError);
  }
  const nestedRegex = (depth) => load("lua", { set: [`keep_comments='${"(a|".repeat(depth)}${")".repeat(depth)}'`] });
  await nestedRegex(24);
  await assert.rejects(nestedRegex(120), TextmillError);
  await assert.rejects(load("json", { set: [`reserved=${"[".repeat(100_000)}`] }), TextmillError);
});
