// The ruled plane y = 0. Its lines are a power of ten apart, in m, and fade with distance.
import { DoubleSide, Mesh, PlaneGeometry, ShaderMaterial, Vector2 } from "three";

import type { OrbitCamera } from "./camera";

/** How far it reaches from the camera's target, in distances of the camera. */
const reach = 1.6;

const vertexShader = /* glsl */ `
  uniform vec2 middle; uniform float cellCount; varying vec2 away, cells;
  void main() {
    away = position.xz;
    cells = middle + cellCount * away;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const fragmentShader = /* glsl */ `
  uniform float fineness; varying vec2 away, cells;
  // How much of the pixel lines cover. Those that crowd together fade.
  float ruling(vec2 place) {
    vec2 pixel = fwidth(place);
    vec2 cover = max(1.0 - abs(fract(place - 0.5) - 0.5) / pixel, 0.0) * max(1.0 - 4.0 * pixel, 0.0);
    return max(cover.x, cover.y);
  }
  void main() {
    float cover = max(fineness * ruling(cells), ruling(cells / 10.0));
    gl_FragColor = vec4(0.2, 0.24, 0.32, 0.45 * cover * (1.0 - smoothstep(0.2, 1.0, length(away))));
  }`;

export class Grid extends Mesh {
  private readonly uniforms = {
    middle: { value: new Vector2() },
    cellCount: { value: 1 },
    fineness: { value: 1 },
  };

  constructor() {
    super(new PlaneGeometry(2, 2).rotateX(-Math.PI / 2));
    const { uniforms } = this;
    const blending = {
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    };
    this.material = new ShaderMaterial({ uniforms, vertexShader, fragmentShader, ...blending });
    this.renderOrder = -1;
  }

  /** As the camera draws back, the fine lines fade, until the coarse ones take their place. */
  follow({ target: { x, z }, distance }: OrbitCamera): void {
    const level = Math.log10(distance / 8);
    const side = 10 ** Math.floor(level);
    this.position.set(x, -distance / 400, z); // Clear of a sheet that lies at 0.
    this.scale.setScalar(reach * distance);
    this.uniforms.middle.value.set((x / side) % 10, (z / side) % 10);
    this.uniforms.cellCount.value = (reach * distance) / side;
    this.uniforms.fineness.value = 1 - (level - Math.floor(level));
  }
}
