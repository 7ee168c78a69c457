// What a page at rest has yet to do: timers, animations that will end, and text that is being typed.

// Timers are followed this far from the start of the page, or of the visitor's last act.
// The second on top of the promised 15 is for the time before the timer was set.
const HORIZON = 16_000, LONG_DELAY = 1500;
const timers = new Map(), intervals = new Set();
let actedAt = 0, skippedTime = 0, skips = 0;
function noteTimer(id, _, [callback, delay]) {
  if (timers.size > 10_000) pendingTimers();
  timers.set(id, { setAt: now(), delay: Number(delay) || 0, callback });
}
spy(window, 'setTimeout', noteTimer);
spy(window, 'setInterval', (id, self, args) => { intervals.add(id); noteTimer(id, self, args); });
for (const name of ['clearTimeout', 'clearInterval']) spy(window, name, (_, __, [id]) => { timers.delete(id); intervals.delete(id); });

function pendingTimers() {
  timers.forEach(({ setAt, delay }, id) => setAt + delay < now() && timers.delete(id));
  return [...timers.values()];
}
const isRestless = () => intervals.size > 0 || pendingTimers().length > 0 || hasLooped;

/** Returns how long it is until the last timer that is followed, or 0. Before the first act, a countdown is followed too. */
function timeToWait() {
  const end = actedAt + HORIZON;
  if (!actedAt && (intervals.size > 0 || pendingTimers().some(({ delay }) => delay < LONG_DELAY))) return Math.max(0, end - now());
  const followed = pendingTimers().filter(({ setAt, delay }) => setAt >= actedAt && delay >= LONG_DELAY && setAt + delay <= end);
  return followed.reduce((longest, { setAt, delay }) => Math.max(longest, setAt + delay - now() + 1), 0);
}

/** Looks for timers that are too late to follow, though a reader may still be there, and for one whose code writes text. */
function lateTimers() {
  const LONGEST_STAY = 120_000;
  const late = [...timers].filter(([id, { setAt, delay }]) => !intervals.has(id) && setAt + delay > now() && delay >= HORIZON && delay <= LONGEST_STAY);
  const writesText = ([, { callback }]) => {
    const code = typeof callback === 'function' ? sourceOf(callback) : '';
    return /innerHTML|insertAdjacent(HTML|Text)/.test(code) && !/dialog|modal|popup|toast|fixed/i.test(code);
  };
  return { lateTimer: late.length > 0, lateText: late.some(writesText) };
}

function noteAct() {
  actedAt = now();
  skippedTime = skips = 0;
  eachFrame((frame) => frame.noteAct());
  return true;
}

// On the real clock, the event at an animation's end may come some frames after it.
let hasStirred = false, spareFrames = 0;
for (const type of ['transitionrun', 'transitionend', 'animationstart', 'animationend']) listen(window, type, () => { hasStirred = true; }, true);

/** Takes animations to their end, which on the real clock virtual time would not. It reports whether there were any. */
function finishAnimations() {
  const MAX_SKIPS = 120;
  if (skippedTime > HORIZON || skips >= MAX_SKIPS) return false;
  // One that has ended by itself is no longer listed, and may start the next only in a coming frame.
  let longest = hasStirred ? 0 : -1;
  hasStirred = false;
  roots.forEach((root) => root.getAnimations().forEach((animation) => {
    const left = animation.effect?.getComputedTiming().endTime - animation.currentTime;
    if (animation.playState !== 'running' || animation.playbackRate === 0 || !(left <= HORIZON)) return;
    longest = Math.max(longest, left, 0);
    animation.finish();
  }));
  if (longest < 0) return spareFrames-- > 0;
  spareFrames = 4;
  skippedTime += longest;
  skips++;
  return true;
}

// Text is being typed where it has grown or shrunk by a letter or two several times. It is whole in the pause after growing.
const LONGEST_LINE = 300, KEYSTROKES = 4, LONGEST_PAUSE = 3000;
const lines = new WeakMap(), typed = new Set();
function noteTyping(place) {
  if (place.firstElementChild || place.childNodes.length > LONGEST_LINE) return;
  const text = textOf(place) ?? '', line = lines.get(place) ?? { text: '', keys: 0, at: now(), whole: new Set() };
  const growth = text.length - line.text.length;
  if (text === line.text || text.length > LONGEST_LINE) return;
  const isKeystroke = Math.abs(growth) <= 2 && (text.startsWith(line.text) || line.text.startsWith(text));
  if (line.grows && growth < 0) line.whole.add(line.text);
  const keys = line.keys + (isKeystroke && growth > 0 && /\p{L}$/u.test(text) ? 1 : 0);
  lines.set(place, { text, keys, at: now(), pace: Math.min(now() - line.at, 250), grows: growth > 0, whole: line.whole });
  if (keys >= KEYSTROKES && typed.size < 20) typed.add(place);
}
function isTyping() {
  return [...typed].some((place) => {
    const { text, at, pace, grows, whole } = lines.get(place), pause = now() - at;
    const isWhole = whole.has(text) || pause > (grows ? 3 * pace + 100 : LONGEST_PAUSE);
    return place.isConnected && !isWhole;
  });
}

function outlook() {
  const result = { wait: timeToWait(), finished: finishAnimations(), typing: isTyping(), restless: isRestless() };
  eachFrame((frame) => {
    const inner = frame.outlook();
    result.wait = Math.max(result.wait, inner.wait);
    for (const key of ['finished', 'restless']) result[key] ||= inner[key];
  });
  return result;
}
