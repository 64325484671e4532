// Every page works without this file. Text from the book is only ever set as text.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
// The words of a name, folded as the server folds those that it searches.
const wordsOf = (text) => text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

function soon(action) {
  let timer;
  return (...given) => {
    clearTimeout(timer);
    timer = setTimeout(action, 150, ...given);
  };
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The list follows the search box as it is typed in.
function searchOnServer(form) {
  let latest;
  const search = async () => {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    const url = (latest = `${location.pathname}?${query}`);
    const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
    if (url !== latest || !page.getElementById("found")) return;
    document.getElementById("found").replaceWith(page.getElementById("found"));
    document.getElementById("count").textContent = page.getElementById("count").textContent;
    history.replaceState(null, "", url);
  };
  form.addEventListener("input", soon(search));
}

// Names are offered from the book.
function offerNames(form) {
  const list = element("datalist", { id: `names-${all("datalist").length}` });
  // Once a sign-in has ended, the reply leads to the sign-in page. No names are offered then, and typing goes on.
  const fitting = async (text) => {
    const reply = await fetch(`${form.dataset.names}?q=${encodeURIComponent(text)}`, { redirect: "manual" });
    return reply.ok ? reply.json() : [];
  };
  const offer = soon(async (box) => {
    if (box.value.trim()) list.replaceChildren(...(await fitting(box.value)).map((value) => element("option", { value })));
  });
  form.append(list);
  all("[data-name]", form).forEach((box) => box.setAttribute("list", list.id));
  form.addEventListener("input", ({ target }) => target.matches("[data-name]") && offer(target));
}

// A table of boxes that always has a blank row. Enter moves on, and sends the form from a blank row.
// The page comes with spare rows for those who have no scripts. `data-grows` says how many rows to keep.
function growRows(body) {
  const blank = (row) => all("input, select", row).every((box) => !box.value);
  const rows = all("tr:not(.fault)", body), least = Math.max(body.dataset.grows, rows.findLastIndex((row) => !blank(row)) + 2);
  rows.slice(least).filter((row) => !row.contains(document.activeElement)).forEach((row) => row.remove());
  body.addEventListener("input", () => {
    if (blank(body.lastElementChild)) return;
    const row = body.lastElementChild.cloneNode(true);
    for (const box of all("input, select", row)) {
      box.value = "";
      box.ariaLabel = box.ariaLabel.replace(/\d+$/, body.children.length + 1);
    }
    body.append(row);
  });
  body.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || blank(event.target.closest("tr"))) return;
    event.preventDefault();
    const boxes = all("input, select", body);
    boxes[boxes.indexOf(event.target) + 1]?.focus();
  });
}

// In a large book, the earlier steps of a rating get their working when the first of them is opened.
function fetchWorkings(link) {
  const fetchAll = async () => {
    const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
    const headings = (within) => all(".steps summary", within).map((each) => each.textContent).join();
    if (headings(page) !== headings(document)) return; // the book has changed; the link still works
    const full = all(".working", page);
    all(".working").forEach((part, number) => part.querySelector("[data-working]") && part.replaceWith(full[number]));
  };
  link.closest("details").addEventListener("toggle", () => link.isConnected && fetchAll(), { once: true });
}

// The snippet for a frame needs the whole address, which only the browser knows for sure.
function completeSnippet({ target }) {
  if (!target.matches("details.files")) return;
  const box = target.querySelector("textarea"), address = target.querySelector("[data-bare]").href;
  box.value = box.value.replace(/src="[^"]*"/, () => `src="${address.replaceAll("&", "&amp;")}"`);
  box.onfocus = () => box.select();
}

document.addEventListener("toggle", completeSnippet, true);
all("form[data-search]:not([hidden])").forEach(searchOnServer);
all("form[data-names]").forEach(offerNames);
all("tbody[data-grows]").forEach(growRows);
all("[data-working]").forEach(fetchWorkings);

// A link for printing leads to the whole list, with #print at the end of its address.
function printIfAsked() {
  if (location.hash !== "#print") return;
  history.replaceState(null, "", location.pathname + location.search);
  print();
}

// The browser's own Print gives the whole list too. It will not wait for a promise, so this request blocks.
function printWholeList() {
  const table = document.querySelector("table[data-whole]"), found = document.getElementById("found");
  if (!table) return;
  const request = new XMLHttpRequest();
  request.open("GET", table.dataset.whole, false);
  request.send();
  const whole = new DOMParser().parseFromString(request.responseText, "text/html").getElementById("found");
  if (!whole) return;
  found.replaceWith(whole);
  addEventListener("afterprint", () => whole.replaceWith(found), { once: true });
}

addEventListener("beforeprint", printWholeList);
addEventListener("load", printIfAsked);
addEventListener("hashchange", printIfAsked);
