import { makePackage } from "./package.js";
import { URLS } from "./urls.js";

export * from "./types.js";
export const { load, bundled, editableCopy } = makePackage({ locate: (file) => URLS[file](), read: download });

async function download(url: string | URL): Promise<Uint8Array> {
  const response = await fetch(url);
  // A host for single-page apps answers with its page for any file that it lacks.
  if (!response.ok || response.headers.get("content-type")?.startsWith("text/html")) {
    throw new Error(`${url} is not served (status ${response.status})`);
  }
  return new Uint8Array(await response.arrayBuffer());
}
