// The services of src/web/codecs.cpp.
import type { Attribute, DecoderModule } from "draco3d";
import loadDraco from "draco3dgltf/draco_decoder_gltf_nodejs.js";
import dracoAddress from "draco3dgltf/draco_decoder_gltf.wasm";
import { encode as encodePng } from "fast-png";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { GifWriter } from "omggif";

import { type Bytes, fetchBytes, type Services } from "./engine";

function decodeText(bytes: Bytes): string {
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

function decodeBase64(text: Bytes): Bytes {
  const letters = atob(new TextDecoder().decode(text));
  return new Uint8Array(letters.length).map((_, k) => letters.charCodeAt(k));
}

function decodeMeshopt(
  packed: Bytes,
  count: number,
  stride: number,
  mode: string,
  filter: string,
): Bytes {
  const bytes = new Uint8Array(count * stride);
  MeshoptDecoder.decodeGltfBuffer(bytes, count, stride, packed, mode, filter);
  return bytes;
}

/** Its types leave these out. */
type DracoAttribute = Attribute & Record<"unique_id" | "data_type" | "normalized", () => number>;

/** By Draco's number for a type: an array of it, and what stands for 1. */
const dracoTypes = {
  1: [Int8Array, 0x7f],
  2: [Uint8Array, 0xff],
  3: [Int16Array, 0x7fff],
  4: [Uint16Array, 0xffff],
  5: [Int32Array, 0x7fffffff],
  6: [Uint32Array, 0xffffffff],
  9: [Float32Array, 1],
} as const;

function decodeDraco(draco: DecoderModule, packed: Bytes): Bytes {
  const [decoder, buffer, mesh] = [
    new draco.Decoder(),
    new draco.DecoderBuffer(),
    new draco.Mesh(),
  ];
  const parts: ArrayLike<number>[] = [];
  const take = (
    type: keyof typeof dracoTypes,
    count: number,
    fill: (size: number, at: number) => void,
  ): void => {
    const [Numbers] = dracoTypes[type];
    const at = draco._malloc(count * Numbers.BYTES_PER_ELEMENT);
    fill(count * Numbers.BYTES_PER_ELEMENT, at);
    parts.push(new Numbers(draco.HEAPU8.buffer as ArrayBuffer, at, count).slice());
    draco._free(at);
  };
  try {
    buffer.Init(new Int8Array(packed), packed.length);
    const status = decoder.DecodeBufferToMesh(buffer, mesh);
    if (!status.ok()) throw new Error(status.error_msg());
    parts.push([mesh.num_points(), 3 * mesh.num_faces()]);
    take(6, 3 * mesh.num_faces(), (size, at) => decoder.GetTrianglesUInt32Array(mesh, size, at));
    for (let k = 0; k < mesh.num_attributes(); ++k) {
      const own = decoder.GetAttribute(mesh, k) as DracoAttribute;
      if (!(own.data_type() in dracoTypes)) continue;
      const [type, width] = [own.data_type() as keyof typeof dracoTypes, own.num_components()];
      parts.push([own.unique_id(), width, own.normalized(), dracoTypes[type][1]]);
      take(type, mesh.num_points() * width, (size, at) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, own, type, size, at),
      );
    }
  } finally {
    for (const made of [mesh, buffer, decoder]) draco.destroy(made);
  }
  const numbers = new Float64Array(parts.reduce((sum, part) => sum + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    numbers.set(part, filled);
    filled += part.length;
  }
  return new Uint8Array(numbers.buffer);
}

/** src/render/encoders.h has the meaning of these. */
function encodeGifFrame(
  rows: Bytes,
  width: number,
  height: number,
  top: number,
  colors: number[],
  delay: number,
  isFirst: boolean,
): Bytes {
  // LZW takes at most 12 bits for a pixel.
  const bytes = new Uint8Array(2 * rows.length + 2048);
  const writer = new GifWriter(bytes, width, height, { loop: 0 });
  const start = isFirst ? 0 : writer.getOutputBufferPosition();
  const end = writer.addFrame(0, top, width, rows.length / width, [...rows], {
    palette: Array.from({ length: 256 }, (_, k) => colors[k] ?? 0),
    transparent: isFirst ? undefined : 255,
    disposal: 1,
    delay,
  });
  return bytes.subarray(start, end);
}

export async function loadCodecs(): Promise<Services> {
  const draco = await loadDraco({ wasmBinary: await fetchBytes(dracoAddress) });
  await MeshoptDecoder.ready;
  return {
    decodeText,
    decodeBase64,
    decodePercents: (_, text: string) =>
      new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "",
    decodeMeshopt,
    decodeDraco: (packed) => decodeDraco(draco, packed),
    encodePng: (data, width: number, height: number) =>
      encodePng({ width, height, data, channels: 3 }),
    encodeGifFrame,
  };
}
