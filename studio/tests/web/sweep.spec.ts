// Many files and scenes, through the worker alone, beside the native program.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { expect } from "@playwright/test";
import { createEncoderModule } from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer/encoder";

import { root } from "../studio";
import { type Site, test } from "./site";

/** Drops the files, opens the first, and exports the frame as web.obj. Returns what went wrong. */
async function exportInWorker(site: Site, folder: string, names: string[], frame: number) {
  const files = names.map((name) => ({ name, text: readFileSync(join(folder, name), "base64") }));
  const outcome = await site.page.evaluate(
    async ([files, frame]) => {
      const worker = new Worker("worker.js", { type: "module" });
      let hear: (value?: string[]) => void = () => undefined;
      const answer = () => new Promise<string[] | undefined>((resolve) => (hear = resolve));
      const end = Promise.withResolvers<{ text?: string; trouble?: string }>();
      worker.onmessage = async ({ data }) => {
        if (data.kind === "download") end.resolve({ text: await data.file.text() });
        if (data.kind === "failure") end.resolve({ trouble: `crash: ${data.reason}` });
        if (data.kind !== "packet") return;
        const head = new Uint8Array(data.packet, 4, new DataView(data.packet).getUint32(0, true));
        const { topics, answers } = JSON.parse(new TextDecoder().decode(head));
        const said = topics.messages?.at(-1);
        if (answers[0]?.isDone === false) end.resolve({ trouble: said.text });
        if (answers[0] || topics.catalog) hear(answers[0]?.value);
        if (isExporting && topics.export === null && said?.isTrouble)
          end.resolve({ trouble: said.text });
      };
      const ask = async (command: object, body: Uint8Array<ArrayBuffer>[] = []) => {
        const head = new TextEncoder().encode(JSON.stringify({ id: 1, ...command }));
        worker.postMessage(
          await new Blob([Uint32Array.of(head.length), head, ...body]).arrayBuffer(),
        );
        return answer();
      };
      let isExporting = false;
      void (async () => {
        worker.postMessage({ device: "cpu", verify: null, tab: 1, openTabs: [] });
        await answer();
        const body = files.map(({ text }) =>
          Uint8Array.from(atob(text), (one) => one.charCodeAt(0)),
        );
        const listed = files.map(({ name }, k) => ({ name, size: body[k].length }));
        const [path] = (await ask({ do: "keepFiles", files: listed }, body)) ?? [];
        await ask({ do: "open", path });
        await ask({ do: "enter", node: "", parameter: "frames", text: String(frame) });
        isExporting = true;
        await ask({ do: "export", path: "/downloads/web.obj", only: [] });
      })();
      const outcome = await end.promise;
      worker.terminate();
      await new Promise((resolve) => (indexedDB.deleteDatabase("rumple").onsuccess = resolve));
      return outcome;
    },
    [files, frame] as const,
  );
  if (outcome.text !== undefined) writeFileSync(site.path("web.obj"), outcome.text);
  return outcome.trouble;
}

test.beforeEach(({ site, page }) => page.goto(`${site.address}page.css`));

test("every example gives its second frame within a millimetre of the native one", async ({
  site,
}) => {
  const folder = join(root, "examples");
  for (const name of readdirSync(folder).filter((one) => one.endsWith(".json"))) {
    expect(await exportInWorker(site, folder, [name], 2), name).toBeUndefined();
    site.run(join(folder, name), "--frames", "2", "-o", "native.obj");
    expect.soft(site.meanGap("web.obj", "native.obj"), name).toBeLessThan(0.001);
  }
});

