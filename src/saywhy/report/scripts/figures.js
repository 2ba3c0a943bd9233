// A case's figures, from the rows of charts.py and the pictures of memory.py.

function chart(one) {
  const sides = shared[one.sides];
  const rows = one.bars.map(([column, value, length, part, standing]) => {
    const [label, ...spread] = shared[column];
    const name = make("span.name", make("bdi", label), " ", make("bdi.value", shared[value]));
    return weighed(name, length, part, sides, beside(standing, ...spread));
  });
  const isCompared = one.bars.some((row) => row.at(-1) !== null);
  const head = make("div.head", make("span", "Factor"), ways(sides), make("span", isCompared && "Among other cases"));
  return make("figure.chart", head, make("ol", rows), key(rows));
}

function sequence(one) {
  if (!one.segments.length) return null;
  const sides = shared[one.sides];
  const rows = one.segments.map(([text, length, part]) => weighed(make("bdi", shared[text]), length, part, sides));
  rows[one.strongest]?.classList.add("strongest");
  const head = make("div.head", make("bdi", shared[one.query] ?? "The sequence"), ways(sides));
  const shades = make("span", "Weight: slight", make("i.shades"), "strong");
  const repeats = one.repeats && make("span", "Repeats show their weight together");
  return make(`figure.sequence${sides[0] ? "" : ".unsigned"}`, head, make("ol", rows), key(rows, shades, repeats));
}

function ways([minus, plus]) {
  return make("span.sides", make("span.minus", minus && ["←\u00a0", english(minus)]), make("span", english(plus), "\u00a0→"));
}

/** A row with a bar, whose `length` is from -100 to 100. */
function weighed(name, length, part, sides, ...more) {
  const words = length ? `${sides[+(length > 0)]}, ${Math.abs(length)}% of a full bar` : "almost no effect";
  const bar = described(make("span.bar", make("i")), words);
  const row = make(`li.${shared[part]}.${length < 0 ? "minus" : length ? "plus" : "idle"}`, name, bar, more);
  return sized(row, Math.abs(length) / 100);
}

const PARTS = { untold: "Pale: not given as a reason", uncertain: "Striped: a second check did not confirm it" };

function key(rows, ...more) {
  const drawn = Object.keys(PARTS).filter((part) => rows.some((row) => row.matches(`.${part}:not(.idle)`)));
  return make("figcaption", more, drawn.map((part) => make(`span.${part}`, make("i.swatch"), PARTS[part])));
}

/** A value against the background. A saved record has no histogram, only the percentile. */
function beside(standing, counts, low = "lowest", high = "highest") {
  if (standing === null) return make("span.spread");
  if (!Array.isArray(standing)) {
    const [size, words] = shared[standing];
    return make("span.spread", sized(make("span.share"), size / 100), make("small", `${words} have this`));
  }
  const [percentile, place] = standing;
  const tallest = Math.max(...counts);
  const bins = counts.map((count) => sized(make("i"), count / tallest));
  const histogram = sized(make("span.histogram", bins), place / 100);
  described(histogram, `higher than about ${percentile}% of cases`);
  return make("span.spread", histogram, make("small", make("span", english(low)), make("span", english(high))));
}

function memory([cells, writes, reads]) {
  const picture = (kind, title, rows) => {
    const lines = shared[rows].flatMap(([label, digits]) => [
      make("small", english(label)),
      make("span.cells", [...digits].map((digit) => sized(make("i"), digit / 9))),
    ]);
    const grid = described(make(`div.${kind}`, lines), `${title}, over ${number(cells)} memory cells`);
    return [make("div.head", title), grid];
  };
  return make(
    "figure.memory",
    picture("writes", "What the network wrote to its memory", writes),
    picture("reads", "What it read back to answer", reads),
    make("p.note", `Left to right: the ${number(cells)} cells in use. A stronger colour is a larger weight.`),
  );
}
