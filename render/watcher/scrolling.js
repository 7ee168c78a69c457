// Scrolling: a screen at a time, and in longer strides where that would not reach the end.
// Rows, which scroll sideways, have a budget of their own, since many go round for ever.
const STEPS = 120, MAX_STEPS = 200, MAX_REGROWTH = 25, STEPS_PER_ROW = 10, MAX_ROW_STEPS = 100;
const moved = new Set();
let finishedAt = new WeakMap(), rowStepsLeft = new WeakMap();
let panes = [], rows = [], steps = 0, rowSteps = 0, regrowth = 0, skipped = false;
const unfinished = (box) => box && box.scrollHeight > Math.max(box.clientHeight + 1, finishedAt.get(box) ?? 0);
const widthLeft = (row) => row.scrollWidth - row.clientWidth - Math.abs(row.scrollLeft);
const place = (box, top, left) => scrollTo(box, { top, left, behavior: 'instant' });
function findPanes() {
  panes = [];
  rows = [];
  roots.forEach((root) => root.querySelectorAll('*').forEach((box) => {
    if (box.clientHeight < 50 || box === document.scrollingElement) return;
    if (unfinished(box) && /auto|scroll/.test(getComputedStyle(box).overflowY)) panes.push(box);
    // Wide code and tables are common, and load nothing.
    if (box.scrollWidth > box.clientWidth + 1 && /auto|scroll/.test(getComputedStyle(box).overflowX)
      && !box.matches('pre, code, table, :has(> pre, > table)')) rows.push(box);
  }));
}
function advance(box) {
  if (finishedAt.delete(box)) regrowth++;
  const from = box.scrollTop, end = box.scrollHeight - box.clientHeight;
  moved.add(box);
  place(box, from + Math.max(0.9 * box.clientHeight, (end - from) / Math.max(1, STEPS - steps)));
  skipped ||= box.scrollTop - from > box.clientHeight;
  if (box.scrollTop <= from || box.scrollTop >= end - 1) finishedAt.set(box, box.scrollHeight);
}
function advanceRow(row) {
  const from = row.scrollLeft, left = rowStepsLeft.get(row) ?? STEPS_PER_ROW;
  const direction = getComputedStyle(row).direction === 'rtl' ? -1 : 1;
  moved.add(row);
  place(row, undefined, from + direction * Math.max(0.9 * row.clientWidth, widthLeft(row) / left));
  rowStepsLeft.set(row, row.scrollLeft === from ? 0 : left - 1);
}
function scroll() {
  if (visited) return { lost: true };
  if (stale) findPanes();
  stale = false;
  const page = unfinished(document.scrollingElement) && document.scrollingElement;
  // A pane takes its turn when its lower edge is on the screen, where its loader can be seen.
  const reached = (box) => box.getBoundingClientRect().bottom <= innerHeight;
  const due = panes.filter((box) => unfinished(box) && (!page || reached(box)));
  if (!due.length && page) due.push(page);
  const dueRows = rowSteps >= MAX_ROW_STEPS ? [] : rows.filter((row) => rowStepsLeft.get(row) !== 0 && widthLeft(row) > 1 && (!due.length || reached(row)));
  const endless = due.length > 0 && (steps >= MAX_STEPS || regrowth >= MAX_REGROWTH);
  const result = { moved: due.length + dueRows.length > 0 && !endless, endless, skipped };
  if (result.moved) {
    noteStop();
    noteAct();
  }
  if (result.moved && dueRows.length) {
    dueRows.forEach(advanceRow);
    rowSteps++;
  } else if (result.moved) {
    due.forEach(advance);
    steps++;
  }
  result.panes = moved.size > (moved.has(document.scrollingElement) ? 1 : 0);
  result.lost = !result.moved && stops.some((stop) => lostAt(stop).length > 0);
  eachFrame((frame) => {
    const inner = frame.scroll();
    for (const key of ['moved', 'panes', 'lost', 'skipped']) result[key] ||= inner[key];
  });
  return result;
}

// Some pages take text away again once it has left the screen. A few texts are noted at each stop.
// If some are gone at the end, going back tells such a page, where they return, from one with a clock or a slide show.
const SAMPLES = 12, LOOKS_BACK = 3;
let stops = [], visited, looks = 0, mutationsAtStop;
function sampleScreen() {
  const texts = [];
  for (let i = 1; i < SAMPLES; i++) {
    const x = innerWidth * (1 + i % 3) / 4, y = innerHeight * (i + 0.5) / SAMPLES;
    const hits = document.elementsFromPoint(x, y);
    while (hits[0]?.shadowRoot && hits.length < 100) {
      const inner = hits[0].shadowRoot.elementFromPoint(x, y);
      if (!inner || hits.includes(inner)) break;
      hits.unshift(inner);
    }
    // The first hit may be a dialog's backdrop or a picture.
    const box = hits.slice(0, 3).find((hit) => hit.offsetHeight <= innerHeight && textOf(hit).trim());
    if (box && !box.closest('header, nav')) texts.push({ box, text: textOf(box) });
  }
  return texts;
}
function noteStop() {
  // Each sample searches the whole page. On a very long one that scrolling does not change, a few stops are enough.
  if (skipped && mutations === mutationsAtStop && steps % 10) return;
  mutationsAtStop = mutations;
  stops.push({ texts: sampleScreen(), offsets: [...moved].map((box) => [box, box.scrollTop, box.scrollLeft]) });
}
const lostAt = (stop) => stop.texts.filter(({ box, text }) => !box.checkVisibility({ visibilityProperty: true }) || !textOf(box).includes(text));
const backToStart = () => moved.forEach((box) => place(box, 0, 0));
function lookBack() {
  const result = { moved: false, again: visited !== undefined && sampleScreen().some(({ text }) => visited.some((lost) => lost.text === text)) };
  visited = undefined;
  if (!result.again) {
    const weight = (lost) => lost.reduce((sum, { text }) => sum + text.length, 0);
    const suspects = stops.map((stop) => ({ ...stop, texts: lostAt(stop) })).filter(({ texts }) => texts.length);
    const stop = suspects.sort((a, b) => weight(a.texts) - weight(b.texts)).pop();
    stops = ++looks < LOOKS_BACK ? suspects : [];
    if (stop) {
      backToStart();
      stop.offsets.forEach((offset) => place(...offset));
      visited = stop.texts;
      result.moved = true;
    }
  }
  eachFrame((frame) => {
    const inner = frame.lookBack();
    result.moved ||= inner.moved;
    result.again ||= inner.again;
  });
  if (result.again) {
    backToStart();
    finishedAt = new WeakMap();
    rowStepsLeft = new WeakMap();
    steps = rowSteps = 0;
    result.moved = stale = true;
  }
  return result;
}
