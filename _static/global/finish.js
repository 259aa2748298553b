const button = document.querySelector("#copy");
button.hidden = !navigator.clipboard; // there is none over plain HTTP, as on a lab network
button.onclick = async () => {
  await navigator.clipboard.writeText(document.querySelector("#completion-code").textContent);
  button.textContent = "Copied";
};
