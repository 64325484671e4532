// The desk works without this file. It is loaded after site.js, whose `all`, `element`, `soon` and `wordsOf` it uses.
"use strict";

// Leaving a box whose text fits one player alone completes it.
function completeNames(form) {
  const fitting = async (text) => (await fetch(`${form.dataset.names}?q=${encodeURIComponent(text)}`)).json();
  form.addEventListener("focusout", async ({ target }) => {
    const typed = target.matches("[data-name]") ? target.value : "";
    const words = wordsOf(typed);
    if (!words.length) return;
    const names = await fitting(typed);
    // Two words may be a newcomer's whole name, such as Jo Reed beside Joanna Reed: those are left as typed.
    const begins = names.length === 1 && wordsOf(names[0]).some((word) => word.startsWith(words[0]));
    if (begins && words.length === 1 && target.value === typed) target.value = names[0];
  });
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

all("form[data-names]").forEach(completeNames);
all("form[data-largest]").forEach(refuseLargeFiles);
all(".drop").forEach(acceptDrops);
