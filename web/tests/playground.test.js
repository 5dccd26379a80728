// Both pages of the built playground, in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { unzipSync } from "fflate";
import { chromium } from "playwright-core";
import { pathOf, serve, web } from "./support.js";

const root = path.join(web, "..");
const site = await serve(path.join(web, "site"));
const browser = await chromium.launch({ executablePath: pathOf("chromium") });
after(() => browser.close());

const PHONE = { width: 375, height: 667 };
const DESKTOP = { width: 1280, height: 860 };

/** A first visit to a page. The test fails if the page logs an error, or asks another origin for anything. */
async function visit(t, file, options = {}) {
  const context = await browser.newContext({ viewport: DESKTOP, ...options });
  const requests = [];
  const errors = [];
  context.on("request", (request) => requests.push(request.url()));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (error) => errors.push(error.error().message));
  t.after(async () => {
    await context.close();
    assert.deepEqual([...errors, ...requests.filter((url) => !url.startsWith(site))], []);
  });
  const page = await context.newPage();
  await page.goto(site + file);
  await settled(page);
  return Object.assign(page, { requested: requests });
}

const settled = (page) => page.locator('[aria-busy="true"]').first().waitFor({ state: "detached" });
const pane = (page, title) => page.getByRole("region", { name: title, exact: true });
const editor = (page, title) => page.getByRole("textbox", { name: title, exact: true });
const textOf = async (page, title) => (await pane(page, title).locator(".cm-line").allTextContents()).join("\n");
const key = (page, name) => page.locator(`[data-key="${name}"]`);
const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
const marked = async (page, title) =>
  (await pane(page, title).locator(".cm-lintRange-error").allTextContents()).join("");
const problemIn = (page, title) => pane(page, title).locator(".problem").textContent();

async function pick(page, preset) {
  await page.getByRole("combobox").selectOption(preset);
  await pane(page, `${preset}.toml`).waitFor();
  await settled(page);
}

/** Replaces an editor's text, or adds to its end. */
async function write(page, title, text, keys = "ControlOrMeta+a") {
  await editor(page, title).press(keys);
  await page.keyboard.insertText(text);
  await settled(page);
}

async function openFile(page, title, text, name = "file.txt") {
  const chooser = page.waitForEvent("filechooser");
  await click(page, `Open… ${title}`);
  await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

function showsMessage(page, text) {
  return page.waitForFunction((text) => document.getElementById("message").value === text, text);
}

/** What the command at the foot of the page prints, beside the files that the page downloads. */
async function runDownload(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Download", { exact: true }).click(),
  ]);
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "textmill-"));
  for (const [name, bytes] of Object.entries(unzipSync(fs.readFileSync(await download.path())))) {
    fs.writeFileSync(path.join(cwd, name), bytes);
  }
  const [, ...args] = (await page.locator("#command").textContent()).split(" ");
  const cargo = ["run", "--quiet", "--manifest-path", path.join(root, "Cargo.toml"), "--", ...args];
  const output = execFileSync("cargo", cargo, { cwd, encoding: "utf8" });
  fs.rmSync(cwd, { recursive: true });
  return output;
}

test("every config can be picked, and its download gives what the page shows", async (t) => {
  const picked = [];
  for (const file of ["", "minifier.html"]) {
    const page = await visit(t, file);
    for (const preset of await page.locator("option").allTextContents()) {
      await pick(page, preset);
      const shown = await textOf(page, "Output");
      assert.notEqual(shown.trim(), "", preset);
      assert.equal(await runDownload(page), shown, preset);
      assert.equal(await page.locator(".problem:not(:empty)").count(), 0, preset);
      if (file === "") {
        const presses = (await textOf(page, "Input")).trim().split("\n").at(-1);
        await editor(page, "Message").focus();
        for (const press of preset === "t9-static" ? presses.split(" ") : presses) {
          await page.keyboard.insertText(press);
        }
        assert.equal(await editor(page, "Message").inputValue(), shown.trimEnd(), preset);
      }
      picked.push(`${preset}.toml`);
    }
  }
  const files = ["configs", "examples/layouts"].flatMap((folder) => fs.readdirSync(path.join(root, folder)));
  assert.deepEqual(picked.toSorted(), files.filter((file) => file.endsWith(".toml")).toSorted());
});

