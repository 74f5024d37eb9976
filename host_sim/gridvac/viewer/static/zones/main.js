// Starts the page of rooms and zones, and carries the drawing to and from the robot and files.

import { addMessage, byId, downloadToml, make, setText, showMessage } from "../dom.js";
import { drawLegend } from "../legend.js";
import { recall, remember } from "../memory.js";
import { get, post, upload } from "../server.js";
import { wireTheme } from "../theme.js";
import { Draft, grown } from "./draft.js";
import { ZoneForm } from "./form.js";
import { snapped, wireGestures } from "./gestures.js";
import { drawMap, floorImage } from "./map.js";
import { Viewport } from "./viewport.js";

const BARE_FLOOR_MM = [-1000, -3000, 6000, 3000]; // shown until there is a map
const NEW_SIDE_MM = { keep_out: 500, rooms: 2000 };
const CHECK_AFTER_MS = 120;

const fail = (error) => showMessage(error.message);
const sentence = (text) => text && `${text[0].toUpperCase()}${text.slice(1)}.`;
addEventListener("unhandledrejection", (event) => fail(event.reason));
byId("dismiss").onclick = () => showMessage("");

const offer = await get("zones/offer");
const canvas = byId("map");
const viewport = new Viewport(canvas);
const draft = new Draft(show);
const form = new ZoneForm(draft);
const NO_ZONES = draft.text;
let floor = offer; // the map, the note on it and the robot's radius
// The drawing as the robot and the last file have it, and the version that saving may replace.
const kept = { onRobot: null, inFile: null, version: "" };
let checkedText = null;
let checkTimer = 0;

const isUnsaved = () => ![kept.onRobot ?? NO_ZONES, kept.inFile].includes(draft.text);
const redraw = () => drawMap(canvas, viewport, floor, draft);

function show() {
  form.show();
  redraw();
  byId("undo").disabled = !draft.canUndo;
  setText(byId("state"), savingState());
  if (draft.text !== checkedText) checkSoon();
}

function savingState() {
  if (draft.text === kept.onRobot) return "Same as on the robot";
  if (draft.text === kept.inFile) return offer.robot ? "In a file only" : "In a file";
  return isUnsaved() ? "Not saved" : "";
}

function checkSoon() {
  checkedText = draft.text;
  remember("zones", isUnsaved() ? { tables: draft.tables, version: kept.version } : null);
  clearTimeout(checkTimer);
  checkTimer = setTimeout(check, CHECK_AFTER_MS);
}

async function check() {
  const { text, tables } = draft;
  const { margins_mm, problems } = await post("zones/check", tables).catch((error) => ({
    margins_mm: [],
    problems: [{ message: error.message }],
  }));
  if (text !== draft.text) return;
  const areas = draft.tables.keep_out.flatMap((zone) => zone.areas);
  draft.marginsMm = new WeakMap(margins_mm.map((mm, at) => [areas[at], mm]));
  const lead = (problem) => make("b", {}, problem.is_refusal ? "Cannot be saved: " : "Warning: ");
  byId("problems").replaceChildren(...problems.map((problem) => make("li", {}, lead(problem), problem.message)));
  show();
}

function useFloor(answer) {
  floor = { ...answer, image: answer.map && floorImage(answer.map) };
  setText(byId("map-note"), sentence(floor.map_note));
  const marks = ["dock", ...(floor.map ? ["floor", "wall"] : []), "room", "keep-out", "margin for the robot's centre"];
  drawLegend(byId("map-legend"), marks);
}

function fit() {
  const areas = draft.zones.flatMap((zone) => zone.areas.map((area) => grown(area, 300)));
  viewport.fit([floor.map?.extent_mm ?? BARE_FLOOR_MM, ...areas]);
  redraw();
}

/** Replacing the drawing can be undone, so nothing is lost by it. */
const replaceWith = (tables) => draft.edit(() => draft.load(tables));

/** A user who is already drawing, or who will not give the drawing up, gets only the map. */
async function read(mayAsk) {
  const answer = await post("zones/read");
  const replaces = !isUnsaved() || (mayAsk && confirm("Replace your unsaved drawing with the robot's zones?"));
  kept.onRobot = JSON.stringify(answer.zones);
  if (replaces || kept.onRobot === draft.text) kept.version = answer.version;
  if (replaces) mayAsk ? replaceWith(answer.zones) : draft.load(answer.zones);
  useFloor(answer);
  fit();
  showMessage(answer.warning);
}

async function save(replaces = kept.version) {
  const { text, tables } = draft;
  const answer = await post("zones/save", { drawn: tables, replaces });
  if (answer.is_saved) {
    Object.assign(kept, { onRobot: text, version: answer.version });
    showMessage(answer.warnings.map((warning) => `Saved, but ${warning}`).join("\n"));
    return;
  }
  kept.onRobot = null;
  if (confirm("The robot has other zones than those that this drawing began from. Replace them?")) await save(answer.version);
}

async function open(file) {
  const body = new FormData();
  body.append("file", file);
  const { warnings = [], ...tables } = await upload("zones/open", body);
  if (isUnsaved() && !confirm(`Replace your unsaved drawing with ${file.name}?`)) return;
  replaceWith(tables);
  warnings.forEach(addMessage);
  kept.inFile = draft.text;
  fit();
}

async function download() {
  const drawn = draft.text;
  const { name, text } = await post("zones/download", draft.tables);
  downloadToml(name, text);
  kept.inFile = drawn;
}

/** One job at a time. A failure leaves the drawing as it is. */
async function attempt(job, failure) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  showMessage("");
  try {
    await job();
  } catch (error) {
    showMessage(`${failure}: ${error.message}`);
  }
  document.body.ariaBusy = "false";
  checkSoon(); // the map or the robot's size may be new
  show();
}

function addZone(kind) {
  draft.addZone(kind, grown([...viewport.middle, ...viewport.middle].map(snapped), NEW_SIDE_MM[kind] / 2));
  byId("name").focus();
  byId("name").select();
}

function undo() {
  draft.undo();
  checkSoon();
}

function zoom(factor) {
  viewport.zoom(factor);
  redraw();
}

const openChosen = (file) => file && attempt(() => open(file), "Not opened");
for (const kind in NEW_SIDE_MM) byId(`add-${kind}`).onclick = () => addZone(kind);
byId("undo").onclick = undo;
byId("zoom-in").onclick = () => zoom(1.5);
byId("zoom-out").onclick = () => zoom(1 / 1.5);
byId("fit").onclick = fit;
byId("save").onclick = () => attempt(save, "Not saved");
byId("read").onclick = () => attempt(() => read(true), "The robot was not read");
byId("save").disabled = byId("read").disabled = !offer.robot;
byId("download").onclick = () => attempt(download, "Not downloaded");
byId("open").onclick = () => byId("file").click();
byId("file").onchange = (event) => {
  openChosen(event.target.files[0]);
  event.target.value = ""; // so that the same file can be chosen again
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault(); // the browser would leave the page for the file
  openChosen(event.dataTransfer.files[0]);
};
document.onkeydown = (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("input")) undo();
};
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

setText(byId("title"), offer.robot ?? "no robot");
const unsaved = recall("zones"); // a phone or a tablet may close a page without asking
wireGestures(canvas, draft, viewport, redraw);
wireTheme(() => {
  useFloor(floor);
  redraw();
});
if (unsaved) {
  kept.version = unsaved.version;
  draft.load(unsaved.tables);
}
fit();
new ResizeObserver(redraw).observe(canvas);
document.body.ariaBusy = "false";
await attempt(() => offer.robot && read(false), "The robot was not read");
