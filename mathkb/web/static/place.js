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
addEventListener("pagehide", () => {
  const index = blocks().findIndex((block) => heightOf(block) + block.offsetHeight > 0);
  if (index < 0) return;
  const place = { index, height: heightOf(blocks()[index]), graph: [graph.scrollLeft, graph.scrollTop] };
  sessionStorage.setItem(`place ${location.href}`, JSON.stringify(place));
});

const [arrival] = performance.getEntriesByType("navigation");
const left = arrival?.type !== "navigate" && JSON.parse(sessionStorage.getItem(`place ${location.href}`));

// Returns whether there was a place to go back to: the one that was left, or the address's fragment.
export function resume() {
  const [block, target] = [left && blocks()[left.index], document.getElementById(location.hash.slice(1))];
  if (block) {
    settle(() => paper.scrollBy(0, heightOf(block) - left.height));
    graph.scrollTo(...left.graph);
  } else if (target) settle(() => target.scrollIntoView());
  return Boolean(block || target);
}

addEventListener("hashchange", () => {
  const target = document.getElementById(location.hash.slice(1));
  if (target) settle(() => target.scrollIntoView());
});
