// SPDX-License-Identifier: Apache-2.0
// What the nodes run and what waits for them: versions, rollouts and commands.

import { ago, html, number } from "./text.js";

const percent = (share) => `${Math.floor(100 * share)}%`;

function progress(label, share) {
  return html("progress", { value: share, "aria-label": label }, percent(share));
}

function rollout(it, now) {
  const title = `${it.version} for ${it.board}`;
  const state = it.reason ? `${it.state}: ${it.reason}` : it.state;
  const counts = Object.entries(it.counts)
    .filter(([, count]) => count)
    .map(([name, count]) => `${number(count)} ${name}`);
  return html(
    "div",
    { class: "rollout" },
    html("h3", {}, `Rollout ${it.id}: ${title}`),
    html("p", { class: it.state === "stopped" ? "bad" : "" }, state),
    progress(`The share of ${title} that has been sent`, it.progress),
    html("p", {}, `${percent(it.progress)} sent · ${counts.join(", ")}`),
    html("p", { class: "quiet" }, `begun ${ago(it.created, now)}`),
  );
}

export function overview({ versions, rollouts }, now) {
  if (versions.length + rollouts.length === 0) return [];
  const count = (tag, text) => html(tag, { class: "number" }, text);
  const head = html("tr", {}, html("th", {}, "Board"), html("th", {}, "Version"), count("th", "Nodes"));
  const rows = versions.map(([board, version, nodes]) =>
    html("tr", {}, html("td", {}, board), html("td", {}, version), count("td", number(nodes))));
  const table = html("div", {}, html("table", { id: "versions" }, head, ...rows));
  const panels = [...rollouts.map((each) => rollout(each, now)), ...(rows.length ? [table] : [])];
  return [html("h2", {}, "Firmware"), html("div", { class: "panels" }, ...panels)];
}

export function version({ firmware }) {
  return firmware ? firmware.version + (firmware.trial ? " on trial" : "") : "–";
}

function update({ version, state, share, error }) {
  const how = state === "receiving" ? `receiving, ${percent(share)}` : state;
  return `Update to ${version}: ${how}${error ? ` (${error})` : ""}`;
}

// For the chosen node.
export function pending(node, now) {
  const command = (it) => {
    const expiry = it.expires === null ? "" : `, expires ${ago(it.expires, now)}`;
    const facts = ` ${it.name}: ${it.state}, queued ${ago(it.queued, now)}${expiry}`;
    return html("li", {}, html("code", {}, it.content), html("span", { class: "quiet" }, facts));
  };
  const more = node.waiting - node.commands.length;
  const commands = [
    html("h3", {}, "Waiting commands"),
    html("ol", { id: "commands" }, ...node.commands.map(command)),
    ...(more > 0 ? [html("p", { class: "quiet" }, `and ${number(more)} more`)] : []),
  ];
  const parts = [
    ...(node.update ? [html("p", { id: "update" }, update(node.update))] : []),
    ...(node.waiting ? commands : []),
  ];
  return parts.length ? [html("div", { id: "pending" }, ...parts)] : [];
}
