// `attach`, in Chromium and in Firefox.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chord, launch, serve, temporaryFolder, web } from "./support.js";

const folder = temporaryFolder();
fs.cpSync(path.join(web, "dist"), folder, { recursive: true });
fs.writeFileSync(path.join(folder, "index.html"), '<!doctype html><meta charset="utf-8">');
const site = await serve(folder);

const BUTTONS = Array.from("2346#<", (key) => `<button data-key="${key}">${key}</button>`).join("");

for (const name of ["chromium", "firefox"]) {
  const page = await (await launch(name)).newPage();
  await page.goto(site);

  /** Puts a keypad on a new field, which has a text with `|` at its cursor. */
  const start = (html, text = "|", config = "phone-12") =>
    page.evaluate(
      async (html, text, config) => {
        const { attach, load } = await import("./browser.js");
        window.pad?.detach();
        document.body.innerHTML = html;
        const field = document.body.firstChild;
        field.value = text.replaceAll("|", "");
        field.focus();
        field.setSelectionRange(text.indexOf("|"), Math.max(text.indexOf("|"), text.lastIndexOf("|") - 1));
        const files = config.includes("=") ? { "own.toml": config } : undefined;
        const keypad = await load(files ? "own.toml" : config, { files });
        window.pad = attach(field, keypad, { buttons: document.querySelector("div") ?? undefined });
      },
      html,
      text,
      config,
    );
  const shows = async (expected) => {
    const { value, selectionStart } = await page.$eval("body > *", ({ value, selectionStart }) => ({
      value,
      selectionStart,
    }));
    assert.equal(`${value.slice(0, selectionStart)}|${value.slice(selectionStart)}`, expected);
  };
  const type = (keys) => page.keyboard.type(keys);
  const press = async (...keys) => {
    for (const key of keys) {
      await page.keyboard.press(key);
    }
  };

  describe(name, () => {
    test("a keyboard types words, and its other keys work as in any field", async () => {
      await start("<textarea></textarea>");
      await type("4663 66764641");
      await press("Enter");
      await type("4663");
      await press("ArrowDown");
      await type(" é!");
      await shows("Good morning.\nHome é!|");
      await press("ArrowLeft", "Backspace", "Backspace", "Backspace");
      await shows("Good morning.\nHom|!");
      await type("3");
      await shows("Good morning.\nHome|!");
    });

    test("the cursor is scrolled into view", async () => {
      await start('<textarea rows="2" cols="12"></textarea>', `${"a line\n".repeat(20)}|${"\nlater".repeat(20)}`);
      await page.$eval("textarea", (field) => field.scrollTo(0, 0));
      await type("4663");
      const position = await page.$eval("textarea", (field) => field.scrollTop / field.scrollHeight);
      assert.ok(position > 0.42 && position < 0.52, String(position));

      await start('<input size="5">');
      await type("4663 6676464 4663 6676464");
      assert.ok(await page.$eval("input", (field) => field.scrollLeft + field.clientWidth > field.scrollWidth - 8));
    });

    test("inside a word, candidates and suggestions replace that whole word", async () => {
      await start("<input>", "so go|od now");
      const candidates = await page.evaluate(() => pad.candidates());
      assert.equal(candidates[0], "good");
      await page.evaluate((index) => pad.selectCandidate(index), candidates.indexOf("home"));
      await shows("so home| now");

      await start("<input>", "so go|od now");
      const [suggestion] = await page.evaluate(() => pad.suggestions());
      await page.evaluate(() => pad.selectSuggestion(0));
      await shows(`so ${suggestion}| now`);
    });

    test("a space separates a suggestion from the next word", async () => {
      await start("<input>", "I am |home");
      const [suggestion] = await page.evaluate(() => pad.suggestions());
      await page.evaluate(() => pad.selectSuggestion(0));
      await shows(`I am ${suggestion} |home`);
    });

    test("the up arrow selects the previous candidate on a layout with no key for that", async () => {
      await start("<textarea></textarea>");
      await type("4663");
      await press("ArrowDown", "ArrowDown", "ArrowUp");
      await shows("Home|");
    });

    test("typing in the middle takes its context from the text before the cursor", async () => {
      await start("<input>", "Привет! I am going | now");
      await type("4663");
      await shows("Привет! I am going home| now");
      await press("Home");
      await type("44 ");
      await shows("Hi |Привет! I am going home now");
    });

    test("a word at the cursor can be changed and typed on, but a mark or a space leaves it", async () => {
      await start("<input>", "so mornin| x");
      await type("4");
      await shows("so morning| x");
      await start("<input>", "so good|");
      await type("*");
      await shows("so gone|");
      for (const [key, added] of Object.entries({ 1: ".", 0: " " })) {
        for (const word of ["hoof", "Zqxby", "iPhone", "don"]) {
          await start("<input>", `so ${word}|`);
          await type(key);
          await shows(`so ${word}${added}|`);
        }
      }
    });

    test("deleting or typing on never changes the letters that a word already had", async () => {
      const cases = {
        "phone-12": ["my iPhone", "Hello world"],
        korean: ["안녕"],
        arabic: ["مرحبا"],
        pinyin: ["中国人"],
      };
      for (const [config, texts] of Object.entries(cases)) {
        for (const text of texts) {
          await start("<input>", `${text}|`, config);
          await press("Backspace", "Backspace");
          await shows(`${text.slice(0, -2)}|`);
          await start("<input>", `${text}|`, config);
          await type("73");
          assert.ok((await page.$eval("input", ({ value }) => value)).startsWith(text), text);
        }
      }
    });

    test("undo within a word leaves nothing selected", async () => {
      await start("<input>");
      await type("4663*");
      await chord(page, "Control", "z");
      await type("7");
      await shows("Goods|");
    });

    test("a page may change the case of what is typed", async () => {
      await start('<input oninput="this.value = this.value.toUpperCase()">');
      await type("4663 6676464");
      await shows("GOOD MORNING|");
    });

    test("fields that share buttons and a session get only their own keys", async () => {
      await start(`<input><input id="other"><input id="secret" type="password"><div>${BUTTONS}</div>`);
      await page.evaluate(async () => {
        const { attach, load } = await import("./browser.js");
        const options = { buttons: document.querySelector("div"), session: window.pad.session };
        attach(document.getElementById("other"), await load("phone-12"), options);
        window.secret = attach(document.getElementById("secret"), await load("phone-12"), options);
      });
      await type("43556");
      for (const id of ["#other", "#secret"]) {
        await page.focus(id);
        for (const key of "46#3") {
          await page.click(`[data-key="${key}"]`);
        }
      }
      await page.click("input");
      await type(" 669");
      await page.evaluate(() => {
        document.getElementById("secret").hidden = true;
        window.secret.press("2");
      });
      const values = await page.$$eval("input", (fields) => fields.map(({ value }) => value));
      assert.deepEqual([values[0], values[1].length, values[2]], ["Hello now", 3, "gmD"]);
    });

    test("a selection is replaced or deleted", async () => {
      await start("<input>", "go |away| now");
      await type("4663");
      await shows("go home| now");
      await start("<input>", "go |away| now");
      await press("Backspace");
      await shows("go | now");
    });

    test("pasting and undo work", async () => {
      await start("<textarea></textarea>", "|I am going |");
      await chord(page, "Control", "c");
      await press("End");
      await chord(page, "Control", "v");
      await type("4663");
      await shows("I am going I am going home|");
      for (let step = 0; step < 5; step += 1) {
        await chord(page, "Control", "z");
      }
      assert.equal(await page.$eval("textarea", ({ value }) => value), "I am going ");
      await press("End");
      await type("4663");
      await shows("I am going home|");
    });

    test("a long press and a pause tap letters", async () => {
      await start("<input>");
      await page.keyboard.down("#");
      await sleep(700);
      await page.keyboard.up("#");
      await type("22");
      await sleep(1200);
      await type("2");
      await shows("Ba|");
    });

    test("a key that is still down when the keypad is taken off has its press", async () => {
      await start("<input>");
      await type("4");
      await page.$eval("input", (field) => field.addEventListener("keydown", () => window.pad.detach()));
      await type("4");
      await shows("Hi|");
    });

    test("a key that was down before the keypad came is not pressed as it repeats", async () => {
      await start("<input>");
      await page.$eval("input", (field) => {
        field.dispatchEvent(new KeyboardEvent("keydown", { key: "5", code: "Digit5", repeat: true }));
      });
      await type("2");
      await shows("A|");
    });

    test("the page's buttons work by mouse, by a long click and by keyboard", async () => {
      await start(`<input><div>${BUTTONS}</div>`);
      for (const key of "46633<") {
        await page.click(`[data-key="${key}"]`);
      }
      await page.click('[data-key="2"]', { delay: 700 });
      await shows("Good2|");
      assert.equal(await page.evaluate(() => document.activeElement.tagName), "INPUT");
      await page.focus('[data-key="<"]');
      await press("Enter", " ");
      assert.equal(await page.$eval("input", ({ value }) => value.length), 3);
      assert.equal(await page.evaluate(() => document.activeElement.textContent), "<");
    });

    test("a pointer that slides off its button presses nothing", async () => {
      await start(`<input><div>${BUTTONS}</div>`);
      await page.hover('[data-key="4"]');
      await page.mouse.down();
      await page.hover('[data-key="6"]');
      await sleep(700);
      await page.mouse.up();
      await page.click('[data-key="2"]');
      await shows("A|");
    });

    test("taps of two thumbs type in turn, even where they overlap", { skip: name !== "chromium" }, async () => {
      await start(`<input><div>${BUTTONS}</div>`);
      const touch = async (key) => {
        const { x, y } = await (await page.$(`[data-key="${key}"]`)).clickablePoint();
        return page.touchscreen.touchStart(x, y);
      };
      let down = await touch("4");
      for (const key of "664") {
        const next = await touch(key);
        await down.end();
        down = next;
      }
      await down.end();
      await page.click('[data-key="<"]');
      await page.$eval('[data-key="3"]', (button) => button.click());
      await shows("Good|");
    });

    test("a page that sets the value whenever it draws, as React does, loses no edit", async () => {
      await start("<input>");
      await page.$eval("input", async (field) => {
        const { attach, load } = await import("./browser.js");
        let state = "";
        const draw = () => field.value !== state && Object.assign(field, { value: state });
        document.body.oninput = () => {
          state = field.value;
        };
        window.pad.detach();
        window.pad = attach(field, await load("phone-12"), { onChange: () => queueMicrotask(draw) });
      });
      await type("46630abc");
      await press("Home", "Delete");
      await shows("|ood abc");
    });

    test("typing goes on after a click on a candidate", async () => {
      await start('<input><button onclick="pad.selectCandidate(1); this.remove()">Home</button>');
      await type("4663");
      await page.click("button");
      await type("1");
      await shows("Home.|");
    });

    test("a remote's named keys type", async () => {
      await start("<input>", "|", fs.readFileSync(path.join(web, "../examples/layouts/four-switches.toml"), "utf8"));
      await press("ArrowRight", "ArrowLeft", "ArrowLeft");
      await shows("the|");
    });

    test("a password is tapped, and leaves no trace even while it is shown", async () => {
      await start('<input type="password">');
      await type("44433");
      await page.$eval("input", (field) => field.setAttribute("type", "text"));
      await press("End");
      await type("99990");
      await shows("iez |");
      const trace = await page.evaluate(() => {
        const { pad } = window;
        pad.endWord();
        return [pad.candidates(), pad.suggestions(), pad.session.text, JSON.parse(pad.session.learned()).words ?? []];
      });
      assert.deepEqual(trace, [[], [], "", []]);
    });

    test("a field's own limits hold", async () => {
      await start('<input maxlength="4">');
      await type("466322");
      await shows("Good|");
      await start("<input readonly>", "a|");
      await type("4663");
      await shows("a|");
      await assert.rejects(start('<input type="email">'));
    });

    test("syllables and long texts are changed in place", async () => {
      await start("<textarea></textarea>", "|", "korean");
      await type("928525 435283283");
      await shows("정말 고마워요|");
      const long = "e\u0301🙂 word ".repeat(2000);
      await start("<textarea></textarea>", `${long}going |.`);
      await type("4663");
      assert.ok((await page.$eval("textarea", ({ value }) => value)) === `${long}going home.`);
    });
  });
}