test("the page starts empty and focused, says how to type, and fits a small phone", async (t) => {
  const page = await visit(t, "", { viewport: PHONE, hasTouch: true });
  assert.deepEqual(await page.locator(":focus").evaluate(({ id, value }) => [id, value]), ["message", ""]);
  assert.match(await page.locator("#advice").textContent(), /one press for each letter/);
  assert.equal(await page.locator("#mode").textContent(), "Words · Abc");
  for (const part of [editor(page, "Message"), ...Array.from("123456789*0#<", (name) => key(page, name))]) {
    const { y, height } = await part.boundingBox();
    assert.ok(y >= 0 && y + height <= PHONE.height, String(part));
  }
});

test("the keypad takes taps, offers candidates and suggestions, and marks a guess", async (t) => {
  const page = await visit(t, "", { viewport: PHONE, hasTouch: true });
  const tap = async (presses) => {
    for (const press of presses) {
      await key(page, press).tap();
    }
  };
  await tap("4663");
  await page.getByRole("group", { name: "Candidates" }).getByRole("button", { name: "Gone" }).tap();
  await tap("0");
  const suggestion = page.getByRole("group", { name: "Suggestions" }).getByRole("button").nth(1);
  const word = await suggestion.textContent();
  await suggestion.tap();
  await showsMessage(page, `Gone ${word}`);

  await tap("086667");
  assert.equal(await page.locator("#underlines .guess").textContent(), "tomor");
  assert.match(await page.locator("#advice").textContent(), /Hold # to spell it/);
  await tap("0#*");
  assert.equal(await page.locator("#mode").textContent(), "Symbols");
  assert.equal(await key(page, "2").getAttribute("title"), "@");
});

test("the keypad takes a keyboard alone, and after Clear the keys are for the message", async (t) => {
  const page = await visit(t, "");
  await key(page, "4").press("Enter");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await page.keyboard.type("26");
  await showsMessage(page, "I am");

  await page.getByRole("button", { name: "Clear" }).press("Enter");
  await page.keyboard.type("44 ");
  await showsMessage(page, "Hi ");
});

test("undo brings a cleared message back, and typing goes on after it", async (t) => {
  const page = await visit(t, "");
  await page.keyboard.type("44 ");
  await click(page, "Clear");
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.type("84373");
  await showsMessage(page, "Hi there");
});

test("what is typed while a keypad is on its way is kept for it", async (t) => {
  const page = await visit(t, "");
  let typingIsOver;
  const typing = new Promise((resolve) => {
    typingIsOver = resolve;
  });
  // The worker that makes the project asks for the model first. The page's own request is held up.
  let requests = 0;
  await page.route("**/spanish*.model", async (route) => {
    requests += 1;
    await (requests > 1 && typing);
    await route.continue();
  });
  await page.getByRole("combobox").selectOption("spanish");
  await pane(page, "spanish.toml").waitFor();
  await editor(page, "Message").pressSequentially("x 46");
  assert.equal(await editor(page, "Message").inputValue(), "");
  typingIsOver();
  await settled(page);
  await page.keyboard.type("52");
  await showsMessage(page, "x hola");
});

test("a press straight after an edit is for the edited keypad", async (t) => {
  const page = await visit(t, "");
  // Time stands still, so no pause after an edit ever ends.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await editor(page, "words.txt").fill("qajaq");
  await editor(page, "Message").pressSequentially("72527 ");
  await showsMessage(page, "Qajaq ");
  await editor(page, "words.txt").fill("zyzzyva");
  for (const name of "9999982") {
    await key(page, name).click();
  }
  await showsMessage(page, "Qajaq zyzzyva");
});

test("the advice and the hint fit the preset", async (t) => {
  const page = await visit(t, "");
  await pick(page, "multitap");
  assert.equal(await page.locator("#advice").textContent(), "Press a key until its letter shows.");
  await pick(page, "four-switches");
  assert.match(await page.locator("#hint").textContent(), /ArrowLeft is L/);
  assert.doesNotMatch(await page.locator("#hint").textContent(), /down arrow|Hold/);
  await pick(page, "korean");
  await key(page, "@").click();
  await page.getByRole("button", { name: "2 abc2" }).waitFor();
});

test("a layout and a word list take effect as they are edited, and survive a reload", async (t) => {
  const page = await visit(t, "");
  await write(page, "words.txt", "zyzzyva");
  await page.keyboard.press("Tab");
  await page.keyboard.type("5");
  assert.equal(await textOf(page, "words.txt"), "zyzzyva\t5");
  await write(page, "Text to score", "Zyzzyva qqq");
  assert.match(await page.locator("#figures").innerText(), /Unknown\s+50.0%/);
  assert.doesNotMatch(await page.locator("#figures").innerText(), /With suggestions/);

  const layout = 'kind = "keypad"\nkeys = { 4 = "z", 6 = "y", 3 = "va" }\ndictionary.words = "words.txt"';
  await write(page, "phone-12.toml", layout);
  await editor(page, "Message").pressSequentially("4644633");
  await showsMessage(page, "zyzzyva");
  await pick(page, "greek");
  await page.reload();
  await pane(page, "greek.toml").waitFor();
  await pick(page, "phone-12");
  await showsMessage(page, "zyzzyva");
  assert.equal(await textOf(page, "phone-12.toml"), layout);

  page.once("dialog", (dialog) => dialog.accept());
  await click(page, "Reset");
  await showsMessage(page, "");
});

test("the message stays as it is when the words change", async (t) => {
  const page = await visit(t, "");
  await page.keyboard.type("84265 ");
  await page.getByRole("group", { name: "Suggestions" }).getByRole("button").last().click();
  const message = await editor(page, "Message").inputValue();
  await write(page, "words.txt", "aaa 999999999\nbbb 999999999");
  assert.equal(await editor(page, "Message").inputValue(), message);
});

test("with a mistake, the last good keypad goes on, and after a reload the page says that there is none", async (t) => {
  const page = await visit(t, "");
  await pick(page, "t9-static");
  await write(page, "Input", "hello");
  await editor(page, "Message").pressSequentially("46");
  await showsMessage(page, "IN");
  await page.getByText("The input has a mistake, so the keypad stays as it was").waitFor();
  await page.reload();
  await page.getByText("The input has a mistake, so there is no keypad").waitFor();
  await showsMessage(page, "IN");
});

test("files can be made, renamed and removed, and one that is not named says so", async (t) => {
  const page = await visit(t, "");
  await write(page, "phone-12.toml", 'extends = "phone"\ndictionary.words = "mine.txt"');
  await click(page, "Create mine.txt");
  await write(page, "mine.txt", "hoof\nmorning");
  assert.match(await problemIn(page, "words.txt"), /doesn't name this file/);

  await click(page, "Remove words.txt");
  for (const [old, name] of Object.entries({ "mine.txt": "horses.txt", "phone-12.toml": "pad.toml" })) {
    page.once("dialog", (dialog) => dialog.accept(name));
    await click(page, `Rename ${old}`);
    await pane(page, name).waitFor();
  }
  await page.reload();
  await settled(page);
  assert.deepEqual(await page.locator("h2.file").allTextContents(), ["pad.toml", "horses.txt"]);
  assert.equal(await runDownload(page), "hoof morning.\n");
});

test("two tabs show each other's edits, even to one file", async (t) => {
  const page = await visit(t, "");
  const other = await page.context().newPage();
  await other.goto(site);
  await settled(other);
  await write(other, "words.txt", "zyzzyva\n");
  await pane(page, "words.txt").getByText("zyzzyva").waitFor();
  await write(page, "words.txt", "qajaq", "ControlOrMeta+End");
  await editor(page, "Message").pressSequentially("44 ");
  await showsMessage(other, "Hi ");
  await settled(other);
  await editor(other, "Message").press("End");
  await other.keyboard.type("72527");
  await other.reload();
  await settled(other);
  assert.equal(await textOf(other, "words.txt"), "zyzzyva\nqajaq");
  await showsMessage(other, "Hi qajaq");
});

test("a reload just after typing keeps the last edits of a large source", async (t) => {
  const page = await visit(t, "minifier.html");
  await openFile(page, "Source", "a = 1;\n".repeat(1_200_000));
  await page.getByText("8,400,000 bytes").waitFor();
  await editor(page, "Source").press("ControlOrMeta+Home");
  await page.keyboard.type("first = 2;");
  await page.reload();
  await page.getByText("8,400,010 bytes").waitFor();
  assert.match(await textOf(page, "Source"), /^first = 2;a = 1;/);
});

test("the work that 0.2.0 saved opens whole", async (t) => {
  const page = await visit(t, "icon.svg");
  const presses = (keys) => Array.from(keys, (press) => ({ press }));
  const saved = {
    keypad: "phone",
    "edits:phone": {
      files: { "words.txt": "zyzzyva" },
      actions: [...presses("4663"), { candidate: "gone" }, ...presses(" 9999982 "), { suggestion: "qajaq" }],
      prose: "my prose",
    },
    "edits:greek": { files: { "greek.txt": "καλημέρα" } },
    "edits:javascript": {
      files: { "javascript.toml": `# mine\n${fs.readFileSync(path.join(root, "tests/stored/shown-javascript.toml"))}` },
      input: "function f(number) { return number }",
      mangle: true,
    },
  };
  await page.evaluate(async (saved) => {
    const opening = indexedDB.open("keyval-store");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const transaction = opening.result.transaction("keyval", "readwrite");
    for (const [key, value] of Object.entries(saved)) {
      transaction.objectStore("keyval").put(value, key);
    }
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  }, saved);

  // The second visit reads what the first one has migrated.
  for (const _ of ["migrated", "saved anew"]) {
    await page.goto(site);
    await showsMessage(page, "gone zyzzyva qajaq");
    assert.deepEqual([await textOf(page, "words.txt"), await textOf(page, "Text to score")], ["zyzzyva", "my prose"]);
    await pick(page, "greek");
    assert.equal(await textOf(page, "greek.txt"), "καλημέρα");
    assert.equal(await problemIn(page, "greek.txt"), "");
    await pick(page, "phone");
    await page.goto(`${site}minifier.html`);
    await settled(page);
    assert.match(await textOf(page, "javascript.toml"), /^# mine/);
    assert.equal(await textOf(page, "Output"), "function f(e){return e}\n");
  }
});

test("Copy and Save give the latest result, or say why they can't", async (t) => {
  const page = await visit(t, "minifier.html", { permissions: ["clipboard-read", "clipboard-write"] });
  const says = (text) => page.locator("#toast").getByText(text).waitFor();
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await editor(page, "Source").fill("latest = 1");
  await page.getByRole("button", { name: "Copy Output" }).dispatchEvent("click");
  await says("Copied");
  assert.equal(await clipboard(), "latest=1\n");
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Save Output")]);
  assert.equal(download.suggestedFilename(), "input.min.js");
  assert.equal(fs.readFileSync(await download.path(), "utf8"), "latest=1\n");
  await write(page, "Source", "broken = (");
  await click(page, "Copy Output");
  await says("nothing to copy");

  await page.goto(site);
  await settled(page);
  await page.keyboard.type("44");
  await click(page, "Copy");
  await says("Copied");
  assert.equal(await clipboard(), "Hi");
  await page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new Error("denied"));
  });
  await click(page, "Copy");
  await says("won't let this page copy");
  assert.equal(await page.getByRole("alert").textContent(), "");
});

