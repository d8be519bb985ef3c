// Draws a service's history. Its shape is that of Charts.java.
const HEIGHT = 168;
const FONT = "11px Inter, system-ui, sans-serif";
const WHOLE_STEPS = [1, 10, 100, 1000, 10000, 100000].flatMap((power) => [power, 2 * power, 5 * power]);
const plots = new Map();
const resizing = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) plots.get(target)?.plot.setSize({ width: contentRect.width, height: HEIGHT });
});
let history;

const number = (value) => value.toLocaleString("en", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 2 });
const tick = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
const millis = (value, digits = number) => (value < 1000 ? `${digits(value)} ms` : `${digits(value / 1000)} s`);
const percent = (value, digits = number) => `${digits(value)}%`;
const plain = (value, digits = number) => digits(value);
const isBusy = (revision) => revision.rate.some((rate) => rate > 0);
const busy = () => history.revisions.filter(isBusy);

const CHARTS = {
  traffic: () => ({ unit: plain, stacked: true, lines: busy().map((r) => ({ label: r.name, colour: r.colour, values: r.rate, fill: 0.22 })) }),
  pods: () => ({
    unit: plain,
    whole: true,
    window: true,
    lines: [
      { label: "Ready", colour: "good", values: history.ready, stepped: true, fill: 0.14 },
      { label: "Wanted", colour: "ink", values: history.wanted, stepped: true, dash: true },
      { label: "Demand", colour: "hue-4", values: history.demand },
    ],
  }),
  latency: () => ({
    unit: millis,
    lines: busy().flatMap((r) => [
      { label: `${short(r)} p99`, colour: r.colour, values: r.p99 },
      { label: "p50", colour: r.colour, values: r.p50, dash: true },
    ]),
  }),
  errors: () => ({ unit: percent, lines: busy().map((r) => ({ label: short(r), colour: r.colour, values: r.errorPercent, fill: 0.1 })) }),
  waiting: () => ({ unit: plain, whole: true, lines: [{ label: "Waiting", colour: "warn", values: history.waiting, stepped: true, fill: 0.14 }] }),
};

/** With no argument, draws the last history into figures that lack it. */
export function drawCharts(next) {
  history = next ?? history;
  if (!history) return;
  if (next) chartsAreStale("");
  for (const figure of document.querySelectorAll("[data-chart]")) {
    if (next || !plots.has(figure)) draw(figure, CHARTS[figure.dataset.chart]());
  }
}

export function chartsAreStale(why) {
  const notice = document.getElementById("charts-stale");
  if (!notice) return;
  notice.hidden = !why;
  notice.textContent = `The charts are not up to date. ${why}`;
}

/** A canvas doesn't follow the style sheet. */
export function repaintCharts() {
  colours.clear();
  plots.forEach(({ plot }) => plot.redraw(false, true));
}

function draw(figure, chart) {
  const shape = chart.lines.map((line) => line.label).join();
  const data = [history.times, ...(chart.stacked ? stack(chart.lines) : chart.lines.map((line) => line.values))];
  if (data.length === 1) data.push(history.times.map(() => null));
  let drawn = plots.get(figure);
  if (drawn?.shape === shape) {
    drawn.chart = chart;
    drawn.plot.setData(data);
  } else {
    drawn?.plot.destroy();
    drawn = { shape, chart };
    drawn.plot = new uPlot(options(figure, drawn), data, figure);
    plots.set(figure, drawn);
    resizing.observe(figure);
  }
  figure.classList.toggle("idle", chart.lines.length === 0);
  drawn.plot.ctx.canvas.setAttribute("role", "img");
  drawn.plot.ctx.canvas.setAttribute("aria-label", inWords(chart));
}

function options(figure, drawn) {
  const { chart } = drawn;
  const axis = { font: FONT, stroke: () => colour("quiet"), ticks: { show: false }, gap: 6 };
  const lines = chart.lines.length ? chart.lines : [{ label: "", colour: "quiet", values: [] }];
  return {
    width: figure.querySelector("figcaption").clientWidth,
    height: HEIGHT,
    padding: [18, 16, 0, chart.lines.length ? 0 : 16],
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: "history" }, points: { size: 6 } },
    legend: { markers: { width: 0, fill: (_, index) => (index ? `var(--${lines[index - 1].colour})` : null) } },
    scales: { y: { range: (_, __, most) => [0, Math.max(1, most) * 1.12] } },
    axes: [
      { ...axis, size: 26, space: 76, grid: { show: false }, values: (plot, times) => times.map(timeLabel) },
      {
        ...axis,
        show: chart.lines.length > 0,
        size: chart.unit === plain ? 36 : 52,
        space: 30,
        grid: { stroke: () => colour("line"), width: 1 },
        ...(chart.whole && { incrs: WHOLE_STEPS }),
        values: (_, values) => values.map((value) => chart.unit(value, tick)),
      },
    ],
    series: [
      { label: "", class: "when", value: (_, __, ___, index) => (index === null ? "" : moment(history.times[index])) },
      ...lines.map((line, place) => series(line, (index) => reading(drawn.chart, place, index))),
    ],
    bands: chart.stacked ? lines.slice(1).map((_, place) => ({ series: [place + 2, place + 1] })) : [],
    hooks: { drawClear: [(plot) => chart.window && shadeWindow(plot)], draw: [markDeploys] },
  };
}

