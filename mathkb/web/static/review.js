// The review queue. Keys act in the order in which they were pressed, however slow the store is.
import { chooseConcept } from "./chooser.js";
import { bodyOf, send, takeBack } from "./common.js";
import { all, attempt, on, one, onKeys, toast } from "./dom.js";

const VERDICTS = { edges: { a: "accept", r: "reject" }, links: { a: "link", r: "unlink" } };
const cards = all(".review-item");
const made = new Map(); // card → its corrections, in the order of judging
let current;
let pending = Promise.resolve();

function go(card) {
  if (!card || card === current) return;
  current?.classList.remove("current");
  current = card;
  card.classList.add("current");
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function show(card) {
  card.classList.toggle("judged", made.has(card));
  one(".verdict span", card).textContent = made.get(card)?.at(-1).description ?? "";
  // Those that were passed over stay at the head of the queue, and the next batch begins after them.
  const next = new URL(one("#more").href);
  next.searchParams.set("skip", Number(one("#more").dataset.skip) + cards.length - made.size);
  one("#more").href = next;
}

async function judge(card, key) {
  if (!card || made.has(card)) return;
  const answers = one(".answers", card);
  const { kind, role } = answers.dataset;
  const about = bodyOf(answers);
  const bodies = [];
  if (key !== "c") bodies.push({ ...about, verdict: VERDICTS[kind][key], ...(role && { role }) });
  else if (kind === "links") {
    const concept = await chooseConcept(about);
    // A symbol has one concept, but an equation would keep the old one beside the new.
    if (concept && !about.symbol) bodies.push({ ...about, verdict: "unlink" });
    if (concept) bodies.push({ ...about, concept, verdict: "link" });
  }
  if (!bodies.length) return;
  for (const body of bodies) made.set(card, [...(made.get(card) ?? []), await send(kind, body)]);
  show(card);
  const next = cards.slice(cards.indexOf(card)).find((other) => !made.has(other));
  if (next) go(next);
  else one("#more").focus();
}

async function undo(card) {
  if (!card) return toast("There is nothing to undo in this batch.");
  for (const correction of made.get(card).toReversed()) await takeBack(correction);
  made.delete(card);
  show(card);
  go(card);
}

const inTurn = (work) => () => (pending = pending.then(() => attempt(work)));
onKeys({
  a: inTurn(() => judge(current, "a")),
  r: inTurn(() => judge(current, "r")),
  c: inTurn(() => judge(current, "c")),
  u: inTurn(() => undo([...made.keys()].at(-1))),
  j: inTurn(() => go(cards[cards.indexOf(current) + 1])),
  k: inTurn(() => go(cards[cards.indexOf(current) - 1])),
  o: () => current && one(".source", current).click(),
});
on("click", "[data-key]", (button) => {
  const [card, key] = [button.closest(".review-item"), button.dataset.key];
  inTurn(() => (key === "u" ? made.has(card) && undo(card) : judge(card, key)))();
});
on("focusin", ".review-item", (card) => {
  current?.classList.remove("current");
  (current = card).classList.add("current");
});
go(cards[0]);
