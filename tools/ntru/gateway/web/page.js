// SPDX-License-Identifier: Apache-2.0
// Asks the gateway for its state every two seconds, and draws it. The address holds the view.

import { overview } from "./firmware.js";
import * as fleet from "./fleet.js";
import { details } from "./node.js";
import { html, number, patch } from "./text.js";

const PERIOD_MS = 2000;
const PATIENCE_MS = 15000;

const byId = (id) => document.getElementById(id);
const view = () => new URLSearchParams(location.search);
const linkOf = (id) => document.querySelector(`[data-node="${id}"] a`);

// The last answer, the node that it was asked for, and when it came.
let known;
let latestRequest = 0;
let timer;
// What to do once the next answer is drawn.
let afterwards;

function fill(id, children) {
  byId(id).hidden = children.length === 0;
  patch(byId(id), children);
}

function drawRows(state, now) {
  const focused = document.activeElement.closest("#nodes tr")?.dataset.node;
  patch(byId("nodes"), state.nodes.map((node) => fleet.row(node, state, now)));
  if (focused) linkOf(focused)?.focus({ preventScroll: true });
}

function draw() {
  const { state, wanted, at } = known;
  const now = state.now + (Date.now() - at) / 1000;
  patch(byId("totals"), fleet.figures(state));
  fill("welcome", fleet.welcome(state));
  fill("firmware", overview(state, now));
  fill("rejects", fleet.rejects(state));
  fill("unchecked", state.unchecked ? [`Nodes still to check: ${number(state.unchecked)}`] : []);
  patch(byId("filters"), fleet.filters(state, view().get("show") ?? ""));
  drawRows(state, now);
  byId("fleet").hidden = state.totals.nodes + state.attention.removed === 0;
  byId("empty").hidden = state.matches > 0;
  byId("pager").hidden = state.pages === 1;
  patch(byId("place"), [`${state.page + 1} of ${number(state.pages)}`]);
  byId("previous").ariaDisabled = state.page === 0;
  byId("next").ariaDisabled = state.page === state.pages - 1;
  if (wanted && String(state.chosen?.id) !== wanted) {
    fill("chosen", [html("p", {}, `There is no node ${wanted}.`)]);
  } else {
    const shown = state.chosen && (wanted || state.totals.readings);
    fill("chosen", shown ? details(state.chosen, state.battery, now) : []);
  }
}

function setStatus(text, kind) {
  patch(byId("status"), [text]);
  byId("status").className = kind;
}

// The state, or else why there is none.
async function ask(query) {
  try {
    const answer = await fetch(`api/state?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return answer.ok ? { state: await answer.json() } : { trouble: await answer.text() };
  } catch {
    return { trouble: "the gateway does not answer" };
  }
}

async function refresh() {
  clearTimeout(timer);
  const request = ++latestRequest;
  const wanted = location.hash.slice(1);
  const query = view();
  query.set("search", (query.get("search") ?? "").trim());
  if (/^\d+$/.test(wanted) && wanted < 2 ** 32) query.set("node", wanted);
  const { state, trouble } = await ask(query);
  if (request !== latestRequest) return;
  if (state) {
    known = { state, wanted, at: Date.now() };
    setStatus(...(state.totals.readings ? ["Live", "good"] : ["Waiting for a reading", "quiet"]));
  } else {
    const since = known ? ` This is its state at ${new Date(known.at).toLocaleTimeString()}.` : "";
    setStatus(`Not live: ${trouble}.${since}`, "bad");
  }
  if (known) draw();
  if (state) afterwards?.();
  afterwards = undefined;
  if (!document.hidden) timer = setTimeout(refresh, PERIOD_MS);
}

// Another list starts at its top, with no node chosen.
function turnTo(changes) {
  const query = view();
  for (const [name, value] of Object.entries({ page: 0, ...changes })) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  afterwards = () => byId("list").scrollTo(0, 0);
  refresh();
}

function turnBy(step) {
  const page = known.state.page + step;
  if (page >= 0 && page < known.state.pages) turnTo({ page });
}

function reveal() {
  byId("chosen").focus({ preventScroll: true });
  byId("chosen").scrollIntoView({ block: "nearest" });
}

function follow() {
  byId("search").value = view().get("search") ?? "";
  byId("sort").value = view().get("sort") ?? "attention";
  if (location.hash) afterwards = reveal;
  refresh();
}

byId("search").addEventListener("input", (event) => turnTo({ search: event.target.value }));
byId("sort").addEventListener("change", (event) => turnTo({ sort: event.target.value }));
byId("filters").addEventListener("click", (event) => {
  if (event.target.matches("button")) turnTo({ show: event.target.value });
});
byId("previous").addEventListener("click", () => turnBy(-1));
byId("next").addEventListener("click", () => turnBy(1));
byId("nodes").addEventListener("click", (event) => {
  const id = event.target.closest("tr")?.dataset.node;
  const selecting = !event.target.closest("a") && getSelection().type === "Range";
  if (!id || selecting || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (location.hash === `#${id}`) reveal();
  else location.hash = id;
});
byId("chosen").addEventListener("click", (event) => {
  if (event.target.id === "back") (linkOf(known.state.chosen.id) ?? byId("search")).focus();
});
addEventListener("hashchange", follow);
document.addEventListener("visibilitychange", refresh);
follow();
