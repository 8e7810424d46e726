// Bundles the page into the folder that is given: index.html, page.js and page.css.
import { resolve } from "node:path";
import { argv } from "node:process";

import { build } from "esbuild";

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { page: "src/main.tsx", index: "src/index.html" },
  outdir: resolve(argv[2]),
  loader: { ".html": "copy", ".woff2": "dataurl", ".webp": "dataurl" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  logLevel: "warning",
});
