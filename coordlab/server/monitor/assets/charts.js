// Draws the charts as SVG. Dashes and shapes repeat whatever colour says.

const COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const DASHES = ["", "8 4", "2 3", "10 3 2 3", "4 4", "1 6"];
const [INK, GRID, OTHER] = ["#1d2528", "#e6eaea", "#b9c1c3"];
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [600, 320, 48, 588, 12, 274];

const styleOf = (n) => ({ stroke: COLORS[n % 6], "stroke-dasharray": DASHES[n % 6] });

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function html(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function figure(title, marks, legend) {
  const drawing = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title }, ...marks);
  const keys = legend.map(([label, mark]) => html("span", {}, svg("svg", { viewBox: "0 0 34 14" }, mark), label));
  return html("figure", {}, html("figcaption", {}, title), drawing, html("div", { className: "legend" }, ...keys));
}

const label = (x, y, text, anchor = "middle") => svg("text", { x, y, "text-anchor": anchor }, text);
const line = (x1, y1, x2, y2, style) => svg("line", { x1, y1, x2, y2, ...style });

function frame(chart, y) {
  const marks = [label((LEFT + RIGHT) / 2, HEIGHT - 2, chart.x_label)];
  for (let step = 0; step <= 5; step++) {
    const value = (chart.y_max * step) / 5;
    marks.push(line(LEFT, y(value), RIGHT, y(value), { stroke: GRID }));
    marks.push(label(LEFT - 6, y(value) + 4, chart.y_max === 1 ? `${step * 20}%` : +value.toFixed(1), "end"));
  }
  return marks;
}

export function drawChart(chart, band = { x: [], models: {} }, colored = false) {
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * value) / chart.y_max;
  const draw = typeof chart.x[0] === "string" ? drawPoints : drawLines;
  const [marks, legend] = draw(chart, band, y, colored);
  return figure(chart.title, [...frame(chart, y), ...marks], legend);
}

function drawLines(chart, band, y, colored) {
  const [first, last] = [chart.x[0], Math.max(chart.x.at(-1), ...band.x, chart.x[0] + 1)];
  const x = (value) => LEFT + ((RIGHT - LEFT) * (value - first)) / (last - first);
  const trace = (xs, ys) => xs.flatMap((at, n) => (ys[n] == null ? [] : [`${x(at)},${y(ys[n])}`]));
  const [marks, legend] = [[], []];
  const add = (name, points, style) => {
    marks.push(svg("polyline", { points: points.join(" "), fill: "none", "stroke-linejoin": "round", ...style }));
    legend.push([name, line(0, 7, 34, 7, style)]);
  };

  const tick = [1, 2, 5, 10, 25, 50, 100, 500, 5000].find((step) => (last - first) / step <= 10);
  for (let at = Math.ceil(first / tick) * tick; at <= last; at += tick) marks.push(label(x(at), BOTTOM + 18, at));
  Object.entries(band.models).forEach(([model, { mean, low, high }], n) => {
    const points = [...trace(band.x, low), ...trace(band.x, high).reverse()].join(" ");
    marks.unshift(svg("polygon", { points, fill: COLORS[n % 6], opacity: 0.11 }));
    add(model, trace(band.x, mean), { ...styleOf(n), "stroke-width": 1.6 });
  });
  Object.entries(chart.observed).forEach(([name, values], n) => {
    const style = { ...styleOf(n), ...(colored ? {} : { stroke: INK }), "stroke-width": 2.6, class: "observed" };
    add(name, trace(chart.x, values), style);
  });
  return [marks, legend];
}

