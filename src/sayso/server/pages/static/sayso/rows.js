// Confirming and correcting in the table of texts. The server answers each change with the row as it now is.

import { all, isShortcut, on, one } from "./app.js";
import { pick } from "./picker.js";

let saving = Promise.resolve();
let refusals = 0;
document.addEventListener("htmx:afterRequest", ({ detail }) => (refusals += !detail.successful));

/**
 * Changes go one at a time, each to the row as the last one left it, so that fast typing loses none.
 * After a refusal the row is shown as it really is, and what was typed meanwhile is dropped: it was meant for another.
 */
function change(row, action, valuesFor = () => ({})) {
  const refusedBefore = refusals;
  saving = saving.then(async () => {
    const target = one(`#${row.id}`);
    const hadFocus = target.contains(document.activeElement);
    const send = (method, path, values) =>
      htmx.ajax(method, `${row.dataset.url}/${path}`, { source: target, target, swap: "outerHTML", values }).catch(() => {});
    if (refusals === refusedBefore) {
      await send("POST", action, { names: one("#listing").dataset.names, ...valuesFor(target) });
      if (refusals > refusedBefore) await send("GET", "cells");
    }
    for (const option of all("select.split option", target)) option.selected = option.defaultSelected;
    // htmx gives the focus back by id, but a cleared cell is no longer listed.
    if (hadFocus && document.activeElement === document.body) one(`#${row.id} .cell`).focus();
  }).catch(() => {}); // app.js has told the user
}

const moveTo = (row, split) => change(row, "move", () => ({ split }));

function answer(cell, label, question = cell.dataset.question) {
  change(cell.closest("tr"), "answer", (row) => {
    const shown = all("[data-question]", row).find((each) => each.dataset.question === question);
    return { question, label, ...(shown ? { saw: shown.dataset.confirmed ?? "" } : { unlisted: 1 }) };
  });
}

on("click", "button.cell", async (cell) => {
  const question = cell.dataset.question ?? (await pick(cell, "questions", cell.title));
  const label = question && (await pick(cell, "answers", question, cell.dataset.confirmed ?? cell.dataset.inferred));
  if (label !== undefined) answer(cell, label, question);
});
on("click", "[data-action]", (button) => change(button.closest("tr"), button.dataset.action, (row) => ({ version: row.dataset.version, revision: row.dataset.revision })));
on("change", "select.split", (select) => moveTo(select.closest("tr"), select.value));

on("change", ".pick-row, #pick-all", (box) => {
  if (box.id) all(".pick-row").forEach((each) => (each.checked = box.checked));
  one("#picked-count").textContent = all(".pick-row:checked").length;
});

function move(from, key) {
  const row = from.closest("tr");
  const inRow = all(".cell", row);
  const step = key === "ArrowDown" || key === "ArrowRight" || key === "j" ? 1 : -1;
  const nextRow = step > 0 ? row.nextElementSibling : row.previousElementSibling;
  const place = inRow.indexOf(from);
  const sideways = key === "ArrowLeft" || key === "ArrowRight";
  const listed = row.closest(".listed") && key.startsWith("Arrow");
  if (sideways || (listed && inRow[place + step])) return inRow[place + step];
  const cells = nextRow ? all(".cell", nextRow) : [];
  if (listed) return cells.at(step > 0 ? 0 : -1);
  return row.closest(".listed") ? cells[0] : cells[Math.max(place, 0)];
}

const ROW_KEYS = {
  c: (row) => one("[data-action=confirm]", row)?.click(),
  d: (row) => one(".view-details", row).click(),
  x: (row) => one(".pick-row", row).click(),
  t: (row) => moveTo(row, one("select.split", row)?.value === "test" ? "train" : "test"),
  a: (_, cell) => cell.dataset.inferred && answer(cell, cell.dataset.inferred),
  Delete: (row, cell) => cell.dataset.question && row.dataset.unset && answer(cell, row.dataset.unset),
};
ROW_KEYS.Backspace = ROW_KEYS.Delete;

document.addEventListener("keydown", (event) => {
  if (!isShortcut(event)) return;
  const row = event.target.closest("tr[data-url]");
  if (!row) return event.key === "j" && one(".cell")?.focus();
  if (/^(Arrow.*|j|k)$/.test(event.key)) move(event.target, event.key)?.focus();
  else if (event.key in ROW_KEYS) ROW_KEYS[event.key](row, event.target);
  else return;
  event.preventDefault();
});