function series(line, valueAt) {
  return {
    label: line.label,
    class: line.dash ? "dashed" : "solid",
    stroke: () => colour(line.colour),
    fill: line.fill ? () => colour(line.colour, line.fill) : undefined,
    width: line.dash ? 1.25 : 1.75,
    dash: line.dash ? [4, 3].map((length) => length * devicePixelRatio) : undefined,
    paths: line.stepped ? uPlot.paths.stepped({ align: -1 }) : undefined,
    points: { show: false, size: 4, fill: () => colour(line.colour), filter: lonePoints },
    value: (_, __, ___, index) => valueAt(index),
  };
}

/** A step between two idle ones has no line to show it. */
function lonePoints(plot, place) {
  const values = plot.data[place];
  return values.flatMap((value, index) => (value !== null && values[index - 1] == null && values[index + 1] == null ? [index] : []));
}

/** Under the pointer, or else the latest. */
function reading(chart, place, index) {
  const value = chart.lines[place]?.values.at(index ?? -1);
  return value == null ? "–" : chart.unit(value);
}

/** Each on top of those before it. A line is left out where its revision had nothing, lest it hide the one below. */
function stack(lines) {
  const sums = history.times.map(() => 0);
  return lines.map(({ values }, place) =>
    values.map((value, index) => {
      sums[index] += value;
      return place === 0 || value || values[index - 1] || values[index + 1] ? sums[index] : null;
    }),
  );
}

function shadeWindow(plot) {
  const { ctx, bbox } = plot;
  const from = Math.max(bbox.left, plot.valToPos(history.times.at(-1) - history.windowSeconds, "x", true));
  ctx.save();
  ctx.fillStyle = colour("quiet", 0.12);
  ctx.fillRect(from, bbox.top, bbox.left + bbox.width - from, bbox.height);
  ctx.restore();
  const seconds = history.windowSeconds;
  const note = plot.root.parentElement.querySelector("figcaption span");
  note.dataset.window = `scale-down window, ${seconds % 60 ? `${seconds}s` : `${seconds / 60}m`}`;
}

function markDeploys(plot) {
  const { ctx, bbox } = plot;
  let free = bbox.left + bbox.width + 16 * devicePixelRatio;
  ctx.save();
  ctx.font = FONT.replace("11", 10 * devicePixelRatio);
  ctx.textAlign = "left";
  ctx.textBaseline = "bottom";
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([2 * devicePixelRatio, 3 * devicePixelRatio]);
  // Newest first, so that it is an older label that gives way.
  for (const mark of history.marks.filter(({ at }) => at >= history.times[0])) {
    const x = Math.min(bbox.left + bbox.width, plot.valToPos(mark.at, "x", true));
    ctx.strokeStyle = ctx.fillStyle = colour(mark.colour);
    ctx.beginPath();
    ctx.moveTo(x, bbox.top);
    ctx.lineTo(x, bbox.top + bbox.height);
    ctx.stroke();
    const { width } = ctx.measureText(mark.label);
    const left = Math.min(x - width / 2, free - width);
    if (left + width >= x) {
      ctx.fillText(mark.label, left, bbox.top - 3 * devicePixelRatio);
      free = left - 6 * devicePixelRatio;
    }
  }
  ctx.restore();
}

function inWords(chart) {
  const lines = chart.lines.map((line, place) => `${line.label}: ${reading(chart, place)} now, at most ${chart.unit(Math.max(0, ...line.values))}`);
  return lines.join(". ") || "No requests in this time";
}

const short = (revision) => revision.name.slice(document.querySelector("h1").textContent.length + 1);
const HOURS = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const DAYS = { month: "short", day: "numeric" };
const spansDays = () => history.times.at(-1) - history.times[0] > 2 * 86400;
const moment = (seconds) => new Date(seconds * 1000).toLocaleString(undefined, { ...HOURS, ...(spansDays() ? DAYS : { second: "2-digit" }) });

function timeLabel(seconds) {
  const time = new Date(seconds * 1000);
  if (time.getSeconds() > 0) return "";
  return time.toLocaleString(undefined, time.getHours() + time.getMinutes() === 0 ? DAYS : HOURS);
}

const colours = new Map();

/** One of the style sheet's colours, as the present theme resolves it. */
function colour(name, opacity = 1) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    colours.set(name, getComputedStyle(probe).color.match(/[\d.]+/g).slice(0, 3));
    probe.remove();
  }
  return `rgba(${colours.get(name)},${opacity})`;
}
