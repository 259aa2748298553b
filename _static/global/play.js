// What every game page does. A game supplies render(view), and gets send(command).
//
// In the page, data-phase lists the phases in which an element shows, data-focus names the phase
// in which it takes the focus, and data-countdown marks where the time left is written.

import { connect } from "./connection.js";

export const $ = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

let deadline = null;
let shownAt = 0;

/** Milliseconds since the present phase of the present round appeared. */
export const responseMs = () => Math.round(performance.now() - shownAt);

export function play(render) {
  let shown = null;

  function onView(view) {
    const moment = `${view.phase} ${view.round}`;
    const isNew = moment !== shown;
    shown = moment;
    for (const part of all("[data-phase]")) {
      part.hidden = !part.dataset.phase.split(" ").includes(view.phase);
    }
    showPause(Boolean(view.paused));
    deadline = view.seconds_left == null ? null : performance.now() + view.seconds_left * 1000;
    countDown();
    if (view.phase === "over") return isNew && moveOn();
    render(view, isNew);
    if (isNew) {
      shownAt = performance.now();
      $(`[data-focus="${view.phase}"]`)?.focus();
    }
  }

  function onStatus(status) {
    $("#trouble").hidden = status !== "trouble";
    $("#elsewhere").hidden = status !== "elsewhere";
    if (status !== "connected") deadline = null; // the server's clock may be standing still
  }

  const send = connect($("#play").dataset.socket, { onView, onStatus });
  $("#leave").onclick = () => $("#leaving").showModal();
  $("#leaving").onclose = () => $("#leaving").returnValue === "leave" && send({ type: "leave" });
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  setInterval(countDown, 200);
  return send;
}

// Leaves only once the next page is known to load, so that nobody lands on an error.
async function moveOn() {
  const next = await fetch(location.href).catch(() => null);
  if (next?.ok) location.replace(next.url);
  else setTimeout(moveOn, 1000);
}

let focusedBeforePause = null;

function showPause(paused) {
  if (paused === $("#game").hidden) return;
  if (paused) focusedBeforePause = document.activeElement;
  $("#game").hidden = paused;
  $("#paused").hidden = !paused;
  if (!paused) focusedBeforePause.focus();
}

// A game's keys do nothing while it is out of sight.
addEventListener("keydown", (event) => $("#game").hidden && event.stopImmediatePropagation(), true);

function countDown() {
  const left = deadline === null ? null : Math.ceil(Math.max(deadline - performance.now(), 0) / 1000);
  const text = left === null ? "–" : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  for (const clock of all("[data-countdown]")) {
    if (clock.textContent !== text) clock.textContent = text;
  }
  for (const warning of all("[data-countdown-below]")) {
    warning.hidden = left === null || left > Number(warning.dataset.countdownBelow);
  }
}
