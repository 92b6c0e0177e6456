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

// A long message stays long enough to be read.
let toastTimer;
export function toast(message, ...controls) {
  one("#toast").replaceChildren(element("div", {}, element("span", {}, message), ...controls));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => one("#toast").replaceChildren(), 6000 + 100 * message.length);
}

export const toastOnNextPage = (message) => sessionStorage.setItem("toast", message);
if (sessionStorage.getItem("toast")) toast(sessionStorage.getItem("toast"));
sessionStorage.removeItem("toast");

export function address(path, parameters) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return query ? `${path}?${query}` : path;
}

export class Unreachable extends Error {}

export async function request(url, options) {
  const reply = await fetch(url, options).catch(() => {
    throw new Unreachable("The reader cannot be reached. Is mathkb serve still running?");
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

// Brings the parts marked `data-live` up to date. What was scrolled stays where it was, and so does a search form.
export async function refresh() {
  const asked = location.href;
  const fresh = await fetchHtml(asked);
  if (asked !== location.href) return refresh();
  const version = (page) => one("#main", page).dataset.version;
  if (version(fresh) !== version(document)) return location.reload(); // the rest of the page is outdated too
  for (const part of all("[data-live]")) {
    const successor = fresh.getElementById(part.id);
    const scrolled = all("section", part).map((section) => section.scrollTop);
    const focused = part.contains(document.activeElement) && document.activeElement;
    const fields = all(".search input", part);
    part.replaceWith(successor);
    all(".search input", successor).forEach((field, at) => fields[at] && field.replaceWith(fields[at]));
    all("section", successor).forEach((section, at) => (section.scrollTop = scrolled[at]));
    if (focused) (focused.isConnected ? focused : successor).focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("refreshed"));
}
