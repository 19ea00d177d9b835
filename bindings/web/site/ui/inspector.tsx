// The editor's panel for one track: its tools, its chosen point, its pieces and its stretches.

import type { ReactNode } from "react";
import type { PointOutline } from "trackbound/tools";

import type { Studio } from "../state/studio";
import { removePoint } from "../view/commands";
import { Choice, NumberField, Segments } from "./controls";
import { Numbers, Piece, Stretch } from "./items";

const PLANES = { level: "Level", upright: "Up and down", screen: "Screen" };
/** The settings of a train that slow it. */
const LOSSES = ["friction", "drag"];

export function Inspector({ studio }: { studio: Studio }): ReactNode {
  const { canUndo, canRedo } = studio.editor.status;
  const { tracks } = studio.editor.simulation;
  const track = Math.min(studio.choices.track, studio.outline.length - 1);
  const outline = studio.outline[track];
  const point = outline?.points[studio.choices.point ?? -1];
  return (
    <section className="panel side inspector" aria-label="Track">
      <div className="row sticky">
        <Choice
          label="Track"
          options={studio.outline.map((_, index) => [String(index), tracks[index]?.name || `Track ${index + 1}`])}
          value={String(track)}
          onChange={(index) => studio.choose({ track: Number(index), point: null, tool: null })}
        />
        <button disabled={!canUndo} onClick={() => studio.edit((editor) => editor.undo())}>
          Undo
        </button>
        <button disabled={!canRedo} onClick={() => studio.edit((editor) => editor.redo())}>
          Redo
        </button>
      </div>
      {!outline && <p className="aside">This scene has no track in its own text. Change it in the text.</p>}
      {outline && (
        <>
          <Tools studio={studio} tools={outline.tools} hasPoints={outline.points.length > 0} />
          {point && <PointFields studio={studio} track={track} point={point} />}
          {studio.profile && <Losses studio={studio} />}
          {outline.own.fields.some(({ value }) => typeof value !== "string") && (
            <div className="group">
              <h2>Whole track</h2>
              <Numbers studio={studio} item={outline.own} />
            </div>
          )}
          {outline.pieces.length > 0 && <h2>Pieces</h2>}
          {outline.pieces.map((piece) => (
            <Piece key={piece.index} studio={studio} track={track} piece={piece} newPieces={outline.newPieces} />
          ))}
          {outline.stretches.length > 0 && <h2>Zones and machinery</h2>}
          {outline.stretches.map((item) => (
            <Stretch key={`${item.list}.${item.index}`} studio={studio} track={track} item={item} />
          ))}
        </>
      )}
    </section>
  );
}

function Tools({ studio, tools, hasPoints }: { studio: Studio; tools: string[]; hasPoints: boolean }): ReactNode {
  const { tool: chosen, plane } = studio.choices;
  return (
    <div className="group">
      <div className="chips">
        {[null, ...tools].map((tool) => (
          <button key={tool} aria-pressed={tool === chosen} onClick={() => studio.choose({ tool })}>
            {tool ?? "Move"}
          </button>
        ))}
      </div>
      {chosen !== null && <p className="aside">Drag along the track to lay it.</p>}
      {chosen === null && hasPoints && (
        <>
          <Segments label="Drag along" options={PLANES} value={plane} onChange={(plane) => studio.choose({ plane })} />
          <p className="aside">Drag a point to move it. Double-click the track to add one.</p>
        </>
      )}
    </div>
  );
}

function PointFields({ studio, track, point }: { studio: Studio; track: number; point: PointOutline }): ReactNode {
  const { index, position, fields } = point;
  const baked = studio.editor.simulation.tracks[track];
  const width = baked?.kind === "road" && baked.width(baked.nearest(position)?.place.distance ?? 0);
  const field = (key: string, unit: string, otherwise: number): ReactNode => (
    <NumberField
      label={key}
      unit={unit}
      value={Number(fields.find((field) => field.key === key)?.value ?? otherwise)}
      onChange={(value, isLast) => studio.edit((editor) => editor.setOnPoint(track, index, key, value), isLast)}
    />
  );
  return (
    <div className="group">
      <h2>Point {index + 1}</h2>
      {["x", "y", "z"].map((label, axis) => (
        <NumberField
          key={label}
          label={label}
          unit="m"
          value={position[axis] ?? 0}
          onChange={(value, isLast) => {
            const to = position.with(axis, value) as typeof position;
            studio.edit((editor) => editor.dragPoint(track, index, position, to), isLast);
          }}
        />
      ))}
      {field("bank", "degrees", 0)}
      {width !== false && field("width", "m", width)}
      <div className="row">
        <button onClick={() => studio.edit((editor) => studio.selectPoint(track, editor.addPointAfter(track, index)))}>
          Add one after
        </button>
        <button onClick={() => removePoint(studio, track, index)}>Delete</button>
      </div>
    </div>
  );
}

function Losses({ studio }: { studio: Studio }): ReactNode {
  const settings = studio.editor.settings().flatMap((group) => group.settings);
  return (
    <div className="group">
      <h2>Train</h2>
      {settings
        .filter(({ key }) => LOSSES.includes(key))
        .map(({ key, value, unit, range }) => (
          <NumberField
            key={key}
            {...{ label: key, value: Number(value), unit, range }}
            onChange={(changed, isLast) => studio.setOnTrains(key, changed, isLast)}
          />
        ))}
    </div>
  );
}
