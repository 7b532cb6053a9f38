/* global convnetjs, Trainer */
// Stopwatches that the benchmark puts into the page. Times are in seconds.

const nextFrame = () => new Promise(requestAnimationFrame);

window.firstFrame = (async () => {
  while (!/\d/.test(document.querySelector("output")?.value)) await nextFrame();
  return performance.now() / 1000;
})();

/** From each change of a control until every canvas of its figure has its pixels. */
window.respond = async (control, values) => {
  const times = [];
  for (const value of values) {
    await nextFrame();
    const start = performance.now();
    control.value = value;
    control.dispatchEvent(new Event(control.type === "range" ? "input" : "change"));
    for (let i = 0; i < 20; i++) await null; // A loaded chunk still arrives by promise.
    const canvases = [...control.form.querySelectorAll("canvas")];
    await Promise.all(canvases.map((canvas) => createImageBitmap(canvas)));
    times.push((performance.now() - start) / 1000);
  }
  return times;
};

window.frameGaps = async (seconds) => {
  const times = [await nextFrame()];
  while (times.at(-1) - times[0] < 1000 * seconds) times.push(await nextFrame());
  return times.slice(1).map((time, i) => (time - times[i]) / 1000);
};

/** Full-batch steps by the page's script and by ConvNetJS, from the same weights. */
window.race = ({ width, weights, x, y }) => {
  const rate = 0.3;
  const start = { sizes: [2, width, 1], activation: "tanh", weights };
  const points = x.map(([x1, x2], i) => ({ x1, x2, y: y[i] }));
  const own = new Trainer({ net: start, step: 0 }, points, {
    optimizer: "gd",
    learning_rate: rate,
  });
  const ours = () => own.advance();

  const peer = new convnetjs.Net();
  peer.makeLayers([
    { type: "input", out_sx: 1, out_sy: 1, out_depth: 2 },
    { type: "fc", num_neurons: width, activation: "tanh" },
    { type: "softmax", num_classes: 2 },
  ]);
  const [hidden, output] = peer.layers.filter((layer) => layer.filters);
  hidden.filters.forEach((filter, unit) => {
    [hidden.biases.w[unit], filter.w[0], filter.w[1]] = weights.slice(3 * unit);
  });
  // Its classifier has two scores. Their difference is z, which then moves at twice the rate, so
  // the two are compared on the hidden layer's first step.
  output.filters.forEach((filter, label) => {
    const half = weights.slice(3 * width).map((weight) => (label - 0.5) * weight);
    output.biases.w[label] = half[0];
    filter.w.set(half.slice(1));
  });
  const options = { learning_rate: rate, momentum: 0, batch_size: y.length, l2_decay: 0 };
  const trainer = new convnetjs.SGDTrainer(peer, options);
  const volumes = x.map((point) => new convnetjs.Vol(point));
  const theirs = () => volumes.forEach((volume, i) => trainer.train(volume, y[i]));

  const firstLayers = [
    () => [...own.net.weights.subarray(0, 3 * width)],
    () => hidden.filters.flatMap((filter, unit) => [hidden.biases.w[unit], ...filter.w]),
  ];
  return [ours, theirs].map((step, i) => {
    step();
    const weights = firstLayers[i]();
    for (const end = performance.now() + 500; performance.now() < end;) step(); // Lets V8 compile.
    const times = Array.from({ length: 7 }, () => {
      const start = performance.now();
      for (let k = 0; k < 300; k++) step();
      return (performance.now() - start) / 300_000;
    });
    return { weights, seconds: times.sort((a, b) => a - b)[3] };
  });
};
