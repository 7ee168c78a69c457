// Panels. Only what declares itself a disclosure is pressed, and only in the page's main region.
const DISCLOSURE = 'details:not([open]) > summary, [role=tab]:not([aria-selected=true]), [aria-expanded=false]';
const NO_PANEL = 'label, input, select, textarea, [role=combobox], [role=menuitem], [aria-haspopup]:not([aria-haspopup=false]), '
  + ':disabled, [aria-disabled=true], [data-bs-toggle=dropdown], [data-toggle=dropdown]';
const APART = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [role=menu], [role=menubar], [role=search], pre, code';
const AROUND = 'header, footer, aside, [role=banner], [role=contentinfo], [role=complementary]';
// A panel with less text than this may hold only a placeholder.
const FILLED = 40;
const pressed = new Map();
let isLastFilled;

const within = (node, selector) => node && (node.closest(selector) ?? within(node.getRootNode().host, selector));
function isInMainRegion(control, hasMain) {
  const isMenu = !/^tab/.test(control.role) && within(control, 'nav, [role=navigation]');
  if (isMenu || within(control, APART)) return false;
  return hasMain ? within(control, 'main, [role=main]') : !within(control, AROUND) || within(control, 'article, section');
}
function leadsAway(control) {
  const link = within(control, 'a[href]');
  return link && !/^(#(?![/!])|javascript:\s*(void\s*\(?0\)?)?;?$)/.test(link.getAttribute('href'));
}
const isFormsButton = (control) => within(control, 'button')?.form || within(control, 'form') && !control.matches('summary, [role=tab]');
const mayPress = (control) => !leadsAway(control) && !isFormsButton(control);

function panelOf(control) {
  if (control.localName === 'summary') return control.parentNode;
  return control.getRootNode().getElementById?.(control.getAttribute('aria-controls')?.split(' ')[0]);
}

/** A control that opens a dialog, a drawer or buttons for sharing has no panel of the page's text. */
function opensText(control, hasMain) {
  const panel = panelOf(control);
  return !/^\W*(share|teilen|partager|compartir|condividi|поделиться|シェア|共有)\W*$/i.test(textOf(control)) && (!panel || isInMainRegion(panel, hasMain));
}
function lengthIn(control) {
  const panel = panelOf(control), length = (node) => textOf(node).replace(/\s/g, '').length;
  return panel ? length(panel) - (panel.contains(control) ? length(control) : 0) : 0;
}

/** Returns the controls of the panels that have not been opened, those that look empty first. */
function closedPanels() {
  const replaced = new Set([...pressed].filter(([control]) => !control.isConnected).map(([, label]) => label));
  const hasMain = document.querySelector('main, [role=main]');
  const controls = roots.filter((root) => root.isConnected).flatMap((root) => [...root.querySelectorAll(DISCLOSURE)])
    .filter((control) => !pressed.has(control) && !replaced.has(labelOf(control)) && !control.matches(NO_PANEL))
    .filter((control) => isInMainRegion(control, hasMain) && opensText(control, hasMain))
    .filter((control) => control.checkVisibility({ visibilityProperty: true }));
  const { empty = [], filled = [] } = groupBy(controls, (control) => (lengthIn(control) < FILLED ? 'empty' : 'filled'));
  return { empty, filled };
}

// A page may build its controls anew at every press. They are then known by their labels.
const labelOf = (control) => `${control.id} ${control.getAttribute('aria-controls')} ${textOf(control).slice(0, 200)}`;

/** Returns the controls that are worth a press. Without any code, a full panel cannot get fuller. */
function pressable({ empty, filled }) {
  const hasCode = (control) => document.scripts.length > 0 || control.onclick || control.parentNode.ontoggle;
  return [...empty, ...filled.filter(hasCode)].filter(mayPress);
}

/** Visits the frames of the page's own origin that stand in its main region. */
function eachMainFrame(visit) {
  const hasMain = document.querySelector('main, [role=main]');
  for (const frame of document.querySelectorAll('iframe')) {
    try { if (isInMainRegion(frame, hasMain)) visit(frame.contentWindow.__unscripted); } catch { /* another origin */ }
  }
}

/** Presses the next control as a mouse would, but cannot hit anything that lies over it. */
function press() {
  const [control] = pressable(closedPanels());
  isLastFilled = undefined;
  if (!control) {
    eachMainFrame((frame) => { if (!isLastFilled && frame.press()) isLastFilled = frame.isLastPanelFilled; });
    return isLastFilled !== undefined;
  }
  pressed.set(control, labelOf(control));
  isLastFilled = () => lengthIn(control) >= FILLED;
  noteAct();
  const mouse = { bubbles: true, cancelable: true, composed: true, pointerType: 'mouse', isPrimary: true, view: window };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) control.dispatchEvent(new PointerEvent(type, mouse));
  return true;
}
const isLastPanelFilled = () => isLastFilled();

function isUnread(control) {
  if (mayPress(control)) return lengthIn(control) === 0 || /(…|\.\.\.)\s*$/.test(textOf(panelOf(control)));
  // One that may not be pressed counts only if there is an empty place for its text.
  const place = panelOf(control) ?? (leadsAway(control) ? null : control.nextElementSibling);
  return Boolean(place?.matches('div, section, p, dd')) && place.childElementCount === 0 && textOf(place).trim() === '';
}

/** Counts the panels that are left to press, and those that look empty, whether or not they may be pressed. */
function panelCount() {
  const panels = closedPanels();
  const count = { closed: pressable(panels).length, unread: panels.empty.filter(isUnread).length };
  eachMainFrame((frame) => {
    const inner = frame.panelCount();
    count.closed += inner.closed;
    count.unread += inner.unread;
  });
  return count;
}
