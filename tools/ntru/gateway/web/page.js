// SPDX-License-Identifier: Apache-2.0
// Asks the gateway for its state every two seconds, and draws it.

import { bar, chart, sparkline } from "./charts.js";
import { duration, html, joules, measurement, number } from "./text.js";

const PERIOD_MS = 2000;
const PATIENCE_MS = 15000;
// A node is late once it has missed this many readings.
const LATE_AFTER = 3;

const byId = (id) => document.getElementById(id);
const title = (node) => html("bdi", {}, node.name || `node ${node.id}`);
const figure = (text, bad) => html("td", { class: bad ? "number bad" : "number" }, text);
const plotted = (node) => node.series.filter((series) => series.points.length > 0);

// Transmitting is most of a report's cost. Without it there is only a bound.
function life({ days, operations }) {
  const bound = operations.some((each) => each.name === "transmit") ? "" : "< ";
  return days === null ? "–" : `${bound}${number(days, 3)} days`;
}

function loss({ lost, readings }) {
  return lost ? `${number(lost)} (${number((100 * lost) / (lost + readings), 2)}%)` : "0";
}

function lastSeen(node, now) {
  const since = Math.max(0, now - node.last_seen);
  const seen = node.last_seen !== null;
  const late = seen && node.interval !== null && since > LATE_AFTER * node.interval + 5;
  const text = seen ? `${duration(Math.round(since))} ago` : "never";
  const remark = node.revoked ? ", revoked" : late ? ", late" : "";
  const exact = seen ? new Date(node.last_seen * 1000).toLocaleString() : "";
  return html("td", { class: remark ? "bad" : "", title: exact }, text + remark);
}

function row(node, state) {
  const link = html("a", { href: `#${node.id}` }, title(node));
  const id = html("span", { class: "quiet" }, node.name ? ` ${node.id}` : "");
  const latest = node.series.map((series) => measurement(series.last, series.unit));
  return html(
    "tr",
    { "data-node": node.id, "aria-current": node.id === state.chosen.id },
    html("td", { title: `${node.id} ${node.name}` }, link, id),
    lastSeen(node, state.now),
    html("td", {}, latest.join(" · ")),
    html("td", {}, ...plotted(node).slice(0, 1).map(sparkline)),
    figure(number(node.readings)),
    figure(loss(node), node.lost),
    figure(number(node.rejects), node.rejects),
    figure(life(node)),
  );
}

function panel(series) {
  const last = html("span", { class: "quiet" }, ` ${measurement(series.last, series.unit)}`);
  const caption = html("figcaption", {}, series.name, last);
  return html("figure", {}, caption, ...(series.points.length ? [chart(series)] : []));
}

function energy(node) {
  const total = node.operations.reduce((sum, each) => sum + (each.joules_a_day ?? 0), 0);
  const known = (value) => figure(value === null ? "–" : joules(value));
  const heading = (text) => html("th", { class: "number" }, text);
  const rows = node.operations.map((each) =>
    html(
      "tr",
      {},
      html("td", {}, each.name),
      known(each.joules_each),
      known(each.joules_a_day),
      html("td", {}, bar((each.joules_a_day ?? 0) / total)),
    ));
  const head = html("tr", {}, html("th", {}, "Operation"), heading("Each"), heading("A day"));
  const table = html("table", {}, head, ...rows);
  return html("div", { id: "energy" }, html("h3", {}, "Energy by operation, estimated"), table);
}

function projection(node, cell) {
  const why = cell.sleep_ua === null
    ? "This depends on what the node draws between readings. Give that with --sleep-ua."
    : node.days === null
    ? "This needs two readings in a row, and a node that reports its energy."
    : `From full: ${cell.battery_mah} mAh at ${cell.battery_volts} V, a reading every ` +
      `${duration(node.interval)}, and ${cell.sleep_ua} µA in between. ` +
      "Only the operations listed count, so real life is shorter.";
  const source = node.cost_source ? ` The node's figures come from: ${node.cost_source}.` : "";
  return html(
    "div",
    {},
    html("h3", {}, "Projected battery life"),
    html("p", { id: "days" }, life(node)),
    html("p", { class: "quiet" }, why + source),
  );
}

