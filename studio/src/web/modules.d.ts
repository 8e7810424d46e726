// What build.js resolves, and what TypeScript's own library lacks as yet.

declare module "*.wasm" {
  const address: string;
  export default address;
}

/** Emscripten's script for the engine. */
declare module "engine" {
  export default function load(options: {
    instantiateWasm: (
      imports: WebAssembly.Imports,
      done: (instance: WebAssembly.Instance) => void,
    ) => void;
  }): Promise<{ FS: typeof FS }>;
}

declare module "draco3dgltf/draco_decoder_gltf_nodejs.js" {
  const load: import("draco3d").DracoDecoderModule;
  export default load;
}

/** JavaScript Promise Integration, by which WebAssembly can wait. */
declare namespace WebAssembly {
  const Suspending: (new (call: (...numbers: number[]) => unknown) => ImportValue) | undefined;
  function promising(call: () => void): () => Promise<void>;
}
