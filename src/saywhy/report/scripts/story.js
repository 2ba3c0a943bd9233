// A model's story: each paragraph, beside its plot from story.py.

function story({ paragraphs, checked }) {
  const parts = paragraphs.map(([text, plot]) => make("div.part", make("p.text", english(text)), plot && plotted(plot)));
  return make("section.story", parts, !checked && make("p.note", "This text has not passed the check."));
}

function plotted(plot) {
  return make("figure.plot", make("div.head", english(plot.title)), plot.bars ? plotBars(plot) : plotLine(plot));
}

function plotBars({ bars, centred }) {
  const rows = bars.map(([name, words, length]) => {
    const row = make(`li${length < 0 ? ".minus" : ""}`, make("bdi", name), make("span.bar", make("i")), make("b", english(words)));
    return sized(row, Math.abs(length) / 100);
  });
  return make(centred ? "ol" : "ol.unsigned", rows);
}

function plotLine({ title, line, across, up, note }) {
  const drawn = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const canvas = drawn("svg");
  canvas.setAttribute("viewBox", "0 0 100 100");
  canvas.setAttribute("preserveAspectRatio", "none");
  canvas.appendChild(drawn("polyline")).setAttribute("points", line.map(([x, y]) => `${x},${100 - y}`).join(" "));
  const ends = (name, words) => make(`small.${name}`, words.map((one) => make("span", english(one))));
  const area = described(make("div.canvas", canvas), `${title}, from ${across[0]} to ${across[1]}`);
  return [make("div.axes", ends("up", up), area, ends("across", across)), note && make("p.note", english(note))];
}
