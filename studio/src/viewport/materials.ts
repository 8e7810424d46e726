// How surfaces are shaded: by three.js's standard material, with what Rumple's looks add to it.
import {
  CanvasTexture,
  Color,
  DoubleSide,
  type Material,
  MeshStandardMaterial,
  ShaderMaterial,
  SRGBColorSpace,
  type Texture,
} from "three";

import type { Look, Shading } from "../engine/picture";

/** The height of a pixel at a distance of 1, so that a hair is never thinner than that. */
export const pixelSlope = { value: 0 };
/** The box that colours by position span: its middle, and its size. */
export const positionRange = { value: [0, 0, 0, 1] };

const vertexAdditions = /* glsl */ `
  #include <begin_vertex>
  #ifdef TUBES
    float away = -(modelViewMatrix * instanceMatrix * vec4(position, 1.0)).z;
    if (radius > 0.0) transformed += normal * max(0.0, 0.5 * pixelSlope * away - radius);
  #endif
  #if SHADING == 1
    vFalse = ((instanceMatrix * vec4(position, 1.0)).xyz - positionRange.xyz) / positionRange.w;
  #elif SHADING == 3
    vFalse = vec3(strain);
  #endif`;

// A mirrored copy winds the other way, so the side that is seen is told from the surface itself.
const normalAdditions = /* glsl */ `
  #include <normal_fragment_maps>
  if (dot(normal, cross(dFdx(vViewPosition), dFdy(vViewPosition))) < 0.0) normal = -normal;
  #ifdef BACK_COLOR
    if (dot(normal, vNormal) < 0.0) diffuseColor.rgb = backColor;
  #endif`;

const colorAdditions = /* glsl */ `
  float facing = abs(dot(normal, normalize(vViewPosition)));
  #if SHADING == 0 && defined(WATER)
    vec3 mirrored = (vec4(reflect(-normalize(vViewPosition), normal), 0.0) * viewMatrix).xyz;
    float fresnel = 0.02 + 0.98 * pow(1.0 - facing, 5.0);
    vec3 sky = vec3(0.5, 0.53, 0.58) * (3.0 - 1.8 * sqrt(saturate(mirrored.y)))
      + 4.0 * smoothstep(0.16, 0.06, abs(mirrored.y - 0.68));
    sky = mix(vec3(0.34), sky, smoothstep(-0.1, 0.05, mirrored.y));
    float refracted = sqrt(1.0 - (1.0 - facing * facing) / (1.33 * 1.33));
    diffuseColor.a = mix(1.0 - pow(max(1.0 - diffuseColor.a, 1e-6), 1.0 / refracted), 1.0, fresnel);
    outgoingLight = mix(outgoingLight, sky, fresnel / diffuseColor.a);
  #elif SHADING != 0
    #if SHADING == 3
      vec3 end = vFalse.x > 0.0 ? vec3(0.85, 0.12, 0.08) : vec3(0.15, 0.35, 0.85);
      vec3 shown = mix(vec3(0.95, 0.94, 0.9), end, saturate(abs(vFalse.x)));
    #elif SHADING == 2
      vec3 shown = 0.5 + 0.5 * (vec4(normal, 0.0) * viewMatrix).xyz;
    #else
      vec3 shown = saturate(0.5 + 1.5 * vFalse);
    #endif
    outgoingLight = pow(shown * (0.6 + 0.4 * facing), vec3(2.2));
  #endif
  #include <opaque_fragment>`;

const declarations =
  "uniform float pixelSlope; uniform vec4 positionRange; uniform vec3 backColor; varying vec3 vFalse;";
const shadings: Shading[] = ["lit", "position", "normal", "strain"];

let flag: Texture | undefined;

