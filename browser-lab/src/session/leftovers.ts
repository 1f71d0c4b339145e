// What a runtime sets up in the page, and should take down again: timers, listeners, URLs, elements.

/** Shorter timers are no time limits. */
const LONG_MS = 1000;

const timers = new Map<number, { ms: number; fire: () => void }>();
const listeners = new Map<unknown, AbortSignal>();
const urls = new Set<string>();
let holdsTimers = false;
let frameShown = false;

export function watchLeftovers(): void {
  const { setTimeout: set, clearTimeout: clear } = window as Window;
  (window as Window).setTimeout = (handler, ms = 0, ...args) => {
    if (ms < LONG_MS || typeof handler === "string") return set(handler, ms, ...args);
    const fire = () => timers.delete(id) && handler(...args);
    const id = set(holdsTimers ? () => {} : fire, ms);
    timers.set(id, { ms, fire });
    return id;
  };
  (window as Window).clearTimeout = (id) => {
    timers.delete(id ?? 0);
    clear(id);
  };

  const { addEventListener: add, removeEventListener: remove } = EventTarget.prototype;
  AbortSignal.prototype.addEventListener = function (this: AbortSignal, ...args: unknown[]) {
    listeners.set(args[1], this);
    Reflect.apply(add, this, args);
  };
  AbortSignal.prototype.removeEventListener = function (this: AbortSignal, ...args: unknown[]) {
    listeners.delete(args[1]);
    Reflect.apply(remove, this, args);
  };

  const { createObjectURL: create, revokeObjectURL: revoke } = URL;
  URL.createObjectURL = (blob) => {
    const url = create(blob);
    urls.add(url);
    return url;
  };
  URL.revokeObjectURL = (url) => {
    urls.delete(url);
    revoke(url);
  };

  new MutationObserver(() => {
    frameShown ||= [...document.querySelectorAll("iframe")].some((one) => one.checkVisibility());
  }).observe(document, { childList: true, subtree: true });
}

/** The long timers that are set while this holds wait for `fireTimers`, however slow the machine. */
export function holdTimers(hold: boolean): void {
  holdsTimers = hold;
}

/** Let the time of all long timers pass. Gives the seconds of the shortest, if there is one. */
export function fireTimers(): number | null {
  const due = [...timers.values()].sort((a, b) => a.ms - b.ms);
  for (const { fire } of due) fire();
  return due[0] ? due[0].ms / 1000 : null;
}

export function leftovers(): string[] {
  const counts = {
    elements: document.body.childElementCount,
    listeners: [...listeners.values()].filter((signal) => !signal.aborted).length,
    timers: timers.size,
    urls: urls.size,
  };
  return Object.entries(counts).flatMap(([name, count]) => (count ? [name] : []));
}

/** Whether a frame could be seen since the last call. */
export function takeFrameShown(): boolean {
  const before = frameShown;
  frameShown = false;
  return before;
}
