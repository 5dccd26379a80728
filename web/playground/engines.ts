import { type Engine, load, TextmillError } from "textmill";
import type { Outcome, Problem, Project } from "./project";

/** Compiles a project's config. The caller frees it, since the garbage collector can't see how large it is. */
export async function compile({ config, files, mangle, compress, kind }: Project): Promise<Engine> {
  const engine = await load(config, { files, mangle, compress });
  if (engine.kind !== kind) {
    const reason = `this page takes a ${kind}, not a ${engine.kind}`;
    engine.free();
    throw new TextmillError(reason, "config", reason, config, undefined, undefined);
  }
  return engine;
}

/** Does one job with a project's engine. */
export function withEngine<T>(project: Project, job: (engine: Engine) => T): Promise<Outcome<T>> {
  return compile(project).then((engine) => {
    try {
      return attempt(() => job(engine));
    } finally {
      engine.free();
    }
  }, failure);
}

/** Does a job, which may meet a mistake of the user's. */
export function attempt<T>(job: () => T): Outcome<T> {
  try {
    return { value: job() };
  } catch (error) {
    return failure(error);
  }
}

/** A mistake of the user's, as an outcome. Any other error is thrown on. */
export function failure(error: unknown): Outcome<never> {
  if (!(error instanceof TextmillError)) {
    throw error;
  }
  return { problem: problemOf(error) };
}

export function problemOf({ kind, reason, file, line, column }: TextmillError): Problem {
  return { kind, reason, file, line, column };
}
