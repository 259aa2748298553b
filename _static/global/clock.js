// The page's own clock, which stands still during a pause, and the countdown.
//
// In the page, data-countdown marks where the time left is written, and data-countdown-below
// marks a warning that shows in the last so many seconds.

let pausedAt = null;
let pausedFor = 0;
let msLeft = () => null;

/** Milliseconds for which the game has been in sight. */
export const now = () => (pausedAt ?? performance.now()) - pausedFor;

export function setClock({ paused, clock_stopped, seconds_left }) {
  if (paused) pausedAt ??= performance.now();
  else if (pausedAt !== null) [pausedFor, pausedAt] = [pausedFor + performance.now() - pausedAt, null];
  const deadline = now() + seconds_left * 1000;
  if (seconds_left == null) forgetDeadline();
  else msLeft = () => (clock_stopped ? seconds_left * 1000 : deadline - now());
  countDown();
}

export function forgetDeadline() {
  msLeft = () => null;
}

function countDown() {
  const left = msLeft() === null ? null : Math.ceil(Math.max(msLeft(), 0) / 1000);
  const text = left === null ? "–" : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  for (const clock of document.querySelectorAll("[data-countdown]")) {
    if (clock.textContent !== text) clock.textContent = text;
  }
  for (const warning of document.querySelectorAll("[data-countdown-below]")) {
    warning.hidden = left === null || left > Number(warning.dataset.countdownBelow);
  }
}

setInterval(countDown, 200);
