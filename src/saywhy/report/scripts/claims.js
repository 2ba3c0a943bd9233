// Lights up the words and the reason of the claims that are pointed at. The page is whole without it.

const numbersOf = (node) => node?.dataset.claims.match(/\d+/g) ?? [];

function light({ target }) {
  for (const node of document.querySelectorAll(".lit")) node.classList.remove("lit");
  for (const number of numbersOf(target.closest("[data-claims]"))) {
    const own = target.closest("article").querySelectorAll(`[data-claims~="${number}"]`);
    for (const node of own) node.classList.add("lit");
  }
}

for (const event of ["pointerover", "focusin"]) document.body.addEventListener(event, light);
