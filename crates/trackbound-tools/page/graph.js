// One graph against distance, with its limits, the ride sections, the zones and the faults.

/** @typedef {{ title: string, value: (sample: Sample) => Pair, show: (sample: Sample) => string, axis?: number }} Measure */

/** @type {(title: string, axis: number) => Measure} */
const gMeasure = (title, axis) => ({
  title,
  axis,
  value: (sample) => sample.g[axis],
  show: (sample) => `${[...new Set(sample.g[axis].map((g) => g.toFixed(2)))].join(" to ")} g`,
});

/** @type {Measure[]} */
const MEASURES = [
  { title: "Profile, m", value: ({ position }) => [position[1], position[1]], show: ({ position }) => `${position[1].toFixed(1)} m` },
  { title: "Speed, m/s", value: ({ speed }) => [speed, speed], show: ({ speed }) => `${speed.toFixed(1)} m/s · ${Math.round(speed * 3.6)} km/h` },
  gMeasure("Vertical g", 0),
  gMeasure("Lateral g", 1),
  gMeasure("Longitudinal g", 2),
];

/** Where a place is on a rider's graphs, if it went that way. @type {(rider: Rider, at: { track: number, distance: number }) => number | null} */
function alongOf(rider, at) {
  if (rider.home !== null) return rider.home === at.track ? at.distance : null;
  /** @type {(sample: Sample) => number} */
  const miss = ({ place }) => (place?.[0] === at.track ? Math.abs(place[1] - at.distance) : Infinity);
  const nearest = cheapest(rider.samples, miss);
  return miss(nearest) < 20 ? nearest.along : null;
}

class Graph {
  /** In pixels. */
  static MARGIN = { left: 44, right: 8, top: 24, bottom: 6, axis: 24 };

  /** @param {HTMLElement} parent @param {Measure} measure */
  constructor(parent, measure) {
    this.measure = measure;
    this.frame = parent.appendChild(Object.assign(document.createElement("div"), { className: "graph" }));
    this.frame.innerHTML = `<canvas role="img"></canvas><h3>${measure.title}<output></output></h3><i class="cursor" hidden></i>`;
    find("canvas", this.frame).ariaLabel = `${measure.title}, against distance`;
    /** @type {Pair} */
    this.span = [0, 1];
  }

  /** @param {number} along */
  x(along) {
    const { left, right } = Graph.MARGIN;
    return left + ((along - this.span[0]) / (this.span[1] - this.span[0])) * (this.frame.clientWidth - left - right);
  }

  /** @param {Rider} rider */
  draw(rider) {
    const [pen, { axis, value }, { top, bottom }] = [freshPen(this.frame), this.measure, Graph.MARGIN];
    const [home, isLast, isProfile] = [DATA.tracks[rider.home ?? -1], !this.frame.nextSibling, this.measure === MEASURES[0]];
    const covered = rangeOf(rider.samples.map((sample) => sample.along));
    this.span = home ? [0, home.length] : [covered[0], Math.max(covered[1], covered[0] + 1)];
    const heights = home && isProfile ? home.rings.map((ring) => middleOf(ring)[1]) : [];
    let [least, most] = rangeOf([...rider.samples.flatMap(value), ...heights, ...(isProfile ? [] : [0])]);
    // The nearest limit on each side is always in view, and the rest where the ride comes near them.
    const limits = axis === undefined ? [] : rider.limits[axis];
    const shown = [1, -1].flatMap((side) => limits.map(([g]) => g).filter((g) => side * g > 0).sort((a, b) => side * (a - b))
      .filter((_, index, all) => index === 0 || side * all[index - 1] < Math.max(side * least, side * most)));
    [least, most] = rangeOf([least, most, ...shown]);
    const room = 0.06 * (most - least) + (most - least < 1 ? 0.5 : 0);
    /** @type {Pair} */
    const range = [least - (least === 0 && axis === undefined ? 0 : room), most + room];
    const floor = this.frame.clientHeight - (isLast ? Graph.MARGIN.axis : bottom);
    /** @type {(value: number) => number} */
    const y = (value) => floor - ((value - range[0]) / (range[1] - range[0])) * (floor - top);
    const [start, end] = this.span.map((along) => this.x(along));

    for (const along of multiples(this.span, roundStep(this.span[1] - this.span[0], (end - start) / 70))) {
      stroke(pen, [[this.x(along), top], [this.x(along), floor]], ink("grid"));
      if (isLast) label(pen, `${along} m`, [this.x(along), floor + 13], this.x(along) > end - 20 ? "right" : "center");
    }
    for (const level of multiples(range, roundStep(range[1] - range[0], (floor - top) / 20))) {
      stroke(pen, [[start, y(level)], [end, y(level)]], ink(level ? "grid" : "idle"));
      label(pen, String(level), [start - 7, y(level)], "right");
    }
    if (heights.length) {
      const ground = heights.map((height, ring) => [start + ((end - start) * ring) / (heights.length - 1), y(height)]);
      stroke(pen, [[start, floor], ...ground, [end, floor]], ink("grid"));
      Object.assign(pen, { fillStyle: ink("grid") }).fill();
    }
    this.drawStretches(pen, rider, floor);
    this.drawLimits(pen, limits.filter(([g]) => g >= range[0] && g <= range[1]), y);
    this.drawRide(pen, rider, y);
    DATA.faults.forEach((fault, index) => {
      const along = alongOf(rider, fault);
      if (along === null) return;
      pen.globalAlpha = 0.55;
      stroke(pen, [[this.x(along), top], [this.x(along), floor]], ink("bad"));
      pen.globalAlpha = 1;
      if (isProfile) pin(pen, index, [this.x(along), top + 8], 0);
    });
  }