test("the boxes agree with the config, and edited examples run", async (t) => {
  const page = await visit(t, "minifier.html");
  const compress = page.locator("#compress");
  await write(page, "Source", "a = true");
  await compress.check();
  await settled(page);
  assert.equal(await runDownload(page), "a=!0\n");
  await compress.uncheck();

  const example = (output) =>
    `extends = "javascript"\ncompress = true\n[[examples]]\ninput = "b = false"\noutput = "${output}"`;
  await write(page, "javascript.toml", example("b=0"));
  assert.deepEqual([await compress.isChecked(), await compress.isDisabled()], [true, true]);
  assert.match(await problemIn(page, "javascript.toml"), /^The config is valid, but example 1 gives b=!1, not b=0/);
  assert.equal(await marked(page, "javascript.toml"), "");
  await write(page, "javascript.toml", example("b=!1"));
  await page.getByText("1 example passed").waitFor();

  await pick(page, "html");
  await write(page, "Source", "<script>a = ( ; )</script>");
  assert.match(await problemIn(page, "Source"), /this stays as it is/);
});

test("each kind of mistake in a grammar is marked in that grammar", async (t) => {
  const page = await visit(t, "minifier.html");
  await pick(page, "json");
  const grammar = fs.readFileSync(path.join(root, "grammars/json.pest"), "utf8");
  const mistakes = [
    `${grammar}extra = {`,
    `${grammar}extra = { extra }`,
    `${grammar}extra = { ""* }`,
    grammar + grammar,
  ];
  for (const text of mistakes) {
    await write(page, "json.pest", text);
    assert.match(await problemIn(page, "json.pest"), /^Line \d/);
    assert.equal(await problemIn(page, "json.toml"), "");
  }
});

