// What every game page does. A game supplies render(view), and gets send(command).
//
// In the page, data-phase lists the phases in which an element shows, data-focus names the phase
// in which it takes the focus, and data-show names the part of the view that is its text.

import { forgetDeadline, now, setClock } from "./clock.js";
import { connect } from "./connection.js";
import { letItBeSeen } from "./presses.js";

export const $ = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

let shownAt = 0;

/** Milliseconds since the present phase of the present round appeared. */
export const responseMs = () => Math.round(now() - shownAt);

export function play(render) {
  let shown = null;
  const held = []; // commands that a pause overtook

  function onView(view) {
    const moment = `${view.phase} ${view.round}`;
    const isNew = moment !== shown;
    const resumed = $("#game").hidden && !view.paused;
    shown = moment;
    for (const part of all("[data-phase]")) {
      part.hidden = !part.dataset.phase.split(" ").includes(view.phase);
    }
    for (const part of all("[data-show]")) {
      part.textContent = [view[part.dataset.show] ?? "–"].flat().join(", ");
    }
    showPause(Boolean(view.paused));
    setClock(view);
    if (view.phase === "over") return isNew && moveOn();
    render(view, isNew, resumed);
    if (isNew) {
      shownAt = now();
      $(`[data-focus="${view.phase}"]`)?.focus();
    }
    if (isNew || resumed) letItBeSeen($("#game"));
    if (resumed) for (const again of held.splice(0)) again();
  }

  function onStatus(status) {
    $("#trouble").hidden = status !== "trouble";
    $("#elsewhere").hidden = status !== "elsewhere";
    if (status !== "connected") forgetDeadline(); // the server's clock may be standing still
  }

  const sendOnce = connect($("#play").dataset.socket, { onView, onStatus });

  async function send(command) {
    const hint = await sendOnce(command);
    if (hint === null || !$("#game").hidden) return hint;
    await new Promise((again) => held.push(again));
    return send(command);
  }

  $("#leave").onclick = () => $("#leaving").showModal();
  $("#leaving").onclose = () => $("#leaving").returnValue === "leave" && send({ type: "leave" });
  addEventListener("pageshow", (event) => event.persisted && location.reload());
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
