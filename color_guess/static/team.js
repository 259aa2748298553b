// The neighbours' codes. A new one flashes, and its changed positions keep a mark.

import { $, all, element } from "../global/play.js";
import { UNKNOWN, numbers, picture } from "./cells.js";

let shown = [];
let rows = [];

/** The number of each code on screen. There are none before one's own first code. */
export const showing = () => shown.filter(Boolean).map((member) => member.number);

export function beginTeam(view) {
  const heading = element("div", "row");
  heading.append(numbers(view.length));
  rows = view.team.map(() => element("div", "row member"));
  $("#team").replaceChildren(heading, ...rows);
  shown = [];
}

export function showTeam(view) {
  view.team.forEach((member, at) => {
    const before = shown[at];
    if (before === undefined || before?.number !== member?.number) draw(at, member, before, view.length);
  });
  shown = view.team;
}

export function clearMarks() {
  for (const marked of all("#team .changed")) marked.classList.remove("changed");
  for (const note of all("#team .update")) note.remove();
}

function draw(at, member, before, length) {
  const label = element("p", "label", `Teammate ${at + 1} `);
  const code = picture(member?.code ?? UNKNOWN.repeat(length));
  if (!member?.code) {
    code.classList.add("blank");
    label.append(element("span", "", member ? "No code yet" : "Hidden for now"));
  } else if (before) {
    const changed = [...member.code].flatMap((color, n) => (before.code && color !== before.code[n] ? [n] : []));
    for (const n of changed) code.children[n].classList.add("changed");
    const what = !before.code ? "First code" : changed.length ? `${changed.length} changed` : "Same again";
    label.append(element("span", "update", what));
    code.classList.add("flash");
    const where = changed.length ? `, at ${changed.map((n) => n + 1).join(", ")}` : "";
    $("#news").textContent = `Teammate ${at + 1}: ${what}${where}`;
  }
  rows[at].replaceChildren(label, code);
}
