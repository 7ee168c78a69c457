// A refresh that leaves time to read the page is no redirect. intercept.go has the same rule for the header.
const LONGEST_REDIRECT = 2;
let loadedAt = Infinity;
listen(window, 'load', () => { loadedAt = now(); });
if (window.navigation) listen(navigation, 'navigate', (event) => {
  const delay = parseInt(document.querySelector('meta[http-equiv=refresh i]')?.content, 10);
  if (event.destination.sameDocument || !(delay > LONGEST_REDIRECT && now() - loadedAt > delay * 1000 - 100)) return;
  event.preventDefault();
  loadedAt = Infinity; // it comes only once
});

// Once a page has had time to redirect, it stays where it is. intercept.go holds to that too.
function stay() {
  if (window.navigation) listen(navigation, 'navigate', (event) => event.destination.sameDocument || event.preventDefault());
  History.prototype.back = History.prototype.go = () => {};
  return true;
}

// What is never sent. Refusing a form's request later would also stop the page from loading.
const sockets = new Set();
spy(window, 'WebSocket', (socket) => sockets.size < 20 && sockets.add(socket.url));
HTMLFormElement.prototype.submit = () => {};
window.open = () => null;
window.print = () => {};

// Errors are heard here because the protocol's way, Runtime.enable, slows every page down.
const errors = new Set();
function noteError(describe) {
  try {
    if (errors.size < 20) errors.add(describe().slice(0, 400).toWellFormed());
  } catch { /* the thrown value has no text */ }
}
// Without a file name, the browser has withheld the error of another origin's script.
listen(window, 'error', (event) => event.filename && noteError(() => `${event.message.slice(0, 200)} (${event.filename}:${event.lineno})`));
listen(window, 'unhandledrejection', (event) => noteError(() => `Uncaught (in promise) ${event.reason}`));