  /** They are named on the graph of speed, where there is room. @param {CanvasRenderingContext2D} pen @param {Rider} rider @param {number} floor */
  drawStretches(pen, rider, floor) {
    const { top } = Graph.MARGIN;
    const bands = DATA.stretches.flatMap(({ what, track, ends: [from, to] }) => {
      const { length } = DATA.tracks[track];
      return (to > length ? [[from, length], [0, to - length]] : [[from, to]]).flatMap((ends) => {
        const [start, end] = ends.map((distance) => alongOf(rider, { track, distance }));
        return start === null || end === null || end < start ? [] : [{ name: what.replace("_", " "), left: this.x(start), right: this.x(end) }];
      });
    });
    /** How far each row of names has got. */
    const taken = [0, 0, 0];
    for (const { name, left, right } of bands.sort((a, b) => a.left - b.left)) {
      Object.assign(pen, { fillStyle: ink("band") }).fillRect(left, top, Math.max(2, right - left - 1), floor - top);
      const start = Math.min(left + 2, this.frame.clientWidth - pen.measureText(name).width);
      const row = taken.findIndex((end) => end <= start);
      if (this.measure !== MEASURES[1] || row < 0) continue;
      label(pen, name, [start, top + 7 + 12 * row], "left");
      taken[row] = start + pen.measureText(name).width + 6;
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {[number, string][]} limits @param {(value: number) => number} y */
  drawLimits(pen, limits, y) {
    const [start, end] = this.span.map((along) => this.x(along));
    const names = [...new Set(limits.map((limit) => limit[1]))];
    /** @type {(name: string) => number[]} */
    const dashes = (name) => (name.startsWith("sustained") ? [2, 3] : [7, 4]);
    for (const [g, name] of limits) {
      pen.setLineDash(dashes(name));
      stroke(pen, [[start, y(g)], [end, y(g)]], ink("limit"));
    }
    names.reduce((right, name) => {
      const left = right - pen.measureText(name).width;
      pen.setLineDash(dashes(name));
      stroke(pen, [[left - 24, 12], [left - 5, 12]], ink("limit"));
      label(pen, name, [right, 12], "right");
      return left - 36;
    }, end);
    pen.setLineDash([]);
  }

  /** A band from the least to the most, which is a line where they are one. @param {CanvasRenderingContext2D} pen @param {Rider} rider @param {(value: number) => number} y */
  drawRide(pen, rider, y) {
    const [{ axis, value }, line] = [this.measure, ink("line")];
    rider.samples.slice(1).forEach((to, index) => {
      const from = rider.samples[index];
      if (!isTravelled(from, to) || Math.abs(to.along - from.along) > 20 + 3 * apart(from.position, to.position)) return;
      const [a, b] = [from, to].map((sample) => value(sample).map((level) => [this.x(sample.along), y(level)]));
      const colour = axis === undefined ? colourOf(rider, to.speed) : line;
      stroke(pen, [a[0], b[0], b[1], a[1], a[0], b[0]], colour, axis === undefined ? 2.5 : 1.3);
      Object.assign(pen, { fillStyle: colour }).fill();
    });
  }

  /** @param {number | null} along @param {Sample | null} sample */
  mark(along, sample) {
    const cursor = find(".cursor", this.frame);
    [cursor.hidden, cursor.style.left] = [along === null, `${this.x(along ?? 0)}px`];
    find("output", this.frame).textContent = sample && this.measure.show(sample);
  }
}
