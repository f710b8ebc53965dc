// Shows the texts behind a number. They are unpacked at the first need, so that a large page opens at once.

const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);
const dialog = byId("texts");
let unpacking;
let data;
let selected;
let matching = [];

async function unpack() {
  const binary = atob(byId("texts-data").textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function item([position, start = 0, end = 0]) {
  const [text, facts] = data.texts[position];
  const characters = Array.from(text); // offsets count code points
  const piece = (from, to) => characters.slice(from, to).join("");
  const marked = end > start ? element("mark", "", piece(start, end)) : "";
  return element("li", "", element("p", "quoted", piece(0, start), marked, piece(end)), element("p", "note", facts));
}

function showMore() {
  const list = byId("texts-list");
  list.append(...matching.slice(list.children.length, list.children.length + PAGE_SIZE).map(item));
  byId("texts-more").hidden = list.children.length >= matching.length;
}

function search() {
  const words = byId("texts-search").value.trim().toLowerCase();
  matching = selected.items.filter(([position]) => data.texts[position][0].toLowerCase().includes(words));
  const all = `${selected.count.toLocaleString("en")} ${selected.count === 1 ? "text" : "texts"}`;
  const shown = matching.length < selected.count ? `${matching.length.toLocaleString("en")} of ${all}` : all;
  const isWhole = selected.items.length === selected.count;
  byId("texts-count").textContent = isWhole ? shown : `${shown}. The rest were left out of this page.`;
  byId("texts-list").replaceChildren();
  showMore();
}

async function open(number) {
  data = await (unpacking ??= unpack());
  selected = data.lists[number];
  byId("texts-title").textContent = selected.title;
  byId("texts-search").value = "";
  search();
  dialog.showModal();
  dialog.scrollTop = 0;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const number = link?.getAttribute("href").match(/^#texts-(\d+)$/)?.[1];
  if (number !== undefined) {
    event.preventDefault();
    open(number);
  } else if (event.target === dialog && event.clientX < dialog.getBoundingClientRect().left) {
    dialog.close();
  }
});
byId("texts-more").addEventListener("click", showMore);
byId("texts-search").addEventListener("input", search);
