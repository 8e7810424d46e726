// The framing of src/studio/session/packet.h.

export function pack(head: object, body: Uint8Array[] = []): ArrayBuffer {
  const parts = [new TextEncoder().encode(JSON.stringify(head)), ...body];
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 4));
  new DataView(bytes.buffer).setUint32(0, parts[0]?.length ?? 0, true);
  let offset = 4;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes.buffer;
}

/** Where an array is in a packet's body, in numbers of four bytes. */
export type Span = [first: number, count: number];

/** Its arrays are read in place. */
export class Packet {
  readonly head: unknown;
  private readonly bodyOffset: number;

  constructor(private readonly bytes: ArrayBuffer) {
    const size = new DataView(bytes).getUint32(0, true);
    this.head = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, size)));
    this.bodyOffset = 4 + size;
  }

  floats([first, count]: Span): Float32Array {
    return new Float32Array(this.bytes, this.bodyOffset + 4 * first, count);
  }

  indices([first, count]: Span): Uint32Array {
    return new Uint32Array(this.bytes, this.bodyOffset + 4 * first, count);
  }
}
