// Starts the page, and turns what the user asks for into runs.

import { addMessage, byId, downloadToml, setText, showMessage } from "./dom.js";
import { WorldForm, withLabels } from "./form.js";
import { recall, remember } from "./memory.js";
import { wireOpening } from "./opening.js";
import { PaintMode } from "./paint-mode.js";
import { Painting } from "./painting.js";
import { Player } from "./player.js";
import { get, post } from "./server.js";
import { Stage } from "./stage.js";
import { wireTheme } from "./theme.js";
import { wireTransport } from "./transport.js";

const fail = (error) => addMessage(withLabels(error.message));
addEventListener("unhandledrejection", (event) => fail(event.reason));
byId("dismiss").onclick = () => showMessage("");

const offer = await get("offer");
const stage = new Stage();
const player = new Player(offer.live, () => stage.draw(player), addMessage);
const painting = new Painting(() => {
  form.update();
  paintMode.show();
  compareForm();
});
const paintMode = new PaintMode(stage, player, painting);
const form = new WorldForm(offer, painting, () => stage.painter || newWorld());

// The request for the run on the page. While no run of these robots has begun, it is the last one tried.
// A trace's has its name under `trace`, and describes its world if the page can make that again.
let shown = offer.trace ?? { ...form.read(), agents: offer.agents_at_start };
let shownAsFile = null; // as Download saves it, if the server has run it
let launch = offer.launch; // of the server that last answered
let queue = Promise.resolve();

/** Jobs that start runs take turns, and each one's failure is shown. */
function inTurn(job) {
  queue = queue.then(() => showMessage("")).then(job).catch(fail).then(followServer).then(compareForm);
}

async function followServer() {
  const now = await get("offer").catch(() => null); // the job has said if there is no answer
  if (now?.launch === offer.launch) form.setScenarios(now.scenarios);
  else if (now && now.launch !== launch) addMessage("gridvac view has been started again. If its options have changed, reload this page.");
  launch = now?.launch ?? launch;
}

async function start(request, selected = stage.selected) {
  document.body.ariaBusy = "true";
  try {
    shownAsFile = await player.start(request);
  } catch (error) {
    // Robots that cannot start still need their rows, or the one at fault could not be removed.
    if (request === shown) stage.isCrewShown = false;
    if (!stage.isCrewShown && !request.trace) {
      shownAsFile = null;
      showCrew(request, request.agents, selected);
    }
    throw error;
  } finally {
    document.body.ariaBusy = "false";
  }
  const { header } = player.recording;
  stage.isCrewShown = true;
  showCrew(request, header.agents, selected);
  paintMode.leave();
  const where = request.trace ? `the trace ${request.trace}` : `on ${offer.target}`;
  setText(byId("title"), [header.scenario, `seed ${header.seed}`, header.ground?.board, where].filter(Boolean).join(" · "));
  byId("command").hidden = true;
}

function showCrew(request, agents, selected) {
  shown = request;
  stage.leaderboard.fill(agents, select, request.trace ? null : removeRobot);
  select(Math.min(selected, agents.length - 1));
  byId("robot-controls").hidden = Boolean(request.trace);
  byId("add-robot").hidden = mostRobots() === 1;
  byId("add-robot").disabled = agents.length >= mostRobots();
}

const mostRobots = () => form.scenarios[shown.scenario]?.most_robots;

function select(robot) {
  stage.selected = robot;
  player.refresh();
}

function addRobot() {
  const agent = byId("agent").value;
  inTurn(() => shown.agents.length < mostRobots() && start({ ...shown, agents: [...shown.agents, agent] }));
}

function swapRobot() {
  const agent = byId("agent").value;
  inTurn(() => start({ ...shown, agents: shown.agents.with(stage.selected, agent) }));
}

function removeRobot(robot) {
  const { agents } = shown;
  inTurn(() => {
    if (shown.agents !== agents) return; // once a robot has gone, the numbers mean others
    return start({ ...shown, agents: agents.toSpliced(robot, 1) }, stage.selected - (robot < stage.selected));
  });
}