test("the page works where nothing can be stored, and says so", async (t) => {
  const page = await visit(t, "minifier.html");
  await page.addInitScript(() => {
    const deny = () => {
      throw new Error("denied");
    };
    indexedDB.open = deny;
    Object.defineProperty(window, "localStorage", { get: deny });
  });
  await page.reload();
  await settled(page);
  await write(page, "Source", "a = 1");
  assert.equal(await textOf(page, "Output"), "a=1\n");
  assert.match(await page.getByRole("alert").textContent(), /won't save/);
});

test("the minifier mangles, counts and colours, without the model", async (t) => {
  const page = await visit(t, "minifier.html");
  await write(page, "Source", "function f(number) { return '🙂' + number }");
  await page.locator("#mangle").check();
  await settled(page);
  assert.equal(await textOf(page, "Output"), "function f(e){return'🙂'+e}\n");
  assert.equal(await runDownload(page), "function f(e){return'🙂'+e}\n");
  assert.equal(await pane(page, "Source").locator(".note").textContent(), "45 bytes");
  assert.match(await pane(page, "Output").locator(".note").textContent(), /^30 bytes · 66.7%/);
  for (const title of ["Source", "Output"]) {
    assert.equal(await pane(page, title).locator(".tok-string").textContent(), "'🙂'");
  }
  assert.ok(page.requested.some((url) => url.endsWith(".wasm")));
  assert.ok(!page.requested.some((url) => url.endsWith(".model")));
});

test("a mistake is marked at its place, in the file that has it", async (t) => {
  const page = await visit(t, "minifier.html");
  await pick(page, "json");
  await write(page, "Source", '[\n"🙂", oops]');
  assert.equal(await marked(page, "Source"), "oops");
  await write(page, "json.pest", "\nextra = { missing }", "ControlOrMeta+End");
  assert.equal(await marked(page, "json.pest"), "missing");
  await write(page, "json.toml", "colour = 1\n", "ControlOrMeta+Home");
  assert.equal(await marked(page, "json.toml"), "colour");
  assert.equal(await marked(page, "json.pest"), "");
  await pane(page, "json.toml").getByRole("button", { name: "Line 1, column 1" }).press("Enter");
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "json.toml");
});

