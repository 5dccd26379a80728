// What the tests share: the package as its users get it, a server, and the browsers.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { preview } from "vite";

export const web = fileURLToPath(new URL("..", import.meta.url));

export function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "textmill-")));
  after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** An empty project that has the packed package installed. */
export function installed() {
  const folder = temporaryFolder();
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
  const write = (files) => {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), text);
    }
  };
  write({ "package.json": '{ "type": "module" }' });
  run("npm", "install", "--offline", "--no-audit", run("npm", "pack", "--silent", web).trim());
  return { folder, run, write };
}

/** Serves a folder until the test or the file ends, and gives its URL. */
export async function serve(outDir) {
  const server = await preview({ configFile: false, build: { outDir }, preview: { host: "127.0.0.1", port: 0 } });
  after(() => server.close());
  return server.resolvedUrls.local[0];
}

export function pathOf(browser) {
  const program = { chromium: "chromium", firefox: "firefox-esr" }[browser];
  return process.env[browser.toUpperCase()] ?? execFileSync("which", [program], { encoding: "utf8" }).trim();
}

/** Puppeteer drives both browsers as Debian builds them. Playwright needs a Firefox of its own. */
export async function launch(name, options = {}) {
  const args = name === "chromium" && process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const kind = name === "chromium" ? "chrome" : name;
  const browser = await puppeteer.launch({ browser: kind, executablePath: pathOf(name), args, ...options });
  after(() => browser.close());
  return browser;
}

/** Presses a key while a modifier is down. */
export async function chord(page, modifier, key) {
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}
