// The review queue. A key acts on the card that is current when it is pressed, however slow the store is.
import { chooseConcept } from "./chooser.js";
import { bodyOf, send, takeBack, withWarnings } from "./common.js";
import { all, attempt, on, one, onKeys, toast } from "./dom.js";

const VERDICTS = { edges: { a: "accept", r: "reject" }, links: { a: "link", r: "unlink" } };
const cards = all(".review-item");
const judged = new Set(); // in the order of judging, with those whose verdict is still on its way
const made = new Map(); // card → its correction
let current;
let pending = Promise.resolve();
const inTurn = (work) => (pending = pending.then(() => attempt(work)));

function go(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

function show(card, problem = "") {
  card.classList.toggle("judged", made.has(card));
  card.ariaBusy = String(judged.has(card) !== made.has(card));
  one(".verdict span", card).textContent = made.has(card) ? withWarnings(made.get(card)) : "";
  one(".problem", card).textContent = problem;
  // Those that were passed over stay at the head of the queue, and the next batch begins after them.
  const next = new URL(one("#more").href);
  next.searchParams.set("skip", Number(one("#more").dataset.skip) + cards.length - made.size);
  one("#more").href = next;
}

async function judge(card, key) {
  if (!card || judged.has(card)) return;
  const answers = one(".answers", card);
  const { kind, role } = answers.dataset;
  const about = bodyOf(answers);
  let body = { ...about, verdict: VERDICTS[kind][key], ...(role && { role }) };
  if (key === "c") {
    const concept = kind === "links" && (await chooseConcept(about));
    if (!concept) return;
    body = { ...about, concept, verdict: "link", replaces: about.concept };
  }
  judged.add(card);
  show(card);
  go(cards.slice(cards.indexOf(card)).find((other) => !judged.has(other)) ?? one("#more"));
  inTurn(async () => {
    try {
      made.set(card, await send(kind, body));
      show(card);
    } catch (error) {
      judged.delete(card);
      show(card, `Not saved: ${error.message}`);
      throw new Error(`A verdict was not saved: ${error.message}`);
    }
  });
}

function undo(card) {
  if (!judged.delete(card)) return toast("There is nothing to undo in this batch.");
  go(card);
  inTurn(async () => {
    try {
      if (made.has(card)) await takeBack(made.get(card));
      made.delete(card);
      show(card);
    } catch (error) {
      judged.add(card);
      show(card, `Not undone: ${error.message}`);
    }
  });
}

onKeys({
  a: () => judge(current, "a"),
  r: () => judge(current, "r"),
  c: () => judge(current, "c"),
  u: () => undo([...judged].at(-1)),
  j: () => go(cards[cards.indexOf(current) + 1]),
  k: () => go(cards[cards.indexOf(current) - 1]),
  o: () => current && one(".source", current).click(),
});
on("click", "[data-key]", (button) => {
  const [card, key] = [button.closest(".review-item"), button.dataset.key];
  return key === "u" ? undo(card) : judge(card, key);
});
// Leaving waits for the verdicts that are on their way, and is called off if one of them fails.
on("click", ".source, #more", (link, event) => {
  const underWay = all(".review-item[aria-busy=true]");
  if (!underWay.length) return;
  event.preventDefault();
  inTurn(() => underWay.some((card) => one(".problem", card).textContent) || location.assign(link.href));
});
on("focusin", ".review-item", (card) => {
  current?.classList.remove("current");
  (current = card).classList.add("current");
});
current = cards[0];
current?.classList.add("current");
go(current);