test("markup in a config stays text", async (t) => {
  const page = await visit(t, "");
  const markup = "<img/src=x>";
  await write(page, "phone-12.toml", `extends = "phone"\ndescription = "${markup}"\npunctuation.1 = ["${markup}"]`);
  await key(page, "1").click();
  await showsMessage(page, markup);
  assert.equal(await page.locator("#description").textContent(), markup);
  assert.equal(await page.locator('img[src="x"]').count(), 0);
});

test("the keypad answers while a long input is still being decoded, and an edit replaces that", async (t) => {
  const page = await visit(t, "");
  await openFile(page, "Input", "466306676464040260660690929\n".repeat(1_000_000));
  await page.locator('[aria-label="Output"][aria-busy="true"]').waitFor();
  await editor(page, "Message").press("4");
  await showsMessage(page, "I");
  assert.equal(await pane(page, "Output").getAttribute("aria-busy"), "true");
  await write(page, "Input", "43556");
  assert.equal(await textOf(page, "Output"), "Hello\n");
});

test("the score says what suggestions save on a keypad that has keys for them", async (t) => {
  const page = await visit(t, "");
  await pick(page, "phone");
  assert.match(await page.locator("#figures").innerText(), /With suggestions\s+0\.\d\d/);
});

for (const [name, file] of Object.entries({ keypad: "", minifier: "minifier.html" })) {
  for (const viewport of [PHONE, DESKTOP]) {
    for (const colorScheme of ["light", "dark"]) {
      test(`the ${name} page fits, and passes axe, at ${viewport.width} pixels in ${colorScheme}`, async (t) => {
        const page = await visit(t, file, { viewport, colorScheme });
        if (process.env.SCREENSHOTS) {
          const picture = path.join(process.env.SCREENSHOTS, `${name}-${viewport.width}-${colorScheme}.png`);
          await page.screenshot({ path: picture, fullPage: true });
        }
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
        const linesOfNames = await page.locator("h2.file").evaluateAll((names) =>
          names.map((name) => {
            const range = new Range();
            range.selectNodeContents(name);
            return range.getClientRects().length;
          }),
        );
        assert.deepEqual(linesOfNames, [1, 1]);
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() => window.axe.run());
        assert.deepEqual(
          violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)),
          [],
        );
      });
    }
  }
}

