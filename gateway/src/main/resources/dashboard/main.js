// What every page has: dialogs, the theme and the keyboard.
import { repaintCharts } from "./charts.js";
import { edit } from "./editor.js";
import { connect, goLive, localise } from "./live.js";
import { followLog } from "./log.js";

const $ = (id) => document.getElementById(id);
const dark = matchMedia("(prefers-color-scheme: dark)");
let toasting;
let searching;

function toast(words) {
  $("toast").textContent = words;
  clearTimeout(toasting);
  toasting = setTimeout(() => ($("toast").textContent = ""), 6000);
}

/** Changes what the page shows without leaving it. */
function goTo(address) {
  history.replaceState(null, "", address);
  connect();
}

function signInByLink() {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!token || !$("sign-in")) return;
  history.replaceState(null, "", location.pathname + location.search);
  $("token").value = decodeURIComponent(token);
  $("sign-in").requestSubmit();
}

function switchTheme() {
  const root = document.documentElement;
  const system = dark.matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "" : next;
  localStorage.setItem("sluice-theme", root.dataset.theme);
  repaintCharts();
}

function moveAmongRows(by) {
  const rows = [...document.querySelectorAll(".row-link")];
  rows[Math.max(0, rows.indexOf(document.activeElement) + by)]?.focus();
}

// A refusal that comes as HTML is the same form again, with its faults.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.isError && detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/html")) {
    detail.shouldSwap = detail.xhr.status < 500;
    detail.isError = !detail.shouldSwap;
  }
});
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isProblem = xhr.getResponseHeader("Content-Type")?.includes("json");
  fail(isProblem ? JSON.parse(xhr.responseText).detail : `The gateway answered ${xhr.status}.`);
});
document.addEventListener("htmx:sendError", () => fail("The gateway can't be reached. If this was a change, check whether it was made."));

function fail(words) {
  document.querySelector("dialog[open]")?.close();
  toast(words);
}

$("dialog").addEventListener("htmx:afterSwap", () => {
  if (!$("dialog").open) $("dialog").showModal();
  else $("dialog").querySelector("[aria-invalid=true], [data-close]").focus();
});
document.addEventListener("obeyed", () => {
  toast(`${$("dialog").querySelector(".primary").textContent}: done.`);
  $("dialog").close();
  connect();
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.closest("[data-close]")) target.closest("dialog").close();
  if (target.closest("#theme")) switchTheme();
  if (target.matches("a[data-in-place]") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    goTo(target.href);
  }
});
document.addEventListener("input", ({ target }) => {
  if (target.id !== "search") return;
  clearTimeout(searching);
  searching = setTimeout(() => goTo(`?${new URLSearchParams(new FormData(target.form))}`), 120);
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "/" && $("search") && target.id !== "search") $("search").select(), $("search").focus();
  else if (key === "ArrowDown" && target.matches("#search, .row-link")) moveAmongRows(1);
  else if (key === "ArrowUp" && target.matches(".row-link")) moveAmongRows(-1);
  else return;
  event.preventDefault();
});
dark.addEventListener("change", repaintCharts);

// By now htmx has taken hold of the forms.
document.addEventListener("DOMContentLoaded", () => {
  localise(document);
  signInByLink();
  addEventListener("hashchange", signInByLink);
  if ($("manifest")) edit($("manifest"));
  if (document.body.dataset.live === "true") {
    goLive();
    followLog();
  }
  // What was typed before the scripts had come has not been heard.
  for (const field of document.querySelectorAll("#manifest, #search")) {
    if (field.value !== field.defaultValue) field.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
