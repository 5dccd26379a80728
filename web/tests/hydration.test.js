// Real server-rendered pages hydrate in Chromium with a clean console after the command line has minified them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import * as esbuild from "esbuild";
import { launch, serve, temporaryFolder, web } from "./support.js";

const root = temporaryFolder();
fs.symlinkSync(path.join(web, "node_modules"), path.join(root, "node_modules"));
const browser = await launch("chromium");
const LETTER = "Dear reader,\n    thanks.\n\n";

function writeFiles(directory, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), text);
  }
}

function readDirectory(directory) {
  const paths = fs.readdirSync(directory, { recursive: true }).map((name) => path.join(directory, name));
  const files = paths.sort().filter((file) => fs.statSync(file).isFile());
  return files.map((file) => fs.readFileSync(file, "utf8").trimEnd());
}

/** Minifies `site`, and checks that its counter works on the server-rendered nodes with nothing in the console. */
async function assertHydrates(site) {
  const output = `${site}-minified`;
  const command = ["run", "auto", site, "-o", output, "--copy-rest", "--mangle", "--compress"];
  execFileSync("cargo", ["run", "--quiet", "--locked", "--", ...command], { cwd: path.join(web, "..") });
  assert.notDeepEqual(readDirectory(output), readDirectory(site));

  const page = await browser.newPage();
  const messages = [];
  page.on("pageerror", (error) => messages.push(error.message));
  page.on("console", (message) => ["warn", "error"].includes(message.type()) && messages.push(message.text()));
  await page.evaluateOnNewDocument(() => {
    new MutationObserver(() => {
      window.serverButton ??= document.querySelector("button");
    }).observe(document, { childList: true, subtree: true });
  });
  await page.goto(await serve(output));
  await page.waitForFunction(() => window.isHydrated);
  await page.click("button");
  await page.waitForFunction(() => document.querySelector("button").textContent === "Count: 1");
  assert.ok(await page.evaluate(() => window.serverButton.isConnected));
  assert.equal(await page.$eval("p", (paragraph) => paragraph.textContent), LETTER);
  assert.deepEqual(messages, []);
}

/** Builds a site whose `server.js` prints its page. The client is a development build, which reports every mismatch. */
async function buildSite(name, files) {
  const directory = path.join(root, name);
  writeFiles(directory, files);
  const define = {
    "process.env.NODE_ENV": '"development"',
    __VUE_OPTIONS_API__: "true",
    __VUE_PROD_DEVTOOLS__: "false",
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "true",
  };
  const options = { absWorkingDir: directory, bundle: true, jsx: "automatic", loader: { ".js": "jsx" }, define };
  await esbuild.build({ ...options, entryPoints: ["client.js"], outdir: "site" });
  await esbuild.build({ ...options, entryPoints: ["server.js"], outfile: "render.cjs", platform: "node" });
  writeFiles(directory, { "site/index.html": execFileSync("node", ["render.cjs"], { cwd: directory }) });
  return path.join(directory, "site");
}

test("React hydrates a whole document", async () => {
  const site = await buildSite("react", {
    "app.js": `import { Suspense, useEffect, useState } from "react";
export function App() {
  const [count, setCount] = useState(0);
  useEffect(() => { window.isHydrated = true; }, []);
  return <html lang="en">
    <head><link rel="icon" href="data:," /><style>{"p  { margin : 0.50em }"}</style></head>
    <body>
      <Suspense><p style={{ top: "0.50em" }}>{${JSON.stringify(LETTER)}}</p></Suspense>
      <div>{"\\n    "}<b>indented</b></div>
      <button onClick={() => setCount(count + 1)}>Count: {count}</button>
      <script src="/client.js" />
    </body>
  </html>;
}`,
    "client.js": `import { hydrateRoot } from "react-dom/client";
import { App } from "./app.js";
hydrateRoot(document, <App />);`,
    "server.js": `import { renderToString } from "react-dom/server";
import { App } from "./app.js";
process.stdout.write("<!DOCTYPE html>" + renderToString(<App />));`,
  });
  await assertHydrates(site);
});

test("Vue hydrates fragments and empty branches", async () => {
  const site = await buildSite("vue", {
    "app.js": `import { createSSRApp, h, onMounted, ref } from "vue";
export const app = createSSRApp({
  setup() {
    const count = ref(0);
    onMounted(() => { window.isHydrated = true; });
    return () => [
      h("p", { style: { top: "0.50em" } }, ${JSON.stringify(LETTER)}),
      null,
      h("div", ["\\n    ", h("b", "indented")]),
      h("button", { onClick: () => count.value++ }, "Count: " + count.value),
    ];
  },
});`,
    "client.js": 'import { app } from "./app.js";\napp.mount("#app");',
    "server.js": `import { renderToString } from "vue/server-renderer";
import { app } from "./app.js";
renderToString(app).then((html) => process.stdout.write(
  '<!DOCTYPE html><link rel="icon" href="data:,"><div id="app">' + html + '</div><script src="/client.js"></script>'
));`,
  });
  await assertHydrates(site);
});

test("SvelteKit hydrates a prerendered page that has a policy of hashes", async () => {
  const directory = path.join(root, "sveltekit");
  writeFiles(directory, {
    "package.json": '{ "type": "module" }',
    "vite.config.js": 'import { sveltekit } from "@sveltejs/kit/vite";\nexport default { plugins: [sveltekit()] };',
    "svelte.config.js": `import adapter from "@sveltejs/adapter-static";
export default { kit: { adapter: adapter(), csp: { mode: "hash", directives: { "script-src": ["self"] } } } };`,
    "src/app.html": `<!doctype html>
<html lang="en">
  <head>
    <link rel="icon" href="data:," />
    %sveltekit.head%
  </head>
  <body>
    <div style="display: contents">%sveltekit.body%</div>
  </body>
</html>`,
    "src/routes/+layout.js": "export const prerender = true;",
    "src/routes/+page.svelte": `<script>
  import { onMount } from "svelte";
  let count = $state(0);
  const letter = ${JSON.stringify(LETTER)};
  onMount(() => { window.isHydrated = true; });
</script>
<svelte:head>
  <meta name="a" content={count} />
  <meta name="b" content={count} />
</svelte:head>
<p>{letter}</p>
<table><tbody>{#each [1, 2] as row}<tr><td>{row}</td> <td>{count}</td></tr>{/each}</tbody></table>
{#if count > 5}<b>many</b>{/if}
<button onclick={() => count++}>Count: {count}</button>`,
  });
  execFileSync("node", [path.join(web, "node_modules/vite/bin/vite.js"), "build", "--logLevel", "error"], {
    cwd: directory,
  });
  await assertHydrates(path.join(directory, "build"));
});
