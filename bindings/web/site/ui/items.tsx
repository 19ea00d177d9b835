// The editor's rows for a track's pieces and stretches.

import type { ReactNode } from "react";
import { MathUtils } from "three";
import type { Item, ItemField, PieceOutline } from "trackbound/tools";

import type { Studio } from "../state/studio";
import { Choice, Fold, NumberField } from "./controls";
import { Graph } from "./graph";

/** What a row's title says of one `field`. */
function wordsOf({ key, label, value, isSolved }: ItemField): string {
  if (isSolved || key === "forces" || value === "true") return label;
  return typeof value === "string" ? value.replaceAll("_", " ") : `${label} ${value}`;
}

/** An `item`'s first value, and then the rest in small print. */
function Summary({ item, number }: { item: Item; number?: number }): ReactNode {
  const [first = "", ...rest] = item.fields.filter(({ value }) => value !== null).map(wordsOf);
  return (
    <span>
      {number && <small>{number}</small>} {first} <small>{rest.join(", ")}</small>
    </span>
  );
}

/** A field for each number of an `item`, but for one that is solved for. */
export function Numbers({ studio, item: { list, index, fields } }: { studio: Studio; item: Item }): ReactNode {
  return fields.map(
    ({ key, label, unit, value, isSolved }) =>
      typeof value !== "string" &&
      !isSolved && (
        <NumberField
          key={key}
          {...{ label, unit, value }}
          onChange={(changed, isLast) =>
            studio.edit((editor) => editor.setNumber(`${list}.${index}.${key}`, changed), isLast)
          }
        />
      ),
  );
}

function ItemActions({
  studio,
  track,
  item,
  children,
}: {
  studio: Studio;
  track: number;
  item: Item;
  children?: ReactNode;
}): ReactNode {
  const key = item.list.split(".").at(-1) ?? "";
  return (
    <div className="row">
      {children}
      <button onClick={() => studio.choose({ line: studio.editor.lineOf(track, key, item.index) })}>
        Find in text
      </button>
      <button onClick={() => studio.edit((editor) => editor.remove(item.list, item.index))}>Delete</button>
    </div>
  );
}

export function Stretch({ studio, track, item }: { studio: Studio; track: number; item: Item }): ReactNode {
  return (
    <Fold title={<Summary item={item} />}>
      {() => (
        <>
          <Numbers studio={studio} item={item} />
          <ItemActions studio={studio} track={track} item={item} />
        </>
      )}
    </Fold>
  );
}

/** Where a `piece` is, and how it ends. */
function Ending({ piece: { span, height, pitch, roll, heading } }: { piece: PieceOutline }): ReactNode {
  const tenths = (value: number): number => Math.round(10 * value) / 10;
  const degrees = (angle: number): string => `${tenths(MathUtils.radToDeg(angle))}°`;
  return (
    <p className="aside">
      From {span[0].toFixed(0)} to {span[1].toFixed(0)} m. It ends {tenths(height)} m high, with pitch {degrees(pitch)},
      roll {degrees(roll)} and heading {degrees(heading)}.
    </p>
  );
}

interface PieceProps {
  studio: Studio;
  track: number;
  piece: PieceOutline;
  /** The names of the pieces that can be added after this one. */
  newPieces: string[];
}

/** The row of a piece, which is marked on the track while the pointer is over it. */
export function Piece({ studio, track, piece, newPieces }: PieceProps): ReactNode {
  const { index, channels } = piece;
  return (
    <div onPointerEnter={() => studio.choose({ piece: index })} onPointerLeave={() => studio.choose({ piece: null })}>
      <Fold title={<Summary item={piece} number={index + 1} />}>
        {() => (
          <>
            <Numbers studio={studio} item={piece} />
            <Ending piece={piece} />
            {channels.map(({ name, line, handles }) => (
              <figure key={name}>
                <figcaption>{name.replaceAll("_", " ")}</figcaption>
                <Graph
                  label={name}
                  lines={[{ points: line, look: "first" }]}
                  handles={handles}
                  onEdit={(edit, isWhole) =>
                    studio.edit((editor) => editor.editChannel(track, index, name, edit), isWhole)
                  }
                  onRelease={() => studio.endEdit()}
                />
              </figure>
            ))}
            <ItemActions studio={studio} track={track} item={piece}>
              <Choice
                label="Add a piece after this"
                options={[["", "Add after"], ...newPieces.map((name) => [name, name] as const)]}
                value=""
                onChange={(name) => studio.edit((editor) => editor.addPiece(track, index + 1, name))}
              />
            </ItemActions>
          </>
        )}
      </Fold>
    </div>
  );
}
