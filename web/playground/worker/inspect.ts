// What a page shows of a config itself.

import type { Engine, Example } from "textmill";
import { attempt, withEngine } from "../engines";
import type { Outcome, Project } from "../project";

export interface Inspection {
  description: string;
  /** The files that the config reads. */
  namedFiles: string[];
  examples: number;
  /** The extensions of the files that the config is for. */
  extensions: string[];
  /** Describes the first example that gives a wrong output. */
  failedExample?: string;
  mangle: Setting;
  compress: Setting;
}

export interface Setting {
  hasEffect: boolean;
  /** Whether the config itself turns it on. */
  isInConfig: boolean;
}

export async function inspect(project: Project): Promise<Outcome<Inspection>> {
  // Some keys are read only with an option, but the examples are for the config as it stands.
  const { problem } = await withEngine(project, () => undefined);
  if (problem) {
    return { problem };
  }
  return withEngine({ ...project, mangle: false, compress: false }, (engine) => ({
    description: engine.description,
    namedFiles: engine.files,
    examples: engine.examples.length,
    extensions: engine.extensions,
    failedExample: describeFirstFailure(engine),
    mangle: { hasEffect: engine.canMangle, isInConfig: engine.mangle },
    compress: { hasEffect: engine.canCompress, isInConfig: engine.compress },
  }));
}

function describeFirstFailure(engine: Engine): string | undefined {
  for (const [index, example] of engine.examples.entries()) {
    const failure = complaintAbout(example, engine);
    if (failure) {
      return `The config is valid, but example ${index + 1} ${failure}.`;
    }
  }
}

function complaintAbout(example: Example, engine: Engine): string | undefined {
  const { value, problem } = attempt(() => engine.run(example.input));
  if (problem) {
    return `fails: ${problem.reason}`;
  }
  const [output, wanted] = [value, example.output].map((text) => text.replace(/\n$/, ""));
  return output === wanted ? undefined : `gives \`${output}\`, not \`${wanted}\``;
}
