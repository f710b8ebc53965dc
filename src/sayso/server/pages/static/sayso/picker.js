// A small dialog beside a cell, for choosing one of a list by pointer, by arrows or by typing.

import { all, narrow, on, one } from "./app.js";

const picker = one("#picker");
const search = one("input", picker);
let options = [];
let active;

function activate(option) {
  active = option;
  for (const each of options) each.ariaSelected = String(each === option);
  search.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}

function place(anchor) {
  const cell = anchor.getBoundingClientRect();
  const fitsBelow = cell.bottom + picker.offsetHeight < innerHeight;
  picker.style.top = `${fitsBelow ? cell.bottom + 2 : Math.max(8, cell.top - picker.offsetHeight - 2)}px`;
  picker.style.left = `${Math.max(8, Math.min(cell.left, innerWidth - picker.offsetWidth - 24))}px`;
}

/** Resolve to the value chosen from the list with this id, or to undefined if none was. */
export function pick(anchor, listId, title, current) {
  for (const list of all("[role=listbox]", picker)) list.hidden = list.id !== listId;
  options = all(`#${listId} [role=option]`);
  narrow(options, (search.value = ""), (option) => option.textContent);
  search.setAttribute("aria-controls", listId);
  one("#picker-title").textContent = title;
  picker.showModal();
  place(anchor);
  activate(options.find((option) => option.dataset.value === current) ?? options[0]);
  picker.returnValue = "";
  const chosen = () => document.getElementById(picker.returnValue)?.dataset.value;
  return new Promise((resolve) => picker.addEventListener("close", () => resolve(chosen()), { once: true }));
}

search.addEventListener("input", () => activate(narrow(options, search.value, (option) => option.textContent)[0]));

search.addEventListener("keydown", (event) => {
  const shown = options.filter((option) => !option.hidden);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(step || event.key === "Enter")) return;
  event.preventDefault();
  if (step) activate(shown.at((shown.indexOf(active) + step) % shown.length));
  else if (active) picker.close(active.id);
});

on("click", "#picker [role=option]", (option) => picker.close(option.id));
