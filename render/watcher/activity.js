// Changes. A place that is rewritten over and over (a clock, a carousel) stops counting,
// unless its text grows.
const FREE_CHANGES = 3, FREE_WORK = 20;
const roots = [];
const touched = new Set();
const history = new WeakMap();
// Edits are the mutations that may change text.
let stale = true, mutations = 0, edits = 0;
const observer = new MutationObserver((records) => records.forEach(({ type, target }) => {
  stale = true;
  mutations++;
  if (type === 'attributes') return;
  const place = type === 'characterData' ? target.parentNode ?? target : target;
  edits++;
  touched.add(place);
  noteTyping(place);
}));
function watch(root) {
  roots.push(root);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'hidden'] });
  listen(root, 'submit', (event) => event.preventDefault(), true);
}
function changed() {
  let news = false;
  touched.forEach((node) => {
    const past = history.get(node) ?? { changes: 0, longest: 0 };
    history.set(node, past);
    const length = ++past.changes < FREE_CHANGES ? 0 : textOf(node)?.length ?? 0;
    news ||= past.changes <= FREE_CHANGES || length > past.longest;
    past.longest = Math.max(past.longest, length);
  });
  touched.clear();
  return news;
}
watch(document);
spy(Element.prototype, 'attachShadow', watch);

// Animations. Each run of frames, in which one callback asks for the next, is waited for by itself,
// so that a run that never ends does not use up the wait for one that starts later.
const LONGEST_RUN = 150, FREE_FIRST_FRAMES = 90, FREE_LATER_FRAMES = 450;
let hasLooped = false, running = 0, wantsFirst = false, wantsLater = false, wantsMore = false, firstFrames = 0, laterFrames = 0;
window.requestAnimationFrame = new Proxy(requestAnimationFrame, {
  apply(real, _, [callback]) {
    const position = running + 1;
    wantsFirst ||= position === 1;
    wantsLater ||= position > 1 && position <= LONGEST_RUN;
    wantsMore ||= position > 1;
    // Unlike a wrapper, these two also enclose the promises that the callback resolves.
    real(() => { running = position; });
    try { return real(callback); } finally { real(() => { running = 0; }); }
  },
});
function animation() {
  const awaited = wantsLater && laterFrames++ < FREE_LATER_FRAMES || wantsFirst && firstFrames++ < FREE_FIRST_FRAMES;
  const state = { animating: awaited, looping: wantsMore };
  hasLooped = wantsMore;
  wantsFirst = wantsLater = wantsMore = false;
  return state;
}

// Virtual time leaves the browser no idle periods to rely on, so a timer stands in for them.
// It also stands still while a script runs, so asking for the time that remains uses some of it.
const IDLE_AFTER = 16, IDLE_PERIOD = 50;
window.requestIdleCallback = (callback) => setTimeout(() => {
  let end = now() + IDLE_PERIOD;
  callback({ didTimeout: false, timeRemaining: () => Math.max(0, (end -= 0.25) - now()) });
}, IDLE_AFTER);
window.cancelIdleCallback = (id) => clearTimeout(id);

// Work on other threads, which takes real time.
let workEvents = 0;
const silent = new Set();
const events = new WeakMap();
function progress(source) {
  events.set(source, (events.get(source) ?? 0) + 1);
  if (events.get(source) <= FREE_WORK) workEvents++;
}
function track(source, task) {
  progress(source);
  silent.add(task);
  return () => { progress(source); silent.delete(task); };
}
const trackEvents = (source, task, ...types) => {
  const answered = track(source, task);
  types.forEach((type) => listen(task, type, answered));
};
spy(window, 'Worker', (worker) => trackEvents(worker, worker, 'message', 'error'));
spy(window.Worker?.prototype, 'postMessage', (_, worker) => track(worker, worker));
spy(window, 'SharedWorker', ({ port }) => trackEvents(port, port, 'message'));
spy(window.IDBFactory?.prototype, 'open', (request) => trackEvents(IDBFactory, request, 'success', 'error'));
spy(window.IDBDatabase?.prototype, 'transaction', (task) => trackEvents(IDBDatabase, task, 'complete', 'abort'));
spy(FileReader.prototype, 'readAsText', (_, reader) => trackEvents(FileReader, reader, 'loadend'));
spy(window, 'DecompressionStream', () => progress(Blob));
for (const [owner, names] of [
  [window.WebAssembly, 'compile compileStreaming instantiate instantiateStreaming'],
  [window.SubtleCrypto?.prototype, 'decrypt deriveBits deriveKey digest generateKey importKey sign verify'],
  [window.CacheStorage?.prototype, 'open match'],
  [window.Cache?.prototype, 'match put'],
  [window.ServiceWorkerContainer?.prototype, 'register'],
  [window.LockManager?.prototype, 'request'],
  [Blob.prototype, 'text arrayBuffer'],
]) {
  for (const name of names.split(' ')) {
    spy(owner, name, (promise) => { const answered = track(owner, promise); then(promise, answered, answered); });
  }
}

// A view transition calls the page back only once the old state has been drawn.
let transitions = 0;
for (const owner of [Document.prototype, Element.prototype]) {
  spy(owner, 'startViewTransition', (transition) => {
    const answered = track(Document, transition);
    const done = () => { transitions--; answered(); };
    transitions++;
    then(transition.updateCallbackDone, done, done);
  });
}
