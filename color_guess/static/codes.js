import { now } from "../global/clock.js";
import { chime, play } from "../global/lobby.js";
import { $, all } from "../global/play.js";
import { UNKNOWN, numbers, picture } from "./cells.js";
import { beginDraft, draft, endDraft, press } from "./draft.js";
import { figure, showRanking, showScore } from "./results.js";
import { beginTeam, clearMarks, showTeam, showing } from "./team.js";

const DOUBLE_TAP_MS = 1000;
let current = null;
let sending = false;
let thinkingSince = 0;
let answeredAt = -Infinity;
let clueShownFor = 0;
let clueTimer = null;

const send = play((view, isNew) => {
  current = view;
  $("#round").textContent = view.round;
  $("#total").textContent = figure(view.total);
  for (const amount of all("#earned")) amount.textContent = view.earned;
  if (isNew) begin(view);
  if (view.phase === "clue") showClue(view);
  if (view.phase === "play") {
    showTeam(view);
    showStanding();
  }
});

function begin(view) {
  removeClue();
  if (view.phase === "clue" && document.hidden) chime();
  if (view.phase === "score") showScore(view);
  if (view.phase === "ranking") showRanking(view);
  if (view.phase !== "play") return endDraft();
  thinkingSince = now();
  $("#hint").textContent = "";
  beginTeam(view);
  beginDraft(view, showStanding);
}

// The server stops sending the clue once told that it is on screen. This page's own timer takes
// it away, so that losing the connection does not prolong it, but stands still during a pause.
function showClue({ clue, round, seconds_left, paused }) {
  clearTimeout(clueTimer);
  if (paused) return;
  clueTimer = setTimeout(removeClue, seconds_left * 1000);
  if (!clue || clueShownFor === round || document.hidden) return;
  clueShownFor = round;
  $("#clue").append(numbers(clue.length), picture(clue));
  $("#clue-gone").hidden = true;
  send({ type: "seen", game: round });
}

function removeClue() {
  clearTimeout(clueTimer);
  $("#clue").replaceChildren();
  $("#clue-gone").hidden = false;
}

function showStanding() {
  const { code } = current;
  const missing = [...draft()].filter((color) => color === UNKNOWN).length;
  const unsent = draft() !== code;
  all("#own .cell").forEach((cell, at) => cell.classList.toggle("changed", !!code && draft()[at] !== code[at]));
  $("#standing").textContent = sending ? "Sending…" : unsent ? "Not sent yet" : "✓ Sent";
  $("#standing").className = unsent && code ? "pending" : "";
  $("#unsent").hidden = !unsent;
  $("#unsent .stay")?.toggleAttribute("hidden", !!code);
  $("#send").disabled = sending || missing > 0;
  $("#advice").textContent = missing
    ? `Colour ${missing === draft().length ? "every position" : `${missing} more`}, then send to see your team.`
    : !code
      ? "Send it to see your team's codes."
      : unsent
        ? "Changes count only once you send them."
        : "Your team can see this code.";
}

async function propose() {
  const isEcho = draft() === current.code && now() - answeredAt < DOUBLE_TAP_MS;
  if ($("#send").disabled || isEcho) return;
  const { round: game, sent } = current;
  const at = now();
  const proposal = { game, number: sent + 1, code: draft(), showing: showing() };
  sending = true;
  $("#hint").textContent = "";
  clearMarks();
  showStanding();
  const hint = await send({ type: "propose", ...proposal, response_ms: Math.round(at - thinkingSince) });
  [sending, answeredAt] = [false, now()];
  if (current.phase !== "play") return;
  if (current.round === game) {
    if (hint === null) thinkingSince = at;
    $("#hint").textContent = hint ?? "";
  }
  showStanding();
}

$("#send").onclick = propose;
addEventListener("keydown", (event) => {
  if (current?.phase !== "play" || $("#leaving").open) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && !document.activeElement.matches("summary, #leave")) {
    event.preventDefault();
    propose();
  } else if (press(event.key)) event.preventDefault();
});
