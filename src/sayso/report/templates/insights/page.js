// Shows the texts behind a number. They are unpacked at the first need, so that a large page opens at once.

const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);
const dialog = byId("texts");
let unpacking;
let data;
let selected = [];
let matching = [];

async function unpack() {
  const binary = atob(byId("texts-data").textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// The same rule as Corpus.text_mask. A phrase comes with its answers listed, and a theme with its texts.
function select(wanted) {
  const { texts, answers } = data;
  const listed = wanted.texts && new Set(wanted.texts);
  const inPlace = (text) =>
    texts.counted[text] &&
    (!listed || listed.has(text)) &&
    (wanted.segment === null || texts.segment[text] === wanted.segment) &&
    texts.segment[text] !== wanted.not_segment &&
    (!wanted.days || (texts.day[text] >= wanted.days[0] && texts.day[text] <= wanted.days[1])) &&
    (!wanted.rated || texts.rating[text] !== null);
  if (!wanted.labels) return texts.text.map((_, text) => ({ text, answers: [] })).filter(({ text }) => inPlace(text));

  const labels = new Set(wanted.labels);
  const found = new Map();
  for (const answer of wanted.answers ?? answers.text.keys()) {
    const text = answers.text[answer];
    const onTopic = wanted.topic === null || answers.topic[answer] === wanted.topic;
    if (onTopic && labels.has(answers.label[answer]) && inPlace(text)) {
      found.set(text, [...(found.get(text) ?? []), answer]);
    }
  }
  return Array.from(found, ([text, answers]) => ({ text, answers }));
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function highlighted(text, spans) {
  const characters = Array.from(text); // offsets count code points
  const piece = (start, end) => characters.slice(start, end).join("");
  const pieces = [];
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    pieces.push(piece(done, start), element("mark", "", piece(Math.max(start, done), end)));
    done = end;
  }
  return element("p", "quoted", ...pieces, piece(done));
}

function answerTag(answer) {
  const { topic, label, confidence, confirmed } = data.answers;
  const name = [data.categories[topic[answer]], data.labels[label[answer]]].filter(Boolean).join(": ");
  const source = confirmed[answer] ? "a person's label" : `confidence ${confidence[answer].toFixed(2)}`;
  const words = data.has_confidence ? `${name} · ${source}` : name;
  return element("span", `tag ${data.tones[label[answer]]}`, words);
}

function item({ text, answers }) {
  const { texts } = data;
  const rating = texts.rating[text] === null ? "" : `rated ${texts.rating[text]}`;
  const facts = [`Row ${texts.row[text]}`, texts.day[text], data.segments[texts.segment[text]], rating];
  const quoted = highlighted(texts.text[text], answers.flatMap((answer) => data.answers.spans[answer]));
  const note = element("p", "note", ...answers.map(answerTag), facts.filter(Boolean).join(" · "));
  return element("li", "", quoted, note);
}

function showMore() {
  const list = byId("texts-list");
  list.append(...matching.slice(list.children.length, list.children.length + PAGE_SIZE).map(item));
  byId("texts-more").hidden = list.children.length >= matching.length;
}

function search() {
  const words = byId("texts-search").value.trim().toLowerCase();
  matching = words ? selected.filter(({ text }) => data.texts.text[text].toLowerCase().includes(words)) : selected;
  const all = `${selected.length.toLocaleString("en")} ${selected.length === 1 ? "text" : "texts"}`;
  byId("texts-count").textContent = words ? `${matching.length.toLocaleString("en")} of ${all}` : all;
  byId("texts-list").replaceChildren();
  showMore();
}

async function open(number) {
  data = await (unpacking ??= unpack());
  const wanted = data.selections[number];
  const { day } = data.texts;
  selected = select(wanted).sort((a, b) => (day[b.text] > day[a.text]) - (day[b.text] < day[a.text]));
  byId("texts-title").textContent = wanted.title;
  byId("texts-search").value = "";
  search();
  dialog.showModal();
  dialog.scrollTop = 0;
}

// A chart is kept as SVG, and saved as PNG, which every slide and mail program takes.
async function savePicture(link) {
  const image = Object.assign(new Image(), { src: link.href });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const download = link.download.replace(".svg", ".png");
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download }).click();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const number = link?.getAttribute("href").match(/^#texts-(\d+)$/)?.[1];
  if (number !== undefined) {
    event.preventDefault();
    open(number);
  } else if (link?.classList.contains("save")) {
    event.preventDefault();
    savePicture(link);
  } else if (event.target === dialog && event.clientX < dialog.getBoundingClientRect().left) {
    dialog.close();
  }
});
byId("texts-more").addEventListener("click", showMore);
byId("texts-search").addEventListener("input", search);
