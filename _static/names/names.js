import { play } from "../global/lobby.js";
import { $, all, element, responseMs } from "../global/play.js";

const box = $("#name");
let current = null;
let sending = false;
let pasted = false;
let lastEnded;

const send = play((view, isNew) => {
  current = view;
  $("#round").textContent = view.round ? `Round ${view.round}` : "Get ready";
  $("#total").textContent = view.total;
  $("#typing").hidden = view.names.length > 0;
  if (!$("#offered").children.length) $("#offered").append(...view.names.map(offer));
  if (isNew) begin(view);
  showWhetherOpen();
});

// The box empties after each round, so that repeating a name is a choice and not a default. What
// is typed while waiting stays, since a new partner may come in the middle of a word.
function begin(view) {
  $("#hint").textContent = "";
  if (view.history.at(-1)?.[0] !== lastEnded) [box.value, pasted] = ["", false];
  lastEnded = view.history.at(-1)?.[0];
  if (view.phase === "answered") box.value ||= view.name;
  showHistory(view.history);
  if (!$("#leaving").open) (view.names.length ? $("#offered") : box).focus({ preventScroll: true });
}

const isOpen = () => current?.phase === "naming" && !sending;

// The box is never disabled or read-only: either would close a phone's keyboard.
function showWhetherOpen() {
  $("#typing").classList.toggle("idle", !isOpen());
  for (const button of all("#answer button")) button.disabled = !isOpen();
}

async function answer(name) {
  if (!isOpen()) return;
  const { round } = current;
  sending = true;
  showWhetherOpen();
  const hint = await send({ type: "name", round, name, response_ms: responseMs(), pasted });
  sending = false;
  showWhetherOpen();
  if (hint && current.round === round) $("#hint").textContent = hint;
}

function offer(name) {
  return Object.assign(element("button", "name", name), { type: "button", onclick: () => answer(name) });
}

function outcome([, own, partner]) {
  if (!own) return "✗ Too late";
  if (!partner) return "– No reply";
  return own === partner ? "✓ Match" : "✗ No match";
}

function showHistory(history) {
  const rows = history.map((entry) => {
    const [round, own, partner] = entry;
    const row = element("tr", own && own === partner ? "match" : "");
    row.append(element("td", "", round), element("td", "name", own ?? "–"));
    row.append(element("td", "name", partner ?? "–"), element("td", "", outcome(entry)));
    return row;
  });
  $("#history").hidden = !rows.length;
  $("#history tbody").replaceChildren(...rows.reverse());
  if (!rows.length) return;
  const [, own, partner, earned] = history.at(-1);
  $("#result").className = `result ${rows[0].className}`;
  $("#verdict").textContent = `${outcome(history.at(-1))} ${earned}`;
  $("#own-name").textContent = own ?? "–";
  $("#partner-name").textContent = partner ?? "–";
}

$("#answer").onsubmit = (event) => {
  event.preventDefault();
  box.focus();
  answer(box.value);
};
box.onbeforeinput = (event) => {
  if (sending || current.phase === "answered") event.preventDefault();
};
box.onpaste = box.ondrop = () => (pasted = true);
