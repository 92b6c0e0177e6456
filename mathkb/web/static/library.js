// Searching, and adding papers with their progress.
import "./common.js";
import { api, attempt, element, on, one, refresh, Unreachable } from "./dom.js";
import { tarOf } from "./tar.js";

const POLL_MS = 400;
const STATES = { waiting: "Waiting its turn…", running: "Reading…" };
const TAKES_IN_FILES = /\.(tex|ltx|latex|md|qmd|rmd)$/i;
const tracked = new Set(); // the ids of jobs that have a row

function showMode() {
  const mode = one(".search [name=by]:checked");
  if (mode) one(".search [name=q]").placeholder = mode.dataset.example;
}

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));
const problem = (text) => element("p", { className: "problem" }, text);
const hint = (text) => element("p", { className: "hint" }, text);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const linkTo = (article) => element("a", { href: `/articles/${encodeURIComponent(article)}` }, article);

function outcomeLine({ status, article, source, message, warnings, equations, statements, edges }, withSource) {
  if (!article) return problem(withSource ? `${source}: ${message}` : message);
  const sizes = [count(equations, "equation"), ...(statements ? [count(statements, "statement")] : []), count(edges, "edge")];
  const rest = { unchanged: "is already here", kept: `is kept: ${message}` }[status] ?? `${status}: ${sizes.join(", ")}`;
  const note = status !== "kept" && message ? hint(message) : "";
  const summary = element("summary", {}, count(warnings.length, "warning"));
  const details = element("details", { className: "warnings", open: warnings.length < 4 }, summary, ...warnings.map(hint));
  return element("div", {}, linkTo(article), ` ${rest}`, note, warnings.length ? details : "");
}

function recordsLine({ records, records_matched: matched, described }) {
  const changed = described.slice(0, 20).flatMap((article) => [" ", linkTo(article)]);
  const more = described.length > 20 ? ` and ${described.length - 20} more` : "";
  const effect = described.length ? ["Updated the details of", ...changed, `${more}.`] : ["No stored paper was changed."];
  return element("p", {}, `${matched} of ${count(records, "metadata record")} matched a paper. `, ...effect);
}

// A job goes on whether or not the page can reach the reader just now.
async function patiently(path, whileAway) {
  for (; ; await pause()) {
    try {
      return await api(path);
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      whileAway();
    }
  }
}

const needsAttention = (job) => job.state in STATES || job.error || job.outcomes.some(({ article }) => !article);

// `start` gets a bar on which to show an upload, and resolves to the job.
async function track(name, start) {
  const title = element("div", { className: "spread" }, element("b", {}, name));
  const [bar, state] = [element("progress", { ariaLabel: `Progress of ${name}` }), hint("")];
  const row = element("li", {}, title, bar, state);
  const whileAway = () => (state.textContent = "Waiting for the reader to answer…");
  one("#jobs").prepend(row);
  let job;
  try {
    job = await start(bar, whileAway);
    tracked.add(job.id);
    bar.removeAttribute("value");
    const wasOver = !(job.state in STATES);
    const lines = () => job.outcomes.map((outcome) => outcomeLine(outcome, job.outcomes.length > 1));
    for (let shown; job.state in STATES; job = await patiently(`/jobs/${job.id}`, whileAway)) {
      state.textContent = STATES[job.state];
      if (job.outcomes.length !== shown) row.replaceChildren(title, bar, state, ...lines());
      shown = job.outcomes.length;
      await pause();
    }
    const last = job.error ? problem(job.error) : job.records ? recordsLine(job) : "";
    row.replaceChildren(title, ...lines(), last || (job.outcomes.length ? "" : hint("It holds no paper.")));
    if (job.state === "done" && !(wasOver && needsAttention(job))) await attempt(refresh);
  } catch (error) {
    job = undefined;
    row.replaceChildren(title, problem(error.message));
  }
  const dismiss = () => attempt(() => (row.remove(), job && api(`/jobs/${job.id}`, "DELETE")));
  title.append(element("button", { className: "small quiet", ariaLabel: `Dismiss ${name}`, onclick: dismiss }, "✕"));
}

// fetch cannot tell how much has been sent.
function post(file, bar) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/api/uploads?name=${encodeURIComponent(file.name)}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / (total || 1));
    request.onerror = () => resolve(undefined);
    request.onload = () => (request.status === 202 ? resolve(request.response) : reject(new Error(request.response?.error)));
    request.send(file);
  });
}

async function upload(file, bar, whileAway) {
  const limit = Number(one(".drop input").dataset.limitMb);
  if (file.size > limit * 2 ** 20) throw new Error(`It is larger than the limit of ${limit} MB; add it with mathkb ingest.`);
  // If only the reply was lost, the reader has the job.
  const isIt = ({ id, name }) => name === file.name && !tracked.has(id);
  const job = (await post(file, bar)) ?? (await patiently("/jobs", whileAway)).findLast(isIt);
  if (!job) throw new Error("The upload was broken off. Try again.");
  return job;
}

on("change", ".drop input", (input) => {
  const files = [...input.files];
  input.value = "";
  if (files.length > 1 && files.some(({ name }) => TAKES_IN_FILES.test(name))) {
    return track(files.map(({ name }) => name).join(", "), (...shown) => upload(tarOf(files, "upload.tar"), ...shown));
  }
  for (const file of files) track(file.name, (...shown) => upload(file, ...shown));
});
for (const type of ["dragenter", "dragleave", "drop"]) {
  on(type, ".drop", (zone) => zone.classList.toggle("over", type === "dragenter"));
}
on("submit", "#arxiv", (form, event) => {
  event.preventDefault();
  const id = one("input", form).value.trim();
  one("input", form).value = "";
  track(id, () => api("/arxiv", "POST", { id }));
});
on("change", ".search [name=by]", showMode);
document.addEventListener("refreshed", showMode);
showMode();

// Jobs go on while their page is away, and a failure stays until it is dismissed.
attempt(async () => {
  for (const job of await api("/jobs")) {
    if (!tracked.has(job.id) && needsAttention(job)) track(job.name, () => job);
    tracked.add(job.id);
  }
});
