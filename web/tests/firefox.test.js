// Typing, saving and downloading in the playground, in Firefox.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { unzipSync } from "fflate";
import { chord, launch, serve, temporaryFolder, web } from "./support.js";

const site = await serve(path.join(web, "site"));
const downloads = temporaryFolder();
const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": downloads };
const page = await (await launch("firefox", { extraPrefsFirefox })).newPage();

const settled = () => page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
const message = () => page.$eval("#message", ({ value }) => value);

async function downloaded(name) {
  const file = path.join(downloads, name);
  for (let tries = 0; tries < 100 && !fs.statSync(file, { throwIfNoEntry: false })?.size; tries += 1) {
    await sleep(100);
  }
  return fs.readFileSync(file);
}

test("the keypad types from the keyboard and its keys, and the message is saved", async () => {
  await page.goto(site);
  await settled();
  await page.keyboard.type("4663 667646");
  await page.click('[data-key="4"]');
  assert.equal(await message(), "Good morning");
  await page.reload();
  await settled();
  assert.equal(await message(), "Good morning");
});

test("a large source's last edits are saved, and the result and the files can be downloaded", async () => {
  await page.goto(`${site}minifier.html`);
  await settled();
  await page.focus('.cm-content[aria-label="Source"]');
  await chord(page, "Control", "a");
  await page.evaluate(() => {
    const clipboardData = { getData: () => "a = 1;\n".repeat(200_000) };
    document.activeElement.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
  });
  await settled();
  await page.keyboard.type("last = 2");
  await page.reload();
  await settled();

  await page.click('[aria-label="Save Output"]');
  assert.ok(String(await downloaded("input.min.js")) === `${"a=1;".repeat(200_000)}last=2\n`);
  await page.click("#download");
  const names = Object.keys(unzipSync(await downloaded("javascript.zip")));
  assert.deepEqual(names, ["input.js", "javascript.toml", "javascript.pest"]);
});
