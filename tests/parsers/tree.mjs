// Reads paths from standard input, and prints for each a digest of its syntax trees without positions,
// or `!` and the complaint. Tabs separate them. JavaScript is read both as a script and as a module.
//
//     node tree.mjs javascript|graphql|css FOLDER_WITH_NODE_MODULES
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [language, home] = process.argv.slice(2);
const load = createRequire(`${home}/`);

/** @type {(sourceType: string) => (text: string) => object} */
const acorn = (sourceType) => (text) =>
  load("acorn").parse(text, { ecmaVersion: "latest", sourceType, allowReturnOutsideFunction: true });

/**
 * Lightning CSS reads a sheet as a browser does: it skips the hacks, and closes what is left open.
 * PostCSS keeps the one and refuses the other, but leaves values as text.
 * @type {(text: string) => object}
 */
function css(text) {
  /** @type {string[]} */
  const outline = [];
  const sheet = load("postcss").parse(text);
  sheet.walk((/** @type {Record<string, string>} */ { type, name, params, selector, prop, value, important }) => {
    const words = [type, name, params, selector, prop, value, important].join();
    if (type !== "comment") outline.push(words.replace(/\/\*.*?\*\/|\s/gs, ""));
  });
  const options = { code: Buffer.from(text), minify: true, errorRecovery: true };
  const rules = load("lightningcss").transform(options).code.toString();
  return { outline, rules: withoutLayout(rules) };
}

/**
 * Lightning CSS copies what it can't work out, such as a value with `var()` or an unknown at-rule, with its layout.
 * @type {(rules: string) => string}
 */
function withoutLayout(rules) {
  const declaration = /(?<=[{};])[^{};]+(?=[;}])/g;
  return rules
    .replace(/\/\*!.*?\*\/\n/gs, "")
    .replace(/ *([,{]) */g, "$1")
    .replace(/(?<!:) *([;}]) */g, "$1")
    .replaceAll(";}", "}")
    .replace(declaration, (text) => text.replace(/ *([*/!]) */g, "$1").replace(/^([^:]*:) +(?=\S)/, "$1"));
}

/** @type {Record<string, ((text: string) => object)[]>} */
const parsers = {
  javascript: [acorn("script"), acorn("module")],
  css: [css],
  graphql: [(text) => load("graphql").parse(text, { noLocation: true })],
};

/** @type {(key: string, value: unknown) => unknown} */
function withoutPositions(key, value) {
  if (key === "start" || key === "end") return undefined;
  return typeof value === "bigint" ? `${value}n` : value;
}

/** @type {(parse: (text: string) => object, text: string) => string} */
function digest(parse, text) {
  try {
    return createHash("sha1")
      .update(JSON.stringify(parse(text), withoutPositions))
      .digest("hex");
  } catch (error) {
    return `!${error}`.replace(/\s/g, " ");
  }
}

for (const path of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const text = readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  console.log(parsers[language].map((parse) => digest(parse, text)).join("\t"));
}
