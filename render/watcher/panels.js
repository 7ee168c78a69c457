// Panels. Only what declares itself a disclosure is pressed, and only in the page's main region.
const DISCLOSURE = 'details:not([open]) > summary, [role=tab]:not([aria-selected=true]), [aria-expanded=false]';
const NO_PANEL = 'input, select, textarea, [role=combobox], [role=menuitem], [aria-haspopup]:not([aria-haspopup=false]), '
  + ':disabled, [aria-disabled=true], [data-bs-toggle=dropdown], [data-toggle=dropdown]';
const APART = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [role=menu], [role=menubar], [role=search], pre, code';
const AROUND = 'header, footer, aside, [role=banner], [role=contentinfo], [role=complementary]';
// A panel with less text than this may hold only a placeholder.
const FILLED = 40;
const pressed = new Map();
let lastPressed;

const within = (node, selector) => node && (node.closest(selector) ?? within(node.getRootNode().host, selector));
function isInMainRegion(control, hasMain) {
  const isMenu = control.role !== 'tab' && within(control, 'nav, [role=navigation]');
  if (isMenu || within(control, APART)) return false;
  return hasMain ? within(control, 'main, [role=main]') : !within(control, AROUND) || within(control, 'article, section');
}
function leadsAway(control) {
  const link = within(control, 'a[href]');
  return link && !/^(#(?![/!])|javascript:\s*(void\s*\(?0\)?)?;?$)/.test(link.getAttribute('href'));
}
const mayPress = (control) => !leadsAway(control) && !within(control, 'button')?.form;

function panelOf(control) {
  if (control.localName === 'summary') return control.parentNode;
  return control.getRootNode().getElementById?.(control.getAttribute('aria-controls')?.split(' ')[0]);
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
    .filter((control) => isInMainRegion(control, hasMain) && control.checkVisibility({ visibilityProperty: true }));
  const { empty = [], filled = [] } = groupBy(controls, (control) => (lengthIn(control) < FILLED ? 'empty' : 'filled'));
  return { empty, filled };
}

// A page may build its controls anew at every press. They are then known by their labels.
const labelOf = (control) => `${control.id} ${control.getAttribute('aria-controls')} ${textOf(control).slice(0, 200)}`;

/** Presses the next control as a mouse would, but cannot hit anything that lies over it. */
function press() {
  const { empty, filled } = closedPanels();
  const control = empty.find(mayPress) ?? (canFillPanels() ? filled.find(mayPress) : undefined);
  if (!control) return false;
  pressed.set(control, labelOf(control));
  lastPressed = control;
  noteAct();
  const mouse = { bubbles: true, cancelable: true, composed: true, pointerType: 'mouse', isPrimary: true, view: window };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) control.dispatchEvent(new PointerEvent(type, mouse));
  return true;
}
const canFillPanels = () => document.scripts.length > 0;
const isLastPanelFilled = () => lengthIn(lastPressed) >= FILLED;

/** Counts the panels that are left to press, and the empty ones among them and among those that may not be pressed. */
function panelCount() {
  const { empty, filled } = closedPanels();
  const isUnread = (control) => (mayPress(control) ? lengthIn(control) === 0 || /(…|\.\.\.)\s*$/.test(textOf(panelOf(control)))
    : !leadsAway(control) && panelOf(control)?.childElementCount === 0 && lengthIn(control) === 0);
  return { closed: [...empty, ...(canFillPanels() ? filled : [])].filter(mayPress).length, unread: empty.filter(isUnread).length };
}
