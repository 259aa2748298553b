// The lobby of the network games. A game's module uses this play() in place of the plain one.

import { $, all, play as playPlain } from "./play.js";

const title = document.title;
let audio = null;

// Browsers may hold sound back until the page is touched, so every touch tries again.
function wakeAudio() {
  audio ??= new AudioContext();
  audio.resume();
}

export function chime() {
  wakeAudio();
  if (audio.state !== "running" && !navigator.userActivation?.hasBeenActive) return;
  [660, 880, 660, 880].forEach((frequency, note) => {
    const start = audio.currentTime + note * 0.22;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  });
}

export function play(render) {
  let wasInLobby = false;
  const send = playPlain((view, isNew, resumed) => {
    const inLobby = "tenths_full" in view;
    document.title = view.phase === "called" ? `Ready? Please confirm · ${title}` : title;
    const isCalled = view.phase === "called" && (isNew || resumed);
    if (isCalled || (document.hidden && (resumed || (wasInLobby && !inLobby)))) chime();
    wasInLobby = inLobby;
    if (inLobby) $("#lobby-progress").value = view.tenths_full;
    else if (view.phase !== "loading") render(view, isNew);
  });
  for (const button of all(".ready")) button.onclick = () => send({ type: "ready" });
  for (const touch of ["pointerup", "keyup"]) addEventListener(touch, wakeAudio, { once: true });
  $("#try-sound").onclick = chime;
  return send;
}
