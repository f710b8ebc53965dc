// Answering one text of the labelling queue without leaving the keyboard.

import { all, announce, narrow, on, one } from "./app.js";
import { isEdited } from "./edits.js";

const labelOf = (item) => one("input", item).value;
const plain = (text) => text.trim().toLowerCase();

let chosen; // the class that was ticked before anything was typed

/** How many letters must be added, dropped, changed or swapped with their neighbour to turn one word into the other. */
function slips(a, b) {
  const costs = [];
  for (let i = 0; i <= a.length; i++) {
    costs.push([i]);
    for (let j = 1; j <= b.length; j++) {
      const swap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? costs[i - 2][j - 2] + 1 : Infinity;
      costs[i][j] = i ? Math.min(costs[i - 1][j] + 1, costs[i][j - 1] + 1, costs[i - 1][j - 1] + (a[i - 1] !== b[j - 1]), swap) : j;
    }
  }
  return costs[a.length][b.length];
}

/** Narrow the list to what was typed, or else to the label that it is a slip for. One typed in full is `exact`. */
function matches(search) {
  const [items, typed] = [all("#label-list label"), plain(search.value)];
  const found = narrow(items, search.value, labelOf);
  const away = found.length ? [] : items.map((item) => slips(typed, plain(labelOf(item))));
  const fewest = Math.min(...away);
  const best = fewest <= typed.length / 3 ? items[away.indexOf(fewest)] : found[0];
  if (best) best.hidden = false;
  return { best, exact: found.find((item) => plain(labelOf(item)) === typed) };
}

function type(search, text) {
  search.value = text;
  search.dispatchEvent(new Event("input", { bubbles: true }));
  search.focus();
}

// Part of a name chooses nothing: "top up" may be a new label, and not the start of "top up failed".
on("input", "#find-label", (search) => {
  const { exact } = matches(search);
  if (chosen === undefined) chosen = one("#label-list :checked");
  for (const radio of all("#label-list [type=radio]")) {
    radio.checked = search.value ? radio.closest("label") === exact : radio === chosen;
  }
  if (!search.value) chosen = undefined;
  one("#new-label").hidden = !search.value.trim() || Boolean(exact);
  one("#new-label b").textContent = search.value;
});

on("click", "#skip, #back", (button, event) => {
  if (button.dataset.warned || !all("#question input:not([type=hidden])").some(isEdited)) return;
  event.preventDefault();
  button.dataset.warned = "yes";
  announce("Your change is not saved. Press Enter to save it, or do that again to drop it.");
});

on("keydown", "#question", (form, event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const field = event.target;
  const search = one("#find-label");
  if (event.isComposing) return;
  if (event.key === "Escape") return search?.value && type(search, "");
  if (event.key === "PageDown" || event.key === "PageUp") {
    event.preventDefault();
    if (!event.repeat) one(event.key === "PageDown" ? "#skip" : "#back")?.click();
  } else if (event.key === "Enter" && (event.repeat || field.matches("input"))) {
    event.preventDefault();
    if (!event.repeat) enter(form, field, event.shiftKey);
  } else if (step && field.matches("input")) {
    event.preventDefault();
    if (field.closest(".scale")) nextCategory(field, step);
    else nextLabel(field, step);
  }
});

function enter(form, field, addsLabel) {
  if (addsLabel && one("#new-label:not([hidden])")) return form.requestSubmit(one("#new-label"));
  if (field.id === "find-label" && field.value.trim() && !one("#label-list [type=radio]:checked")) {
    const { best, exact } = matches(field);
    if (!exact) return best ? type(field, labelOf(best)) : announce(`No label is like “${field.value}”. Shift+Enter adds it.`);
    one("input", exact).checked = true;
    return type(field, "");
  }
  form.requestSubmit(one("#save"));
}

function nextCategory(field, step) {
  const groups = all(".scale");
  const group = groups[groups.indexOf(field.closest(".scale")) + step];
  if (group) one(":checked", group).focus();
}

function nextLabel(field, step) {
  const boxes = all("#label-list label:not([hidden]) input");
  const single = boxes[0]?.type === "radio";
  const next = boxes[boxes.findIndex((box) => (single ? box.checked : box === field)) + step];
  if (!next) return;
  if (single) next.checked = true;
  else next.focus();
  next.scrollIntoView({ block: "nearest" });
}
