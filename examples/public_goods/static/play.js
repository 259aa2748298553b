import { play } from "../global/lobby.js";

const form = document.querySelector("#game form");
let round = 0;

const send = play((view) => {
  if (view.round !== round) form.reset();
  round = view.round;
});

form.onsubmit = (event) => {
  event.preventDefault();
  send({ type: "contribute", round, amount: form.amount.valueAsNumber });
};