test("the candidate list keeps its order after a selection, and has pages", async (t) => {
  const page = await visit(t, "");
  const candidates = page.locator("#candidates button");
  await page.keyboard.type("4663");
  const words = await candidates.allTextContents();
  await candidates.nth(2).click();
  await showsMessage(page, words[2]);
  assert.deepEqual(await candidates.allTextContents(), words);
  assert.equal(await page.locator("#candidates [aria-current]").textContent(), words[2]);

  await page.getByRole("combobox").focus();
  await pick(page, "pinyin");
  assert.equal(await page.evaluate(() => document.activeElement.id), "message");
  await page.keyboard.type("94");
  const firstPage = await candidates.allTextContents();
  await click(page, "More candidates");
  const [word] = await candidates.allTextContents();
  assert.ok(!firstPage.includes(word));
  await candidates.first().click();
  await showsMessage(page, word);
});

test("a reload resumes a predicted word, and learns a spelled one", async (t) => {
  const page = await visit(t, "");
  await page.keyboard.type("66764");
  await page.keyboard.type("<<");
  await page.reload();
  await settled(page);
  await page.keyboard.type("6464");
  await showsMessage(page, "Morning");

  await page.keyboard.type(" #*#999922999");
  await page.reload();
  await settled(page);
  await page.keyboard.type(" 929");
  await page.locator("#candidates").getByRole("button", { name: "zby", exact: true }).click();
  await showsMessage(page, "Morning zby zby");
});

async function saveOutput(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Save Output")]);
  return [download.suggestedFilename(), fs.readFileSync(await download.path(), "latin1")];
}

test("an opened file selects its language, and is saved with the command line's bytes", async (t) => {
  const page = await visit(t, "minifier.html");
  const files = [
    ["a.b.html", "<meta charset=euc-kr><p >\xC7\xD1\r\n", "a.b.min.html", "<meta charset=euc-kr><p>\xC7\xD1\r\n"],
    ["c.css", "\xEF\xBB\xBF.\xC3\xA9 { top: 0 }", "c.min.css", "\xEF\xBB\xBF.\xC3\xA9{top:0}\n"],
  ];
  for (const [name, source, ...expected] of files) {
    await openFile(page, "Source", Buffer.from(source, "latin1"), name);
    await page.locator("#command").getByText(name).waitFor();
    await pane(page, "Source").getByText(`${source.length} bytes`).waitFor();
    assert.deepEqual(await saveOutput(page), expected);
  }
  await page.reload();
  await settled(page);
  await write(page, "Source", "b { top: 0 }", "ControlOrMeta+End");
  assert.deepEqual(await saveOutput(page), ["c.min.css", "\xEF\xBB\xBF.\xC3\xA9{top:0}b{top:0}\n"]);
});

test("a dropped file is opened, and all its warnings are shown", async (t) => {
  const page = await visit(t, "minifier.html");
  const source = "<script>a = ;</script>\n<script>b = ;</script>";
  const dataTransfer = await page.evaluateHandle((source) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([source], "page.html"));
    return transfer;
  }, source);
  await editor(page, "Source").dispatchEvent("drop", { dataTransfer });
  await pane(page, "Source").getByRole("button", { name: "Line 2, column 13" }).waitFor();
  assert.equal(await textOf(page, "Source"), source);
  assert.match(await problemIn(page, "Source"), /^Line 1, column 13.*Line 2, column 13/);
});

test("Save gives no result of a project that was opened after the click", async (t) => {
  const page = await visit(t, "minifier.html");
  const downloads = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await page.evaluate(() => {
    document.getElementById("mangle").click();
    document.querySelector('[aria-label="Save Output"]').click();
    const picker = document.getElementById("preset");
    picker.value = "lua";
    picker.dispatchEvent(new Event("change"));
  });
  await pane(page, "lua.toml").waitFor();
  await settled(page);
  assert.deepEqual((await saveOutput(page))[0], "input.min.lua");
  assert.equal(downloads.filter((name) => name.endsWith(".lua")).length, 1);
});

test("a failed download tells a visitor to check the connection", async (t) => {
  const context = await browser.newContext();
  t.after(() => context.close());
  await context.route("**/*.model", (route) => route.abort());
  const page = await context.newPage();
  await page.goto(site);
  await page.locator("#failure").getByText("english.model could not be downloaded").waitFor();
  assert.doesNotMatch(await page.locator("body").textContent(), /locate/);
});
