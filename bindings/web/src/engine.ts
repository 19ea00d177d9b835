// Loading the WebAssembly, and owning what lives in its memory.

import { guard, TrackboundError } from "./error.js";
import type * as Exports from "./generated/tools.js";

/** Where to get the WebAssembly from, in place of the file beside the package's own scripts. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

/**
 * One loaded module. The smaller one has only some of these exports.
 * @internal
 */
export interface Engine {
  exports: typeof Exports;
  memory: WebAssembly.Memory;
  hasTools: boolean;
}

const NOT_A_MODULE =
  "the server did not give Trackbound's WebAssembly. Give `init` its address, or before Vite 8 put " +
  '`optimizeDeps: { exclude: ["trackbound"] }` in the configuration of Vite';

let current: Engine | null = null;
const loading = new Map<object, Promise<void>>();

/**
 * Loads a module once. If that fails, a later call tries again.
 * @internal
 */
export function load(exports: typeof Exports, source: WasmSource, hasTools: boolean): Promise<void> {
  if (current?.hasTools) return Promise.resolve();
  const start = async (): Promise<void> => {
    const { memory } = await exports.default({ module_or_path: await readIfOnDisk(source) }).catch((cause: unknown) => {
      throw cause instanceof WebAssembly.CompileError
        ? new TrackboundError(`${NOT_A_MODULE}: ${cause.message}`)
        : cause;
    });
    if (!current?.hasTools) current = { exports, memory, hasTools };
  };
  const promise = loading.get(exports) ?? start();
  loading.set(exports, promise);
  promise.catch(() => loading.delete(exports));
  return promise;
}

/** Node cannot fetch a file, so it reads that. Bundlers do not follow `getBuiltinModule`, as they would an import. */
async function readIfOnDisk(source: WasmSource): Promise<WasmSource> {
  const isOnDisk = source instanceof URL && source.protocol === "file:" && typeof process !== "undefined";
  return isOnDisk ? new Uint8Array(await process.getBuiltinModule("node:fs").promises.readFile(source)) : source;
}

/**
 * The module in which new things are made.
 * @internal
 */
export function engine(): Engine {
  if (!current) throw new TrackboundError("call `await init()` before anything else of Trackbound");
  return current;
}

/**
 * A thing in WebAssembly's memory, which refuses to be used once it is freed.
 * @internal
 */
export class Handle<Raw extends { free(): void }> {
  #raw: Raw | null;
  readonly #what: string;
  readonly engine: Engine;

  constructor(what: string, make: (exports: typeof Exports) => Raw, owner: Engine = engine()) {
    this.#what = what;
    this.engine = owner;
    this.#raw = guard(() => make(owner.exports));
  }

  get isFreed(): boolean {
    return this.#raw === null;
  }

  use<T>(call: (raw: Raw) => T): T {
    const raw = this.#raw;
    if (!raw) throw new TrackboundError(`this ${this.#what} has been freed`);
    return guard(() => call(raw));
  }

  /** Makes a `call` with this and an `other` thing, which must be in the same module. */
  useWith<Other extends { free(): void }, T>(other: Handle<Other>, call: (raw: Raw, other: Other) => T): T {
    if (other.engine !== this.engine) {
      throw new TrackboundError(
        `this ${this.#what} and that ${other.#what} were made either side of loading the tools`,
      );
    }
    return this.use((raw) => other.use((theirs) => call(raw, theirs)));
  }

  free(): void {
    this.#raw?.free();
    this.#raw = null;
  }
}
