// What the viewport is sent: src/studio/session/picture_stream.cpp and surface_stream.cpp.
// Y is up, and colours in arrays are linear.
import type { Camera } from "./commands";
import type { Span } from "./packet";
import type { Vector } from "./topics";

export type Shading = "lit" | "position" | "normal" | "strain";
export type Box = [low: Vector, high: Vector];

export interface Look {
  /** sRGB. */
  backColor: Vector | null;
  opacity: number;
  roughness: number;
  isWater: boolean;
  isGuide: boolean;
}

/** What it leaves out is as it was in the last surface at the same index. */
export interface SurfaceNews {
  look: Look;
  copies: { matrices: Span; colors: Span };
  faces?: { triangles: Span; curveStarts: Span; edges?: Span; uvs?: Span };
  /** Those of the faces come first, and have normals. Those of the curves have radii. */
  points?: { positions: Span; normals: Span; radii: Span; colors?: Span; strains?: Span };
}

export interface Picture {
  opening: number;
  /** Whether it has stand-ins. Rough pictures and full ones each follow their own last. */
  isRough: boolean;
  /** Whether it is the full one that was asked for, of the last rough one. */
  isDetail: boolean;
  isRecorded: boolean;
  shading: Shading;
  /** That of the scene's camera node. */
  camera: Camera | null;
  floor: number | null;
  bounds: Box | null;
  surfaces: SurfaceNews[];
  lines: { ends: Span; colors: Span };
  marks: Record<"pins" | "offered" | "dots" | "contacts" | "contactNormals" | "threads", Span> & {
    selection: Box | null;
  };
}
