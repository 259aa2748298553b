import { play } from "../global/lobby.js";
import { $, all, element, responseMs } from "../global/play.js";
import { isTooSoon } from "../global/presses.js";

// A gap this long between keys ends a word. With a new round open, a shorter one does.
const WORD_GAP_MS = { result: 1500, naming: 600 };
const CAPITALISED = /^\P{sc=Geor}/u; // Georgian has capitals only for whole words
const CUT_OFF = "Time ran out while you were typing. Please start the name afresh.";
const NOT_YET = "Not sent yet. Send it once the next round has begun.";
const SEND_NOW = "Not sent yet. You can send it now.";

const box = $("#name");
let current = null;
let sending = false;
let pasted = false;
let lastEnded;
let typedAt = 0;
let cutOff = false; // by the end of a round, in the middle of a word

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
  const [ended, own] = view.history.at(-1) ?? [];
  if (ended !== lastEnded) [cutOff, box.value, pasted] = [!own && box.value !== "", "", false];
  lastEnded = ended;
  const wasEarly = $("#hint").textContent === NOT_YET && box.value !== "";
  $("#hint").textContent = cutOff ? CUT_OFF : wasEarly ? SEND_NOW : "";
  if (view.phase === "answered") box.value ||= spelt(view.name);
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
  return Object.assign(nameIn("button", name), { type: "button", onclick: () => answer(name) });
}

// The server spells out only the names that need more than a capital first letter.
function spelt(name) {
  if (!name) return "–";
  return new Map(Object.entries(current.spellings)).get(name) ?? name.replace(CAPITALISED, (first) => first.toUpperCase());
}

const nameIn = (tag, name) => Object.assign(element(tag, "name", spelt(name)), { translate: false });

function outcome([, own, partner]) {
  if (!own) return "✗ Too late";
  if (!partner) return "– No reply";
  return own === partner ? "✓ Match" : "✗ No match";
}

function showHistory(history) {
  const rows = history.map((entry) => {
    const [round, own, partner] = entry;
    const row = element("tr", own && own === partner ? "match" : "");
    row.append(element("td", "", round), nameIn("td", own), nameIn("td", partner), element("td", "", outcome(entry)));
    return row;
  });
  $("#history").hidden = !rows.length;
  $("#history tbody").replaceChildren(...rows.reverse());
  if (!rows.length) return;
  const [, own, partner, earned] = history.at(-1);
  $("#result").className = `result ${rows[0].className}`;
  $("#verdict").textContent = `${outcome(history.at(-1))} ${earned}`;
  $("#own-name").textContent = spelt(own);
  $("#partner-name").textContent = spelt(partner);
}

function submit(event) {
  event.preventDefault();
  box.focus();
  if (sending || current.phase === "answered") return;
  if (cutOff) cutOff = false;
  else if (isOpen() && !isTooSoon()) answer(box.value);
  else if (box.value) $("#hint").textContent = isOpen() ? SEND_NOW : NOT_YET;
}

$("#answer").onsubmit = submit;
// A browser ignores Enter while the form's button is disabled.
box.onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing && $("#send").disabled) submit(event);
};
// The rest of a word that was cut off is not the start of the next answer. It is cleared after
// each key, as a phone's keyboard cannot be refused one.
box.oninput = () => {
  cutOff &&= performance.now() - typedAt < WORD_GAP_MS[current.phase];
  typedAt = performance.now();
  if (cutOff) box.value = "";
  else $("#hint").textContent = "";
};
box.onbeforeinput = (event) => {
  if (sending || current.phase === "answered") event.preventDefault();
};
box.onpaste = box.ondrop = () => (pasted = true);

// A picture that failed to load, as during a restart, is asked for again.
const face = $(".face");
face.onerror = () => setTimeout(() => (face.src = face.getAttribute("src")), 1000);
if (face.complete && !face.naturalWidth) face.onerror();
