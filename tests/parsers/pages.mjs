// Checks with parse5, with scripting on and off, that a minified page has the elements and text nodes of its source.
// The pages are the tree-construction tests of html5lib-tests, and seeded random tag soup.
//
//     pages.mjs BINARY DIRECTORY [SEED]    run.sh fills DIRECTORY, then calls this

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";

const [binary, home, seed = "1"] = process.argv.slice(2);
const { parse } = createRequire(path.join(home, "index.js"))("parse5");

const RANDOM_PAGE_COUNT = 20_000;
const PREFORMATTED = new Set(["pre", "listing", "textarea", "xmp", "plaintext", "code"]);
const CODE_ELEMENTS = new Set(["script", "style"]);
const CODE_ATTRIBUTES = new Set(["style", "d"]);
const TAGS = `p p p div div span b a li li ul ul dl dt dd table table tbody tr tr td td select option pre code textarea
  svg g text math mi head body html title template br img h1 h2 form button noscript noscript caption col colgroup
  optgroup foreignObject desc object nobr ruby rt style input hr section`.split(/\s+/);
/** Valid children, so that many pages are well nested and lose their optional end tags. */
const CHILDREN = {
  ul: ["li"],
  dl: ["dt", "dd"],
  table: ["tbody", "tr", "thead"],
  thead: ["tr"],
  tbody: ["tr"],
  tr: ["td", "th"],
  select: ["option", "optgroup"],
  optgroup: ["option"],
  li: ["p", "div", "ul"],
  td: ["p", "div", "table"],
  div: ["p", "ul", "dl", "table"],
  svg: ["g", "foreignObject"],
};
const ATTRIBUTES = ["", "", "", ' a="b"', "  a = 'b c' ", ' a=""', " a=b/ ", ' a="b/"  c', "/", ' a="b" /', " a="];
const TEXTS = ["a", "b c", " ", "\n  ", "\n\n ", " \r\n", " x\n  y ", "<!-- a b -->", "<!-- a b -->"];
const RARE_TEXTS = ["&am", "p;", "<", "<![CDATA[ a ]]>", "<!doctype html>", "</>", "<!--a-->"];

function readConformancePages() {
  const directory = path.join(home, "html5lib-1.1/html5lib/tests/testdata/tree-construction");
  const names = fs.readdirSync(directory).filter((name) => name.endsWith(".dat"));
  const texts = names.map((name) => fs.readFileSync(path.join(directory, name), "utf8"));
  return texts.flatMap((text) => Array.from(text.matchAll(/^#data\n(.*?)\n?^#errors/gms), (test) => test[1]));
}

function generatePages() {
  let state = Number(seed);
  const randomBelow = (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const pick = (items) => items[randomBelow(items.length)];
  const generateContent = (depth, parent) =>
    Array.from({ length: randomBelow(4) }, () => generateNode(depth, parent)).join("");
  const generateNode = (depth, parent) => {
    if (depth === 0 || randomBelow(3) === 0) return pick(randomBelow(6) === 0 ? RARE_TEXTS : TEXTS);
    const name = pick(parent in CHILDREN && randomBelow(3) > 0 ? CHILDREN[parent] : TAGS);
    const generateElement = () => {
      const endTag = randomBelow(8) === 0 ? pick(["", "", `</${pick(TAGS)}>`]) : `</${name}>`;
      return `<${name}${pick(ATTRIBUTES)}>${generateContent(depth - 1, name)}${endTag}`;
    };
    return randomBelow(3) === 0 ? generateElement() + generateElement() : generateElement();
  };
  return Array.from({ length: RANDOM_PAGE_COUNT }, () => generateNode(4) + generateNode(3));
}

/** Returns the children of `node` without comments. Text nodes that only a comment separated are merged. */
function listChildren(node) {
  const children = [];
  for (const child of (node.content ?? node).childNodes) {
    if (child.nodeName !== "#text") {
      if (child.nodeName !== "#comment") children.push(child);
    } else if (typeof children.at(-1) === "string") {
      children.push(children.pop() + child.value);
    } else {
      children.push(child.value);
    }
  }
  return children;
}

/** Serializes a tree. The only normalization is that of a whitespace-only text node with a newline. */
function serialize(node, isPreformatted = false) {
  if (typeof node === "string") {
    const isIndentation = !isPreformatted && /^[ \t\n\f]*\n[ \t\n\f]*$/.test(node);
    return JSON.stringify(isIndentation ? "\n" : node);
  }
  if (node.nodeName === "#documentType") return `<!${node.name}>`;
  const name = node.tagName ?? node.mode;
  const attributes = (node.attrs ?? []).map((it) => (CODE_ATTRIBUTES.has(it.name) ? it.name : JSON.stringify(it)));
  const hasPreformattedChildren = isPreformatted || (node.namespaceURI?.endsWith("xhtml") && PREFORMATTED.has(name));
  const children = CODE_ELEMENTS.has(name) ? [] : listChildren(node);
  const content = children.map((child) => serialize(child, hasPreformattedChildren)).join("");
  return `<${node.namespaceURI} ${name} ${attributes}>${content}</>`;
}

function hasSameTree(source, output) {
  return [true, false].every(
    (scriptingEnabled) =>
      serialize(parse(source, { scriptingEnabled })) === serialize(parse(output, { scriptingEnabled })),
  );
}

function checkPages(title, sources, flags) {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), "pages-"));
  const [inputDirectory, outputDirectory] = ["in", "out"].map((name) => path.join(directory, name));
  fs.mkdirSync(inputDirectory);
  for (const [index, source] of sources.entries()) fs.writeFileSync(path.join(inputDirectory, `${index}.html`), source);
  execFileSync(binary, ["run", "html", inputDirectory, "-o", outputDirectory, ...flags], { stdio: "ignore" });
  const pages = sources.map((source, index) => ({
    source,
    output: fs.readFileSync(path.join(outputDirectory, `${index}.html`), "utf8"),
  }));
  fs.rmSync(directory, { recursive: true });

  const edited = pages.filter(({ source, output }) => output !== source);
  const failures = edited.filter(({ source, output }) => !hasSameTree(source, output));
  console.log(`html ${title} ${flags}: ${pages.length} pages, ${edited.length} edited, ${failures.length} differ`);
  failures.sort((first, second) => first.source.length - second.source.length);
  for (const page of failures.slice(0, 4)) console.log(JSON.stringify(page));
  return edited.length > 0 && failures.length === 0;
}

const suites = Object.entries({ conformance: readConformancePages(), random: generatePages() });
const results = suites.flatMap(([title, pages]) =>
  [[], ["--compress"]].map((flags) => checkPages(title, pages, flags)),
);
process.exit(results.every(Boolean) ? 0 : 1);
