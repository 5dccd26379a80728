// Reads paths of random_javascript.py's programs from standard input, and prints on a line what each logs,
// then the globals or exports that it leaves. One that does not compile gives `!` and the complaint.
//
//     node --experimental-vm-modules outputs.mjs NAME...
import { readFileSync } from "node:fs";
import { types } from "node:util";
import vm from "node:vm";

const names = process.argv.slice(2);
const MOST_CALLS = 200;
const DEEPEST = 4;

/** The functions that a program calls, and what they record. */
function recorder() {
  /** @type {string[]} */
  const lines = [];
  /** @type {unknown[]} */
  const closures = [];
  /** @type {Map<number, number>} */
  const turns = new Map();
  let calls = 0;
  let depth = 0;

  /**
   * A function is known by what it returns, and an error by its type, as their texts hold names.
   * @type {(value: any) => string}
   */
  function describe(value) {
    if (types.isNativeError(value)) return value.name;
    if (Object(value) !== value) return String(value);
    if (depth >= DEEPEST || calls >= MOST_CALLS) return typeof value;
    depth++;
    try {
      if (types.isGeneratorObject(value)) return describe(value.next().value);
      const fields = Object.entries(value).map(([key, field]) => `${key}:${describe(field)}`);
      if (typeof value !== "function") return `{${fields}}`;
      calls++;
      if (!String(value).startsWith("class")) return `(${describe(value(-calls))})`;
      const methods = names.filter((name) => Object.hasOwn(value, name)).map((name) => value[name]);
      return `class(${fields},${describe(methods)},${describe(new value())})`;
    } catch (error) {
      return `throws ${describe(error)}`;
    } finally {
      depth--;
    }
  }

  /** @type {(value: unknown) => void} */
  const log = (value) => void lines.push(describe(value));
  const globals = {
    log,
    key: (/** @type {unknown} */ value) => log(value) ?? "key",
    base: (/** @type {unknown} */ value) => log(value) ?? Object,
    later: (/** @type {unknown} */ closure) => void closures.push(closure),
    again: (/** @type {number} */ loop) => turns.set(loop, (turns.get(loop) ?? 0) + 1).get(loop) % 3 !== 0,
  };
  return { lines, closures, globals };
}

/** @type {(context: vm.Context) => vm.Module} */
function numbers(context) {
  const exports = ["default", ...names].map(
    (name, index) => `const _${index} = ${index}.5; export { _${index} as ${name} };`,
  );
  return new vm.SourceTextModule(exports.join(""), { context });
}

/** @type {(text: string) => Promise<string>} */
async function output(text) {
  const { lines, closures, globals } = recorder();
  const context = vm.createContext(globals);
  vm.runInContext(`for (const name of ${JSON.stringify(names)}) this[name] = "global " + name`, context);
  let program;
  try {
    program = /\bexport\b/.test(text) ? new vm.SourceTextModule(text, { context }) : new vm.Script(text);
  } catch (error) {
    return `!${error}`;
  }
  try {
    if (program instanceof vm.Script) {
      program.runInContext(context);
    } else {
      await program.link(() => numbers(context));
      await program.evaluate();
      globals.log(program.namespace);
    }
  } catch (error) {
    globals.log(error);
  }
  closures.forEach(globals.log);
  vm.runInContext(`[${names.map((name) => `() => ${name}`)}]`, context).forEach(globals.log);
  return [...lines, ...Object.keys(context).sort()].join(" ");
}

for (const path of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  console.log(await output(readFileSync(path, "utf8")));
}
