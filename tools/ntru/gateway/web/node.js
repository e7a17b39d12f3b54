// SPDX-License-Identifier: Apache-2.0
// The chosen node: its charts, its energy and its battery's life.

import { bar, chart } from "./charts.js";
import { pending, version } from "./firmware.js";
import { life, remarks, title } from "./fleet.js";
import { ago, duration, html, joules, measurement, number } from "./text.js";

const quiet = (text) => html("p", { class: "quiet" }, text);

function panel(series, now) {
  const when = series.time === null ? "time unknown" : ago(series.time, now);
  const last = html("span", { class: "quiet" }, ` ${measurement(series.last, series.unit)}`);
  const age = html("span", { class: "quiet" }, `, ${when}`);
  const untimed = `Not drawn: ${number(series.untimed)} with no known time.`;
  return html(
    "figure",
    {},
    html("figcaption", {}, series.name || "unnamed", last, age),
    ...(series.points.length ? [chart(series)] : []),
    ...(series.untimed ? [quiet(untimed)] : []),
  );
}

function energy(node) {
  const total = node.operations.reduce((sum, each) => sum + (each.joules_a_day ?? 0), 0);
  const known = (value) => html("td", { class: "number" }, value === null ? "–" : joules(value));
  const heading = (text) => html("th", { class: "number" }, text);
  // A share means something only if the whole day is known.
  const share = (each) => (node.days === null ? [] : [bar(each.joules_a_day / total)]);
  const rows = node.operations.map((each) =>
    html(
      "tr",
      {},
      html("td", {}, each.name),
      known(each.joules_each),
      known(each.joules_a_day),
      html("td", {}, ...share(each)),
    ));
  const head = html("tr", {}, html("th", {}, "Operation"), heading("Each"), heading("A day"));
  const table = html("table", {}, head, ...rows);
  return html("div", { id: "energy" }, html("h3", {}, "Energy by operation, estimated"), table);
}

function basis(node, cell) {
  if (node.operations.some((each) => each.name === "the rest")) {
    return `From full: ${cell.battery_mah} mAh at ${cell.battery_volts} V, and the mean power ` +
      "that the node reports, its sleep included.";
  }
  if (cell.sleep_ua === null) {
    return "This depends on what the node draws between readings. Give that with --sleep-ua.";
  }
  if (node.days === null) return "This needs two readings in a row.";
  return `From full: ${cell.battery_mah} mAh at ${cell.battery_volts} V, a reading every ` +
    `${duration(node.interval)}, and ${number(cell.sleep_ua)} µA in between. ` +
    "Only the operations listed count.";
}

function projection(node, cell) {
  const source = node.cost_source ? ` The node's figures come from: ${node.cost_source}.` : "";
  return html(
    "div",
    {},
    html("h3", {}, "Projected battery life"),
    html("p", { id: "days" }, life(node)),
    quiet(basis(node, cell) + source),
  );
}

export function details(node, cell, now) {
  const facts = [`id ${node.id}`, `sessions ${node.sessions}`, `duplicates ${node.duplicates}`];
  if (node.firmware) facts.push(`${version(node)} on ${node.firmware.board}`);
  if (node.dropped) facts.push(`dropped on the node ${node.dropped}`);
  if (node.unread) facts.push(`not wholly readable as SenML ${node.unread}`);
  if (node.key_id) facts.push(`gateway key ${node.key_id}`);
  const charts = node.series.map((series) => panel(series, now));
  const reports = node.operations.some((each) => each.joules_each !== null);
  return [
    html(
      "div",
      { class: "bar" },
      html("h2", {}, title(node)),
      html("span", { class: "bad" }, remarks(node).join(", ")),
      html("span", { class: "quiet" }, facts.join(" · ")),
      html("button", { id: "back" }, "Back to the list"),
    ),
    ...pending(node, now),
    html("div", { class: "panels" }, ...(charts.length ? charts : [quiet("No measurements yet.")])),
    ...(reports ? [html("div", { class: "panels" }, energy(node), projection(node, cell))] : []),
  ];
}
