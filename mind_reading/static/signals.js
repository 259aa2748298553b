import { $, all, play, responseMs } from "../global/play.js";
import { isTooSoon } from "../global/presses.js";

const choices = all(".choice");
let current = null;
let chosen = null; // shown at once, before the server has answered

const send = play((view, isNew) => {
  current = view;
  if (isNew) chosen = view.guess;
  if (view.phase === "matching") return;

  $("#progress-text").textContent =
    view.phase === "final" ? "Final question" : `Round ${view.round} of ${view.rounds}`;
  Object.assign($("#progress"), { max: view.rounds + 1, value: view.round });
  $("#total").textContent = view.total;
  $("#asked").textContent = view.asked ?? "";
  showChoice();
  if (view.phase === "result") showResult(view);
});

function showChoice() {
  for (const button of choices) {
    button.disabled = chosen !== null;
    button.setAttribute("aria-pressed", button.value === chosen);
  }
}

function showResult({ guess, signal, earned }) {
  Object.assign($("#signal"), { className: `signal ${signal}`, textContent: signal });
  const verdict = guess === signal ? "✓ Your guess was right" : "✗ Your guess was wrong";
  const sign = guess === signal ? "+" : "";
  $("#verdict").textContent = earned ? `${verdict}: ${sign}${earned}` : `${verdict}.`;
}

function choose(color) {
  if (chosen !== null || !["guess", "final"].includes(current?.phase)) return;
  send({ type: "guess", round: current.round, color, response_ms: responseMs() });
  chosen = color;
  showChoice();
}

for (const button of choices) button.onclick = () => choose(button.value);
for (const button of all("#shapes button")) button.onclick = () => send({ type: "attend", shape: button.value });
$("#next").onclick = () => send({ type: "next", round: current.round });

addEventListener("keydown", (event) => {
  if (event.repeat || isTooSoon()) return;
  if (event.ctrlKey || event.metaKey || event.altKey || $("#leaving").open) return;
  const color = { r: "red", b: "blue" }[event.key.toLowerCase()];
  if (color) choose(color);
});
