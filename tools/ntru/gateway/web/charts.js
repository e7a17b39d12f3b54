// SPDX-License-Identifier: Apache-2.0
// Line charts in SVG. A series has points of [seconds since 1970, value], oldest first,
// and the places among them where its line breaks.

import { html, measurement, number, svg } from "./text.js";

function scale(low, high, from, to) {
  return (value) => from + (to - from) * (high === low ? 0.5 : (value - low) / (high - low));
}

function extent(points, axis) {
  const values = points.map((point) => point[axis]);
  return [Math.min(...values), Math.max(...values)];
}

// A run of one point is drawn as a dot, by the round ends of its line.
function lines({ points, breaks }, x, y) {
  const places = points.map(([time, value]) => [x(time).toFixed(1), y(value).toFixed(1)]);
  return [0, ...breaks].map((from, at) => {
    const run = places.slice(from, breaks[at]);
    if (run.length > 1) return svg("polyline", { class: "line", points: run.join(" ") });
    return svg("polyline", { class: "line dot", points: `${run} ${run}` });
  });
}

// Round values that enclose low to high.
function ticks(low, high) {
  const rough = Math.max((high - low) / 3, Math.abs(high) * 1e-5) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.ceil(high / step) - first + 1;
  if (!(count < 10)) return [low, high];
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

function day(time) {
  return new Date(time * 1000).toLocaleDateString([], { dateStyle: "medium" });
}

function clock(time) {
  return new Date(time * 1000).toLocaleTimeString([], { timeStyle: "medium", hourCycle: "h23" });
}

export function sparkline(series) {
  const x = scale(...extent(series.points, 0), 3, 117);
  const y = scale(...extent(series.points, 1), 21, 3);
  const attributes = { width: 120, height: 24, role: "img", "aria-label": series.name };
  return svg("svg", attributes, ...lines(series, x, y));
}

// Only the lines stretch to the width that there is, so the text keeps its size.
export function chart(series) {
  const { name, unit, points } = series;
  const [width, height] = [1000, 140];
  const [start, end] = extent(points, 0);
  const levels = ticks(...extent(points, 1));
  const x = scale(start, end, 0, width);
  const y = scale(levels[0], levels.at(-1), height, 0);
  const across = (time) => `${((100 * x(time)) / width).toFixed(2)}%`;
  const label = (text, at, down, anchor) =>
    svg("text", { x: at, y: down, "text-anchor": anchor }, text);
  const times = start === end ? [[end, "middle"]] : [[start, "start"], [end, "end"]];
  const stretch = { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", height };

  const plot = svg(
    "svg",
    { height: height + 36, role: "img", "aria-label": name },
    ...levels.flatMap((level) => [
      svg("line", { class: "grid", x1: 0, x2: "100%", y1: y(level), y2: y(level) }),
      label(number(level), -6, y(level) + 4, "end"),
    ]),
    ...times.flatMap(([time, anchor]) => [
      label(clock(time), across(time), height + 18, anchor),
      label(day(time), across(time), height + 33, anchor),
    ]),
    svg("svg", stretch, ...lines(series, x, y)),
    ...points.map(([time, value]) =>
      svg(
        "circle",
        { class: "target", cx: across(time), cy: y(value), r: 4 },
        svg("title", {}, `${measurement(value, unit)} at ${day(time)} ${clock(time)}`),
      )),
  );
  // Unseen, the longest level makes room for them all.
  const longest = levels.map((level) => number(level)).sort((a, b) => b.length - a.length)[0];
  return html("div", { class: "chart", "data-room": longest }, plot);
}

export function bar(share) {
  const width = `${(100 * share).toFixed(1)}%`;
  const filled = svg("rect", { class: "mark", width, height: 10, rx: 2 });
  return svg("svg", { width: "100%", height: 10, "aria-hidden": true }, filled);
}
