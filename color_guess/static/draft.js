// The code being made. One tap or key colours a position, and a reload keeps it.

import { $, all, element } from "../global/play.js";
import { UNKNOWN, nameOf, paint, strip } from "./cells.js";

const KEY = $("#play").dataset.socket;
let colors = [];
let menu = "";
let game = 0;
let cursor = 0;
let changed = () => {};

export const draft = () => colors.join("");

export function beginDraft(view, onChange) {
  [menu, game, changed] = [view.menu, view.round, onChange];
  const [keptGame, kept] = (storage()?.getItem(KEY) ?? "").split(" ");
  colors = [...(Number(keptGame) === game ? kept : (view.code ?? UNKNOWN.repeat(view.length)))];
  cursor = Math.max(colors.indexOf(UNKNOWN), 0);
  $("#own").replaceChildren(...colors.map((_, at) => button("cell", () => moveTo(at))));
  $("#menu").replaceChildren(...[...menu].map((color) => strip(colors.map((_, at) => option(color, at)))));
  $("#letters").replaceChildren(...[...menu].map((color) => element("kbd", "", color)));
  moveTo(cursor);
}

export function endDraft() {
  storage()?.removeItem(KEY);
}

/** Returns whether the key meant anything. */
export function press(key) {
  const moves = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, Backspace: cursor - 1, Home: 0, End: Infinity };
  if (key in moves) moveTo(moves[key]);
  else if (key.length === 1 && menu.includes(key.toUpperCase())) choose(key.toUpperCase(), cursor);
  else return false;
  return true;
}

// Merely asking for it throws where a browser blocks cookies.
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

function button(className, onclick) {
  return Object.assign(element("button", className), { onclick, tabIndex: -1 });
}

function option(color, at) {
  const choice = paint(button("cell", () => choose(color, at)), color);
  choice.setAttribute("aria-label", `Make position ${at + 1} ${nameOf(color)}`);
  return choice;
}

function choose(color, at) {
  colors[at] = color;
  storage()?.setItem(KEY, `${game} ${draft()}`);
  moveTo(at + 1);
  changed();
}

function moveTo(at) {
  cursor = Math.min(Math.max(at, 0), colors.length - 1);
  all("#own .cell").forEach((cell, n) => {
    paint(cell, colors[n]).setAttribute("aria-label", `Position ${n + 1}: ${nameOf(colors[n])}`);
    cell.tabIndex = n === cursor ? 0 : -1;
  });
  all("#menu .cell").forEach((choice, n) => {
    choice.setAttribute("aria-pressed", choice.dataset.color === colors[n % colors.length]);
  });
  if (!$("#leaving").open) $("#own").children[cursor].focus({ preventScroll: true });
}
