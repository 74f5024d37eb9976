// Battery, dirt and score over time. The part that is still to be played is faint.

import { begin, circle, colour, fill, line, stroke } from "./canvas.js";
import { byId, readable, setText } from "./dom.js";

const COLUMNS = 400;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const summaries = new WeakMap();

export function drawCharts(series, robot, frame, scoreText) {
  drawChart(byId("battery-chart"), series.battery[robot], frame);
  drawChart(byId("dirt-chart"), series.dirt, frame);
  drawChart(byId("score-chart"), series.score, frame, scoreText);
}

/** The least and the most in each column, worked out again only when the run has grown. */
function summarise(values) {
  const key = values.length;
  if (summaries.get(values)?.key === key) return summaries.get(values);
  const count = Math.min(values.length, COLUMNS);
  const spans = Array.from({ length: count }, () => [Infinity, -Infinity]);
  for (let at = 0; at < values.length; at++) {
    const span = spans[Math.floor((at * count) / values.length)];
    if (values[at] < span[0]) span[0] = values[at];
    if (values[at] > span[1]) span[1] = values[at];
  }
  const low = Math.min(0, ...spans.map((span) => span[0]));
  const high = Math.max(1, ...spans.map((span) => span[1]));
  const summary = { key, spans, low, high, isEmpty: spans.every(([least, most]) => least > most) };
  summaries.set(values, summary);
  return summary;
}

function drawChart(canvas, values, frame, text) {
  const [figure, now] = [canvas.closest("figure"), values[frame]];
  const { spans, low, high, isEmpty } = summarise(values);
  figure.hidden = isEmpty;
  if (isEmpty) return;
  const { pen, width, height } = begin(canvas);
  setText(figure.querySelector("b"), text ?? (Number.isFinite(now) ? readable(now) : "–"));

  const { fontSize, fontFamily } = getComputedStyle(canvas);
  const textPx = 0.8 * parseFloat(fontSize);
  pen.font = `${textPx}px ${fontFamily}`;
  const labels = [high, low].map((value) => compact.format(value));
  const left = 6 + Math.max(...labels.map((label) => pen.measureText(label).width));
  const [right, top, bottom] = [width - 4, textPx / 2, height - 1.5 * textPx];
  const xOf = (share) => left + share * (right - left);
  const yOf = (value) => bottom - ((value - low) / (high - low)) * (bottom - top);
  stroke(pen, "line", 1, () => [top, bottom].forEach((y) => line(pen, left, y, right, y)));
  Object.assign(pen, { fillStyle: colour.quiet, textAlign: "right" });
  pen.fillText(labels[0], left - 5, top + textPx / 3);
  pen.fillText(labels[1], left - 5, bottom + textPx / 3);
  pen.fillText(`${readable(values.length - 1)} steps`, right, height - 2);

  const played = frame / Math.max(values.length - 1, 1);
  const curve = (until) => () =>
    spans.forEach((span, column) => {
      const share = column / Math.max(spans.length - 1, 1);
      if (share <= until && span[0] <= span[1]) span.forEach((value) => pen.lineTo(xOf(share), yOf(value)));
    });
  pen.globalAlpha = 0.6;
  stroke(pen, "quiet", 1, curve(1));
  pen.globalAlpha = 1;
  stroke(pen, "accent", 2, curve(played));
  if (Number.isFinite(now)) fill(pen, "accent", () => circle(pen, xOf(played), yOf(now), 3.5));
}
