// An article's page. The address holds the whole view; every change goes there first, and is then shown.
import { bodyOf, correct, once } from "./common.js";
import { all, api, attempt, fetchHtml, on, one, onKeys, toast, toastOnNextPage } from "./dom.js";
import { fitFormulas } from "./formulas.js";
import { fit, reveal, zoomBy } from "./graph.js";
import { keepPlaceFor, resume, settle } from "./place.js";
import { showPopover } from "./popover.js";

const RESULTS = "#text :is(.equation, .statement)";
const reader = one(".reader");
const paper = one("#paper");
const { article, version } = reader.dataset;

const state = () => Object.fromEntries(new URLSearchParams(location.search));
const chosen = () => one("#inspector").dataset.chosen;
const withAnchor = (selector, anchor) => one(`${selector}[data-eq="${CSS.escape(anchor)}"]`);
let inspected = state().eq; // as the address spelt it

// In a cut, an empty `eq` stays, since without it the cut's root would be chosen.
function changed(changes, path = location.pathname) {
  const wanted = { ...state(), ...changes };
  const kept = Object.entries(wanted).filter(([name, value]) => value || (name === "eq" && wanted.only));
  return kept.length ? `${path}?${new URLSearchParams(kept)}` : path;
}

function highlight() {
  const { ancestors, descendants } = one("#inspector").dataset;
  const [above, below] = [ancestors, descendants].map((anchors) => new Set(JSON.parse(anchors)));
  const anchor = chosen();
  reader.classList.toggle("has-choice", Boolean(anchor));
  for (const { classList, dataset } of all("[data-eq], [data-proves]")) {
    const own = dataset.eq ?? dataset.proves;
    classList.toggle("chosen", own === anchor);
    classList.toggle("ancestor", above.has(own));
    classList.toggle("descendant", below.has(own));
  }
  for (const { classList, dataset } of all("#drawings .edge")) {
    classList.toggle("ancestor", dataset.to === anchor || above.has(dataset.to));
    classList.toggle("descendant", dataset.from === anchor || below.has(dataset.from));
  }
}

function bringIntoView() {
  const [node, result] = [withAnchor(".node", chosen()), withAnchor(RESULTS, chosen())];
  if (node) reveal(node, all(".node.ancestor, .node.descendant"));
  // A cut paper is read from its beginning.
  if (!result || (chosen() === one(".cut")?.dataset.root && !paper.scrollTop)) return;
  const [place, frame] = [result.getBoundingClientRect(), paper.getBoundingClientRect()];
  if (place.top >= frame.top + 16 && place.bottom <= frame.bottom - 16) return;
  settle(() => result.scrollIntoView({ block: result.offsetHeight > frame.height - 32 ? "start" : "center" }));
}

async function showChoice() {
  const { eq } = state();
  const fresh = await fetchHtml(changed({ article, version, at: "", tab: "" }, "/fragments/inspector"));
  if (eq !== state().eq) return;
  inspected = eq;
  const hadFocus = one("#inspector").contains(document.activeElement);
  one("#inspector").replaceWith(one("#inspector", fresh));
  if (one("#drawings", fresh)) one("#drawings").replaceWith(one("#drawings", fresh));
  highlight();
  if (hadFocus) (chosen() ? one("#inspector") : paper).focus({ preventScroll: true });
  fit();
  bringIntoView();
  fitFormulas(one("#inspector"));
}

async function choose(anchor) {
  const isLeftOut = anchor && state().only && !withAnchor(RESULTS, anchor);
  if (isLeftOut) return location.assign(changed({ eq: anchor, only: "", at: "" }));
  if (anchor !== state().eq) history.pushState(null, "", changed({ eq: anchor, at: "" }));
  await Promise.all([showPopover(state().at), showChoice()]);
}

// The focus goes along, so that Tab goes on from there.
function step(by) {
  const results = all(RESULTS);
  const at = results.indexOf(withAnchor(RESULTS, state().eq ?? "") ?? withAnchor(RESULTS, chosen()));
  const top = paper.getBoundingClientRect().top;
  const next = at < 0 ? results.find((result) => result.getBoundingClientRect().top > top) : results[at + by];
  if (!next) return;
  one(".lead, .number", next)?.focus({ preventScroll: true });
  return choose(next.dataset.eq);
}

