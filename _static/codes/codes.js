import { chime, play } from "../global/lobby.js";
import { $, all } from "../global/play.js";
import { UNKNOWN, numbers, picture } from "./cells.js";
import { beginDraft, draft, endDraft, press } from "./draft.js";
import { figure, showRanking, showScore } from "./results.js";
import { beginTeam, clearMarks, showTeam, showing } from "./team.js";

let current = null;
let sending = false;
let thinkingSince = 0;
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
  thinkingSince = performance.now();
  $("#hint").textContent = "";
  beginTeam(view);
  beginDraft(view, showStanding);
}

// The server stops sending the clue once told that it is on screen. This page's own timer takes
// it away, so that losing the connection does not prolong it.
function showClue({ clue, round, seconds_left }) {
  if (!clue || clueShownFor === round || document.hidden) return;
  clueShownFor = round;
  $("#clue").append(numbers(clue.length), picture(clue));
  $("#clue-gone").hidden = true;
  clueTimer = setTimeout(removeClue, seconds_left * 1000);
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
  if ($("#send").disabled) return;
  const { round: game, sent } = current;
  const at = performance.now();
  const proposal = { game, number: sent + 1, code: draft(), showing: showing() };
  sending = true;
  $("#hint").textContent = "";
  clearMarks();
  showStanding();
  const hint = await send({ type: "propose", ...proposal, response_ms: Math.round(at - thinkingSince) });
  sending = false;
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
    if (!event.repeat) propose();
  } else if (press(event.key)) event.preventDefault();
});
