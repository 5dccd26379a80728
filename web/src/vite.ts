// The plugin for Vite and Rollup.
//
// It runs after the bundler's own minifier, so dead code is removed and options such as `dropConsole` apply as usual.
// It replaces a file only with a smaller one, so a build is never larger than it is without the plugin.

import fs from "node:fs";
import { createRequire } from "node:module";
import type { Plugin, ResolvedConfig, Rolldown } from "vite";
import { type Engine, load } from "./node.js";
import { hashAssetNames } from "./vite/asset-names.js";
import { getLanguage, minifyFile, minifyText } from "./vite/files.js";
import type { Language } from "./vite/language.js";
import { findNameOverrides } from "./vite/name-options.js";
import { collectObservers } from "./vite/observers.js";

export interface PluginOptions {
  /** Gives local variables short names. The default is `true`. */
  mangle?: boolean;
  /** Applies the rewrites of scripts and stylesheets, such as shorter numbers. The default is `true`. */
  compress?: boolean;
  /** Preserves the comments that another bundler will read, such as `#__PURE__`. The default is Vite's `build.lib`. */
  library?: boolean;
  /** Overrides for each config, as in `{ javascript: ["keep_function_names=true"] }`. */
  set?: Partial<Record<Language, string[]>>;
}

const ADDON_OPTIONS = ["banner", "footer", "postBanner", "postFooter"] as const;

/** Minifies a build's JavaScript, CSS and HTML. */
export default function textmill(options: PluginOptions = {}): { name: string } {
  const { mangle = true, compress = true, set = {} } = options;
  let { library } = options;
  let viteConfig: ResolvedConfig | undefined;
  let stylesheetEngine: Engine;
  /** The options of each output so far, before the bundler normalizes them. */
  const outputs: Rolldown.OutputOptions[] = [];
  const pageSources: string[] = [];
  const engines = new Map<string, Promise<Engine>>();

  function loadEngine(language: Language, overrides: string[] = []): Promise<Engine> {
    const allOverrides = [`mangle=${mangle}`, ...overrides, ...(set[language] ?? [])];
    const key = JSON.stringify([language, allOverrides]);
    // A server often searches a page for text such as `<div id="app">`, so a page keeps its quotes.
    const engine = engines.get(key) ?? load(language, { compress: compress && language !== "html", set: allOverrides });
    engines.set(key, engine);
    return engine;
  }

  function loadChunkEngine(chunk: Rolldown.OutputChunk, format: string): Promise<Engine> {
    // A banner or a footer is outside the bundle's wrapper function, so it can declare globals.
    const hasAddons = outputs.some((output) => ADDON_OPTIONS.some((name) => output[name]));
    const hasOwnScope = format === "es" || format === "cjs" || chunk.exports.length === 0;
    const standalone = hasOwnScope && !hasAddons && !library;
    return loadEngine("javascript", [`standalone=${standalone}`, ...findNameOverrides(outputs, viteConfig)]);
  }

  const plugin: Plugin = {
    name: "textmill",
    apply: "build",
    enforce: "post",
    applyToEnvironment: (environment) => environment.config.consumer === "client",

    config({ build = {} }) {
      library ??= Boolean(build.lib);
      return { worker: { plugins: () => [textmill({ ...options, library })] } };
    },

    configResolved(config) {
      viteConfig = config;
    },

    async buildStart() {
      stylesheetEngine = await loadEngine("css");
    },

    transformIndexHtml: {
      order: "pre",
      handler(source) {
        pageSources.push(source);
      },
    },

    outputOptions(output) {
      outputs.push(output);
      return { ...output, assetFileNames: hashAssetNames(output, (asset) => minifyText(stylesheetEngine, asset)) };
    },

    // A chunk's hash is computed before this plugin runs, so it must cover all that determines the plugin's output.
    augmentChunkHash() {
      const manifest = fs.readFileSync(createRequire(import.meta.url).resolve("textmill/package.json"), "utf8");
      return JSON.stringify([JSON.parse(manifest).version, mangle, compress, library, set.javascript]);
    },

    generateBundle: {
      order: "post",
      async handler({ format }, bundle) {
        const publicDirectory = viteConfig?.publicDir;
        const observers = await collectObservers({ bundle, publicDirectory, pageSources, loadEngine });
        const pageEngine = (await loadEngine("html")).withObservers(observers);
        for (const file of Object.values(bundle)) {
          const language = getLanguage(file.fileName);
          if (file.type === "chunk") {
            minifyFile(this, await loadChunkEngine(file, format), file, bundle, observers);
          } else if (language === "css" || language === "html") {
            minifyFile(this, language === "css" ? stylesheetEngine : pageEngine, file, bundle, observers);
          }
        }
      },
    },
  };
  return plugin;
}
