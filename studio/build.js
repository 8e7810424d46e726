// Bundles the page into the folder that is given: index.html, page.js and page.css. Given Emscripten's
// script for the engine too, it makes the static build, which adds the worker and its WebAssembly.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { argv } from "node:process";

import { build } from "esbuild";

const [outdir, engine] = argv.slice(2).map((path) => resolve(path));
const common = {
  absWorkingDir: import.meta.dirname,
  outdir,
  loader: { ".html": "copy", ".woff2": "dataurl", ".webp": "dataurl", ".wasm": "file" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  logLevel: "warning",
};

/** Returns a digest of it and its WebAssembly. */
async function buildWorker() {
  await build({
    ...common,
    entryPoints: { worker: "src/web/worker.ts" },
    alias: { engine, "engine.wasm": engine.replace(/js$/, "wasm") },
    assetNames: "[name]",
    external: ["node:fs"], // Draco asks for it only under Node.js.
  });
  const digest = createHash("sha256");
  for (const name of ["worker.js", "engine.wasm", "draco_decoder_gltf.wasm"])
    digest.update(readFileSync(resolve(outdir, name)));
  return digest.digest("hex").slice(0, 8);
}

await build({
  ...common,
  entryPoints: { page: engine ? "src/web/main.tsx" : "src/main.tsx", index: "src/index.html" },
  define: engine ? { version: JSON.stringify(await buildWorker()) } : {},
});

// `rumple studio` sends its policy as a header, which a static host would not.
if (engine) {
  const policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src data:; img-src data:; base-uri 'none'; form-action 'none'";
  const index = resolve(outdir, "index.html");
  const meta = `<meta http-equiv="Content-Security-Policy" content="${policy}" />\n    <title>`;
  writeFileSync(index, readFileSync(index, "utf8").replace("<title>", meta));
}
