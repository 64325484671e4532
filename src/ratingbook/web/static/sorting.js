// Sorts a table in the page, and on the static site searches it too. It needs site.js.
//
// A table with `data-sortable` sorts by each heading that has `data-sort`; a minus in front means highest first.
// With `data-index`, its rows come from that script, which holds those of all its pages.
// Only what the cells show decides the order, so a row's place tells nothing that the page does not.
"use strict";

const ROWS_AT_FIRST = 200, MOST_ELSEWHERE = 20;
const collator = new Intl.Collator("en", { sensitivity: "base" });

// A number in a column of figures, and otherwise text. Null if the cell is blank.
function cellValue(cell, isFigure) {
  const text = cell.dataset.value ?? (cell.querySelector("a") ?? cell).textContent.trim();
  if (!isFigure) return text || null;
  const figure = parseFloat(text.replace("−", "-").replace("½", ".5"));
  return Number.isNaN(figure) ? null : figure;
}

// The surname is the last word, with any "van" or "de" before it, as in model/name_order.py.
// A digit after it keeps every Day before Day-Ash, as on the server.
function surnameFirst(name) {
  const bare = name.replace(/\s*[(\[].*$/, "").replace(/,? (jr\.?|sr\.?|ii|iii|iv)$/i, "");
  if (bare.includes(",")) return bare.replace(/,\s*/, " 0 ");
  return bare.replace(/^(.+?) ((?:(?:van|von|de|del|della|der|den|di|da|dos|du|la|le|ten|ter|bin|al|el|st\.?) )*\S+)$/i, "$2 0 $1");
}

// Blanks come last in either direction, and ties keep their order.
function sortedRows(rows, heading) {
  const isFigure = heading.matches(".n, .rank") || heading.dataset.sort === "-class";
  const sign = heading.ariaSort === "descending" ? -1 : 1;
  const value = (row) => {
    const cell = row.element.cells[heading.cellIndex];
    if (heading.dataset.sort === "player") return surnameFirst(cellValue(cell, false) ?? "") || null;
    // Classes are in the order of their ratings.
    return cellValue(heading.dataset.sort === "-class" && cell.textContent ? row.element.querySelector(".strong") : cell, isFigure);
  };
  const compare = ([a], [b]) =>
    a === null || b === null ? (a === null) - (b === null) : sign * (isFigure ? a - b : collator.compare(a, b));
  return rows.map((row) => [value(row), row]).sort(compare).map(([, row]) => row);
}

// Returns a function that puts the table in an order such as "-rating".
function makeHeadingsSort(table, show) {
  const headings = all("th[data-sort]", table);
  const mark = (heading, descending) => {
    headings.forEach((each) => each.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    return show();
  };
  for (const heading of headings) {
    const onclick = () => mark(heading, heading.ariaSort ? heading.ariaSort === "ascending" : heading.dataset.sort[0] === "-");
    heading.append(element("button", { type: "button", onclick }, ...heading.childNodes));
  }
  return (order) => mark(headings.find((each) => each.dataset.sort === order), order[0] === "-");
}

function sortInPage(table) {
  const body = table.tBodies[0], rows = [...body.rows].map((element) => ({ element }));
  makeHeadingsSort(table, () => body.replaceChildren(...sortedRows(rows, table.querySelector("[aria-sort]")).map((row) => row.element)));
}

// The index holds HTML that the server's templates wrote and escaped. Its links are relative to the site's root.
async function loadIndex({ index, root }) {
  await new Promise((onload) => document.head.append(element("script", { src: index, onload })));
  const loaded = { elsewhere: [], ...window.ratingbookIndex };
  for (const rows of [loaded.rows, loaded.elsewhere]) {
    const { content } = element("template", { innerHTML: rows.map((row) => row.html).join("") });
    all("a", content).forEach((link) => link.setAttribute("href", root + link.getAttribute("href")));
    [...content.children].forEach((made, number) => (rows[number].element = made));
  }
  return loaded;
}

function sortAndSearchIndex(table) {
  const form = document.querySelector("form[data-search]"), body = table.tBodies[0];
  const [count, filters, elsewhere] = ["count", "filters", "elsewhere"].map((id) => document.getElementById(id));
  const download = document.querySelector("#found [download]"), fileName = download?.href.split("/").pop();
  let loading, index, found;
  const load = () => (loading ??= loadIndex(table.dataset).then((loaded) => (index = loaded)));
  const showAll = () => {
    body.replaceChildren();
    found.forEach((row) => body.append(row.element));
    more.hidden = true;
  };
  const more = element("button", { type: "button", className: "quiet", hidden: true, onclick: showAll });
  const show = () => load().then(showFound);
  const showFound = () => {
    const boxes = all("input, select", form).filter((box) => box.value);
    const words = wordsOf(form.elements.q.value), wanted = boxes.filter((box) => box.name !== "q");
    const fits = (row) => words.every((word) => row.key.includes(word)) && wanted.every(({ name, value }) => row[name]?.includes(value));
    const others = words.length ? index.elsewhere.filter(fits).slice(0, MOST_ELSEWHERE) : [];
    found = sortedRows(index.rows.filter(fits), table.querySelector("[aria-sort]"));
    body.replaceChildren(...found.slice(0, ROWS_AT_FIRST).map((row) => row.element));
    const total = `${found.length.toLocaleString("en")} ${table.dataset.noun}${found.length === 1 ? "" : "s"}`;
    count.textContent = total + (others.length ? " on this list" : "");
    Object.assign(more, { hidden: found.length <= ROWS_AT_FIRST, textContent: `Show all ${total}` });
    all(".pager, .part").forEach((part) => part.remove());
    if (!download) return;
    elsewhere.querySelector("ul").replaceChildren(...others.map((row) => row.element));
    elsewhere.hidden = !others.length;
    filters.textContent = boxes.map((box) => `${box.labels[0].firstChild.data}: ${box.selectedOptions?.[0].text ?? box.value}`).join(" · ");
    URL.revokeObjectURL(download.href);
    const file = new Blob([index.heading, ...found.map((row) => row.csv)], { type: "text/csv" });
    Object.assign(download, { href: URL.createObjectURL(file), download: fileName });
  };
  const sortBy = makeHeadingsSort(table, show);
  table.parentElement.after(element("div", { className: "links" }, more));
  form.hidden = false;
  form.addEventListener("input", soon(show));
  form.addEventListener("submit", (event) => (event.preventDefault(), show()));
  addEventListener("beforeprint", () => index && (showFound(), showAll()));
  if ("preload" in table.dataset) load(); // printing cannot wait for it
  for (const button of all("[data-print]")) {
    Object.assign(button, { hidden: false, onclick: async () => (await sortBy(button.dataset.print), showAll(), print()) });
  }
}

all("table[data-sortable]").forEach((table) => (table.dataset.index ? sortAndSearchIndex : sortInPage)(table));
