import { type ReactNode, useRef, useState } from "react";
import { builtInScenes } from "trackbound/tools";

import icon from "../icon.svg";
import { download, DOWNLOADS, hasOwnVehicle, openFiles, share, VEHICLE_LEFT_OUT } from "../state/files";
import { forgetWork, listWorks, type Stored } from "../state/library";
import { messageOf } from "../state/notices";
import { STARTERS } from "../state/starters";
import type { Studio } from "../state/studio";
import { titleOf } from "../state/work";
import { Menu, Segments } from "./controls";

const MODES = { drive: "Drive", tune: "Tune", edit: "Edit" };

export function Header({ studio }: { studio: Studio }): ReactNode {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <header>
      <img src={icon} alt="" width={28} height={28} />
      <h1>Trackbound</h1>
      <Menu title={<span className="scene-name">{studio.editor.status.name}</span>}>
        {() => <SceneList studio={studio} />}
      </Menu>
      <Segments label="Mode" options={MODES} value={studio.choices.mode} onChange={(mode) => studio.setMode(mode)} />
      <div className="actions">
        <button onClick={() => chooser.current?.click()}>Open</button>
        <Menu title="Export">
          {() =>
            DOWNLOADS.map((kind) => (
              <button key={kind.extension} onClick={() => download(studio, kind)}>
                {kind.title} <small>.{kind.extension}</small>
              </button>
            ))
          }
        </Menu>
        <Share studio={studio} />
      </div>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void openFiles(studio, [...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </header>
  );
}

function SceneList({ studio }: { studio: Studio }): ReactNode {
  const works = listWorks();
  const forget = ({ id, work }: Stored): void => {
    if (confirm(`Delete ${titleOf(work)} from this browser?`)) void forgetWork(id);
  };
  const scenes = (names: string[]): ReactNode =>
    names.map((name) => (
      <button key={name} onClick={() => studio.openScene(name)}>
        {name}
      </button>
    ));
  return (
    <>
      <h2>Built in</h2>
      {scenes(Object.keys(builtInScenes()))}
      <h2>Start a design</h2>
      {scenes(Object.keys(STARTERS))}
      {works.length > 0 && <h2>Your work</h2>}
      {works.map((stored) => (
        <div className="row" key={stored.id}>
          <button className="work" onClick={() => void studio.openStored(stored)}>
            <span>{titleOf(stored.work)}</span>
            <small>{new Date(stored.savedAt).toLocaleString([], { dateStyle: "short", timeStyle: "short" })}</small>
          </button>
          <button className="quiet" aria-label={`Delete ${titleOf(stored.work)}`} onClick={() => forget(stored)}>
            ×
          </button>
        </div>
      ))}
    </>
  );
}

function Share({ studio }: { studio: Studio }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [link, setLink] = useState("");
  const fail = (error: unknown): void => studio.say(messageOf(error), true);
  const open = async (): Promise<void> => {
    setLink(await share(studio));
    dialog.current?.showModal();
  };
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(link);
    studio.say("The link is copied.");
  };
  return (
    <>
      <button className="primary" onClick={() => void open().catch(fail)}>
        Share
      </button>
      <dialog ref={dialog}>
        <form method="dialog">
          <h2>Share this scene</h2>
          <p>The whole scene is in the link, and nothing is uploaded.</p>
          {hasOwnVehicle(studio) && <p className="aside">{VEHICLE_LEFT_OUT}</p>}
          <input aria-label="Link" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
          <div className="row">
            <button>Close</button>
            <button className="primary" onClick={() => void copy().catch(fail)}>
              Copy the link
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}
