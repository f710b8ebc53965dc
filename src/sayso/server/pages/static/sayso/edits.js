// What a person has typed, ticked or opened outlives every redraw of a part of the page.

import { all, one } from "./app.js";

const FIELDS = ":is(input, select, textarea)[name]:not([type=hidden], [type=file])";
const unsent = new Map(); // kept while a field is off the page, since a later redraw may bring it back
let unfolded = [];

const isBox = (field) => field.type === "checkbox" || field.type === "radio";
const stateOf = (field) => (isBox(field) ? field.checked : field.value);

// The forms of a list of members differ only in whom they are about.
function keyOf(field) {
  const about = all("[type=hidden][name=user_name]", field.form ?? field).map((each) => each.value);
  return JSON.stringify([field.form?.getAttribute("action"), about, field.name, isBox(field) && field.value]);
}

export function isEdited(field) {
  if (field.options) return field.selectedIndex > -1 && field.selectedOptions[0] !== (one("[selected]", field) ?? field.options[0]);
  return stateOf(field) !== (isBox(field) ? field.defaultChecked : field.defaultValue);
}

// A redraw that nobody asked for waits for a dialog to close and for typing to end. Its poll asks again.
for (const moment of ["htmx:beforeRequest", "htmx:beforeSwap"]) {
  document.addEventListener(moment, (event) => {
    const { requestConfig, target } = event.detail;
    const isBusy = one("dialog[open]") || one(":is(textarea, input:not([type=checkbox], [type=radio])):focus", target);
    if (!isBusy || !requestConfig.elt.matches('[hx-get=""]')) return;
    if (moment === "htmx:beforeRequest") event.preventDefault();
    else event.detail.shouldSwap = false;
  });
}

// What a form has sent is the server's to show or to clear.
document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr } }) => {
  xhr.sent = new Map([...(elt.elements ?? [elt])].map((field) => [field, stateOf(field)]));
});

document.addEventListener("htmx:beforeSwap", ({ detail: { target, xhr } }) => {
  for (const field of all(FIELDS, target)) {
    const isNews = xhr.sent.has(field) ? xhr.sent.get(field) !== stateOf(field) : isEdited(field);
    if (isNews) unsent.set(keyOf(field), stateOf(field));
    else unsent.delete(keyOf(field));
  }
  unfolded = all("details[open] > summary", target).map((summary) => summary.textContent);
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  for (const field of all(FIELDS, target).filter((each) => unsent.has(keyOf(each)))) {
    const state = unsent.get(keyOf(field));
    if (isBox(field)) field.checked = state;
    else if (!field.options || [...field.options].some((option) => option.value === state)) field.value = state;
  }
  for (const summary of all("details > summary", target)) summary.parentElement.open ||= unfolded.includes(summary.textContent);
});
