// The watcher runs in every frame before the page's scripts. It tells Go whether the page is still at work,
// and acts for the visitor. Its files share one scope.
//
// It runs in the page's world, because only there can it see closed shadow roots, workers and
// sockets being made. So it keeps the built-ins that pages replace. The page's text never passes
// through here: a page that fools this script changes only how long it is waited for, and which
// of its errors are listed.
const { Reflect, Proxy, Promise, Set, Map, WeakMap, Math, MutationObserver, getComputedStyle, requestAnimationFrame, setTimeout, clearTimeout } = window;
const { groupBy } = Object;
const method = (type, name) => Function.prototype.call.bind(type.prototype[name]);
const getter = (type, name) => Function.prototype.call.bind(Object.getOwnPropertyDescriptor(type.prototype, name).get);
const listen = method(EventTarget, 'addEventListener');
const sourceOf = method(Function, 'toString');
const then = method(Promise, 'then');
const scrollTo = method(Element, 'scrollTo');
const textOf = getter(Node, 'textContent'), markupOf = getter(Element, 'outerHTML'), markupIn = getter(ShadowRoot, 'innerHTML');
// In a tab that has shown other pages, virtual time is ahead from the start.
const sinceOrigin = performance.now.bind(performance), begin = sinceOrigin();
const now = () => sinceOrigin() - begin;
const walk = method(Document, 'createTreeWalker'), nextNode = method(TreeWalker, 'nextNode');

/** Calls `after(result, self, args)` whenever the page calls or constructs owner[name]. */
function spy(owner, name, after) {
  if (typeof owner?.[name] !== 'function') return;
  const seen = (result, self, args) => { after(result, self, args); return result; };
  owner[name] = new Proxy(owner[name], {
    apply: (real, self, args) => seen(Reflect.apply(real, self, args), self, args),
    construct: (real, args, type) => seen(Reflect.construct(real, args, type), null, args),
  });
}

function eachFrame(visit) {
  for (let i = 0; i < 100 && i in window; i++) {
    try { visit(window[i].__unscripted); } catch { /* another origin */ }
  }
}
