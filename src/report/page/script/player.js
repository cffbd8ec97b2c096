// Shows a picture, and plays its steps.
const MILLISECONDS_A_STEP = 300;
const pictureData = lazyData("picture-data");
let [picture, playing] = [null, null];

function showStep(step) {
  const last = Math.max(picture.frames.length - 1, 0);
  step = Math.min(Math.max(step, 0), last);
  const parts = [picture.backdrop, ...(picture.frames[step] ?? [])].map((part) => pictureData().parts[part]);
  const size = picture.size.join(" ");
  byId("picture").innerHTML = `<svg role="img" aria-labelledby="picture-note" viewBox="0 0 ${size}">${parts.join("")}</svg>`;
  Object.assign(byId("step"), { max: last, value: step });
  byId("step-label").textContent = `step ${step} of ${last}`;
  if (step === last) setPlaying(false);
}

const stepBy = (steps) => showStep(Number(byId("step").value) + steps);

function setPlaying(on) {
  clearInterval(playing);
  playing = on ? setInterval(() => stepBy(1), MILLISECONDS_A_STEP) : null;
  byId("play").textContent = on ? "Pause" : "Play";
}

function showPicture(number, step, note) {
  picture = number === null ? null : pictureData().pictures[number];
  byId("player").hidden = !picture || picture.frames.length < 2;
  byId("picture-note").textContent = note;
  if (picture) showStep(step);
  else byId("picture").replaceChildren();
}

function preparePlayer() {
  // The address has the step at which the reader stopped.
  const stopAfter = (steps) => () => {
    stepBy(steps);
    const query = withChanges(currentAddress().query, { step: Number(byId("step").value) || null });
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
