// Draws the engine's pictures, and only when something has changed.
import { BufferAttribute, LineBasicMaterial, LineSegments, Scene, WebGLRenderer } from "three";

import type { Camera } from "../engine/commands";
import { ask, send, topics } from "../engine/engine";
import type { Packet } from "../engine/packet";
import type { Picture } from "../engine/picture";
import type { Pair, Vector } from "../engine/topics";
import { OrbitCamera } from "./camera";
import { Handles } from "./handles";
import { Marks, setPlaces } from "./marks";
import { pixelSlope, positionRange, standClear } from "./materials";
import { drawsInSoftware, Fence, readPixels } from "./webgl";
import { RateMeter } from "./rate";
import { Setting } from "./setting";
import { Surfaces } from "./surface";

/** ms. Without a GPU, pictures are quick ones until the view has been still for this long. */
const settlingTime = 400;

class View {
  readonly camera = new OrbitCamera(() => {
    this.ownCamera = undefined;
    this.change();
  });
  readonly handles: Handles;
  /** In CSS pixels. */
  size: Pair = [640, 480];
  /** While it is, letters move the camera. */
  isFlying = false;

  private readonly isSlow = drawsInSoftware();
  private readonly renderer = new WebGLRenderer({ antialias: !this.isSlow });
  private readonly gl = this.renderer.getContext() as WebGL2RenderingContext;
  private readonly fence = new Fence(this.gl);
  private readonly scene = new Scene();
  private readonly setting = new Setting();
  private readonly marks = new Marks();
  private readonly lines = new LineSegments(
    undefined,
    standClear(new LineBasicMaterial({ vertexColors: true }), 2),
  );
  private readonly full = new Surfaces();
  private readonly rough = new Surfaces();
  private readonly rate = new RateMeter();

  /** Which of the two show the frame at hand. */
  private has = { full: true, rough: false };
  private opening = -1;
  private awaitsCamera = true;
  /** The scene's, as JSON, while the view is through it. It then follows a camera node that moves. */
  private ownCamera: string | undefined;
  /** The picture that has come, until the engine is told that it is drawn. */
  private undrawn: Picture | undefined;
  private wantsPicture = false;
  private isChanging = false;
  private frameRequest: number | undefined;
  private settling: number | undefined;

  constructor() {
    this.renderer.shadowMap.enabled = true;
    this.handles = new Handles(this.camera.lens, this.canvas, () => this.change());
    this.scene.add(this.setting, this.full, this.rough, this.lines, this.marks, this.handles);
    if (this.isSlow) send("drawsSlowly");
  }

  get canvas(): HTMLCanvasElement {
    return this.renderer.domElement;
  }

  resize(size: Pair): void {
    this.size = size;
    this.change();
  }

  show(picture: Picture, packet: Packet): void {
    const { isRough, isDetail, bounds } = picture;
    (isRough ? this.rough : this.full).update(picture.surfaces, picture.shading, packet);
    this.has = { full: !isRough, rough: isRough || (isDetail && this.has.rough) };
    setPlaces(this.lines, packet.floats(picture.lines.ends)).setAttribute(
      "color",
      new BufferAttribute(packet.floats(picture.lines.colors).slice(), 3),
    );
    this.marks.update(picture.marks, packet, this.camera.span / this.size[1]);
    this.setting.setScene(bounds, picture.floor);
    if (this.opening !== picture.opening) this.awaitsCamera = true;
    if (this.awaitsCamera || topics().time.isPlaying) this.marks.markWarning(null);
    if (picture.camera && this.ownCamera) this.takeOwn(picture.camera);
    this.opening = picture.opening;
    this.undrawn = picture;
    if (isDetail) this.requestFrame();
    else this.change();
  }

  /** Through the scene's own camera, or as `run` would choose. */
  async resetCamera(): Promise<void> {
    this.awaitsCamera = false;
    const camera = await ask("ownCamera", { size: this.size });
    if (camera) this.takeOwn(camera);
    else this.awaitsCamera = true;
  }

