// Which code makes each request for data. The protocol tells that only with its Network domain on, which slows every page down.
const MAX_CALLS = 500, DEEPEST = 60;
const { Error, URL } = window;
const calls = [], opened = new WeakMap();
function noteCall(address, body) {
  const usual = Error.stackTraceLimit;
  try {
    Error.stackTraceLimit = DEEPEST;
    const call = { url: new URL(address, document.baseURI).href, body: typeof body === 'string' ? body : '', error: new Error() };
    if (calls.length < MAX_CALLS) calls.push(call);
    Error.stackTraceLimit = usual;
    return call;
  } catch { /* not an address, or the page has frozen Error */ }
}
spy(window, 'fetch', (_, __, [resource, options]) => noteCall(resource?.url ?? resource, options?.body));
spy(XMLHttpRequest.prototype, 'open', (_, request, [, address]) => opened.set(request, noteCall(address)));
spy(XMLHttpRequest.prototype, 'send', (_, request, [body]) => {
  if (typeof body === 'string' && opened.get(request)) opened.get(request).body = body;
});

function callers() {
  const LONGEST = 20_000;
  const cut = (text) => typeof text === 'string' ? text.slice(0, LONGEST).toWellFormed() : '';
  const all = calls.map(({ url, body, error }) => ({ url: cut(url), body: cut(body), stack: cut(error.stack) }));
  eachFrame((frame) => all.push(...frame.callers()));
  return all.slice(0, MAX_CALLS);
}
