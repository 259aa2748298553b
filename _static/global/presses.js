// No press counts for a screen that has only just appeared: it was meant for the one before.

const READING_MS = 250; // nobody takes in a screen and answers it sooner
const DOUBLE_CLICK_MS = 500;
let appearedAt = 0;
let clickedAt = -Infinity;
let timer = null;

export const isTooSoon = () => performance.now() - appearedAt < READING_MS;

/** Keeps the pointer off the screen for that long, and for the rest of any double click. */
export function letItBeSeen(screen) {
  appearedAt = performance.now();
  screen.classList.add("too-soon");
  clearTimeout(timer);
  const wait = Math.max(READING_MS, clickedAt + DOUBLE_CLICK_MS - appearedAt);
  timer = setTimeout(() => screen.classList.remove("too-soon"), wait);
}

// A text box is left to its game, which can say why nothing was sent.
function guardKeys(event) {
  const presses = ["Enter", " "].includes(event.key) && !event.target.matches("input");
  if (!presses || !(event.repeat || isTooSoon())) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("keydown", guardKeys, true);
addEventListener("pointerup", () => (clickedAt = performance.now()), true);