  async frameSelection(): Promise<void> {
    const camera = await ask("frameSelection", { camera: this.camera.state, size: this.size });
    if (camera) this.camera.state = camera;
  }

  showPlace(place: Vector): void {
    this.marks.markWarning(place);
    this.camera.centerOn(place);
    this.camera.setDistance(Math.min(this.camera.distance, 2 * this.setting.sphere.radius));
  }

  savePicture(): void {
    this.wantsPicture = true;
    this.settle();
  }

  private takeOwn(camera: Camera): void {
    const text = JSON.stringify(camera);
    if (text !== this.ownCamera) this.camera.state = camera;
    this.ownCamera = text;
  }

  private change(): void {
    this.requestFrame();
    if (!this.isSlow) return;
    this.isChanging = true;
    this.canvas.ariaBusy = "true";
    clearTimeout(this.settling);
  }

  private settle(): void {
    this.isChanging = false;
    if (this.has.full) this.requestFrame();
    else send("detail");
  }

  private requestFrame(): void {
    this.frameRequest ??= requestAnimationFrame(() => {
      this.frameRequest = undefined;
      if (this.fence.isPassed) this.drawFrame();
      else this.requestFrame();
    });
  }

  private drawFrame(): void {
    const picture = this.undrawn;
    // A scene's first picture waits for its camera.
    if (picture && this.awaitsCamera) {
      this.undrawn = undefined;
      void this.resetCamera().then(() => {
        if (this.awaitsCamera) send("drawn");
        else this.undrawn = picture;
        this.requestFrame();
      });
      return;
    }
    this.undrawn = undefined;
    if (picture?.isRecorded) this.deliver("recordFrame");
    if (this.wantsPicture && this.has.full) {
      this.wantsPicture = false;
      this.deliver("savePicture");
    }
    // The engine makes the next picture while this one is drawn.
    if (picture) {
      send("drawn");
      this.rate.count(this.size);
    }
    if (!picture?.isRecorded) this.draw(this.isChanging && !this.wantsPicture, true);
    if (this.isChanging) this.awaitRest();
    if (this.wantsPicture) send("detail");
  }

  private awaitRest(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(
      () => (topics().time.isPlaying ? this.awaitRest() : this.settle()),
      settlingTime,
    );
  }

  private deliver(command: "recordFrame" | "savePicture"): void {
    this.draw(false, false);
    const [[width, height], pixels] = readPixels(this.gl);
    send(command, { width, height }, [pixels]);
  }

  private draw(isQuick: boolean, hasMarks: boolean): void {
    const { renderer, camera, setting } = this;
    const { shadows, grid } = topics().view.switches;
    // In software, more pixels smooth the edges of a full picture, and cost a quick one nothing.
    const scale = isQuick ? 0.5 : Math.max(devicePixelRatio, this.isSlow ? 1.5 : 1);
    const [width, height] = this.size.map((side) => Math.max(Math.round(side * scale), 2)) as Pair;
    if (this.canvas.width !== width || this.canvas.height !== height)
      renderer.setSize(width, height, false);
    const { center, radius } = setting.sphere;
    camera.project(width / height, camera.lens.position.distanceTo(center) + 30 * radius);
    setting.follow(camera, grid);
    this.scene.background = setting.backdrop;
    setting.sun.castShadow = shadows && !isQuick;
    pixelSlope.value = camera.span / camera.distance / height;
    positionRange.value = [...center.toArray(), 2 * radius];
    this.rough.visible = this.has.rough && (isQuick || !this.has.full);
    this.full.visible = !this.rough.visible;
    this.marks.visible = this.handles.visible = hasMarks;
    this.marks.setScale(scale);
    renderer.render(this.scene, camera.lens);
    if (this.isSlow) this.fence.set();
    this.canvas.ariaBusy = String(isQuick || !this.has.full);
  }
}

let only: View | undefined;

/** There is one for the life of the page, since each picture follows from the last. */
export function view(): View {
  return (only ??= new View());
}
