// The place in the paper: going to one, and coming back to it after a reload or a visit elsewhere.
import { all, one } from "./dom.js";

const paper = one("#paper");
const graph = one("#graph");
const blocks = () => all("header, h2, h3, h4, .paragraph, .table, .bibliography li", paper);
const heightOf = (block) => block.getBoundingClientRect().top - paper.getBoundingClientRect().top;
let latest;

// In a long paper, paragraphs get their true height only in the frames after they come near.
export function settle(move, frames = 5) {
  latest = move;
  move();
  if (frames) requestAnimationFrame(() => latest === move && settle(move, frames - 1));
}

// By paragraph, as a distance from the top changes with what has been laid out.
function store(key, more) {
  const index = blocks().findIndex((block) => heightOf(block) + block.offsetHeight > 0);
  if (index >= 0) sessionStorage.setItem(key, JSON.stringify({ index, height: heightOf(blocks()[index]), ...more }));
}

addEventListener("pagehide", () => store(`place ${location.href}`, { graph: [graph.scrollLeft, graph.scrollTop] }));
export const keepPlaceFor = (address) => store(`going to ${new URL(address, location)}`);

const [arrival] = performance.getEntriesByType("navigation");
const left = JSON.parse(sessionStorage.getItem(`${arrival?.type === "navigate" ? "going to" : "place"} ${location.href}`));
sessionStorage.removeItem(`going to ${location.href}`);

// Returns whether there was a place to go back to: the one that was left, or the address's fragment.
export function resume() {
  const [block, target] = [left && blocks()[left.index], document.getElementById(location.hash.slice(1))];
  if (block) {
    settle(() => paper.scrollBy(0, heightOf(block) - left.height));
    if (left.graph) graph.scrollTo(...left.graph);
  } else if (target) settle(() => target.scrollIntoView());
  return Boolean(block || target);
}

addEventListener("hashchange", () => {
  const target = document.getElementById(location.hash.slice(1));
  if (target) settle(() => target.scrollIntoView());
});
