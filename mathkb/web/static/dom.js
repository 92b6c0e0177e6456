// Small helpers. Text only ever reaches the page as text, or as HTML that the server has made safe.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Handles an event on whatever matches, now or later.
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) attempt(() => handle(target, event));
  });
}

// Single-key shortcuts, which stay out of the way of typing.
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const typing = event.target.closest?.("input:not([type=radio]), textarea, select, dialog");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    attempt(() => actions[event.key](event));
  });
}

export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    toast(error.message);
  }
}

let toastTimer;
export function toast(message, ...controls) {
  one("#toast").replaceChildren(element("div", {}, element("span", {}, message), ...controls));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => one("#toast").replaceChildren(), 8000);
}

export function address(path, parameters) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return query ? `${path}?${query}` : path;
}

async function request(url, options) {
  const reply = await fetch(url, options).catch(() => {
    throw new Error("The reader cannot be reached. Is mathkb serve still running?");
  });
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({}));
  throw new Error(problem.error ?? `The reader answered ${reply.status}.`);
}

export async function api(path, method = "GET", body = undefined) {
  const headers = { "Content-Type": "application/json" };
  return (await request(`/api${path}`, { method, headers, body: JSON.stringify(body) })).json();
}

export async function fetchHtml(url) {
  return new DOMParser().parseFromString(await (await request(url)).text(), "text/html");
}

// Brings the parts marked `data-live` up to date, and keeps what was scrolled where it was.
export async function refresh() {
  const asked = location.href;
  const fresh = await fetchHtml(asked);
  if (asked !== location.href) return refresh();
  const version = (page) => one("#main", page).dataset.version;
  if (version(fresh) !== version(document)) return location.reload(); // the rest of the page is outdated too
  for (const part of all("[data-live]")) {
    const successor = fresh.getElementById(part.id);
    const scrolled = all("section", part).map((section) => section.scrollTop);
    const hadFocus = part.contains(document.activeElement);
    part.replaceWith(successor);
    all("section", successor).forEach((section, at) => (section.scrollTop = scrolled[at]));
    if (hadFocus) successor.focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("refreshed"));
}
