// The viewport's camera, which orbits a target. Y is up, and angles are in radians.
import { PerspectiveCamera, Spherical, Vector3 } from "three";

import type { Camera } from "../engine/commands";
import type { Vector } from "../engine/topics";

/** It stops just short of looking straight up or down. */
function turned(arm: Vector3, round: number, upward: number): Vector3 {
  const angles = new Spherical().setFromVector3(arm);
  angles.theta += round;
  angles.phi = Math.min(Math.max(angles.phi - upward, 0.01), Math.PI - 0.01);
  return new Vector3().setFromSpherical(angles);
}

export class OrbitCamera {
  readonly lens = new PerspectiveCamera(30);
  readonly target = new Vector3(0, 0.5, 0);

  constructor(private readonly onMove: () => void) {
    this.lens.position.set(2.4, 2.6, 4.2);
    this.lens.lookAt(this.target);
  }

  get state(): Camera {
    const { position, up, fov } = this.lens;
    return { eye: position.toArray(), target: this.target.toArray(), up: up.toArray(), fov };
  }

  set state({ eye, target, up, fov }: Camera) {
    this.lens.position.fromArray(eye);
    this.lens.up.fromArray(up);
    this.lens.fov = fov;
    this.target.fromArray(target);
    this.moved();
  }

  get distance(): number {
    return this.arm().length();
  }

  /** m: the height of the picture at the target. */
  get span(): number {
    return 2 * this.distance * Math.tan((this.lens.fov * Math.PI) / 360);
  }

  setDistance(distance: number): void {
    this.lens.position.addVectors(
      this.target,
      this.arm().setLength(Math.min(Math.max(distance, 1e-4), 1e10)),
    );
    this.moved();
  }

  orbit(round: number, upward: number): void {
    this.lens.position.addVectors(this.target, turned(this.arm(), round, upward));
    this.lens.up.set(0, 1, 0);
    this.moved();
  }

  lookAround(rightward: number, upward: number): void {
    this.target.addVectors(this.lens.position, turned(this.arm().negate(), -rightward, upward));
    this.lens.up.set(0, 1, 0);
    this.moved();
  }

  /** Along its own right, up and back, in m. */
  travel(way: Vector): void {
    this.centerOn(
      new Vector3(...way).applyQuaternion(this.lens.quaternion).add(this.target).toArray(),
    );
  }

  centerOn(place: Vector): void {
    const arm = this.arm();
    this.lens.position.addVectors(this.target.fromArray(place), arm);
    this.moved();
  }

  /** `reach` (m) is how far from the eye anything may be. */
  project(aspect: number, reach: number): void {
    Object.assign(this.lens, {
      aspect,
      near: this.distance / 100,
      far: 100 * this.distance + reach,
    });
    this.lens.updateProjectionMatrix();
  }

  private arm(): Vector3 {
    return this.lens.position.clone().sub(this.target);
  }

  private moved(): void {
    this.lens.lookAt(this.target);
    this.onMove();
  }
}