function explain(at) {
  history.replaceState(null, "", changed({ at }));
  return showPopover(at);
}

function showTab() {
  reader.dataset.tab = ["graph", "about"].includes(state().tab) ? state().tab : "paper";
  for (const button of all(".tabs button")) button.ariaPressed = String(button.dataset.tabChoice === reader.dataset.tab);
}

function openTab(tab) {
  history.replaceState(null, "", changed({ tab: tab === "paper" ? "" : tab }));
  showTab();
  fit();
}

function switchView(query) {
  const eq = state().eq ?? chosen();
  const next = changed({ ...(eq && { eq }), ...Object.fromEntries(new URLSearchParams(query)) });
  if (!query.startsWith("only=")) keepPlaceFor(next);
  location.assign(next);
}

on("click", ".equation, .node:not(.elsewhere), [data-choose]", (target, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  return choose(target.dataset.eq ?? target.dataset.choose);
});
on("click", "body", (_, { target }) => {
  const at = target.closest("[data-at]")?.dataset.at;
  if (at || (state().at && !target.closest("#popover, dialog, #toast"))) return explain(at === state().at ? "" : at);
});
on("keydown", "[data-at]", (opener, event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  return explain(opener.dataset.at);
});
on("keydown", ".equation .number", (number, { key, altKey }) => {
  if (!altKey) one(".formula", number.parentNode).scrollBy({ ArrowLeft: -60, ArrowRight: 60 }[key] ?? 0, 0);
});
on("click", "[data-tab-choice]", (button) => {
  openTab(button.dataset.tabChoice);
  bringIntoView();
});
on("click", "[data-proof]", (button) => {
  const proof = one(`[data-proves="${CSS.escape(button.dataset.proof)}"]`);
  if (!proof) return switchView("only=");
  openTab("paper");
  one(".lead", proof)?.focus({ preventScroll: true });
  settle(() => proof.scrollIntoView());
});
on("change", "#edges", (select) => switchView(select.value));
on("click", "[data-view]", (link, event) => {
  event.preventDefault();
  switchView(link.dataset.view);
});
on("submit", ".add-edge", (form, event) => {
  event.preventDefault();
  return once(form, () => correct("edges", { ...bodyOf(form), premise: form.elements.premise.value }));
});
on("click", "[data-copy]", async (button) => {
  if (!navigator.clipboard) return toast(button.dataset.copy); // browsers offer it only on loopback or HTTPS
  await navigator.clipboard.writeText(button.dataset.copy);
  toast("Copied.");
});
on("click", "#remove", (button) =>
  once(button, async () => {
    await api(`/articles/${encodeURIComponent(article)}`, "DELETE");
    toastOnNextPage(`Removed ${article}.`);
    location.replace("/");
  }),
);
onKeys({
  j: () => step(1),
  k: () => step(-1),
  o: () => one("#only")?.click(),
  i: () => one("#inspector").focus(),
  g: () => one("#graph").focus(),
  "+": () => zoomBy(1.25),
  "-": () => zoomBy(0.8),
  Escape: () => (state().at ? explain("") : chosen() && choose("")),
});

addEventListener("popstate", () => {
  showTab();
  if (state().eq !== inspected) attempt(showChoice);
  attempt(() => showPopover(state().at));
});
document.addEventListener("refreshed", () => {
  fit();
  highlight();
  attempt(() => showPopover(state().at));
});

// The corner of a large graph may well be empty.
function arrive() {
  const start = one(".node.chosen") ?? one(".node.key") ?? one(".node");
  if (start) reveal(start, all(".node.ancestor, .node.descendant"));
  if (!resume()) bringIntoView();
}

showTab();
fit();
highlight();
arrive();
paper.focus({ preventScroll: true });
// The formulas' font moves everything once it has come.
document.fonts.ready.then(() => {
  arrive();
  attempt(() => showPopover(state().at));
});
