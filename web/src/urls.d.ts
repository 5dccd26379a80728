// The type of what list-assets.js writes.

/** The URL of each of the package's files, by its name. It is made late, since some bundles have no `import.meta`. */
export const URLS: Record<string, () => URL>;
