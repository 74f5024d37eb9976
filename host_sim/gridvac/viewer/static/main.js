// Starts the page, and turns what the user asks for into runs.

import { byId, make, setText, showMessage } from "./dom.js";
import { WorldForm } from "./form.js";
import { Painter } from "./painter.js";
import { Player } from "./player.js";
import { get, post, upload } from "./server.js";
import { Stage } from "./stage.js";
import { wireTransport } from "./transport.js";

const fail = (error) => showMessage(error.message);
addEventListener("unhandledrejection", (event) => fail(event.reason));
byId("dismiss").onclick = () => showMessage("");

const offer = await get("offer");
const stage = new Stage();
const form = new WorldForm(offer);
const player = new Player(offer.live, () => stage.draw(player), fail);

// The request for the run on the page. Until a run has begun, it is the first one tried.
let shown = offer.trace ? { trace: true } : { ...form.read(), agents: offer.agents_at_start };
let isCrewChosen = offer.is_crew_given; // if not, each scenario brings its own agent
let queue = Promise.resolve();

/** Jobs that start runs take turns, and each one's failure is shown. */
function inTurn(job) {
  queue = queue.then(() => showMessage("")).then(job).catch(fail);
}

async function start(request) {
  document.body.ariaBusy = "true";
  try {
    await player.start(request);
  } finally {
    document.body.ariaBusy = "false";
  }
  shown = request;
  stopPainting();
  const { header } = player.recording;
  const where = request.trace ? `the trace ${offer.trace}` : `on ${offer.target}`;
  setText(byId("title"), [header.scenario, `seed ${header.seed}`, header.ground?.board, where].filter(Boolean).join(" · "));
  stage.leaderboard.fill(header.agents, select, request.trace ? null : removeRobot);
  byId("crew").hidden = Boolean(request.trace);
  byId("add-robot").disabled = header.agents.length >= offer.most_robots;
  byId("command").hidden = true;
}

function select(robot) {
  stage.selected = robot;
  player.refresh();
}

function changeCrew(change) {
  inTurn(async () => {
    await start({ ...shown, agents: change(shown.agents) });
    isCrewChosen = true;
  });
}

function removeRobot(robot) {
  changeCrew((agents) => agents.filter((_, number) => number !== robot));
}

function restart() {
  // A board starts afresh, as does a run that failed. Any other would only repeat itself.
  const { recording } = player;
  if (player.live || !recording || (recording.isOver && !recording.result)) inTurn(() => start(shown));
  else player.seek(0);
}

function worldInTheForm() {
  const world = form.read();
  const agents = isCrewChosen && shown.agents ? shown.agents : [offer.scenarios[world.scenario].agent];
  return { ...world, agents };
}

async function startWith(drawing, name) {
  const { kind, size, ...rest } = worldInTheForm();
  await start({ ...rest, drawing });
  form.useDrawing(drawing, name);
}

function startPainting() {
  if (!player.recording || stage.painter) return;
  player.play(false);
  stage.painter = new Painter(byId("room"), player.recording, player.recording.header.agents.length, () => player.refresh());
  byId("tools").hidden = false;
  byId("room").scrollIntoView({ block: "nearest" });
}

function stopPainting() {
  stage.painter?.close();
  stage.painter = null;
  byId("tools").hidden = true;
  player.refresh();
}

let chosenFiles = [];

async function openMap() {
  const body = new FormData();
  for (const file of chosenFiles) body.append("files", file);
  body.append("pixel_mm", byId("pixel-mm").value);
  const { rows, name, used_scale } = await upload("maps", body);
  byId("scale").hidden = !used_scale;
  await startWith({ rows }, name);
}

async function download() {
  const world = worldInTheForm();
  if (stage.painter) Object.assign(world, { drawing: stage.painter.drawing(), kind: null, size: null });
  const { name, text, command } = await post("scenarios", world);
  make("a", { download: name, href: URL.createObjectURL(new Blob([text], { type: "application/toml" })) }).click();
  setText(byId("command"), command);
  byId("command").hidden = false;
}

byId("agent").append(...offer.agents.map((name) => new Option(name, name)));
byId("add-robot").hidden = offer.most_robots === 1;
byId("add-robot").onclick = () => changeCrew((agents) => [...agents, byId("agent").value]);
byId("swap-robot").onclick = () => changeCrew((agents) => agents.with(stage.selected, byId("agent").value));
byId("world").onsubmit = (event) => {
  event.preventDefault();
  inTurn(stage.painter ? () => startWith(stage.painter.drawing(), "painted") : () => start(worldInTheForm()));
};
byId("paint").onclick = startPainting;
byId("paint-cancel").onclick = stopPainting;
byId("paint-done").onclick = () => byId("world").requestSubmit();
byId("open-map").onclick = () => byId("map-files").click();
byId("map-files").onchange = (event) => {
  chosenFiles = [...event.target.files];
  event.target.value = ""; // so that the same file can be chosen again
  if (chosenFiles.length) inTurn(openMap);
};
byId("pixel-mm").onchange = () => inTurn(openMap);
byId("download").onclick = () => inTurn(download);

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
function useTheme(isDark) {
  stage.useTheme(isDark ? "dark" : "light");
  player.refresh();
}
prefersDark.onchange = () => useTheme(prefersDark.matches);
byId("theme").onclick = () => useTheme(document.documentElement.dataset.theme !== "dark");
useTheme(prefersDark.matches);

const resized = new ResizeObserver(() => player.refresh());
for (const frame of document.querySelectorAll(".frame")) resized.observe(frame);
wireTransport(player, restart);
inTurn(() => start(shown));
