// Shadow maps: drawing them, and reading how much of each light reaches a point.

// The tangent of the sun's angular radius, which is that of a studio's soft box.
const sun_size = 0.07;
const widest_penumbra = 0.055;

// x and y run from -1 to 1 across the map; the depth z runs from 0 to 1 towards the light.
fn to_light(light: Light, position: vec3f) -> vec3f {
    return vec3f(dot(position, light.right.xyz) + light.right.w,
                 dot(position, light.up.xyz) + light.up.w,
                 0.5 + 0.5 * dot(position, light.towards.xyz) / frame.depth);
}

fn to_uv(place: vec2f) -> vec2f {
    return vec2f(0.5, -0.5) * place + 0.5;
}

fn is_on_map(place: vec2f) -> bool {
    return max(abs(place.x), abs(place.y)) < 1.0;
}

@vertex
fn shadow_vertex(@location(0) listed: vec3f, @location(2) front: vec4f, copy: Copy,
                 @location(11) index: u32) -> @builtin(position) vec4f {
    let position = mat3x3f(copy.x, copy.y, copy.z) * listed + copy.shift;
    let light = frame.lights[index];
    let clipped = vec3f(0.0, 0.0, -1.0);
    return vec4f(select(clipped, to_light(light, position), front.a >= light.towards.w), 1.0);
}

struct Tint {
    @builtin(position) clip: vec4f,
    @location(0) passes: vec3f,
}

@vertex
fn tint_vertex(vertex: Vertex) -> Tint {
    let opacity = vertex.front.a;
    let passes = (1.0 - opacity) * mix(vec3f(1.0), vertex.front.rgb, 0.5 * opacity);
    return Tint(vec4f(to_light(frame.lights[sun], vertex.position), 1.0), passes);
}

@fragment
fn tint_fragment(tint: Tint) -> @location(0) vec4f {
    return vec4f(tint.passes, tint.clip.z);
}

// A point as the sun's map sees it.
struct Receiver {
    place: vec3f,
    slope: vec2f,  // Of its own surface's depth across the map.
    direction: vec2f,  // In which its filters' spirals start.
}

// The depth that a caster must pass at an offset across the map: a cone about the receiver's own
// plane, so that neither its slope nor its curve shadows it.
fn depth_to_pass(receiver: Receiver, offset: vec2f) -> f32 {
    let rise = dot(receiver.slope, offset) + 0.6 * length(offset) + frame.sun_texel;
    return max(receiver.place.z + 0.5 * rise / frame.depth, 1e-6);
}

// Percentage-closer soft shadows (Fernando, 2005): the farther the casters, the wider the filter.
fn unblocked_sun(receiver: Receiver) -> f32 {
    const search_count = 20u;
    const filter_count = 32u;
    let side = 2.0 / frame.sun_texel;
    var casters = 0.0;
    var gaps = 0.0;
    var direction = receiver.direction;
    for (var i = 0u; i < search_count; i++) {
        direction = next_direction(direction);
        // From the very middle, to find thin casters that are near.
        let offset = direction * (widest_penumbra * sqrt(f32(i) / f32(search_count - 1u)));
        let texel = clamp(to_uv(receiver.place.xy + offset) * side, vec2f(0.0), vec2f(side - 1.0));
        let gap = textureLoad(sun_map, vec2u(texel), 0) - depth_to_pass(receiver, offset);
        casters += select(0.0, 1.0, gap > 0.0);
        gaps += max(gap, 0.0);
    }
    if casters == 0.0 || casters == f32(search_count) {
        return select(0.0, 1.0, casters == 0.0);
    }
    let distance = 2.0 * frame.depth * gaps / casters;
    let penumbra = min(sun_size * distance + 2.0 * frame.sun_texel, widest_penumbra);
    var lit = 0.0;
    for (var i = 0u; i < filter_count; i++) {
        direction = next_direction(direction);
        let offset = direction * (spiral_radius(i, filter_count) * penumbra);
        lit += textureSampleCompareLevel(sun_map, comparing, to_uv(receiver.place.xy + offset),
                                         depth_to_pass(receiver, offset));
    }
    return lit / f32(filter_count);
}

fn sun_tint(receiver: Receiver) -> vec3f {
    const count = 16u;
    const blur = 0.02;
    var sum = vec3f(0.0);
    var direction = receiver.direction;
    for (var i = 0u; i < count && frame.has_translucency != 0u; i++) {
        direction = next_direction(direction);
        let offset = direction * (spiral_radius(i, count) * blur);
        let tint = textureSampleLevel(tint_map, bilinear, to_uv(receiver.place.xy + offset), 0.0);
        let gap = (tint.a - depth_to_pass(receiver, offset)) * 2.0 * frame.depth;
        sum += (1.0 - tint.rgb) * smoothstep(0.0, blur, gap);
    }
    return 1.0 - sum / f32(count);
}

// The share of the sun that reaches the side of a surface that faces it.
fn sunlight(position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f {
    if frame.has_shadows == 0u {
        return vec3f(1.0);
    }
    let light = frame.lights[sun];
    let facing = dot(normal, light.towards.xyz);
    let lit_side = select(-normal, normal, facing >= 0.0);
    let tilt = vec2f(dot(lit_side, light.right.xyz), dot(lit_side, light.up.xyz));
    let place = to_light(light, position + lit_side * 2.0 * frame.sun_texel);
    if !is_on_map(place.xy) {
        return vec3f(1.0);
    }
    let receiver = Receiver(place, -tilt / max(abs(facing), 0.15), first_direction(pixel));
    return unblocked_sun(receiver) * sun_tint(receiver);
}

// The share of its sky that a surface sees, each light weighted by its cosine.
fn open_sky(position: vec3f, normal: vec3f) -> f32 {
    if frame.has_shadows == 0u {
        return 1.0;
    }
    let lifted = position + normal * (3.0 / sky_map_side);
    var seen = 0.1;  // A surface that faces down has no sky to lose.
    var whole = 0.1;
    for (var i = 0u; i < sky_light_count; i++) {
        let light = frame.lights[i];
        let weight = max(dot(normal, light.towards.xyz), 0.0);
        if weight == 0.0 {
            continue;
        }
        let place = to_light(light, lifted);
        let lit = textureSampleCompareLevel(sky_maps, comparing, to_uv(place.xy), i,
                                            max(place.z + 1.0 / (sky_map_side * frame.depth), 0.0));
        seen += weight * select(1.0, lit, is_on_map(place.xy));
        whole += weight;
    }
    return seen / whole;
}
