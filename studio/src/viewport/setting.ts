// What stands round a scene: its lights, its floor and the grid. They follow docs/pictures.md.
import {
  Box3,
  BufferAttribute,
  Color,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  RingGeometry,
  Sphere,
  Vector3,
} from "three";

import type { Box } from "../engine/picture";
import type { OrbitCamera } from "./camera";
import { Grid } from "./grid";

/** With no floor to cast a shadow on, a grey sheet would be lost against the first. */
const backdrops = { overFloor: new Color("#ccd1d9"), alone: new Color("#a9b4c6") };
const towardsSun = new Vector3(-0.52, 0.72, 0.46).normalize();

/** A disc of radius 1 that fades into the backdrop. */
function makeFloor(): Mesh {
  const disc = new RingGeometry(0, 1, 32, 8).rotateX(-Math.PI / 2);
  const places = disc.getAttribute("position");
  const colors = new BufferAttribute(new Float32Array(4 * places.count), 4);
  for (let k = 0; k < places.count; ++k) {
    const inward = 1 - Math.hypot(places.getX(k), places.getZ(k));
    colors.setXYZW(k, 0.7, 0.7, 0.7, inward * inward * (3 - 2 * inward));
  }
  const material = new MeshLambertMaterial({
    vertexColors: true,
    transparent: true,
    polygonOffset: true, // Behind what lies on it.
    polygonOffsetFactor: 2,
    polygonOffsetUnits: 8,
  });
  return Object.assign(new Mesh(disc.setAttribute("color", colors), material), {
    receiveShadow: true,
    renderOrder: -1,
  });
}

export class Setting extends Group {
  /** Round all that is shown. */
  readonly sphere = new Sphere(new Vector3(), 1);
  readonly sun = new DirectionalLight(new Color(0.92, 0.87, 0.79), 0.85 * Math.PI);
  private readonly floor = makeFloor();
  private readonly grid = new Grid();

  constructor() {
    super();
    const sky = new HemisphereLight(
      new Color(0.5, 0.53, 0.58),
      new Color(0.34, 0.335, 0.33),
      Math.PI,
    );
    this.sun.shadow.mapSize.setScalar(2048);
    this.sun.shadow.radius = 4;
    this.floor.visible = false;
    this.add(sky, this.sun, this.sun.target, this.floor, this.grid);
  }

  get backdrop(): Color {
    return this.floor.visible ? backdrops.overFloor : backdrops.alone;
  }

  setScene(bounds: Box | null, floor: number | null): void {
    if (bounds)
      new Box3(new Vector3(...bounds[0]), new Vector3(...bounds[1])).getBoundingSphere(this.sphere);
    this.floor.visible = floor !== null;
    this.floor.position.y = floor ?? 0;
  }

  follow(camera: OrbitCamera, showsGrid: boolean): void {
    // The shadows' texels go to what is in view. Their size changes in steps, or they would crawl.
    const isCloseUp = this.sphere.radius > 2 * camera.distance;
    const center = isCloseUp ? camera.target : this.sphere.center;
    const wanted = Math.max(isCloseUp ? 2 * camera.distance : this.sphere.radius, 1e-6);
    const radius = 2 ** (Math.ceil(3 * Math.log2(wanted)) / 3);
    const depth = 2 * (this.sphere.radius + Math.abs(center.y - this.floor.position.y) + radius);
    this.sun.target.position.copy(center);
    this.sun.position.copy(center).addScaledVector(towardsSun, depth);
    const { shadow } = this.sun;
    shadow.normalBias = radius / 120;
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      bottom: -radius,
      top: radius,
      near: 0,
      far: 2 * depth,
    });
    shadow.camera.updateProjectionMatrix();

    this.floor.position.setX(center.x).setZ(center.z);
    this.floor.scale.setScalar(Math.max(12 * radius, 3 * camera.distance));

    this.grid.visible = showsGrid && !this.floor.visible;
    this.grid.follow(camera);
  }
}
