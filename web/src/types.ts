/// <reference lib="esnext.disposable" preserve="true" />

import type { Dom } from "./field/text.js";
import type { Bundled, Engine } from "./keypad.js";

export { TextmillError } from "./error.js";
export { type AttachedKeypad, type AttachOptions, attach } from "./field/attach.js";
export type {
  Bundled,
  Composing,
  Engine,
  Example,
  KeyCap,
  MapOptions,
  Mapped,
  Observers,
  Pair,
  Score,
  Session,
  Status,
  Taught,
  TokenKind,
  Tokens,
  Unframed,
} from "./keypad.js";

/** Gives the URL, or in Node the path, of a file of `textmill/assets/`, such as `keypad.wasm` or `english.model`. */
export type Locate = (file: string) => string | Dom<"URL">;

export interface Options {
  /** The configs, grammars, word lists and models that the config's name leads to, by their paths. */
  files?: Record<string, string | Uint8Array>;
  /** Overrides of the form `KEY=VALUE`, as for the command line's `--set`. A value is TOML or else a string. */
  set?: string[];
  /** Gives local variables short names, in languages that declare their scopes. */
  mangle?: boolean;
  /** Applies the config's rewrites, such as shorter numbers. */
  compress?: boolean;
  /** Says where the package's own files are, if a bundler has left them behind. */
  locate?: Locate;
}

export interface Package {
  /** Compiles a bundled config by its name, or one of `options.files` by a path that ends in `.toml`. */
  load: (name: string, options?: Options) => Promise<Engine>;
  /** The bundled configs. */
  bundled: () => Promise<Bundled[]>;
  /** A bundled config as files to edit, by their paths: the config at `path`, and its grammar beside it. */
  editableCopy: (name: string, path: string, options?: Pick<Options, "locate">) => Promise<Record<string, string>>;
}
