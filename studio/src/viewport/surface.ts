// One mesh and its copies, kept from picture to picture.
import {
  BufferAttribute,
  BufferGeometry,
  Group,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  InstancedMesh,
  LineSegments,
  type Material,
} from "three";

import type { Packet } from "../engine/packet";
import type { Shading, SurfaceNews } from "../engine/picture";
import { type Finish, surfaceMaterial, wireMaterial } from "./materials";
import { Tubes } from "./tubes";

/** A buffer on the GPU is filled again, if the geometry has that attribute already. */
function fill(geometry: BufferGeometry, name: string, values: Float32Array, size: number): void {
  const old = geometry.getAttribute(name) as BufferAttribute | undefined;
  if (old) old.copyArray(values).needsUpdate = true;
  else geometry.setAttribute(name, new BufferAttribute(values.slice(), size));
}

function indexOf(own: Uint32Array, more: number[]): BufferAttribute {
  const all = new Uint32Array(own.length + more.length);
  all.set(own);
  all.set(more, own.length);
  return new BufferAttribute(all, 1);
}

export class Surface extends Group {
  private geometry = new BufferGeometry();
  private wires: LineSegments<InstancedBufferGeometry> | undefined;
  private copies: InstancedMesh | undefined;
  private tubes = new Tubes(new Uint32Array());
  private material: Material | undefined;
  private finish = "";

  update({ look, copies, faces, points }: SurfaceNews, shading: Shading, packet: Packet): void {
    if (faces && points) this.setFaces(faces, points.normals[1] / 3, packet);
    if (points) this.setPoints(points, packet);
    const material = this.materialFor({
      ...look,
      shading,
      hasTubes: this.tubes.pointCount > 0,
      hasColors: this.geometry.hasAttribute("color"),
      isFlag: this.geometry.hasAttribute("uv"),
    });
    const mesh = this.setCopies(packet.floats(copies.matrices), packet.floats(copies.colors));
    Object.assign(mesh, {
      material,
      castShadow: look.opacity > 0.7 && !look.isWater && !look.isGuide,
      receiveShadow: !look.isWater,
    });
  }

  release(): void {
    this.releaseBuffers();
    this.material?.dispose();
  }

  private releaseBuffers(): void {
    this.geometry.dispose();
    this.wires?.geometry.dispose();
    this.copies?.dispose();
    this.wires = this.copies = undefined;
    this.clear();
  }

  private setFaces(
    faces: NonNullable<SurfaceNews["faces"]>,
    vertexCount: number,
    packet: Packet,
  ): void {
    this.releaseBuffers();
    this.tubes = new Tubes(packet.indices(faces.curveStarts).slice());
    const { triangles, edges } = this.tubes.indices(vertexCount);
    this.geometry = new BufferGeometry().setIndex(
      indexOf(packet.indices(faces.triangles), triangles),
    );
    if (faces.uvs && this.tubes.pointCount === 0)
      fill(this.geometry, "uv", packet.floats(faces.uvs), 2);
    if (!faces.edges) return;
    const lines = new InstancedBufferGeometry().setIndex(
      indexOf(packet.indices(faces.edges), edges),
    );
    this.wires = new LineSegments(lines, wireMaterial);
    this.wires.frustumCulled = false;
    this.add(this.wires);
  }

  private setPoints(points: NonNullable<SurfaceNews["points"]>, packet: Packet): void {
    const { geometry, tubes } = this;
    const positions = tubes.spread(packet.floats(points.positions), 3);
    const [normals, radii] = [packet.floats(points.normals), packet.floats(points.radii)];
    fill(geometry, "normal", tubes.inflate(positions, normals, radii), 3);
    fill(geometry, "position", positions, 3);
    if (points.colors) fill(geometry, "color", tubes.spread(packet.floats(points.colors), 3), 3);
    if (points.strains) fill(geometry, "strain", tubes.spread(packet.floats(points.strains), 1), 1);
    else if (geometry.hasAttribute("strain"))
      fill(geometry, "strain", new Float32Array(positions.length / 3), 1);
    if (radii.length > 0) {
      const all = new Float32Array(normals.length / 3 + radii.length);
      all.set(radii, normals.length / 3);
      fill(geometry, "radius", tubes.spread(all, 1), 1);
    }
    this.wires?.geometry.setAttribute("position", geometry.getAttribute("position"));
  }

  private materialFor(finish: Finish): Material {
    const key = JSON.stringify(finish);
    if (this.material && key === this.finish) return this.material;
    this.material?.dispose();
    this.finish = key;
    return (this.material = surfaceMaterial(finish));
  }

  private setCopies(matrices: Float32Array, colors: Float32Array): InstancedMesh {
    const count = colors.length / 3;
    if (this.copies?.count !== count) {
      this.copies?.removeFromParent().dispose();
      this.copies = new InstancedMesh(this.geometry, this.material, count);
      const tints = new InstancedBufferAttribute(new Float32Array(colors.length), 3);
      Object.assign(this.copies, {
        instanceColor: tints,
        frustumCulled: false,
      });
      this.add(this.copies);
      if (this.wires) {
        this.wires.geometry.dispose();
        this.wires.geometry
          .setAttribute("placing", this.copies.instanceMatrix)
          .setAttribute("tint", tints);
        this.wires.geometry.instanceCount = count;
      }
    }
    this.copies.instanceMatrix.copyArray(matrices).needsUpdate = true;
    (this.copies.instanceColor as BufferAttribute).copyArray(colors).needsUpdate = true;
    return this.copies;
  }
}

/** All the surfaces of one stream of pictures. */
export class Surfaces extends Group {
  private readonly all: Surface[] = [];

  update(news: SurfaceNews[], shading: Shading, packet: Packet): void {
    for (const gone of this.all.splice(news.length)) gone.removeFromParent().release();
    news.forEach((one, index) => {
      const surface = (this.all[index] ??= new Surface());
      if (!surface.parent) this.add(surface);
      surface.update(one, shading, packet);
    });
  }
}
