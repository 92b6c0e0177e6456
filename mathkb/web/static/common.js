// What every page does: menus, forms, and buttons that correct.
import { chooseConcept } from "./chooser.js";
import { address, all, api, attempt, element, on, one, onKeys, refresh, request, toast } from "./dom.js";
import { fitFormulas } from "./formulas.js";

export const bodyOf = (control) => JSON.parse(control.dataset.body);
export const send = (kind, body) => api(`/corrections/${kind}`, "POST", body);
export const takeBack = ({ id, article }) => api(address(`/corrections/${id}`, { article }), "DELETE");

export const withWarnings = ({ description, warnings }) => [description, ...warnings].join("; ");

// What was stored is reported as stored, even if the page then cannot be brought up to date.
async function report(message, ...controls) {
  const stale = await refresh().catch((error) => `. The page may be out of date: ${error.message}`);
  toast(message + (stale ?? ""), ...controls);
}

export async function correct(kind, body) {
  const made = await send(kind, body);
  const button = element("button", { className: "small", onclick: () => attempt(() => once(button, () => undo(made))) }, "Undo");
  await report(withWarnings(made), button);
}

const undo = async (correction) => report(`Undone: ${(await takeBack(correction)).description}`);

// A second click while the first is under way would make the correction twice.
export async function once(control, work) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    await work();
  } finally {
    control.ariaBusy = "false";
  }
}

on("click", "[data-correct]", (button) => once(button, () => correct(button.dataset.correct, bodyOf(button))));
on("click", "[data-undo]", (button) => once(button, () => undo(bodyOf(button))));
on("click", "[data-suggest]", async (button) => {
  const concept = await chooseConcept(bodyOf(button));
  if (concept) await correct("links", { ...bodyOf(button), concept, verdict: "link" });
});

// A button with the term's name chooses its item, and one without takes the item away.
on("click", "[data-term]", async ({ dataset: { term, name } }) => {
  const concept = name ? await chooseConcept({ name }) : null;
  if (concept === "") return;
  const item = await api("/terms/item", "POST", { term, concept });
  await report(item ? `It is now ${item.label} (${item.qid}).` : "It has no item now.");
});

// Fetched first, as a browser would save a refusal as if it were the file.
on("click", "a[download][href^='/api/']", (link, event) => {
  event.preventDefault();
  return once(link, async () => {
    const reply = await request(link.href);
    const [, download] = reply.headers.get("Content-Disposition").match(/filename="(.*)"/);
    const href = URL.createObjectURL(await reply.blob());
    element("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
});

// A key would change a closed menu at once, and so leave the page before the other choices were seen.
on("keydown", "select[data-submit], #edges", (select, event) => {
  if (!/^(Arrow.*|Home|End|Page.*|\S)$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!select.showPicker) return;
  event.preventDefault();
  select.showPicker();
});
// After Back, such a menu would still name the page that it led to.
addEventListener("pageshow", ({ persisted }) => {
  for (const option of all("select[data-submit] option, #edges option")) option.selected = option.defaultSelected;
  if (persisted) attempt(refresh);
});
on("change", "[data-submit]", (control) => control.form.requestSubmit());
on("keydown", "textarea", (area, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
});

document.addEventListener("click", ({ target }) => {
  for (const menu of all(".menu[open]")) menu.open = one("summary", menu).contains(target);
});
document.addEventListener("keydown", (event) => {
  const menu = one(".menu[open]");
  if (event.key !== "Escape" || !menu) return;
  menu.open = false;
  one("summary", menu).focus();
  event.stopImmediatePropagation();
});
// A token that is still in the address was a wrong one.
const here = new URL(location);
if (here.searchParams.has("token")) {
  here.searchParams.delete("token");
  history.replaceState(null, "", here);
}
document.addEventListener("refreshed", () => fitFormulas(document));
document.fonts.load('1em "Reader Math"').finally(() => fitFormulas(document));
if (one("input[type=search]")) onKeys({ "/": () => one("input[type=search]").select() });
