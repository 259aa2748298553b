// The score and the ranking.

import { $, element } from "../global/play.js";
import { picture } from "./cells.js";

export const figure = (points) => points.toLocaleString("en");

export function showScore({ code, answer, right, length, points }) {
  $("#verdict").textContent = !code
    ? "You sent no code"
    : right === length
      ? "You found the whole code"
      : `You got ${right} of ${length} right`;
  const codes = Object.entries({ "Your last code": code, "The secret code": answer });
  $("#final").replaceChildren(
    ...codes.flatMap(([label, shown]) => (shown ? [element("p", "label", label), picture(shown)] : [])),
  );
  for (const [part, value] of Object.entries(points)) $(`#points-${part}`).textContent = figure(value);
  $("#points").textContent = figure(Object.values(points).reduce((sum, value) => sum + value));
}

export function showRanking({ rank, of, total, leaders }) {
  $("#rank").textContent = `You are in place ${rank} of ${of}`;
  const places = leaders.some(([place]) => place === rank) ? leaders : [...leaders, [rank, total]];
  const own = places.findIndex(([place]) => place === rank);
  const rows = places.map(([place, points], at) => {
    const row = element("tr", at === own ? "you" : "");
    const texts = [place, at === own ? "You" : "Another player", figure(points)];
    row.append(...texts.map((text) => element("td", "", text)));
    return row;
  });
  $("#leaders").replaceChildren(...rows);
}