function drawPoints(chart, band, y) {
  const models = Object.entries(band.models);
  const slot = (RIGHT - LEFT) / chart.x.length;
  const step = Math.min(slot / (models.length + 2), 18);
  const [values] = Object.values(chart.observed);
  const marks = chart.x.flatMap((name, place) => {
    const middle = LEFT + slot * (place + 0.5);
    const x = (column) => middle + step * (column - models.length / 2);
    const at = band.x.indexOf(name);
    const bands = (at < 0 ? [] : models).flatMap(([, { mean, low, high }], n) => [
      line(x(n), y(low[at]), x(n), y(high[at]), { stroke: COLORS[n % 6], "stroke-width": step - 3, opacity: 0.3 }),
      marker(n, x(n), y(mean[at]), 5, { fill: COLORS[n % 6] }),
    ]);
    const own = [label(middle, BOTTOM + 18, `${name} (n = ${chart.counts[place]})`), ...bands];
    if (values[place] === null) return own;
    const [low, high] = chart.intervals[place];
    const column = x(models.length);
    own.push(line(column, y(low), column, y(high), { stroke: INK, "stroke-width": 2 }));
    return [...own, svg("circle", { cx: column, cy: y(values[place]), r: 6, fill: "white", stroke: INK, "stroke-width": 3, class: "observed" })];
  });
  const legend = models.map(([model], n) => [model, marker(n, 24, 7, 6, { fill: COLORS[n % 6] })]);
  const ring = svg("circle", { cx: 24, cy: 7, r: 5, fill: "white", stroke: INK, "stroke-width": 3 });
  return [marks, [...legend, ["Observed, with its 95% interval", ring]]];
}

// A circle, square, triangle, diamond, and so on.
function marker(kind, x, y, r, style) {
  const [sides, turn] = [[24, 0], [4, 0.5], [3, 0], [4, 0], [3, 0.5], [5, 0]][kind % 6];
  const corners = Array.from({ length: sides }, (_, n) => {
    const [angle, reach] = [(2 * Math.PI * (n + turn)) / sides, sides > 5 ? r : r * 1.25];
    return `${x + reach * Math.sin(angle)},${y - reach * Math.cos(angle)}`;
  });
  return svg("polygon", { points: corners.join(" "), ...style });
}

export function drawNetwork({ title, names, last, roles, edges }) {
  const seats = roles.length;
  const rings = Math.ceil(seats / 150); // a large network winds through several
  const r = Math.max(3, Math.min(11, (380 * rings) / seats));
  const place = (seat) => {
    const [angle, radius] = [(2 * Math.PI * seat) / seats, 145 - (seat % rings) * 2.2 * r];
    return [WIDTH / 2 + radius * Math.sin(angle), HEIGHT / 2 - radius * Math.cos(angle)];
  };
  const everyPair = seats > 30 ? [] : roles.flatMap((_, a) => roles.slice(0, a).map((_, b) => [a, b]));
  const links = (edges ?? everyPair).map(([a, b]) => {
    const [[x1, y1], [x2, y2]] = [place(a), place(b)];
    const bend = [(x1 + x2) * 0.4 + WIDTH * 0.1, (y1 + y2) * 0.4 + HEIGHT * 0.1];
    return svg("path", { d: `M${x1},${y1}Q${bend} ${x2},${y2}`, fill: "none", stroke: edges ? OTHER : GRID });
  });
  const node = (kind, role, x, y, size) => {
    const fill = role ? (COLORS[kind] ?? OTHER) : "white";
    const stroke = role === "human" ? "white" : role ? INK : OTHER;
    return marker(kind < 0 ? 5 : kind, x, y, size, { fill, stroke, "stroke-width": size / 4.5 });
  };
  const nodes = roles.map((role, seat) => node(names.indexOf(last[seat]), role, ...place(seat), r));
  const legend = [...names.map((name, kind) => [name, kind, "human"]), ["other", -1, "human"]];
  if (roles.some((role) => role && role !== "human")) legend.push(["outlined: bot or confederate", -1, "bot"]);
  if (roles.includes(null)) legend.push(["empty seat", -1, null]);
  return figure(title, [...links, ...nodes], legend.map(([text, kind, role]) => [text, node(kind, role, 24, 7, 5.5)]));
}
