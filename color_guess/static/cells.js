// A code on screen: a row of cells, each with its colour's letter as well as the colour.

import { element } from "../global/play.js";

export const UNKNOWN = ".";
const NAMES = { R: "red", B: "blue", Y: "yellow", G: "green", P: "purple", O: "orange" };

export const nameOf = (color) => NAMES[color] ?? "unknown";
export const spoken = (code) => [...code].map((color, at) => `${at + 1} ${nameOf(color)}`).join(", ");

export function paint(cell, color) {
  cell.textContent = color === UNKNOWN ? "?" : color;
  if (color === UNKNOWN) delete cell.dataset.color;
  else cell.dataset.color = color;
  return cell;
}

export function strip(cells) {
  const row = Object.assign(element("div", "code"), { translate: false });
  row.append(...cells);
  return row;
}

export function picture(code) {
  const row = strip([...code].map((color) => paint(element("span", "cell"), color)));
  row.setAttribute("role", "img");
  row.setAttribute("aria-label", spoken(code));
  return row;
}

export function numbers(length) {
  const row = strip(Array.from({ length }, (_, at) => element("span", "", at + 1)));
  row.classList.add("numbers");
  row.setAttribute("aria-hidden", "true");
  return row;
}
