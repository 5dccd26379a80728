// The types of what list-assets.js writes.

import type { Bundled } from "./keypad.js";

export const BUNDLED: Bundled[];
/** The file of each bundled model or list, by its name in a config. */
export const MODELS: Record<string, string>;
