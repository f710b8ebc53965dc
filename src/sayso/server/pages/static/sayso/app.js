// Behaviour that every page shares. Markup asks for it with data attributes, since inline scripts are not allowed.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Handle an event on any element that matches, also one that htmx swaps in later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Whether a key press is free to be a shortcut: it is not typing, and no dialog is waiting. */
export function isShortcut(event) {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  return !(typing || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || one("dialog[open]"));
}

/** Show the elements whose text holds what was typed, and return them with any exact match first. */
export function narrow(elements, typed, textOf) {
  const plain = (text) => text.toLowerCase().replace(/[\s_]+/g, " ").trim();
  const wanted = plain(typed);
  for (const element of elements) element.hidden = !plain(textOf(element)).includes(wanted);
  const isExact = (element) => plain(textOf(element)) === wanted;
  return elements.filter((element) => !element.hidden).sort((a, b) => isExact(b) - isExact(a));
}

export function announce(message) {
  const toast = one("#toast");
  // Shown anew, it lies above any open dialog.
  toast.hidePopover();
  toast.showPopover();
  toast.textContent = message;
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => toast.hidePopover(), 3000 + 50 * message.length);
}

/** Resolve to whether the user agreed to what the element's data-confirm asks. */
function agrees(element) {
  const dialog = one("#confirm");
  one("p", dialog).textContent = element.dataset.confirm;
  one("[value=yes]", dialog).textContent = element.dataset.verb ?? "Delete";
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

on("click", "button[data-confirm]", async (button, event) => {
  event.preventDefault();
  if (button.form.reportValidity() && (await agrees(button))) button.form.requestSubmit(button);
});

on("click", "[data-open]", (button) => one(button.dataset.open).showModal());
on("click", "[data-close]", (button) => button.closest("dialog").close());

// A press on the backdrop lands on the dialog itself, as its content fills it.
on("mousedown", "dialog", (dialog, event) => event.target === dialog && dialog.close());

on("click", "[data-copy]", async (button) => {
  const source = one(button.dataset.copy);
  getSelection().selectAllChildren(source);
  // Browsers offer the clipboard only over HTTPS and on loopback.
  await navigator.clipboard?.writeText(source.textContent);
  announce(navigator.clipboard ? "Copied." : "Selected: press Ctrl+C to copy.");
});

// Links to the texts behind a number open over the page, so that the reader keeps their place.
on("click", "[data-in-layer] a", (link, event) => {
  const address = link.getAttribute("href");
  if (event.ctrlKey || event.metaKey || !address.startsWith(link.closest("[data-in-layer]").dataset.inLayer)) return;
  event.preventDefault();
  htmx.ajax("GET", address, "#layer");
});

on("change", "[data-submit]", (field) => field.form.requestSubmit());

on("keydown", "textarea", (field, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.form.requestSubmit();
});

// An answer is shown only beside the question that it answers.
on("input", "[data-answered-in]", (form) => {
  htmx.trigger(form, "htmx:abort");
  one(form.dataset.answeredIn).replaceChildren();
});
on("htmx:beforeRequest", "[data-answered-in]", (form) => one(form.dataset.answeredIn).replaceChildren());

// A form that takes a while says so, and cannot be sent twice.
on("submit", "form[data-busy]", (form, event) => {
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  if (form.dataset.busy) announce(form.dataset.busy);
});
addEventListener("pageshow", () => all("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

document.addEventListener("keydown", (event) => {
  const target = isShortcut(event) && one(`[data-shortcut="${CSS.escape(event.key)}"]`);
  if (!target || event.repeat) return;
  event.preventDefault();
  if (target.matches("input[type=search]")) target.focus();
  else target.click();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = one("[name=csrfmiddlewaretoken]").value;
});

function showLocalTimes() {
  for (const time of all("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  }
}
showLocalTimes();
document.addEventListener("htmx:load", showLocalTimes);

document.addEventListener("htmx:afterSwap", (event) => {
  const layer = one("#layer");
  if (event.target !== layer) return;
  if (!layer.open) layer.showModal();
  layer.scrollTop = 0;
});
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  announce(explained ? xhr.responseText : "That did not work. Reload the page and try again.");
});
document.addEventListener("htmx:sendError", () => announce("The server did not answer, so nothing was saved."));
