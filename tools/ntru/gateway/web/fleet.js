// SPDX-License-Identifier: Apache-2.0
// The fleet: its totals, its filters, a row for each node, and what was rejected.

import { sparkline } from "./charts.js";
import { version } from "./firmware.js";
import { ago, html, measurement, number } from "./text.js";

const STATES = {
  late: "late",
  low_battery: "low battery",
  out_of_date: "out of date",
  revoked: "revoked",
  removed: "removed",
};

const CAUSES = new Map(Object.entries({
  noise: "Bytes on a serial line that are no frame. Check the baud rate and the wiring.",
  truncated: "A frame ended early, as when a node resets while it sends.",
  oversize: "A frame or payload was longer than the gateway takes.",
  checksum: "A frame was damaged on the line.",
  malformed: "Not a message of this protocol, or one of a newer version.",
  unknown_node: "From a node that is not on the enrolment list.",
  altered: "Altered, forged, or from a node whose secret is not the one on the list.",
  replayed: "Authentic, but not new: a repeat on the network, or a recording.",
  unknown_key: "For a gateway key that this gateway does not have.",
  undecryptable: "From an enrolled node, but it did not decrypt.",
  local_error: "The gateway's own storage or cryptography failed.",
  no_session: "For a session that has ended, as after a restart. The node opens a new one.",
  revoked: "From a node that is revoked.",
  bad_fragment: "A part of a message that was damaged or belonged to none.",
  overload: "Dropped unread, because packets came faster than the gateway could work.",
  damaged_line: "A line from the Zephyr gateway was damaged on its way to the bridge.",
  bytes_lost: "Bytes that came faster than the Zephyr gateway could work.",
  not_senml: "A payload that was not SenML, at the Zephyr gateway.",
}));

export const title = (node) => html("bdi", {}, node.name || `node ${node.id}`);
export const remarks = (node) => node.states.map((state) => STATES[state]);

// Transmitting is most of a report's cost. Without it there is only a bound.
export function life({ days, operations }) {
  const bound = operations.some(({ name }) => ["transmit", "the rest"].includes(name)) ? "" : "< ";
  return days === null ? "–" : `${bound}${number(days, 3)} days`;
}

function loss({ lost, readings }) {
  return lost ? `${number(lost)} (${number((100 * lost) / (lost + readings), 2)}%)` : "0";
}

function lastSeen(node, now) {
  const seen = node.last_seen !== null;
  const text = [seen ? ago(node.last_seen, now) : "never", ...remarks(node)].join(", ");
  const exact = seen ? new Date(node.last_seen * 1000).toLocaleString() : "";
  return html("td", { class: node.states.length ? "bad" : "", title: exact }, text);
}

// Values that are older than the node's last message say so.
function latest(node, now) {
  const age = ({ time }) => {
    if (time === null) return " (time unknown)";
    return node.last_seen - time > 30 ? ` (measured ${ago(time, now)})` : "";
  };
  const ages = node.series.map(age);
  const values = node.series.map((series, at) => [
    at ? " · " : "",
    html("span", { class: "value" }, measurement(series.last, series.unit)),
    html("span", { class: "quiet" }, ages[at] === ages[at + 1] ? "" : ages[at]),
  ]);
  return html("td", {}, ...values.flat());
}

export function row(node, state, now) {
  const figure = (label, text, bad) =>
    html("td", { class: bad ? "number bad" : "number", "data-label": label }, text);
  const link = html("a", { href: `#${node.id}` }, title(node));
  const id = html("span", { class: "quiet id" }, node.name ? ` ${node.id}` : "");
  const plotted = node.series.filter((series) => series.points.length > 0);
  return html(
    "tr",
    { "data-node": node.id, "aria-current": node.id === state.chosen?.id },
    html("td", {}, link, id),
    lastSeen(node, now),
    latest(node, now),
    html("td", {}, ...plotted.slice(0, 1).map(sparkline)),
    figure("readings", number(node.readings)),
    figure("lost", loss(node), node.lost),
    figure("rejects", number(node.rejects), node.rejects),
    figure("battery life", life(node)),
    figure("version", version(node), node.states.includes("out_of_date")),
    figure("commands", number(node.waiting)),
  );
}

export function filters({ totals, attention }, shown) {
  const button = (value, label, count) => {
    const urgent = count > 0 && value && value !== "removed";
    const attributes = { value, "aria-pressed": value === shown, class: urgent ? "bad" : "" };
    return html("button", attributes, `${label} ${number(count)}`);
  };
  const states = Object.entries(STATES)
    .filter(([state]) => state !== "removed" || attention.removed || shown === state);
  return [
    button("", "all", totals.nodes),
    ...states.map(([state, label]) => button(state, label, attention[state])),
  ];
}

const rejected = (totals) => Object.values(totals.rejects).reduce((sum, each) => sum + each, 0);

export function figures({ totals, waiting }) {
  const shown = {
    Nodes: number(totals.nodes),
    Readings: number(totals.readings),
    Lost: loss(totals),
    Rejects: number(rejected(totals)),
    ...(waiting ? { "Waiting commands": number(waiting) } : {}),
  };
  const item = ([name, text]) => html("div", {}, html("dt", {}, name), html("dd", {}, text));
  return Object.entries(shown).map(item);
}

export function rejects({ totals, rejects_in_rows: inRows }) {
  const all = rejected(totals);
  if (!all) return [];
  const named = Math.min(all, inRows);
  const sum = `${number(all)} in all: ${number(named)} in the nodes' rows, ` +
    `and ${number(all - named)} that were not traced to a node on the list.`;
  const rows = Object.entries(totals.rejects).map(([cause, count]) =>
    html(
      "tr",
      {},
      html("td", {}, cause.replaceAll("_", " ")),
      html("td", { class: "number" }, number(count)),
      html("td", { class: "quiet" }, CAUSES.get(cause) ?? ""),
    ));
  return [html("h2", {}, "Rejects"), html("p", {}, sum), html("table", {}, ...rows)];
}

export function welcome({ totals, sources }) {
  if (totals.readings) return [];
  const say = (...parts) => html("p", {}, ...parts);
  const local = sources.some((each) => /^UDP (127\.|\[::1\]|localhost)/.test(each));
  const option = html("code", {}, "--udp 0.0.0.0:PORT");
  const next = totals.nodes
    ? say("Flash each node, power it, and connect it to the gateway.")
    : say("No node is enrolled. Add one with ", html("code", {}, "ntru provision"), ".");
  return [
    html("h2", {}, "No node has reported yet"),
    ...(sources.length ? [say(`Readings are expected from ${sources.join(", ")}.`)] : []),
    ...(local ? [say("Other computers cannot reach that. For them, use ", option, ".")] : []),
    next,
  ];
}
