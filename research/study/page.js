const form = document.querySelector("form");
const study = form.dataset.study;
const questions = () => [...form.querySelectorAll(".question")];
const sheet = JSON.parse(localStorage.getItem(study)) ?? {
  study,
  rater: crypto.getRandomValues(new Uint32Array(1))[0].toString(16),
  answers: {},
};

// Each rater has an order of their own, and the same one on coming back.
let state = parseInt(sheet.rater, 16);
const draw = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
for (const parent of [...form.querySelectorAll(".texts"), form]) {
  const left = [...parent.children];
  while (left.length) parent.append(...left.splice(Math.floor(draw() * left.length), 1));
}

function update() {
  const answered = Object.keys(sheet.answers).length;
  document.querySelector("output").value = `${answered} of ${questions().length} answered`;
  localStorage.setItem(study, JSON.stringify(sheet));
}

for (const input of form.elements) input.checked = sheet.answers[input.name] === Number(input.value);
update();

form.addEventListener("change", ({ target }) => {
  sheet.answers[target.name] = Number(target.value);
  update();
});

document.querySelector("#next").addEventListener("click", () => {
  const open = questions().find((question) => !question.querySelector(":checked"));
  open?.scrollIntoView({ block: "center" });
  open?.querySelector("input").focus({ preventScroll: true });
});

document.querySelector("#save").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(sheet)], { type: "application/json" }));
  link.download = `ratings-${sheet.rater}.json`;
  link.click();
});
