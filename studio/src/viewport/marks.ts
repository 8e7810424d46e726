// What is drawn over the picture, and is no part of one that is saved.
import {
  BufferAttribute,
  BufferGeometry,
  CanvasTexture,
  GreaterDepth,
  Group,
  LineBasicMaterial,
  LineSegments,
  type Material,
  Points,
  PointsMaterial,
  SRGBColorSpace,
} from "three";

import type { Packet } from "../engine/packet";
import type { Box, Picture } from "../engine/picture";
import type { Vector } from "../engine/topics";
import { standClear } from "./materials";

const onTop = { depthTest: false, transparent: true };

function dots(size: number, color: string, rim = color): Points {
  const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  Object.assign(pen, { fillStyle: color, strokeStyle: rim, lineWidth: 4 });
  pen.arc(16, 16, 13, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
  const material = new PointsMaterial({
    ...onTop,
    map,
    sizeAttenuation: false,
    userData: { size },
  });
  return new Points(new BufferGeometry(), material);
}

function lines(color: string): LineSegments {
  return new LineSegments(new BufferGeometry(), new LineBasicMaterial({ ...onTop, color }));
}

/** Surfaces hide it. */
function inScene<Mark extends Points | LineSegments>(mark: Mark, pixels: number): Mark {
  Object.assign(standClear(mark.material as Material, pixels), {
    depthTest: true,
    depthWrite: false,
  });
  return mark;
}

/** All that is seen of a mark that is hidden. */
function ghost<Mark extends Points | LineSegments>(mark: Mark): Mark {
  Object.assign(mark.material, { opacity: 0.22, depthFunc: GreaterDepth });
  return mark;
}

const pins = (): Points => inScene(dots(9, "#f0a848", "#5c3a08"), 9);
const threads = (): LineSegments => inScene(lines("#7a2fd0"), 2);

/** Its geometry is made anew, as the count changes from picture to picture. */
export function setPlaces(
  object: Points | LineSegments,
  places: ArrayLike<number>,
): BufferGeometry {
  object.geometry.dispose();
  object.geometry = new BufferGeometry().setAttribute(
    "position",
    new BufferAttribute(Float32Array.from(places), 3),
  );
  object.visible = places.length > 0;
  return object.geometry;
}

/** Three short lines at each corner. */
function bracketsOf([low, high]: Box): number[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => {
    const at = (axis: number, side: number): number =>
      (((corner >> axis) & 1) ^ side ? high : low)[axis] as number;
    const place = [0, 1, 2].map((axis) => at(axis, 0));
    return [0, 1, 2].flatMap((axis) => [
      ...place,
      ...place.with(axis, 0.85 * at(axis, 0) + 0.15 * at(axis, 1)),
    ]);
  });
}

export class Marks extends Group {
  private readonly parts = {
    selection: lines("#e07f00"),
    dots: inScene(dots(4, "#24508a"), 3),
    hiddenThreads: ghost(threads()),
    threads: threads(),
    contactNormals: lines("#0a7a3c"),
    contacts: dots(6, "#12b85a"),
    hiddenPins: ghost(pins()),
    pins: pins(),
    offered: dots(6, "#ffffff", "#1f6fd0"),
    warning: dots(30, "#ffe14d99", "#191c21"),
  };

  constructor() {
    super();
    Object.values(this.parts).forEach((part, index) => {
      this.add(
        Object.assign(part, { renderOrder: 10 + index, frustumCulled: false, visible: false }),
      );
    });
  }

  /** `pixel` is the size of one, in m. */
  update(marks: Picture["marks"], packet: Packet, pixel: number): void {
    for (const name of ["dots", "threads", "contacts", "pins", "offered"] as const)
      setPlaces(this.parts[name], packet.floats(marks[name]));
    setPlaces(this.parts.hiddenPins, packet.floats(marks.pins));
    setPlaces(this.parts.hiddenThreads, packet.floats(marks.threads));
    setPlaces(this.parts.selection, marks.selection ? bracketsOf(marks.selection) : []);
    const [places, normals] = [packet.floats(marks.contacts), packet.floats(marks.contactNormals)];
    const ends = Float32Array.from({ length: 2 * places.length }, (_, k) => {
      const at = 3 * Math.floor(k / 6) + (k % 3);
      return (places[at] as number) + (k % 6 < 3 ? 0 : 16 * pixel * (normals[at] as number));
    });
    setPlaces(this.parts.contactNormals, ends);
  }

  /** `scale` is the picture's pixels in one of the page's. */
  setScale(scale: number): void {
    for (const { material, geometry } of Object.values(this.parts)) {
      if (!(material instanceof PointsMaterial) || !geometry.hasAttribute("position")) continue;
      // A crowd of dots at full size would hide what they are on.
      const crowding = Math.min(Math.max(geometry.getAttribute("position").count / 100, 1), 16);
      material.size = Math.max((scale * (material.userData.size as number)) / crowding ** 0.25, 1);
    }
  }

  markWarning(place: Vector | null): void {
    setPlaces(this.parts.warning, place ?? []);
  }
}
