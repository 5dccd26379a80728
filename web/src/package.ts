// The package's functions. Each starts the module that it needs, so that nobody has to.

import type { Bundled, Engine } from "./keypad.js";
import * as keypad from "./keypad.js";
import { BUNDLED, MODELS } from "./lists.js";
import * as minifier from "./minifier.js";
import type { Locate, Options, Package } from "./types.js";

/** How a browser or Node gets at the package's own files. */
interface Host {
  locate: Locate;
  read: (place: string | URL) => Promise<Uint8Array>;
}
type Kind = Bundled["kind"];

/** Both modules have the same functions, and each compiles one kind of config. */
const MODULES = { keypad, minifier };

export function makePackage(host: Host): Package {
  const reads = new Map<string, Promise<unknown>>();

  /** Gives one of the package's files to `take`. Each file is read once, unless that fails. */
  async function readOnce(file: string, locate: Locate, take: (bytes: Uint8Array) => unknown): Promise<void> {
    const reading = reads.get(file) ?? read(file, locate).then(take);
    reads.set(file, reading);
    reading.catch(() => reads.delete(file));
    await reading;
  }

  async function read(file: string, locate: Locate): Promise<Uint8Array> {
    try {
      return await host.read(locate(file));
    } catch (cause) {
      const [reason] = (cause as Error).message.split("\n");
      throw new Error(`can't read textmill/assets/${file}: ${reason}; say where it is with the option \`locate\``, {
        cause,
      });
    }
  }

  async function started(kind: Kind, locate: Locate): Promise<typeof keypad> {
    await readOnce(`${kind}.wasm`, locate, (bytes) => MODULES[kind].default({ module_or_path: bytes }));
    return MODULES[kind];
  }

  async function loadAs(kind: Kind, name: string, options: Required<Options>): Promise<Engine> {
    const { files, set, mangle, compress, locate } = options;
    const { Loader, addModel } = await started(kind, locate);
    const loader = new Loader();
    try {
      for (const [path, contents] of Object.entries(files)) {
        loader.add(path, contents);
      }
      const models = loader.read(name, set, Boolean(mangle), Boolean(compress));
      if (loader.kind() !== kind) {
        return loadAs(loader.kind(), name, options);
      }
      const fetchModel = (model: string) => readOnce(MODELS[model], locate, (bytes) => addModel(model, bytes));
      await Promise.all(models.filter((model) => !(model in files)).map(fetchModel));
      return loader.compile();
    } finally {
      loader.free();
    }
  }

  async function load(name: string, options: Options = {}): Promise<Engine> {
    const all = checked({ ...options, locate: options.locate ?? host.locate });
    return loadAs(likelyKind(name, all.files), name, all);
  }

  async function bundled(): Promise<Bundled[]> {
    return structuredClone(BUNDLED);
  }

  async function editableCopy(
    name: string,
    path: string,
    { locate = host.locate } = {},
  ): Promise<Record<string, string>> {
    return (await started(likelyKind(name, {}), locate)).editableCopy(name, path);
  }

  return { load, bundled, editableCopy };
}

/** Which module to fetch first. A wrong guess only costs the download of the other. */
function likelyKind(name: string, files: Required<Options>["files"]): Kind {
  const text = files[name];
  const parent = typeof text === "string" ? text.match(/^\s*(?:extends|kind)\s*=\s*["'](.*?)["']/m)?.[1] : name;
  const kind = BUNDLED.find((config) => config.name === parent)?.kind ?? parent;
  return kind === "minifier" ? kind : "keypad";
}

/** The options with their defaults. One that would be passed over in silence is refused. */
function checked(options: Options & { locate: Locate }): Required<Options> {
  const { files = {}, set = [], mangle = false, compress = false, locate, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) {
    throw new TypeError(`unknown option \`${unknown}\`; give a config's key as \`set: ["KEY=VALUE"]\``);
  }
  if (!Array.isArray(set) || set.some((assignment) => typeof assignment !== "string")) {
    throw new TypeError('`set` takes an array, such as `["KEY=VALUE"]`');
  }
  if (typeof files !== "object" || Symbol.iterator in files) {
    throw new TypeError("`files` takes a plain object, with a key for each path");
  }
  if (typeof locate !== "function") {
    throw new TypeError("`locate` takes a function from a file's name to its URL or path");
  }
  return { files, set, mangle, compress, locate };
}
