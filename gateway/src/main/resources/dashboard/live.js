// Follows the page's own address as server-sent events, and says so when what it shows is no longer current.
import { drawCharts, chartsAreStale } from "./charts.js";
import { morph } from "./morph.js";

const STALE_AFTER = 9000;
const RETRY_AFTER = 2000;
const $ = (id) => document.getElementById(id);
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

let source;
let retry;
let currentAt = Date.now();
let heardAt;
let trouble = "";

export function goLive() {
  connect();
  // A browser has only six connections to a host, so a hidden tab gives its own up.
  document.addEventListener("visibilitychange", connect);
  addEventListener("pagehide", () => source?.close());
  addEventListener("pageshow", (event) => event.persisted && connect());
  setInterval(watchForSilence, 1000);
}

export function connect() {
  source?.close();
  clearTimeout(retry);
  if (document.hidden || document.body.dataset.live !== "true") return;
  heardAt = Date.now();
  // A tab that was hidden, or a laptop that slept, has an old page until the stream answers.
  if (!trouble && heardAt - currentAt > STALE_AFTER) {
    $("pulse").textContent = "Connecting";
    $("pulse").className = "pulse";
    document.body.classList.add("is-stale");
  }
  source = new EventSource(location.pathname + location.search);
  on("page", (html) => {
    show(html);
    isCurrent();
  });
  on("same", isCurrent);
  on("stale", isStale);
  on("charts", (json) => drawCharts(JSON.parse(json)));
  on("charts-stale", chartsAreStale);
  source.addEventListener("signed-out", () => location.reload());
  source.onerror = () => {
    source.close();
    retry = setTimeout(connect, RETRY_AFTER);
    // A stream also ends when it has run its time, which is no news.
    if (!trouble && Date.now() - currentAt > 2 * RETRY_AFTER) isStale("The gateway can't be reached.");
  };
}

export function localise(root) {
  for (const element of root.querySelectorAll("time")) {
    const time = new Date(element.dateTime);
    element.title = time.toLocaleString();
    if ("clock" in element.dataset) {
      const today = time.toDateString() === new Date().toDateString();
      element.textContent = (today ? "" : `${day.format(time)} `) + clock.format(time);
    }
  }
}

function on(event, handle) {
  source.addEventListener(event, ({ data }) => {
    heardAt = Date.now();
    handle(JSON.parse(data));
  });
}

function show(html) {
  const page = document.createElement("template");
  page.innerHTML = html;
  localise(page.content);
  morph($("main"), page.content);
  htmx.process($("main"));
  drawCharts();
}

function isCurrent() {
  currentAt = Date.now();
  trouble = "";
  tell();
}

function isStale(why) {
  trouble = why;
  tell();
}

function watchForSilence() {
  if (document.hidden) return;
  if (Date.now() - heardAt > STALE_AFTER) {
    isStale("The gateway doesn't answer.");
    connect();
  } else if (trouble) {
    tell();
  }
}

function tell() {
  document.body.classList.toggle("is-stale", trouble !== "");
  $("pulse").textContent = trouble ? "Not live" : "Live";
  $("pulse").className = `pulse ${trouble ? "warn" : "good"}`;
  $("stale").hidden = !trouble;
  // Only the cause is announced, and only once: the age changes every second.
  const why = trouble && `Not live. ${trouble}`;
  if ($("stale-why").textContent !== why) $("stale-why").textContent = why;
  const seconds = Math.round((Date.now() - currentAt) / 1000);
  const age = seconds < 120 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`;
  $("stale-age").textContent = `What you see is from ${clock.format(currentAt)}, ${age} ago. Trying again…`;
}
