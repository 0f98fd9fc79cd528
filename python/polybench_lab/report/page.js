"use strict";

const UNITS = { ns: 1e-9, "µs": 1e-6, ms: 1e-3, kB: 1e3, MB: 1e6, GB: 1e9, TB: 1e12 };
const DATASETS = ["MINI", "SMALL", "MEDIUM", "LARGE", "EXTRALARGE", "HUGE"];
const collator = new Intl.Collator("en", { numeric: true });

// A number in its base unit, or text. Null is for a cell without a value, which always goes last.
function sortKey(text, isNumeric) {
  if (!isNumeric) return DATASETS.includes(text) ? String(DATASETS.indexOf(text)) : text || null;
  const [, number, unit] = /^±?([+-]?\d[\d.]*(?:e[+-]?\d+)?) ?([a-zµ]*)/i.exec(text.replaceAll(",", "")) ?? [];
  return number ? number * (UNITS[unit] ?? 1) : null;
}

function sortBy(head) {
  const body = head.closest("table").tBodies[0];
  const isNumeric = head.classList.contains("n");
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = Array.from(body.rows, row => [sortKey(row.cells[head.cellIndex].textContent, isNumeric), row]);
  rows.sort(([a], [b]) =>
    a === null || b === null ? (a === null) - (b === null) : sign * (isNumeric ? a - b : collator.compare(a, b)));
  // Taking rows out one by one is slow in a long table.
  body.replaceChildren();
  for (const [, row] of rows) body.append(row);
}

function filterBy(input) {
  const rows = Array.from(input.closest(".table").querySelector("tbody").rows);
  const words = input.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = Array.from(row.cells, cell => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every(word => text.includes(word));
  }
  const shown = rows.filter(row => !row.hidden).length;
  input.nextElementSibling.value = `${shown < rows.length ? `${shown} of ` : ""}${rows.length} rows`;
}

const tip = document.getElementById("tip");
const REACH_PIXELS = 12;

// Each place is its left, top, right and bottom as shares of the image, and its text.
function showTip(image, places, { clientX, clientY }) {
  const box = image.getBoundingClientRect();
  const [x, y] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  let nearest = REACH_PIXELS;
  tip.hidden = true;
  for (const [left, top, right, bottom, text] of places) {
    const distance = Math.hypot(Math.max(left - x, 0, x - right) * box.width, Math.max(top - y, 0, y - bottom) * box.height);
    if (distance < nearest) [nearest, tip.textContent, tip.hidden] = [distance, text, false];
  }
  const { clientWidth, clientHeight } = document.documentElement;
  tip.style.left = "0";
  tip.style.left = `${Math.max(0, Math.min(clientX + 14, clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${clientY + 18 + tip.offsetHeight > clientHeight ? clientY - 8 - tip.offsetHeight : clientY + 18}px`;
}

for (const head of document.querySelectorAll("th")) head.addEventListener("click", () => sortBy(head));
for (const input of document.querySelectorAll(".filter input")) {
  input.parentNode.hidden = false;
  input.addEventListener("input", () => filterBy(input));
  filterBy(input);
}
for (const image of document.querySelectorAll("img")) {
  const places = JSON.parse(image.dataset.tips);
  for (const name of ["pointermove", "pointerdown"]) image.addEventListener(name, event => showTip(image, places, event));
  image.addEventListener("mouseleave", () => (tip.hidden = true));
}
addEventListener("scroll", () => (tip.hidden = true));