function restart() {
  // A board starts afresh, as do a run that failed and an agent that may have been edited.
  // Any other would only repeat itself.
  const mayDiffer = player.recording?.header.agents.some((agent) => offer.users_agents.includes(agent));
  if (player.live || !stage.isCrewShown || player.recording.hasFailed || mayDiffer) inTurn(() => start(shown));
  else player.seek(0);
}

function worldInTheForm() {
  form.check();
  const world = form.read();
  const keepsItsRobots = shown.agents && (offer.is_crew_given || world.scenario === shown.scenario);
  return { ...world, agents: keepsItsRobots ? shown.agents.slice(0, form.defaults.most_robots) : [form.defaults.agent] };
}

/** What is being painted becomes the form's map. */
function usePainter() {
  if (!stage.painter) return;
  stage.painter.keep();
  form.useDrawing(painting.drawing);
}

function newWorld() {
  inTurn(() => {
    usePainter();
    return start(worldInTheForm());
  });
}

/** Says so when the form does not describe the run that is shown. */
function compareForm() {
  const { trace, agents, ...world } = shown;
  const sorted = (request) => JSON.stringify(Object.entries(request).sort(([a], [b]) => a.localeCompare(b)));
  const differs = !stage.painter && sorted(world) !== sorted(form.read());
  const sign = world.scenario ? "The form has changed. New world starts it, and Download saves the run that is shown." : "The form does not describe this trace.";
  setText(byId("form-differs"), differs ? sign : "");
  byId("download").disabled = !stage.painter && !world.scenario;
}

async function download() {
  usePainter();
  const { trace, ...world } = stage.painter ? worldInTheForm() : shown;
  const { name, text, command } = (!stage.painter && shownAsFile) || (await post("scenarios", world));
  downloadToml(name, text);
  setText(byId("command"), command);
  byId("command").hidden = false;
}

/** Starts what a file holds. A painting gives way to it, but is not lost. */
async function startOpened(request) {
  const hadPainting = stage.painter ? !stage.painter.blank : shown.drawing?.painted;
  await start(request);
  if (hadPainting) addMessage("Your painting is kept. It is “my painting” in the Map list.");
}

function openMap({ rows, name }) {
  form.opened = { drawing: { rows }, name };
  form.useDrawing(form.opened.drawing);
  return startOpened(worldInTheForm());
}

async function openWorld(request) {
  form.setScenarios((await get("offer")).scenarios);
  if (request.scenario) form.write(request);
  await startOpened(request);
}

function paint() {
  paintMode.enter(form.hasPainting, shown.agents?.length ?? 1, form.defaults.has_board);
  compareForm();
}

byId("agent").append(...offer.agents.map((name) => new Option(name, name)));
byId("add-robot").onclick = addRobot;
byId("swap-robot").onclick = swapRobot;
byId("world").onsubmit = (event) => {
  event.preventDefault();
  if (document.activeElement.matches("input")) document.activeElement.blur(); // so the keys play
  newWorld();
};
byId("world").oninput = byId("world").onchange = compareForm;
byId("world").elements.kind.addEventListener("change", () => paintMode.leave()); // or New world would start the painting
byId("paint").onclick = paint;
byId("paint-done").onclick = newWorld;
byId("paint-close").addEventListener("click", compareForm);
byId("download").onclick = () => inTurn(download);

wireOpening(offer, inTurn, openMap, openWorld);
wireTransport(player, restart);
wireTheme(() => {
  stage.forgetColours();
  player.refresh();
});
const resized = new ResizeObserver(() => player.refresh());
for (const frame of document.querySelectorAll(".frame")) resized.observe(frame);

const kept = recall("world");
const isReload = kept?.launch === offer.launch;
if (isReload) [shown, form.opened] = [kept.shown, kept.opened];
if (shown.scenario in offer.scenarios) form.write(shown);
inTurn(() => start(shown));
if (kept?.isPainting && painting.drawing) {
  inTurn(() => {
    form.useDrawing(painting.drawing);
    paint();
  });
}
addEventListener("pagehide", () => remember("world", { launch: offer.launch, shown, opened: form.opened, isPainting: stage.painter && !stage.painter.blank }));
