// Answering one text of the labelling queue without leaving the keyboard.

import { all, narrow, on, one } from "./app.js";

// Typing narrows a classifier's labels. With one label a text, the best match is chosen as you type.
on("input", "#find-label", (search) => {
  const [best] = narrow(all("#label-list label"), search.value, (label) => one("input", label).value);
  const radios = all("#label-list [type=radio]");
  if (search.value) radios.forEach((radio) => (radio.checked = radio.closest("label") === best));
  one("#new-label").hidden = !search.value.trim();
  one("#new-label b").textContent = search.value;
});

on("keydown", "#question", (form, event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const field = event.target;
  if (event.isComposing || !field.matches("input")) return;
  if (event.key === "Escape") return one("#skip").click();
  if (event.key === "Enter") {
    event.preventDefault();
    if (!event.repeat) enter(form, field);
  } else if (step) {
    event.preventDefault();
    if (field.closest(".scale")) nextCategory(field, step);
    else nextLabel(field, step);
  }
});

function enter(form, field) {
  const typed = field.id === "find-label" && field.value.trim();
  const [best] = typed ? narrow(all("#label-list label"), typed, (label) => one("input", label).value) : [];
  if (typed && !best) return one("#new-label").click();
  if (typed && one("[type=checkbox]", best)) {
    best.click();
    field.value = "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
    return field.focus();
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
