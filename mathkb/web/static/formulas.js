// A formula that is too wide for its place shrinks a little. If that is not enough, it fades where it scrolls on.
import { all } from "./dom.js";

const SMALLEST = 0.78;
const hasMore = (box) => box.scrollLeft + box.clientWidth < box.scrollWidth - 2;
const fade = (box) => box.classList.toggle("cut-short", hasMore(box));

// Only those that come into sight are measured, and all of them before any is changed.
const observer = new IntersectionObserver((entries) => {
  const boxes = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
  for (const box of boxes) box.firstElementChild.style.fontSize = "";
  const wide = boxes.filter((box) => box.scrollWidth > box.clientWidth);
  const scales = wide.map((box) => Math.max(SMALLEST, (box.clientWidth - 8) / box.scrollWidth));
  wide.forEach((box, at) => (box.firstElementChild.style.fontSize = `${scales[at]}em`));
  boxes.forEach(fade);
  for (const box of wide) if (!box.closest("a") && box.scrollWidth > box.clientWidth) box.tabIndex = 0; // arrows scroll it
});

export function fitFormulas(within) {
  for (const box of all(".formula", within)) observer.observe(box);
}

document.addEventListener("scroll", ({ target }) => target.matches?.(".formula") && fade(target), true);
