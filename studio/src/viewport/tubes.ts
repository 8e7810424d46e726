// Curves as tubes. Their vertices follow those of a surface's faces, a ring for each point.
import { Vector3 } from "three";

export class Tubes {
  readonly pointCount: number;
  /** Fewer as there are more curves, each of which is then thin on the screen. */
  readonly sides: number;

  /** Curve c has the points from starts[c] to starts[c + 1]. */
  constructor(private readonly starts: Uint32Array) {
    this.pointCount = starts.at(-1) ?? 0;
    this.sides = this.pointCount < 5000 ? 10 : this.pointCount < 50_000 ? 5 : 3;
  }

  /** The triangles, and the edges that run along the curves. Their vertices start at `first`. */
  indices(first: number): { triangles: number[]; edges: number[] } {
    const { sides } = this;
    const triangles: number[] = [];
    const edges: number[] = [];
    this.forEachPoint((point, _before, after) => {
      if (after === point) return;
      const ring = first + point * sides;
      edges.push(ring, ring + sides);
      for (let side = 0; side < sides; ++side) {
        const [a, b] = [ring + side, ring + ((side + 1) % sides)];
        triangles.push(a, b, b + sides, a, b + sides, a + sides);
      }
    });
    return { triangles, edges };
  }

  /** `values` has `size` numbers for each vertex of the faces, and then for each point of the curves. */
  spread(values: Float32Array, size: number): Float32Array {
    if (this.pointCount === 0) return values;
    const start = values.length - this.pointCount * size;
    const all = new Float32Array(start + this.pointCount * this.sides * size);
    all.set(values.subarray(0, start));
    for (let at = start; at < all.length; ++at) {
      const point = Math.floor((at - start) / (size * this.sides));
      all[at] = values[start + point * size + ((at - start) % size)] as number;
    }
    return all;
  }

  /** Takes positions that have been spread, and moves each ring out from its centre. Returns all
   * the normals. Each ring is turned as little as can be from the last, so that no tube twists. */
  inflate(positions: Float32Array, faceNormals: Float32Array, radii: Float32Array): Float32Array {
    if (this.pointCount === 0) return faceNormals;
    const normals = new Float32Array(positions.length);
    normals.set(faceNormals);
    const centers = positions.slice(faceNormals.length);
    const [along, across, third, way] = [
      new Vector3(),
      new Vector3(),
      new Vector3(),
      new Vector3(),
    ];
    const turns = Array.from(
      { length: this.sides },
      (_, side) => (2 * Math.PI * side) / this.sides,
    );
    const [cosines, sines] = [turns.map(Math.cos), turns.map(Math.sin)];
    const stride = 3 * this.sides;
    this.forEachPoint((point, before, after) => {
      along
        .fromArray(centers, after * stride)
        .sub(way.fromArray(centers, before * stride))
        .normalize();
      if (before === point) across.set(0.36, 0.48, 0.8);
      third.crossVectors(along, across).normalize();
      across.crossVectors(third, along);
      for (let side = 0; side < this.sides; ++side) {
        const at = faceNormals.length + point * stride + 3 * side;
        way
          .copy(across)
          .multiplyScalar(cosines[side] as number)
          .addScaledVector(third, sines[side] as number);
        way.toArray(normals, at);
        way.multiplyScalar(radii[point] as number);
        way.set(
          way.x + (positions[at] as number),
          way.y + (positions[at + 1] as number),
          way.z + (positions[at + 2] as number),
        );
        way.toArray(positions, at);
      }
    });
    return normals;
  }

  /** At an end, a point is its own neighbour. */
  private forEachPoint(visit: (point: number, before: number, after: number) => void): void {
    let start = 0;
    for (const end of this.starts) {
      for (let point = start; point < end; ++point)
        visit(point, Math.max(point - 1, start), Math.min(point + 1, end - 1));
      start = end;
    }
  }
}
