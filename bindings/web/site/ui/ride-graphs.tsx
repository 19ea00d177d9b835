import type { ReactNode } from "react";
import type { Profile, Sample } from "trackbound/tools";

import { KMH_PER_MS } from "./dials";
import { Graph, type Line } from "./graph";

function lineOf(samples: Sample[], look: string, value: (sample: Sample) => number): Line {
  return { look, points: samples.map((sample) => [sample.distance, value(sample)]) };
}

/** The speed and the g at a train's middle over a whole ride, against the distance along the track. */
export function RideGraphs({ profile: { train, lossless } }: { profile: Profile }): ReactNode {
  const speed = (sample: Sample): number => KMH_PER_MS * sample.speed;
  const loads = [
    lineOf(train, "third", (sample) => sample.gForce[2]),
    lineOf(train, "second", (sample) => sample.gForce[1]),
    lineOf(train, "first", (sample) => sample.gForce[0]),
  ];
  return (
    <div className="ride-graphs">
      <figure>
        <figcaption>
          <b>km/h</b> <i className="first">train</i> <i className="second">lossless twin</i>
        </figcaption>
        <Graph label="Speed" lines={[lineOf(lossless, "second", speed), lineOf(train, "first", speed)]} />
      </figure>
      <figure>
        <figcaption>
          <b>g, mid-train</b> <i className="first">vertical</i> <i className="second">lateral</i>{" "}
          <i className="third">along</i>
        </figcaption>
        <Graph label="Load" lines={loads} />
      </figure>
    </div>
  );
}
