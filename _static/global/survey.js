const form = document.querySelector("form");
form.addEventListener("paste", () => (form.pasted.value = "yes"));
