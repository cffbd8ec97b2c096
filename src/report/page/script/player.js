// Shows one picture or two, and plays their steps together.
const MILLISECONDS_A_STEP = 300;
const pictureData = lazyData("picture-data");
let [pictures, playing] = [[], null];

const stepOf = (picture, frame) => picture.steps?.[frame] ?? frame;
const lastFrame = (picture) => Math.max(picture.frames.length - 1, 0);

// The address and the slider count frames, which are fewer than the steps of a very long answer.
function showStep(step) {
  const last = Math.max(0, ...pictures.map(lastFrame));
  step = Math.min(Math.max(step, 0), last);
  const labels = pictures.map((picture) => {
    const frame = Math.min(step, lastFrame(picture));
    const parts = [picture.backdrop, ...(picture.frames[frame] ?? [])].map((part) => pictureData().parts[part]);
    const size = picture.size.join(" ");
    byId(`${picture.side}picture`).innerHTML = `<svg role="img" aria-labelledby="${picture.side}picture-note" viewBox="0 0 ${size}">${parts.join("")}</svg>`;
    return `step ${stepOf(picture, frame)} of ${stepOf(picture, lastFrame(picture))}`;
  });
  Object.assign(byId("step"), { max: last, value: step, ariaValueText: labels.join(", and ") });
  byId("step-label").textContent = labels.join(", and ");
  if (step === last) setPlaying(false);
}

const stepBy = (steps) => showStep(Number(byId("step").value) + steps);

function setPlaying(on) {
  clearInterval(playing);
  playing = on ? setInterval(() => stepBy(1), MILLISECONDS_A_STEP) : null;
  byId("play").textContent = on ? "Pause" : "Play";
}

// `step` is NaN if the address has none.
function showPictures(sides, step) {
  pictures = sides.filter(({ number }) => number !== null).map((it) => ({ ...it, ...pictureData().pictures[it.number] }));
  for (const { side, note } of sides) {
    const picture = pictures.find((it) => it.side === side);
    byId(`${side}picture-note`).textContent = `${note} ${picture ? pictureData().parts[picture.caption] : ""}`.trim();
    byId(`${side}picture`).replaceChildren();
  }
  byId("player").hidden = !pictures.some(lastFrame);
  showStep(Number.isNaN(step) ? (pictures.length === 1 && pictures[0].opensAtEnd ? Infinity : 0) : step);
}

function preparePlayer() {
  // The address has the step at which the reader stopped.
  const stopAfter = (steps) => () => {
    stepBy(steps);
    const query = withChanges(currentAddress().query, { step: byId("step").value });
    go(addressOf("instances", query), { stay: true, replace: true });
  };
  byId("back").onclick = stopAfter(-1);
  byId("forward").onclick = stopAfter(1);
  byId("step").onchange = stopAfter(0);
  byId("step").oninput = () => stepBy(0);
  byId("play").onclick = () => {
    if (playing) return stopAfter(0)();
    if (byId("step").value === byId("step").max) showStep(0);
    setPlaying(true);
  };
}
