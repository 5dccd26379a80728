// Jobs that run off the page's thread.

import { type Remote, wrap } from "comlink";
import type { Jobs } from "../worker/main";

/** How long edits must pause before a job starts, in milliseconds. */
const PAUSE = 120;
/** A job that is out of date may take this much longer, since a new worker takes time to start. */
const GRACE = 1000;

export class Background {
  private worker = startWorker();
  jobs: Remote<Jobs> = wrap<Jobs>(this.worker);

  /** Ends whatever is running, which then never answers. */
  restart(): void {
    this.worker.terminate();
    this.worker = startWorker();
    this.jobs = wrap<Jobs>(this.worker);
  }
}

function startWorker(): Worker {
  const worker = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
  worker.onerror = (event) => reportError(new Error(event.message || "the engine could not be started"));
  return worker;
}

/** A job that is done again after each change. One runs at a time, and only an up-to-date result is shown. */
export class Refresher<T> {
  private asked = 0;
  /** Which asking the latest job was for. */
  private started = 0;
  private isRunning = false;
  private timer: number | undefined;
  private waiting: (() => void)[] = [];

  constructor(
    private readonly busy: HTMLElement,
    private readonly job: () => Promise<T>,
    private readonly show: (result: T) => void,
    /** Ends a running job. */
    private readonly cancel?: () => void,
  ) {}

  ask(): void {
    this.asked += 1;
    this.busy.ariaBusy = "true";
    this.schedule(() => this.start(), PAUSE);
  }

  /** Does without the pause, if the job is waiting for one. */
  hurry(): void {
    if (this.started < this.asked && !this.isRunning) {
      window.clearTimeout(this.timer);
      void this.run();
    }
  }

  /** Waits until the result that is shown is up to date. */
  async settled(): Promise<void> {
    if (this.busy.ariaBusy === "true") {
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
  }

  private schedule(step: () => void, delay: number): void {
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(step, delay);
  }

  private start(): void {
    const { cancel } = this;
    if (!this.isRunning) {
      void this.run();
    } else if (cancel) {
      this.schedule(() => {
        cancel();
        void this.run();
      }, GRACE);
    }
  }

  private async run(): Promise<void> {
    const answering = this.asked;
    this.started = answering;
    this.isRunning = true;
    const result = await this.job().finally(() => {
      this.isRunning = false;
    });
    if (answering === this.asked) {
      this.show(result);
      this.busy.ariaBusy = "false";
      for (const resolve of this.waiting.splice(0)) {
        resolve();
      }
    } else {
      this.schedule(() => this.start(), 0);
    }
  }
}

/** A refresher with a worker of its own, for a job that may be long. */
export function inBackground<T>(
  busy: HTMLElement,
  job: (jobs: Remote<Jobs>) => Promise<T>,
  show: (result: T) => void,
): Refresher<T> {
  const background = new Background();
  return new Refresher(
    busy,
    () => job(background.jobs),
    show,
    () => background.restart(),
  );
}
