// Times the npm package and oxc in one process, in turn, by the median of warm calls.
//
//     node package.mjs HOME    compare.sh fills HOME, then calls this

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { load } from "../web/dist/node.js";

const ROUNDS = 25;
const home = process.argv[2];
const oxc = createRequire(path.join(home, "index.js"))("oxc-minify");
const source = fs.readFileSync(path.join(home, "node_modules/three/build/three.core.js"), "utf8");

/**
 * The median time of each job, in milliseconds.
 * @param {(() => unknown)[]} jobs
 * @returns {number[]}
 */
function medians(jobs) {
  const times = jobs.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      job();
      times[index].push(performance.now() - start);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[ROUNDS >> 1]);
}

console.log("\n| Options | Source map | Our time | oxc's | Our speed |\n| --- | --- | --: | --: | --: |");
for (const compress of [false, true]) {
  const engine = await load("javascript", { mangle: true, compress });
  for (const sourcemap of [false, true]) {
    const [ours, theirs] = medians([
      () => (sourcemap ? engine.runMapped(source, { source: "a.js", output: "b.js" }) : engine.run(source)),
      () => oxc.minifySync("a.js", source, { compress, sourcemap }).map,
    ]);
    const options = compress ? "`mangle`, `compress`" : "`mangle`";
    const cells = [options, sourcemap ? "Yes" : "No", `${ours.toFixed(0)} ms`, `${theirs.toFixed(0)} ms`];
    console.log(`| ${cells.join(" | ")} | ${(theirs / ours).toFixed(1)}x |`);
  }
}
