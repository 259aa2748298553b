// Asks the server for the session's state every two seconds, and sends the experimenter's orders.

import { drawChart, drawNetwork, html } from "./charts.js";

const $ = (selector) => document.querySelector(selector);
const base = $("#monitor").dataset.base;
const choiceKey = `outcomes ${base}`;
let asked = 0;
let listed = "";

const CONFIRM = {
  end: "End the session for everyone? All who are still there keep their fee and earnings. This cannot be undone.",
  remove: "Remove this participant? They keep what they have earned, and cannot rejoin.",
};
const MARKS = {
  rehearsal: "Rehearsal: scripted players, not people",
  demo: "Demo: not research data",
  pilot: "Pilot: kept out of the study's analysis",
};

async function ask(path, options) {
  const response = await fetch(`${base}/${path}`, options);
  if (response.redirected) location.assign(response.url); // the login has ended
  return response.json();
}

async function refresh() {
  const query = new URLSearchParams({ search: $("#search").value });
  if (localStorage[choiceKey]) query.set("outcomes", localStorage[choiceKey]);
  const turn = ++asked;
  try {
    const state = await ask(`state?${query}`);
    if (turn === asked) show(state);
    $("#stale").hidden = true;
  } catch {
    $("#stale").hidden = false;
  }
}

async function act(action, person = "") {
  if (CONFIRM[action] && !confirm(CONFIRM[action])) return;
  const body = new FormData($("#orders"));
  body.set("action", action);
  body.set("person", person);
  try {
    say("#answer", (await ask("act", { method: "POST", body: new URLSearchParams(body) })).refused);
  } catch {
    say("#answer", "That may not have reached the server. Check below, and try again.");
  }
  refresh();
}

function say(selector, text) {
  Object.assign($(selector), { textContent: text ?? "", hidden: !text });
}

function tile(label, value, attention = false) {
  return html("div", { className: `tile ${attention ? "attention" : ""}` }, html("b", {}, value), label);
}

function show(state) {
  const { lobby, outcomes } = state;
  const status = state.closed ? "The session has ended" : state.paused && "Paused: every clock is stopped";
  const deviation = state.deviation && `Deviation: ${state.deviation}`;
  say("#marks", [status, MARKS[state.source], deviation].filter(Boolean).join(" · "));
  say("#faults", state.faults.length ? `Stopped by an error. ${state.faults.join("; ")}` : "");
  $("[value=start]").hidden = !lobby;
  $("[value=pause]").hidden = state.paused;
  $("[value=resume]").hidden = !state.paused;
  for (const button of $("#orders").querySelectorAll("button")) button.disabled = state.closed;

  $("#stages").replaceChildren(...Object.entries(state.stages).map(([stage, n]) => tile(stage, n)));
  $("#figures").replaceChildren(
    tile("Places used", `${state.places_taken} / ${state.places}`),
    ...(lobby ? [tile(lobby.ready ? `In the lobby, ${lobby.ready} ready` : "In the lobby", `${lobby.here} / ${lobby.needed}`)] : []),
    tile("Games running", state.games),
    tile("Connected", state.connected),
    tile("Stalled", state.stalled, state.stalled > 0),
    tile("Moves by bots", state.bot_share === null ? "–" : `${Math.round(state.bot_share * 100)}%`),
    tile("Owed so far", state.owed),
  );
  say("#outcomes", Object.entries(outcomes).map(([name, n]) => `${n} ${name.replace("_", " ")}`).join(" · "));
  showScience(state.science);
  showPeople(state);
}

function showScience(science) {
  $("#show-outcomes").checked = science !== null;
  say("#bands", science ? science.note : "Outcomes are hidden, so that you stay blind to them.");
  $("#charts").replaceChildren(
    ...(science?.charts ?? []).map((chart) => drawChart(chart, science.bands[chart.band])),
    ...(science?.networks ?? []).flatMap((network) => [drawChart(network.shares, undefined, true), drawNetwork(network)]),
  );
}

function showPeople({ people, matching }) {
  say("#more", matching > people.length ? `The first ${people.length} of ${matching}, stalled first.` : "");
  // Rows are rebuilt only when their order changes, so that a button stays under the pointer.
  const order = people.map((person) => person.code).join();
  if (order !== listed) $("#people").replaceChildren(...people.map(newRow));
  listed = order;
  people.forEach((person, n) => {
    const row = $("#people").children[n];
    const status = person.trouble ?? person.outcome?.replace("_", " ") ?? "";
    const quiet = person.outcome ? "" : `${person.quiet} s ago`;
    const name = `${person.code} ${person.label}`;
    [name, person.stage, person.group ?? "", status, quiet, person.earned].forEach((text, cell) => {
      row.cells[cell].textContent = text;
    });
    row.className = person.trouble ? "attention" : "";
    row.querySelector("button").hidden = person.outcome !== null;
  });
}

function newRow({ code }) {
  const remove = html("button", { className: "btn btn-sm btn-outline-secondary py-0", onclick: () => act("remove", code) }, "Remove");
  return html("tr", {}, ...Array.from({ length: 6 }, () => html("td", {})), html("td", {}, remove));
}

$("#orders").onsubmit = (event) => {
  event.preventDefault();
  act(event.submitter.value);
};
$("#show-outcomes").onchange = (event) => {
  localStorage[choiceKey] = event.target.checked ? "show" : "hide";
  refresh();
};
$("#search").oninput = refresh;

for (;;) {
  if (!document.hidden) await refresh();
  await new Promise((resume) => setTimeout(resume, 2000));
}
