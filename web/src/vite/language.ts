// The plugin's public types import this file, so it must not import Vite's types.

/** The bundled configs that the plugin runs. */
export type Language = "javascript" | "css" | "html";
