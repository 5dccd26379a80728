// The jobs that may take long happen here, off the page's thread.

import { expose } from "comlink";
import { inspect } from "./inspect";
import { archive, decodeInput, minify, run, score } from "./jobs";
import { migrated } from "./migration";
import { freshProject, presets } from "./presets";

const jobs = { presets, freshProject, migrated, inspect, decodeInput, minify, run, score, archive };

export type Jobs = typeof jobs;

expose(jobs);
