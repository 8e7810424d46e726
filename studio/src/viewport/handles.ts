// The handles that move, turn and scale the selected node's geometry.
import {
  CylinderGeometry,
  Group,
  MathUtils,
  type Mesh,
  Object3D,
  type PerspectiveCamera,
  TorusGeometry,
} from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";

import { ask, send, topics, useTopics } from "../engine/engine";
import type { Vector } from "../engine/topics";
import { usePage } from "../shell/page";

/** three.js draws the shafts and the rings about a pixel wide. */
function thicken(part: Object3D): void {
  const hair = 0.0075;
  const { geometry } = part as Partial<Mesh>;
  const radius =
    geometry instanceof TorusGeometry
      ? geometry.parameters.tube
      : geometry instanceof CylinderGeometry && geometry.parameters.radiusTop;
  if (!geometry || radius !== hair) return;
  const [places, normals] = [
    geometry.getAttribute("position").array,
    geometry.getAttribute("normal").array,
  ];
  places.forEach((value, k) => (places[k] = value + hair * (normals[k] as number)));
}

export class Handles extends Group {
  private readonly controls: TransformControls;
  /** It has the scene's axes. */
  private readonly space = new Group();
  private readonly held = new Object3D();

  constructor(lens: PerspectiveCamera, canvas: HTMLElement, onChange: () => void) {
    super();
    this.controls = new TransformControls(lens, canvas);
    this.controls.setSize(0.9);
    this.controls.setColors("#ff8a94", "#35c955", "#3d8bff", "#ffe14d");
    this.controls.getHelper().traverse(thicken);
    this.controls.addEventListener("change", onChange);
    this.controls.addEventListener("objectChange", () => this.report());
    this.controls.addEventListener(
      "mouseUp",
      () => void ask("endGesture").then(() => this.follow()),
    );
    // three.js names the order of turns from the last to the first.
    this.held.rotation.order = "ZYX";
    this.add(this.space.add(this.held), this.controls.getHelper());
    useTopics.subscribe((now, before) => {
      if (now.handles !== before.handles) this.follow();
    });
    usePage.subscribe(({ handleMode }, before) => {
      if (handleMode === before.handleMode) return;
      send("showHandles", { shows: handleMode !== null });
      if (handleMode) this.controls.setMode(handleMode);
    });
  }

  get isHeld(): boolean {
    return this.controls.dragging;
  }

  private follow(): void {
    const { handles, document } = topics();
    if (this.isHeld) return;
    if (!handles) {
      this.controls.detach();
      return;
    }
    this.space.rotation.x = document.zUp ? -Math.PI / 2 : 0;
    this.held.position.fromArray(handles.place);
    this.held.rotation.set(...(handles.rotate.map(MathUtils.degToRad) as Vector));
    this.held.scale.fromArray(handles.scale);
    this.controls.attach(this.held);
    this.controls.dispatchEvent({ type: "change" });
  }

  private report(): void {
    const { position, rotation, scale } = this.held;
    const rotate = [rotation.x, rotation.y, rotation.z].map(MathUtils.radToDeg) as Vector;
    send("moveHandles", { place: position.toArray(), rotate, scale: scale.toArray() });
  }
}