function drawChosen(node, cell) {
  byId("chosen").hidden = !node;
  if (!node) return;
  const facts = [`id ${node.id}`, `sessions ${node.sessions}`, `duplicates ${node.duplicates}`];
  if (node.dropped) facts.push(`dropped on the node ${node.dropped}`);
  if (node.key_id) facts.push(`gateway key ${node.key_id}`);
  const summary = html("span", { class: "quiet" }, facts.join(" · "));
  const charts = node.series.length
    ? node.series.map(panel)
    : [html("p", { class: "quiet" }, "No measurements yet.")];
  byId("chosen").replaceChildren(
    html("div", { class: "bar" }, html("h2", {}, title(node)), summary),
    html("div", { class: "panels" }, ...charts),
    html("div", { class: "panels" }, energy(node), projection(node, cell)),
  );
}

function drawTotals(totals) {
  const causes = Object.entries(totals.rejects);
  const shown = {
    Nodes: number(totals.nodes),
    Readings: number(totals.readings),
    Lost: loss(totals),
    Rejects: number(causes.reduce((sum, [, count]) => sum + count, 0)),
  };
  const item = ([name, text]) => html("div", {}, html("dt", {}, name), html("dd", {}, text));
  byId("totals").replaceChildren(...Object.entries(shown).map(item));
  const list = causes.map(([cause, count]) => `${cause.replaceAll("_", " ")} ${number(count)}`);
  byId("causes").textContent = list.length ? `Rejects: ${list.join(" · ")}` : "";
}

function draw(state) {
  const focused = document.activeElement.closest("#nodes tr")?.dataset.node;
  byId("nodes").replaceChildren(...state.nodes.map((node) => row(node, state)));
  document.querySelector(`[data-node="${focused}"] a`)?.focus({ preventScroll: true });
  drawTotals(state.totals);
  drawChosen(state.chosen, state.battery);
  byId("empty").hidden = state.matches > 0;
  byId("empty").textContent = state.totals.nodes ? "No node matches." : "No nodes yet.";
  byId("pager").hidden = state.pages === 1;
  byId("place").textContent = `${state.page + 1} of ${number(state.pages)}`;
  byId("previous").disabled = state.page === 0;
  byId("next").disabled = state.page === state.pages - 1;
}

function setStatus(text, bad) {
  if (byId("status").textContent !== text) byId("status").textContent = text;
  byId("status").classList.toggle("bad", bad);
}

let page = 0;
let latestRequest = 0;
let timer;

async function refresh() {
  clearTimeout(timer);
  const request = ++latestRequest;
  const node = /^#\d{1,10}$/.test(location.hash) ? location.hash.slice(1) % 2 ** 32 : "";
  const query = new URLSearchParams({ search: byId("search").value.trim(), page, node });
  try {
    const answer = await fetch(`api/state?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!answer.ok) throw new Error(await answer.text());
    const state = await answer.json();
    if (request !== latestRequest) return;
    page = state.page;
    draw(state);
    setStatus("Live", false);
  } catch (error) {
    if (request !== latestRequest) return;
    setStatus(`Not live, trying again: ${error.message}`, true);
  }
  if (!document.hidden) timer = setTimeout(refresh, PERIOD_MS);
}

function turnTo(wanted) {
  page = wanted;
  refresh();
}

byId("search").addEventListener("input", () => turnTo(0));
byId("previous").addEventListener("click", () => turnTo(page - 1));
byId("next").addEventListener("click", () => turnTo(page + 1));
// Not "click": a redraw between press and release would lose it.
byId("nodes").addEventListener("pointerdown", (event) => {
  const chosen = event.target.closest("tr");
  if (chosen) location.hash = chosen.dataset.node;
});
addEventListener("hashchange", refresh);
document.addEventListener("visibilitychange", refresh);
refresh();
