// Answering one text of the labelling queue without leaving the keyboard.

import { all, narrow, on, one } from "./app.js";

const labelOf = (item) => one("input", item).value;
const plain = (text) => text.trim().toLowerCase();

/** Narrow the list to what was typed. Only a label that was typed in full is `exact`. */
function matches(search) {
  const found = narrow(all("#label-list label"), search.value, labelOf);
  return { best: found[0], exact: found.find((item) => plain(labelOf(item)) === plain(search.value)) };
}

function type(search, text) {
  search.value = text;
  search.dispatchEvent(new Event("input", { bubbles: true }));
  search.focus();
}

// Part of a name chooses nothing: "top up" may be a new label, and not the start of "top up failed".
on("input", "#find-label", (search) => {
  const { exact } = matches(search);
  for (const radio of all("#label-list [type=radio]")) {
    radio.checked = search.value ? radio.closest("label") === exact : radio.defaultChecked;
  }
  one("#new-label").hidden = !search.value.trim() || Boolean(exact);
  one("#new-label b").textContent = search.value;
});

on("keydown", "#question", (form, event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const field = event.target;
  const search = one("#find-label");
  if (event.isComposing) return;
  if (event.key === "Escape") return search ? type(search, "") : one("#skip").click();
  if (event.key === "PageDown" || event.key === "PageUp") {
    event.preventDefault();
    if (!event.repeat) one(event.key === "PageDown" ? "#skip" : "#back")?.click();
  } else if (event.key === "Enter" && (event.repeat || field.matches("input"))) {
    event.preventDefault();
    if (!event.repeat) enter(form, field);
  } else if (step && field.matches("input")) {
    event.preventDefault();
    if (field.closest(".scale")) nextCategory(field, step);
    else nextLabel(field, step);
  }
});

function enter(form, field) {
  if (field.id === "find-label" && field.value.trim() && !one("#label-list [type=radio]:checked")) {
    const { best, exact } = matches(field);
    if (!exact) return best ? type(field, labelOf(best)) : one("#new-label").focus();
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