/** Thirteen stripes, and fifty stars in nine staggered rows. */
function starsAndStripes(): Texture {
  const [width, height] = [988, 520];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  for (let stripe = 0; stripe < 13; ++stripe) {
    pen.fillStyle = stripe % 2 === 0 ? "#bb2034" : "#ededed";
    pen.fillRect(0, (stripe * height) / 13, width, height / 13);
  }
  pen.fillStyle = "#273073";
  pen.fillRect(0, 0, 0.4 * width, (7 * height) / 13);
  pen.fillStyle = "#ededed";
  for (let cell = 0; cell < 99; cell += 2) {
    const [x, y] = [
      (((cell % 11) + 1) * width) / 30,
      ((Math.floor(cell / 11) + 1) * 7 * height) / 130,
    ];
    pen.beginPath();
    for (let tip = 0; tip < 5; ++tip)
      pen.lineTo(x + 16 * Math.sin(0.8 * Math.PI * tip), y - 16 * Math.cos(0.8 * Math.PI * tip));
    pen.fill();
  }
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

export interface Finish extends Look {
  shading: Shading;
  hasTubes: boolean;
  hasColors: boolean;
  isFlag: boolean;
}

export function surfaceMaterial(finish: Finish): MeshStandardMaterial {
  const isSeenThrough = finish.opacity < 1;
  const material = new MeshStandardMaterial({
    side: DoubleSide,
    forceSinglePass: true,
    roughness: Math.max(finish.roughness, 0.2),
    opacity: finish.opacity,
    visible: finish.opacity > 0,
    transparent: isSeenThrough,
    depthWrite: !isSeenThrough,
    vertexColors: finish.hasColors,
    map: finish.isFlag ? (flag ??= starsAndStripes()) : null,
  });
  material.defines = {
    ...material.defines,
    SHADING: shadings.indexOf(finish.shading),
    TUBES: finish.hasTubes,
    WATER: finish.isWater,
    BACK_COLOR: finish.backColor !== null && !finish.isFlag,
  };
  const backColor = {
    value: new Color().setRGB(...(finish.backColor ?? [0, 0, 0]), SRGBColorSpace),
  };
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { pixelSlope, positionRange, backColor });
    shader.vertexShader = `${declarations} attribute float radius, strain;\n${shader.vertexShader.replace("#include <begin_vertex>", vertexAdditions)}`;
    shader.fragmentShader = `${declarations}\n${shader.fragmentShader}`
      .replace("#include <color_fragment>", finish.isFlag ? "" : "$&")
      .replace("#include <normal_fragment_maps>", normalAdditions)
      .replace("#include <opaque_fragment>", colorAdditions);
  };
  return material;
}

/** Brings a vertex nearer along its ray, so that it stands clear of the surface that it lies on.
 * To push the surfaces back instead would let a body show through its clothes. */
function pulledForward(pixels: number): string {
  return `gl_Position = projectionMatrix * vec4(mvPosition.xyz * (1.0 - ${pixels}.0 * pixelSlope), 1.0);`;
}

export function standClear<Kind extends Material>(material: Kind, pixels: number): Kind {
  material.customProgramCacheKey = () => String(pixels);
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { pixelSlope });
    shader.vertexShader = `uniform float pixelSlope;\n${shader.vertexShader}`.replace(
      "#include <project_vertex>",
      `$&\n${pulledForward(pixels)}`,
    );
  };
  return material;
}

/** Lines in a darker shade of each copy's colour. */
export const wireMaterial = new ShaderMaterial({
  uniforms: { pixelSlope },
  vertexShader: /* glsl */ `
    uniform float pixelSlope; attribute mat4 placing; attribute vec3 tint; varying vec3 vTint;
    void main() {
      vTint = 0.35 * pow(tint, vec3(1.0 / 2.2));
      vec4 mvPosition = modelViewMatrix * placing * vec4(position, 1.0);
      ${pulledForward(2)}
    }`,
  fragmentShader: "varying vec3 vTint; void main() { gl_FragColor = vec4(vTint, 1.0); }",
});