test("glTF that Draco or meshoptimizer has packed is read as it is natively", async ({ site }) => {
  const points = Float32Array.of(0, 0, 0, 1, 0, 0.3, 0, 1, 0.7, 1, 1, -0.2);
  const corners = Uint32Array.of(0, 1, 2, 2, 1, 3);
  const draco = await createEncoderModule();
  const [builder, mesh] = [new draco.MeshBuilder(), new draco.Mesh()];
  builder.AddFacesToMesh(mesh, 2, corners);
  builder.AddFloatAttribute(mesh, draco.POSITION, 4, 3, points);
  const packed = new draco.DracoInt8Array();
  const length = new draco.Encoder().EncodeMeshToDracoBuffer(mesh, packed);
  await MeshoptEncoder.ready;
  const filtered = MeshoptEncoder.encodeFilterExp(points, 4, 12, 15);
  const layout = { count: 4, byteStride: 12, mode: "ATTRIBUTES", filter: "EXPONENTIAL" };
  const buffers = {
    KHR_draco_mesh_compression: Uint8Array.from({ length }, (_, k) => packed.GetValue(k)),
    EXT_meshopt_compression: MeshoptEncoder.encodeGltfBuffer(filtered, 4, 12, "ATTRIBUTES"),
  };
  const nodes = { mesh: { type: "file", path: "quad.gltf" } };
  writeFileSync(site.path("scene.json"), JSON.stringify({ nodes }));
  for (const [extension, whole] of Object.entries(buffers)) {
    for (const bytes of [whole, whole.subarray(0, 20)]) {
      const isDraco = extension.includes("draco");
      const view = { buffer: 0, byteLength: bytes.length };
      const data = `data:application/octet-stream;base64,${Buffer.from(bytes).toString("base64")}`;
      const own = {
        [extension]: isDraco
          ? { bufferView: 0, attributes: { POSITION: 0 } }
          : { ...view, ...layout },
      };
      const primitive = isDraco ? { extensions: own } : { mode: 5 };
      const model = {
        asset: { version: "2.0" },
        extensionsRequired: [extension],
        buffers: [
          { byteLength: bytes.length, uri: isDraco ? data : "a+%20é%.bin" },
          { byteLength: 48 },
        ],
        bufferViews: [isDraco ? view : { buffer: 1, byteLength: 48, extensions: own }],
        accessors: [
          { componentType: 5126, count: 4, type: "VEC3", bufferView: isDraco ? undefined : 0 },
        ],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 }, ...primitive }] }],
        nodes: [{ mesh: 0 }],
        scenes: [{ nodes: [0] }],
      };
      writeFileSync(site.path("quad.gltf"), JSON.stringify(model));
      writeFileSync(site.path("a+ é%.bin"), bytes);
      const trouble = await exportInWorker(
        site,
        site.folder,
        ["scene.json", "quad.gltf", "a+ é%.bin"],
        1,
      );
      if (bytes !== whole) {
        expect(trouble).toContain("the compressed data is damaged");
        continue;
      }
      expect(trouble).toBeUndefined();
      site.run("scene.json", "-o", "native.obj");
      expect(site.meanGap("web.obj", "native.obj")).toBe(0);
      expect(site.read("web.obj").match(/^f /gm)).toHaveLength(2);
    }
  }
});

test("every sample mesh is read, or refused, as it is natively", async ({ site }) => {
  test.skip(!process.env.RUMPLE_SAMPLES, "needs RUMPLE_SAMPLES");
  const all = join(process.env.RUMPLE_SAMPLES ?? "", "meshes");
  const meshes = readdirSync(all, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.(obj|ply|stl|off|gltf|glb|node|msh|vtk)$/i.test(name),
  );
  expect(meshes.length).toBeGreaterThan(0);
  for (const [index, mesh] of meshes.entries()) {
    const [name, from, folder] = [basename(mesh), dirname(join(all, mesh)), site.path(`${index}`)];
    const others = readdirSync(from).filter(
      (one) => /\.(gltf|node)$/.test(name) && /\.(bin|ele)$/.test(one),
    );
    for (const one of [name, ...others]) cpSync(join(from, one), join(folder, one));
    const nodes = { mesh: { type: "file", path: name } };
    writeFileSync(join(folder, "scene.json"), JSON.stringify({ nodes }));
    const trouble = await exportInWorker(site, folder, ["scene.json", name, ...others], 5);
    try {
      site.run(join(folder, "scene.json"), "--frames", "5", "-o", "native.obj");
    } catch (error) {
      expect.soft(String(error), mesh).toContain(trouble?.split(name).at(-1) ?? "a refusal");
      continue;
    }
    expect.soft(trouble, mesh).toBeUndefined();
    if (!trouble) expect.soft(site.meanGap("web.obj", "native.obj"), mesh).toBeLessThan(1e-6);
  }
});
