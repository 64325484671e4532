// Shows the value of a chart's nearest point, on a tap, under the mouse, or by the arrow keys. It needs site.js.
"use strict";

function inWords(value) {
  if (!/^\d{4}-\d\d-\d\d$/.test(value)) return isNaN(value) ? value : String(+Number(value).toFixed(2));
  return new Date(value).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" });
}

function showValues(chart) {
  const shapes = chart.querySelector(".chart-shapes"), { width, height } = shapes.viewBox.baseVal;
  const series = all("[data-points]", chart);
  const points = series.flatMap(({ dataset }) => {
    const { left, top, x, y } = JSON.parse(dataset.points);
    return left.map((_, n) => ({ left: left[n], top: top[n], x: x[n], y: y[n], label: dataset.label }));
  }).sort((a, b) => a.left - b.left);
  const cursor = document.createElementNS(chart.namespaceURI, "circle");
  const value = element("div", { className: "chart-value", ariaLive: "polite" });
  const frame = element("div", { className: "readable", tabIndex: 0, role: "group", ariaLabel: "Chart. The arrow keys give its values." });
  chart.replaceWith(frame);
  frame.append(chart, value);
  cursor.classList.add("chart-cursor");
  shapes.after(cursor);

  let shown = points.length - 1;
  const onScreen = ({ left, top }, matrix = shapes.getScreenCTM()) => new DOMPoint(left, top).matrixTransform(matrix);
  const show = (number) => {
    const point = points[(shown = Math.max(0, Math.min(number, points.length - 1)))];
    const place = { cx: `${(100 * point.left) / width}%`, cy: `${(100 * point.top) / height}%`, r: 5 };
    Object.entries(place).forEach(([name, each]) => cursor.setAttribute(name, each));
    value.replaceChildren(`${series.length > 1 ? `${point.label}, ` : ""}${inWords(point.x)}: `, element("b", {}, inWords(point.y)));
    const { x, y } = onScreen(point), box = frame.getBoundingClientRect(), half = value.offsetWidth / 2;
    Object.assign(value.style, { left: `${Math.max(half, Math.min(x - box.left, box.width - half))}px`, top: `${y - box.top}px` });
  };
  const hide = () => (value.replaceChildren(), cursor.setAttribute("r", 0));
  const showNearest = ({ clientX, clientY }) => {
    const matrix = shapes.getScreenCTM();
    // Distance across counts for more, so that a finger can run along below the line.
    const distances = points.map((point) => onScreen(point, matrix)).map(({ x, y }) => Math.hypot(5 * (x - clientX), y - clientY));
    show(distances.reduce((best, distance, n) => (distance < distances[best] ? n : best), 0));
  };
  frame.addEventListener("pointerdown", showNearest);
  frame.addEventListener("pointermove", showNearest);
  frame.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && hide());
  frame.addEventListener("focus", () => show(shown));
  frame.addEventListener("blur", hide);
  frame.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: points.length - 1 }[event.key];
    if (event.key === "Escape") hide();
    if (next === undefined) return;
    event.preventDefault();
    show(next);
  });
}

all("svg.chart:has([data-points])").forEach(showValues);
