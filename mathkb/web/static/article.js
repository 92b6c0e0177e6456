// An article's page. The address holds the whole view; every change goes there first, and is then shown.
import { bodyOf, correct, once } from "./common.js";
import { address, all, attempt, fetchHtml, on, one, onKeys, toast } from "./dom.js";
import { fitFormulas } from "./formulas.js";
import { fit, reveal, zoomBy } from "./graph.js";

const reader = one(".reader");
const paper = one("#paper");
const popover = one("#popover");
const { article, version } = reader.dataset;

const state = () => Object.fromEntries(new URLSearchParams(location.search));
const changed = (changes) => address(location.pathname, { ...state(), ...changes });
const chosen = () => one("#inspector").dataset.chosen;
const withAnchor = (selector, anchor) => one(`${selector}[data-eq="${CSS.escape(anchor)}"]`);

function highlight() {
  const { ancestors, descendants } = one("#inspector").dataset;
  const [above, below] = [ancestors, descendants].map((anchors) => new Set(JSON.parse(anchors)));
  const anchor = chosen();
  reader.classList.toggle("has-choice", Boolean(anchor));
  for (const { classList, dataset } of all("[data-eq]")) {
    classList.toggle("chosen", dataset.eq === anchor);
    classList.toggle("ancestor", above.has(dataset.eq));
    classList.toggle("descendant", below.has(dataset.eq));
  }
  for (const { classList, dataset } of all("#drawings .edge")) {
    classList.toggle("ancestor", dataset.to === anchor || above.has(dataset.to));
    classList.toggle("descendant", dataset.from === anchor || below.has(dataset.from));
  }
}

function bringIntoView() {
  const [node, display] = [withAnchor(".node", chosen()), withAnchor(".equation", chosen())];
  if (node) reveal(node, all(".node.ancestor, .node.descendant"));
  // A cut paper is read from its beginning.
  if (!display || (chosen() === one(".cut")?.dataset.root && !paper.scrollTop)) return;
  const [place, frame] = [display.getBoundingClientRect(), paper.getBoundingClientRect()];
  if (place.top < frame.top + 16 || place.bottom > frame.bottom - 16) centre(display);
}

// In a long paper, paragraphs get their true height only in the frames after they come near.
function centre(display, frames = 5) {
  display.scrollIntoView({ block: "center" });
  if (frames) requestAnimationFrame(() => display.dataset.eq === chosen() && centre(display, frames - 1));
}

async function showChoice() {
  const { eq, only, source, compare } = state();
  const fresh = await fetchHtml(address("/fragments/inspector", { article, version, eq, only, source, compare }));
  if (eq !== state().eq) return;
  const hadFocus = one("#inspector").contains(document.activeElement);
  one("#inspector").replaceWith(one("#inspector", fresh));
  if (hadFocus) one("#inspector").focus();
  highlight();
  fit();
  bringIntoView();
  fitFormulas(one("#inspector"));
}

async function choose(anchor) {
  // An equation that the cut leaves out needs the whole paper back.
  if (state().only && !withAnchor(".equation", anchor)) return location.assign(changed({ eq: anchor, only: "", at: "" }));
  if (anchor !== (state().eq ?? "")) history.pushState(null, "", changed({ eq: anchor, at: "" }));
  await Promise.all([showSymbols(), showChoice()]);
}

function step(by) {
  const displays = all(".equation");
  const at = displays.indexOf(withAnchor(".equation", state().eq ?? "") ?? withAnchor(".equation", chosen()));
  const top = paper.getBoundingClientRect().top;
  const next = at < 0 ? displays.find((display) => display.getBoundingClientRect().top > top) : displays[at + by];
  return next && choose(next.dataset.eq);
}

async function showSymbols() {
  const { at } = state();
  const symbol = at && one(`.symbol[data-at="${CSS.escape(at)}"]`);
  const fresh = symbol && (await fetchHtml(address("/fragments/symbols", { article, version, at })));
  if (at !== state().at) return;
  const before = one(".symbol.open");
  before?.classList.remove("open");
  if (!symbol && popover.contains(document.activeElement)) before?.focus({ preventScroll: true });
  popover.hidden = !symbol;
  if (!symbol) return;
  symbol.classList.add("open");
  symbol.scrollIntoView({ block: "nearest" });
  popover.replaceChildren(...fresh.body.children);
  paper.append(popover);
  const [place, frame] = [symbol.getBoundingClientRect(), paper.getBoundingClientRect()];
  const { offsetWidth: width, offsetHeight: height } = popover;
  const above = place.bottom + height + 8 > frame.bottom && place.top - height - 8 > frame.top;
  popover.style.left = `${Math.max(12, Math.min(place.left - frame.left - 24, paper.clientWidth - width - 12))}px`;
  popover.style.top = `${paper.scrollTop - frame.top + (above ? place.top - height - 8 : place.bottom + 8)}px`;
  popover.focus({ preventScroll: true });
}

function openSymbols(at) {
  history.replaceState(null, "", changed({ at }));
  return showSymbols();
}

function showTab() {
  reader.dataset.tab = ["graph", "about"].includes(state().tab) ? state().tab : "paper";
  for (const button of all(".tabs button")) button.ariaPressed = String(button.dataset.tabChoice === reader.dataset.tab);
}

const switchView = (query) => location.assign(changed(Object.fromEntries(new URLSearchParams(query))));

on("click", "[data-eq], [data-choose]", (target, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  return choose(target.dataset.eq ?? target.dataset.choose);
});
on("click", "body", (_, { target }) => {
  const at = target.closest(".symbol")?.dataset.at;
  if (at || (state().at && !target.closest("#popover, dialog, #toast"))) return openSymbols(at === state().at ? "" : at);
});
on("keydown", ".symbol", (symbol, event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  return openSymbols(symbol.dataset.at);
});
on("click", "[data-tab-choice]", ({ dataset: { tabChoice: tab } }) => {
  history.replaceState(null, "", changed({ tab: tab === "paper" ? "" : tab }));
  showTab();
  fit();
  bringIntoView();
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
onKeys({
  j: () => step(1),
  k: () => step(-1),
  o: () => one("#only")?.click(),
  i: () => one("#inspector").focus(),
  "+": () => zoomBy(1.25),
  "-": () => zoomBy(0.8),
  Escape: () => (state().at ? openSymbols("") : chosen() && choose("")),
});

addEventListener("popstate", () => {
  showTab();
  if ((state().eq ?? "") !== chosen()) attempt(showChoice);
  attempt(showSymbols);
});
document.addEventListener("refreshed", () => {
  fit();
  highlight();
  attempt(showSymbols);
});

showTab();
fit();
highlight();
bringIntoView();
paper.focus({ preventScroll: true });
// The formulas' font moves everything once it has come.
document.fonts.ready.then(() => {
  bringIntoView();
  attempt(showSymbols);
});
