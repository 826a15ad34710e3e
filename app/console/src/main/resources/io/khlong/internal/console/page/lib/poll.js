// Keeps a part of the page fresh, while it can be seen.

const INTERVAL_MS = 2000;

/** A slow answer is asked for less often, so that watching never takes much of a busy server. */
const REST_PER_WORK = 8;
const WATCH_PAUSES_MS = [50, 150, 300, 500];

const changes = new EventTarget();

/** Has every part ask again at once, after an action. */
export function refreshAll() {
  changes.dispatchEvent(new Event("change"));
}

/** Draws what `load` gives, or its error, until the signal aborts. Returns a function that asks again at once. */
export function poll(signal, load, draw, drawError, interval = INTERVAL_MS) {
  let timer;
  let latest = 0;

  async function refresh() {
    clearTimeout(timer);
    const turn = ++latest;
    const started = performance.now();
    const show = await load().then(
      (reply) => () => draw(reply),
      (error) => () => drawError(error),
    );
    if (turn === latest && !signal.aborted) {
      const rest = Math.max(interval, Math.min(30_000, REST_PER_WORK * (performance.now() - started)));
      timer = setTimeout(refreshIfVisible, rest);
      show();
    }
  }

  function refreshIfVisible() {
    if (!document.hidden) {
      refresh();
    }
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  document.addEventListener("visibilitychange", refreshIfVisible, { signal });
  changes.addEventListener("change", refresh, { signal });
  refresh();
  return refresh;
}

/** Gives an action a moment to show its outcome. Returns the first answer that has it, or else the last. */
export async function watch(load, hasOutcome) {
  for (const pause of WATCH_PAUSES_MS) {
    const answer = await load();
    if (hasOutcome(answer)) {
      return answer;
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  return load();
}
