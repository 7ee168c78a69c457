// What Go may ask.
let polls = 0;
Object.defineProperty(window, '__unscripted', { value: Object.freeze({
  scroll, lookBack, outlook, senses, stay, noteAct, touchAndWheel, press, isLastPanelFilled, panelCount, callers,
  poll() {
    const state = { fresh: !polls++, loading: document.readyState !== 'complete', changed: changed(), edits, ...animation(), restless: isRestless(), transition: transitions > 0, work: { events: workEvents, unanswered: silent.size } };
    eachFrame((frame) => {
      const inner = frame.poll();
      for (const key of ['changed', 'animating', 'looping', 'restless', 'transition']) state[key] ||= inner[key];
      state.edits += inner.edits;
      state.work.events += inner.work.events;
      state.work.unanswered += inner.work.unanswered;
    });
    return state;
  },
  frame: () => new Promise((resolve) => requestAnimationFrame(() => resolve(true))),
  rewind() {
    roots.forEach((root) => root.querySelectorAll('*').forEach((box) => (box.scrollTop || box.scrollLeft) && place(box, 0, 0)));
    return true;
  },
  census() {
    const census = { nodes: 0, characters: 0, sockets: [...sockets], errors: [...errors], ...lateTimers() };
    roots.filter((root) => root.isConnected).forEach((root) => {
      for (const walker = walk(document, root); nextNode(walker);) census.nodes++;
      if (root !== document) census.characters += markupIn(root).length;
      else if (root.documentElement) census.characters += markupOf(root.documentElement).length;
    });
    eachFrame((frame) => {
      const inner = frame.census();
      census.nodes += inner.nodes;
      census.characters += inner.characters;
    });
    return census;
  },
}) });
