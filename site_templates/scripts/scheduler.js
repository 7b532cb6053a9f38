// Long computations, done in slices between animation frames. A job is a generator that yields
// wherever it may be interrupted.

const SLICE_MS = 4;
/** For all jobs together. The rest of an animation frame is for drawing and for input. */
const FRAME_BUDGET_MS = 7;
/** How long a picture must stay before it is drawn finely. */
const REST_MS = 120;
const spent = { frame: /** @type {unknown} */ (null), ms: 0 };

/** @type {Set<Errand>} */
const unfinishedErrands = new Set();
let slicePlanned = false;

/** Run a job until it ends or time is up; true if it ended. @param {Generator} job @param {number} ms */
function advance(job, ms) {
  const frame = document.timeline.currentTime;
  if (frame !== spent.frame) Object.assign(spent, { frame, ms: 0 });
  const start = performance.now();
  const deadline = start + Math.min(ms, FRAME_BUDGET_MS - spent.ms);
  let ended = job.next().done;
  while (!ended && performance.now() < deadline) ended = job.next().done;
  spent.ms += performance.now() - start;
  return ended;
}

/** Run a job to its end now. @template T @param {Generator<void, T>} job @returns {T} */
export function finish(job) {
  for (;;) {
    const { done, value } = job.next();
    if (done) return value;
  }
}

/**
 * One kind of work, of which only the latest request matters. A job under way is finished first,
 * or a picture that is asked for on every frame would never appear.
 */
export class Errand {
  /** @type {Generator[]} */
  jobs = [];

  /**
   * A cheap job is done before this returns. A heavy one leaves this animation frame to the caller,
   * who has changed the page too.
   * @param {Generator} job
   */
  request(job, heavy = false) {
    this.jobs = [...this.jobs.slice(0, 1), job];
    if (heavy) this.plan();
    else if (this.jobs.length === 1) this.work(SLICE_MS);
  }

  cancel() {
    this.jobs = [];
    unfinishedErrands.delete(this);
  }

  /** @param {number} ms */
  work(ms) {
    if (advance(this.jobs[0], ms)) this.jobs.shift();
    if (this.jobs.length) this.plan();
    else this.cancel();
  }

  plan() {
    unfinishedErrands.add(this);
    if (!slicePlanned) requestAnimationFrame(workOnErrands);
    slicePlanned = true;
  }
}

/** Draws a picture quickly, and then finely if it stays. */
export class Sketcher {
  quick = new Errand();
  fine = new Errand();
  rest = 0;

  /** @param {Generator} quick @param {Generator} fine */
  show(quick, fine, heavy = false) {
    this.fine.cancel();
    clearTimeout(this.rest);
    this.quick.request(this.thenRest(quick, fine), heavy);
  }

  /** @param {Generator} quick @param {Generator} fine */
  *thenRest(quick, fine) {
    yield* quick;
    if (this.quick.jobs.length === 1)
      this.rest = setTimeout(() => this.fine.request(fine), REST_MS);
  }
}

function workOnErrands() {
  slicePlanned = false;
  const share = FRAME_BUDGET_MS / unfinishedErrands.size;
  for (const errand of [...unfinishedErrands]) if (errand.jobs.length) errand.work(share);
}
