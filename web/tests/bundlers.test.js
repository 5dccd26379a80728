// The plugin on an app that then runs in Chromium, and the package inside other programs' bundles.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import legacy, { cspHashes } from "@vitejs/plugin-legacy";
import * as esbuild from "esbuild";
import { rollup } from "rollup";
import { build, createServer } from "vite";
import { installed, launch, serve, web } from "./support.js";

const { folder, run, write } = installed();
const at = (...parts) => path.join(folder, ...parts);
const read = (...parts) => fs.readFileSync(at(...parts), "utf8");
write({ "plugin.js": 'export { default } from "textmill/vite";' });
const { default: textmill } = await import(pathToFileURL(at("plugin.js")));
const browser = await launch("chromium");

const hashBase64 = (text) => createHash("sha256").update(text).digest("base64");

/** Opens a page, which must not fail, and gives the title that its script sets. */
async function titleAt(url) {
  const page = await browser.newPage();
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  await Promise.race([failure, page.goto(url).then(() => page.waitForFunction(() => document.title))]);
  return page.title();
}

/** Where the first `text` in a built file came from. */
function originOf(text, file) {
  const before = read(file).slice(0, read(file).indexOf(text)).split("\n");
  const map = new TraceMap(read(`${file}.map`));
  const { source, line, column } = originalPositionFor(map, { line: before.length, column: before.at(-1).length });
  return { source: path.basename(source), line, column };
}

write({
  "app/index.html": `<!doctype html>
<html>
  <head>
    <!-- a note -->
    <script type="module" src="./main.js"></script>
  </head>
  <body><div id="app"></div></body>
</html>`,
  "app/main.js": `import { EditorView, minimalSetup } from "codemirror";
import "./main.css";

const editor = new EditorView({ doc: "typed", extensions: minimalSetup, parent: document.getElementById("app") });
const { describe } = await import("./late.js");
const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
worker.onmessage = (message) => {
  document.title = describe(editor, message.data);
};`,
  "app/late.js": `import "./late.css";

export function describe(editor, answer) {
  const style = getComputedStyle(document.body);
  return [editor.contentDOM.textContent, style.color, style.marginTop, answer].join();
}`,
  "app/worker.js": "const someLongName = [6, 7];\npostMessage(someLongName[0] * someLongName[1]);",
  "app/main.css": "/* a note */\nbody {\n  color: rgb(1, 2, 3);\n}\n",
  "app/late.css": "body {\n  margin-top: 0.50px;\n  user-select: none;\n}\n",
});

async function buildApp(outDir, plugins, options) {
  const resolve = { alias: { codemirror: path.join(web, "node_modules/codemirror") } };
  await build({ root: at("app"), logLevel: "error", plugins, resolve, build: { outDir: at(outDir), ...options } });
  const names = fs.readdirSync(at(outDir, "assets"));
  return (pattern) =>
    path.join(
      outDir,
      "assets",
      names.find((name) => pattern.test(name)),
    );
}

