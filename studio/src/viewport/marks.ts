// What is drawn over the picture, and is no part of one that is saved.
import {
  BufferAttribute,
  BufferGeometry,
  CanvasTexture,
  Group,
  LineBasicMaterial,
  LineSegments,
  Points,
  PointsMaterial,
  SRGBColorSpace,
} from "three";

import type { Packet } from "../engine/packet";
import type { Box, Picture } from "../engine/picture";
import type { Vector } from "../engine/topics";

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
    dots: dots(4, "#24508a"),
    threads: lines("#7a2fd0"),
    contactNormals: lines("#0a7a3c"),
    contacts: dots(6, "#12b85a"),
    pins: dots(10, "#f0a848", "#191c21"),
    warning: dots(26, "#f2766b55", "#d42a1c"),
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
    for (const name of ["dots", "threads", "contacts", "pins"] as const)
      setPlaces(this.parts[name], packet.floats(marks[name]));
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
