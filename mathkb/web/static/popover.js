// The box that opens beside an inline formula, with its symbols' meanings, or beside a citation, with its references.
import { address, fetchHtml, one } from "./dom.js";

const paper = one("#paper");
const popover = one("#popover");
const { article, version } = one(".reader").dataset;
let wanted;

// `at` is the `data-at` of what to explain. With none, the box closes.
export async function showPopover(at) {
  wanted = at;
  const opener = at && one(`[data-at="${CSS.escape(at)}"]`);
  const path = opener?.matches?.(".symbol") ? "/fragments/symbols" : "/fragments/references";
  const fresh = opener && (await fetchHtml(address(path, { article, version, at })));
  if (at !== wanted) return;
  const before = one("[data-at].open");
  before?.classList.remove("open");
  if (!opener && popover.contains(document.activeElement)) before?.focus({ preventScroll: true });
  popover.hidden = !opener;
  if (!opener) return;
  opener.classList.add("open");
  opener.scrollIntoView({ block: "nearest" });
  popover.replaceChildren(...fresh.body.children);
  paper.append(popover);
  const [place, frame] = [opener.getBoundingClientRect(), paper.getBoundingClientRect()];
  const { offsetWidth: width, offsetHeight: height } = popover;
  const above = place.bottom + height + 8 > frame.bottom && place.top - height - 8 > frame.top;
  popover.style.left = `${Math.max(12, Math.min(place.left - frame.left - 24, paper.clientWidth - width - 12))}px`;
  popover.style.top = `${paper.scrollTop - frame.top + (above ? place.top - height - 8 : place.bottom + 8)}px`;
  popover.focus({ preventScroll: true });
}