test("with the plugin, Vite builds an app that works, is small, and has right maps", async () => {
  const file = await buildApp("ours", [textmill()], { sourcemap: true });
  assert.equal(await titleAt(await serve(at("ours"))), "typed,rgb(1, 2, 3),0.5px,42");

  const main = file(/^index.*\.js$/);
  const theirs = (await buildApp("theirs", []))(/^index.*\.js$/);
  assert.ok(read(main).split("\n//# ")[0].length <= read(theirs).length);
  assert.equal(read(main).match(/sourceMappingURL/g).length, 1);
  assert.doesNotMatch(read(file(/^worker.*\.js$/)), /someLongName/);
  assert.match(read(file(/^late.*\.css$/)), /^body\{.*-webkit-user-select:none/);
  assert.match(read("ours/index.html"), /<head>\n<script.*<div id="app">/s);

  assert.deepEqual(originOf("getComputedStyle", file(/^late.*\.js$/)), { source: "late.js", line: 4, column: 16 });
  assert.deepEqual(originOf("document.title", main), { source: "main.js", line: 8, column: 2 });
});

test("the plugin writes no map and no comment that was not asked for", async () => {
  for (const sourcemap of [false, "hidden"]) {
    await buildApp(`maps-${sourcemap}`, [textmill()], { sourcemap });
    const names = fs.readdirSync(at(`maps-${sourcemap}/assets`));
    assert.equal(
      names.filter((name) => name.endsWith(".map")).length,
      sourcemap ? names.filter((name) => name.endsWith(".js")).length : 0,
    );
    for (const name of names.filter((name) => !name.endsWith(".map"))) {
      assert.doesNotMatch(read(`maps-${sourcemap}/assets`, name), /sourceMappingURL/, name);
    }
  }
});

test("with the plugin, Rollup keeps a library's global name, and a hashed sheet stays", async () => {
  write({ "library.js": "export function twice(number) {\n  return number * 2;\n}\n" });
  const assets = {
    name: "assets",
    generateBundle() {
      const files = {
        "a.html": `<link  href="hashed.css" integrity="sha256-${hashBase64("a { top: 0 }")}">`,
        "hashed.css": "a { top: 0 }",
        "free.css": "b { top: 0 }",
        "free.css.map": JSON.stringify({ version: 3, sources: ["free.scss"], mappings: "AAAA,IACE" }),
        "latin.html": Buffer.from("<p >caf\xE9", "latin1"),
      };
      for (const [fileName, source] of Object.entries(files)) {
        this.emitFile({ type: "asset", fileName, source });
      }
    },
  };
  const bundle = await rollup({ input: at("library.js"), plugins: [textmill(), assets], onwarn: assert.fail });
  await bundle.write({ dir: at("rolled"), format: "iife", name: "library", sourcemap: true });
  assert.equal(new Function(`${read("rolled/library.js")}\nreturn library.twice(21)`)(), 42);
  assert.doesNotMatch(read("rolled/library.js"), /number/);
  assert.deepEqual(originOf("return e*", "rolled/library.js"), { source: "library.js", line: 2, column: 2 });
  assert.equal(read("rolled/hashed.css"), "a { top: 0 }");
  assert.match(read("rolled/free.css"), /^b\{top:0\}/);
  assert.deepEqual(originOf("top", "rolled/free.css"), { source: "free.scss", line: 2, column: 2 });
  assert.equal(fs.readFileSync(at("rolled/latin.html"), "latin1"), "<p>caf\xE9");
});

/** Builds the project `name` from `files`, and returns a function that reads the output file whose path matches. */
async function buildProject(name, files, config) {
  write(Object.fromEntries(Object.entries(files).map(([file, text]) => [`${name}/${file}`, text])));
  await build({ root: at(name), logLevel: "silent", plugins: [textmill()], ...config });
  const names = fs.readdirSync(at(name, "dist"), { recursive: true });
  return (pattern) => {
    const fileName = names.find((candidate) => pattern.test(candidate));
    return { fileName, text: read(name, "dist", fileName) };
  };
}

const ENTRY_PAGE = '<script type="module" src="./main.js"></script>';

test("the plugin keeps the bundler's dead-code removal, `keepNames` and `dropConsole`", async () => {
  const files = {
    "index.html": ENTRY_PAGE,
    "main.js": `class Widget {}
function describe() { if (import.meta.env.DEV) { alert("unreachable"); } return new Widget().constructor.name; }
console.log("dropped");
document.title = describe() + describe.name;`,
  };
  const keepNames = { function: true, class: true };
  const minify = { mangle: { keepNames }, compress: { dropConsole: true, keepNames } };
  const config = { build: { rolldownOptions: { output: { minify } } } };
  const expected = (await buildProject("plain", files, { ...config, plugins: [] }))(/\.js$/).text;
  const { text } = (await buildProject("options", files, config))(/\.js$/);
  assert.doesNotMatch(text, /unreachable|dropped/);
  assert.ok(text.length <= expected.length && gzipSync(text).length <= gzipSync(expected).length);
  assert.equal(await titleAt(await serve(at("options/dist"))), "Widgetdescribe");
});

test("a stylesheet's name follows its minified content", async () => {
  const files = { "index.html": ENTRY_PAGE, "main.js": 'import "./a.css";', "a.css": "a { top: 0.50px }" };
  const stylesheets = [];
  for (const compress of [true, false]) {
    const config = { plugins: [textmill({ compress })], build: { cssMinify: false } };
    const readOutput = await buildProject("names", files, config);
    stylesheets.push(readOutput(/\.css$/));
    assert.ok(readOutput(/\.html$/).text.includes(stylesheets.at(-1).fileName));
  }
  assert.notEqual(stylesheets[0].text, stylesheets[1].text);
  assert.notEqual(stylesheets[0].fileName, stylesheets[1].fileName);
});

test("a server build keeps its minifier", async () => {
  const files = { "server.js": "export function twice(someLongName) {\n  return someLongName * 2;\n}" };
  const readOutput = await buildProject("server", files, { build: { ssr: "server.js", minify: true } });
  assert.doesNotMatch(readOutput(/\.js$/).text, /someLongName/);
});

test("with plugin-legacy, the polyfills are minified and the inline scripts match `cspHashes`", async () => {
  const files = { "index.html": ENTRY_PAGE, "main.js": "document.title = [1].includes(1);" };
  const readOutput = await buildProject("legacy", files, { plugins: [legacy(), textmill()] });
  assert.ok(readOutput(/polyfills-legacy.*\.js$/).text.split("\n").length < 20);
  const scripts = Array.from(readOutput(/\.html$/).text.matchAll(/<script[^>]*>([^<].*?)<\/script>/gs), (it) => it[1]);
  assert.ok(scripts.length > 0);
  for (const script of scripts) {
    assert.ok(cspHashes.includes(hashBase64(script)), script);
  }
});

test("the plugin preserves a banner's global, and what the public directory observes", async () => {
  write({ "effect.js": "globalThis.result = VERSION;" });
  const bundle = await rollup({ input: at("effect.js"), plugins: [textmill()] });
  const { output } = await bundle.generate({ format: "iife", banner: "var VERSION = 1;" });
  assert.match(output[0].code, /^var VERSION=1/);

  const files = {
    "index.html": "<script> start( 1 ) </script><p class=poem>\n  <b>a</b></p>",
    "public/_headers": `script-src 'sha256-${hashBase64(" start( 1 ) ")}'`,
    "public/a.css": ".poem { white-space: pre }",
  };
  assert.equal((await buildProject("public", files))(/\.html$/).text, files["index.html"]);
});

test("an error of the plugin names its file", async () => {
  const emitter = {
    name: "emitter",
    generateBundle() {
      this.emitFile({ type: "asset", fileName: "broken.css", source: "a {\n  b: 'c" });
    },
  };
  const bundle = await rollup({ input: at("effect.js"), plugins: [textmill(), emitter] });
  await assert.rejects(bundle.generate({}), /broken\.css:2:6: unterminated string/);
});

const TYPING =
  'import { load } from "textmill";\nload("phone", OPTIONS).then((phone) => RESULT(phone.run("43556").trim()));';
const program = (options, result) => TYPING.replace("OPTIONS", options).replace("RESULT", result);
const SETS_TITLE = "((text) => { document.title = text; })";

test("esbuild's bundles find the package's files through `locate`", async () => {
  const locate = (prefix) => `{ locate: (file) => "${prefix}" + file }`;
  write({
    "page.js": program(locate("/files/"), SETS_TITLE),
    "server.js": program(locate("es/files/"), "console.log"),
    "lost.js": program("{}", "console.log"),
    "es/index.html": '<script src="page.js"></script>',
  });
  fs.cpSync(at("node_modules/textmill/dist/assets"), at("es/files"), { recursive: true });
  const common = { bundle: true, outdir: at("es"), logLevel: "error" };
  await esbuild.build({ ...common, entryPoints: [at("page.js")] });
  assert.equal(await titleAt(await serve(at("es"))), "hello");

  const entryPoints = [at("server.js"), at("lost.js")];
  await esbuild.build({ ...common, entryPoints, platform: "node", outExtension: { ".js": ".cjs" } });
  assert.equal(run("node", "es/server.cjs"), "hello\n");
  assert.throws(() => run("sh", "-c", "node es/lost.cjs 2>&1"), { stdout: /keypad\.wasm.*`locate`/ });
});

test("Vite finds them by itself: in a build, in a server's build and in development", async () => {
  write({
    "typing/index.html": '<script type="module" src="./page.js"></script>',
    "typing/page.js": program("{}", SETS_TITLE),
    "typing/server.js": program("{}", "console.log"),
  });
  const common = { root: at("typing"), logLevel: "error", plugins: [textmill()] };
  await build(common);
  assert.equal(await titleAt(await serve(at("typing/dist"))), "hello");
  await build({ ...common, ssr: { noExternal: true }, build: { ssr: "server.js", outDir: "server" } });
  assert.equal(run("node", "typing/server/server.js"), "hello\n");

  const server = await createServer({
    ...common,
    root: folder,
    server: { host: "127.0.0.1", port: 0 },
    optimizeDeps: { entries: "typing/index.html" },
  });
  await server.listen();
  const title = await titleAt(`${server.resolvedUrls.local[0]}typing/index.html`).finally(() => server.close());
  assert.equal(title, "hello");
});
