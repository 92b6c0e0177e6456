// The dialog in which a person picks a concept from ranked suggestions.
import { address, all, api, attempt, element, on, one } from "./dom.js";

const dialog = one("#chooser");
const input = one("input", dialog);
const list = one("#suggestions");
let subject;
let loading;

// Resolves to a QID, or to "" if the dialog is dismissed.
export function chooseConcept({ article, equation, symbol, name = "" }) {
  subject = { article, equation, symbol };
  dialog.returnValue = "";
  input.value = name;
  list.replaceChildren();
  dialog.showModal();
  input.select();
  suggest();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

function suggest() {
  const [text, about] = [input.value.trim(), subject];
  loading = attempt(async () => {
    const found = await api(address("/suggestions", { ...about, text }));
    if (text !== input.value.trim() || about !== subject) return;
    const qid = text.toUpperCase();
    if (/^Q[1-9]\d*$/.test(qid) && !found.some((known) => known.qid === qid)) {
      found.unshift({ qid, label: "Use this Wikidata item", description: "" });
    }
    list.replaceChildren(...found.map(option));
    if (found.length) select(0);
    else list.append(element("li", { className: "hint" }, "Nothing fits. Type another name, or a QID from Wikidata."));
  });
}

function option({ qid, label, description, evidence }) {
  return element(
    "li",
    { id: `option-${qid}`, role: "option", onclick: () => dialog.close(qid) },
    element("b", {}, label),
    element("span", { className: "qid" }, qid),
    element("p", { className: "hint" }, description || evidence || ""),
  );
}

function select(index) {
  const options = all("[role=option]", list);
  const chosen = options.at(index % options.length);
  for (const other of options) other.ariaSelected = String(other === chosen);
  input.setAttribute("aria-activedescendant", chosen?.id ?? "");
  chosen?.scrollIntoView({ block: "nearest" });
}

input.addEventListener("input", suggest);
input.addEventListener("keydown", async (event) => {
  const { key } = event;
  const current = () => one("[aria-selected=true]", list);
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step) select([...list.children].indexOf(current()) + step);
  if (key === "Enter") {
    event.preventDefault();
    await loading; // or a quick typist would get a suggestion for the word's beginning
    current()?.click();
  }
});
on("click", "#chooser [data-close]", () => dialog.close(""));
