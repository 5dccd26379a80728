// Translates the bundler's options about names into config overrides, so that the plugin renames nothing that the
// bundler was told to keep.

import type { ResolvedConfig, Rolldown } from "vite";

export function findNameOverrides(outputs: Rolldown.OutputOptions[], config: ResolvedConfig | undefined): string[] {
  const terser = config?.build.minify === "terser" ? config.build.terserOptions : {};
  const esbuild = config?.esbuild || {};
  const minifiers = outputs.flatMap(({ minify }) => (typeof minify === "object" ? [minify] : []));
  const mangleOptions: unknown[] = [terser.mangle, ...minifiers.map(({ mangle }) => mangle)];
  const compressOptions: unknown[] = [terser.compress, ...minifiers.map(({ compress }) => compress)];
  const allOptions = [terser, esbuild, ...outputs, ...mangleOptions, ...compressOptions];

  const overrides = [];
  if (mangleOptions.includes(false) || getValues([esbuild], "minifyIdentifiers").includes(false)) {
    overrides.push("mangle=false");
  }
  if (getValues(allOptions, "keepNames", "keep_fnames", "keep_classnames").some(Boolean)) {
    overrides.push("keep_function_names=true");
  }
  const reservedNames = getValues(mangleOptions, "reserved").flatMap((names) => names ?? []);
  if (reservedNames.length > 0) {
    overrides.push(`keep_names='^(${reservedNames.join("|").replaceAll("$", "\\$")})$'`);
  }
  return overrides;
}

/** Returns the value of each of `keys` in each of `options` that is an object. */
function getValues(options: unknown[], ...keys: string[]): unknown[] {
  const objects = options.filter((option) => typeof option === "object" && option !== null);
  return objects.flatMap((object) => keys.map((key) => Reflect.get(object, key)));
}
