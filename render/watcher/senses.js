// What a page can notice of its reader. A page that notices nothing is the same for all of them.
const INPUT = /^(mouse(move|over|enter|down)|pointer(move|over|enter|down)|key(down|up)|touch(start|move|end)|(mouse)?wheel)$/;
const INPUT_HANDLERS = 'mousedown mousemove mouseover mouseenter pointermove pointerover pointerenter pointerdown keydown keyup touchstart touchmove touchend wheel';
const heard = new Set(), observed = new Set();
spy(EventTarget.prototype, 'addEventListener', (_, target, [type]) => {
  // React listens for "resize" on its root, where only a video sends one.
  const isForVideo = type === 'resize' && target instanceof Node;
  if (typeof type === 'string' && heard.size < 500 && !isForVideo) heard.add(type);
});
spy(IntersectionObserver.prototype, 'observe', (_, __, [target]) => observed.add(target));
spy(IntersectionObserver.prototype, 'unobserve', (_, __, [target]) => observed.delete(target));
spy(ResizeObserver.prototype, 'observe', () => heard.add('resize'));

const content = () => document.querySelector('main, [role=main]') ?? document.body ?? document.documentElement;
function listensForInput() {
  const names = INPUT_HANDLERS.split(' ');
  const inReach = [window, document, document.documentElement, document.body, content(), ...document.elementsFromPoint(2, 300)];
  return [...heard].some((type) => INPUT.test(type)) || inReach.some((target) => names.some((name) => target?.['on' + name]));
}

function senses() {
  if (stale) findPanes();
  stale = false;
  const screens = (document.scrollingElement?.scrollHeight ?? 0) / Math.max(1, innerHeight);
  const hearsResize = heard.has('resize') || Boolean(window.onresize);
  const lazy = [...observed, ...document.querySelectorAll('iframe[loading=lazy]')];
  const scrollers = [window, document, ...panes, ...rows];
  const hearsScroll = heard.has('scroll') || heard.has('scrollend') || scrollers.some((box) => box.onscroll || box.onscrollend);
  const restless = isRestless();
  const result = {
    input: listensForInput(),
    // A page with a timer may look where it stands, and need no event.
    scrolling: (screens > 1 || panes.length + rows.length > 0) && (hearsScroll || hearsResize || lazy.length > 0 || restless),
    // A taller window sends no scroll event.
    height: screens > 1 && (hearsResize || lazy.length > 0 || restless),
    screens,
    restless,
    unreached: screens > 1.01 && hearsResize || lazy.some((box) => {
      const { top, left } = box.getBoundingClientRect();
      return top >= innerHeight || left >= innerWidth;
    }),
  };
  eachFrame((frame) => {
    const inner = frame.senses();
    for (const key of ['scrolling', 'unreached']) result[key] ||= inner[key];
    result.height ||= screens > 1 && inner.scrolling;
  });
  return result;
}

/** Sends what the browser cannot without scrolling or tapping. It goes to the content as a whole, so that no button gets it. */
function touchAndWheel() {
  const target = content(), bubbling = { bubbles: true, composed: true };
  if (!target) return true;
  document.activeElement?.blur?.(); // nor may one get the key that follows
  const touch = (type, clientY) => {
    const changedTouches = [new Touch({ identifier: 1, target, clientX: 2, clientY })];
    const touches = type === 'touchend' ? [] : changedTouches;
    return new TouchEvent(type, { ...bubbling, changedTouches, touches, targetTouches: touches });
  };
  const pointer = (type) => new PointerEvent(type, { ...bubbling, pointerType: 'touch', clientX: 2, clientY: 300 });
  for (const event of [
    pointer('pointerdown'), touch('touchstart', 300), touch('touchmove', 280), pointer('pointercancel'), touch('touchend', 280),
    new MouseEvent('mousedown', bubbling), new MouseEvent('mouseup', bubbling), new WheelEvent('wheel', { ...bubbling, deltaY: 1 }),
  ]) target.dispatchEvent(event);
  return true;
}

// Every picture is one pixel, and some pages wait for a real size.
for (const [name, size] of [['naturalWidth', 1600], ['naturalHeight', 1200]]) {
  const real = getter(HTMLImageElement, name);
  Object.defineProperty(HTMLImageElement.prototype, name, {
    get() { return real(this) === 1 && this.currentSrc.startsWith('http') ? size : real(this); },
  });
}
