// The desk works without this file. It is loaded after site.js, whose `all`, `element` and `soon` it uses.
"use strict";

const controls = (form) => all("input, select, textarea", form).filter((box) => box.name && !["file", "password"].includes(box.type));
const isTick = (box) => ["checkbox", "radio"].includes(box.type);

// Changing a control of a preview fetches the preview that goes with it. A text box counts once it is left.
function refreshOnChange(form) {
  const button = form.querySelector("[data-refresh]");
  const refresh = () => {
    form.querySelector("[name=expect]")?.setAttribute("disabled", "");
    form.requestSubmit(button);
  };
  if (!button) return;
  form.addEventListener("change", ({ target }) => (isTick(target) || target.matches("select")) && refresh());
  form.addEventListener("focusout", ({ target, relatedTarget }) => {
    if (isTick(target) || !target.matches("input, textarea") || target.name === "reason") return;
    const isWhole = !target.name.startsWith("blank:") || controls(form).every((box) => box.name !== target.name || box.value);
    // A button sends the form itself, and the server then sees that the preview no longer fits.
    if (target.value !== target.defaultValue && isWhole && !relatedTarget?.matches("button, a")) refresh();
  });
}

// What is typed is kept with this page's entry in the browser's history, for Back and for a reload.
// That also makes a page that answered a form into a plain visit, so that Back never asks to send it again.
function remember(form) {
  const fields = controls(form).filter((box) => !isTick(box) || box.checked).map((box) => [box.name, box.value]);
  history.replaceState({ fields }, "", location.href);
}

// Of a page's forms, the one that was typed in has the most of the remembered names, and agrees in its fixed values.
function formOf(fields, forms) {
  const typed = new Map(fields);
  const isFixed = (box) => box.type === "hidden" && box.name !== "token" && !box.name.startsWith("was:");
  const fits = forms.filter((form) => controls(form).filter(isFixed).every((box) => typed.get(box.name) === box.value));
  const shared = (form) => new Set(controls(form).map((box) => box.name).filter((name) => typed.has(name) && name !== "token")).size;
  return fits.filter(shared).sort((one, other) => shared(other) - shared(one))[0];
}

function restore(form, fields) {
  const named = (name) => controls(form).filter((box) => box.name === name), seen = new Map(), typed = new Map(fields);
  // A field that was left alone shows what the book holds now.
  const isUntouched = (name) => typed.get(`was:${name}`) === (typed.get(name) ?? "");
  // With its old token, a form that is sent again after Back is still applied once. A reload takes a new token.
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const isWanted = (name) => !isUntouched(name.replace(/^was:/, "")) && !(isReload && name === "token");
  controls(form).filter((box) => box.type === "checkbox" && isWanted(box.name)).forEach((box) => (box.checked = false));
  for (const [name, value] of fields.filter(([name]) => isWanted(name))) {
    const at = seen.get(name) ?? 0, boxes = named(name);
    const box = boxes.some(isTick) ? boxes.find((each) => each.value === value) : boxes[at];
    seen.set(name, at + 1);
    if (!box) continue;
    if (isTick(box)) box.checked = true;
    else if (box.value === value) continue;
    else box.value = value;
    if (box.type !== "hidden") box.closest("details")?.setAttribute("open", "");
    box.closest("[data-grows]")?.dispatchEvent(new Event("input"));
  }
}

function keepTypedWork() {
  const forms = all("main form[method=post]").filter((form) => !form.querySelector("[type=password]"));
  const { fields } = history.state ?? {}, step = forms.find((form) => form.dataset.step);
  if (step) return remember(step); // its hidden fields are the form as it was typed
  const form = fields && formOf(fields, forms);
  if (form) restore(form, fields);
  for (const each of forms) {
    const save = soon(() => remember(each));
    each.addEventListener("input", save);
    each.addEventListener("submit", () => remember(each));
  }
}

function acceptDrops(zone) {
  zone.addEventListener("dragover", (event) => (event.preventDefault(), zone.classList.add("over")));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    zone.querySelector("input").files = event.dataTransfer.files;
  });
}

function refuseLargeFiles(form) {
  form.addEventListener("submit", (event) => {
    const size = all("[type=file]", form).flatMap((box) => [...box.files]).reduce((sum, file) => sum + file.size, 0);
    if (size <= form.dataset.largest * 2 ** 20) return;
    event.preventDefault();
    form.querySelector("[role=alert]")?.remove();
    form.append(element("p", { className: "notice bad", role: "alert" }, `At most ${form.dataset.largest} MB can be sent at once.`));
  });
}

// Enter goes through a card's heading as it does through the boards, and does not send half a card.
function moveOnEnter(heading) {
  heading.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const boxes = all("input:not([type=hidden])", heading.closest("form"));
    boxes[boxes.indexOf(event.target) + 1].focus();
  });
}

// The home and the away points of the usual ways to type a result. The preview has the score as the server reads it.
const BOARD_POINTS = [
  [/^(1|1-0|\+|\+\/?-)$/, [1, 0]],
  [/^(0|0-1|-\/?\+)$/, [0, 1]],
  [/^(=|½|1\/2|0?\.5)(-(=|½|1\/2|0?\.5))?$/, [0.5, 0.5]],
  [/^(|\*|0-0|-\/-)$/, [0, 0]],
];

function showScore(form) {
  const show = () => {
    const typed = all("[name=result]", form).map((box) => box.value.replace(/\s/g, ""));
    const points = typed.map((text) => BOARD_POINTS.find(([pattern]) => pattern.test(text))?.[1]);
    const total = (side) => points.reduce((sum, each) => sum + (each?.[side] ?? 0), 0);
    const unread = points.includes(undefined) ? `, without board ${points.indexOf(undefined) + 1}` : "";
    const { home, away } = form.elements;
    form.querySelector("[data-score]").textContent = `${home.value || "Home"} ${total(0)} – ${total(1)} ${away.value || "Away"}${unread}`;
  };
  form.addEventListener("input", show);
  show();
}

all("form[data-step=preview]").forEach(refreshOnChange);
all("form[data-largest]").forEach(refuseLargeFiles);
all(".drop").forEach(acceptDrops);
all("[data-enter-moves]").forEach(moveOnEnter);
keepTypedWork();
all("form[data-card]").forEach(showScore);
// On a narrow screen the menu scrolls sideways, and the present page's link may be out of sight.
all(".deskbar [aria-current]").forEach((link) => (link.parentElement.scrollLeft = link.offsetLeft - innerWidth / 3));
