// Light and fog are worked out for each vertex, since a software renderer pays for each uniform that a
// pixel reads. A mesh with UVs is a piece and gets its finish;
// one with tangents is rubble, and they hold each piece's centre and the time that it lets go.

#import bevy_pbr::{
    forward_io::Vertex,
    mesh_functions,
    mesh_view_bindings::{globals, view},
}
#ifdef SHADOWS
#import bevy_pbr::shadows::fetch_directional_shadow
#endif
#import ravelin::light::{
    Atmosphere, lamp_colour, lamplight, light_colour, light_on, shallows, sky_colour, sunk, water_over,
}

struct Paint {
    air: Atmosphere,
    lamps: array<vec4<f32>, 6>,
    repeats: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> paint: Paint;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture_sampler: sampler;

struct Varying {
    @builtin(position) clip: vec4<f32>,
    // Already lit and dimmed by fog, unless SHADOWS lights each pixel. Alpha is opacity, or a piece's damage.
    @location(0) colour: vec4<f32>,
    // What fog adds, and how much it hides.
    @location(1) fog: vec4<f32>,
    @location(2) world: vec3<f32>,
#ifdef SHADOWS
    @location(3) normal: vec3<f32>,
#endif
#ifdef VERTEX_UVS_A
    @location(4) uv: vec2<f32>,
    @location(5) @interpolate(flat) finish: vec2<f32>,
#endif
#ifndef GROUND
    // The colour of shallow water, and the depth in that.
    @location(6) water: vec4<f32>,
#endif
}

fn lamps_on(point: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    var sum = 0.0;
    for (var index = 0; index < i32(paint.air.direct.w); index++) {
        sum += lamplight(paint.lamps[index], point, normal);
    }
    return lamp_colour(paint.air, sum);
}

fn hash(point: vec2<f32>) -> f32 {
    let a = fract(point * vec2(0.1371, 0.2717) + 0.37);
    return fract((a.x + 3.1) * (a.y + 5.7) * (a.x * 71.3 + a.y * 43.9));
}

fn turned(point: vec3<f32>, axis: vec3<f32>, angle: f32) -> vec3<f32> {
    return mix(axis * dot(axis, point), point, cos(angle)) + cross(axis, point) * sin(angle);
}

@vertex
fn vertex(in: Vertex) -> Varying {
    var local = in.position;
    var normal = in.normal;
#ifdef VERTEX_TANGENTS
    // Bevy's clock wraps every hour.
    let age = max((globals.time - in.tangent.w + 5400.0) % 3600.0 - 1800.0, 0.0);
    let seed = in.tangent.xz + in.tangent.y * 3.7;
    let drift = vec3(hash(seed), hash(seed + 9.0), hash(seed + 23.0)) - 0.5;
    let axis = normalize(drift + 0.01);
    let size = 1.0 - smoothstep(0.15, 1.1, age);
    local = in.tangent.xyz + turned(local - in.tangent.xyz, axis, age * 2.2) * size;
    local += (drift * 4.0 - vec3(0.0, 7.0 * age, 0.0)) * age;
    normal = turned(normal, axis, age * 2.2);
#endif
    let placed = mesh_functions::get_world_from_local(in.instance_index);
    let world = (placed * vec4(local, 1.0)).xyz;
    normal = normalize((placed * vec4(normal, 0.0)).xyz);

    var out: Varying;
    out.clip = view.clip_from_world * vec4(world, 1.0);
    out.colour = in.color;
#ifdef SKY
    // What has no opacity is the dome, and the rest is cloud.
    let cloud = in.color.rgb * min(light_colour(paint.air, 0.6, 0.55), vec3(1.0));
    let sky = sky_colour(paint.air, normalize(local));
    out.colour = vec4(mix(sky, cloud, 0.85 * in.color.a) * paint.air.tint.rgb, 1.0);
#else ifdef GHOST
    out.fog.w = max(dot(normal, paint.air.sun.xyz), 0.0);
#else ifdef LIT
    let light = light_on(paint.air, normal, distance(world, view.world_position));
    out.fog = vec4(paint.air.fog.rgb * paint.air.tint.rgb * light.z, light.z);
    let seen = paint.air.tint.rgb * (1.0 - light.z);
#ifdef SHADOWS
    out.colour = vec4(in.color.rgb * seen, in.color.a);
#else
    out.colour = vec4(in.color.rgb * seen * (light_colour(paint.air, light.x, light.y) + lamps_on(world, normal)), in.color.a);
#endif
#ifndef GROUND
    out.water = vec4(shallows(paint.air) * seen, paint.air.ambient.w - world.y);
#endif
#endif
    out.world = world;
#ifdef SHADOWS
    out.normal = normal;
#endif
#ifdef VERTEX_UVS_A
    out.uv = in.uv;
    out.finish = in.uv_b;
#endif
    return out;
}

// 1 within `width` of a whole number, fading over one pixel, and gone when too fine to draw.
fn seam(at: f32, width: f32) -> f32 {
    let pixel = fwidth(at);
    let line = saturate((width - abs(fract(at + 0.5) - 0.5)) / pixel + 0.5);
    return mix(line, 2.0 * width, saturate(pixel * 3.0 - 0.3));
}

// How bright a piece is at a point: 1 is planks, 2 courses of stone, 3 panels, and 0 plain.
fn finish(kind: f32, uv: vec2<f32>, damage: f32, frameless: f32) -> f32 {
    let grid = select(select(vec2(3.0, 2.0), vec2(7.0, 10.0), kind < 2.5), vec2(2.0, 9.0), kind < 1.5);
    var at = uv * grid;
    at.x += select(0.5 * (floor(at.y) % 2.0), 0.0, kind > 2.5);
    let joint = max(seam(at.x, 0.004 * grid.x), seam(at.y, 0.006 * grid.y));
    let block = hash(floor(at) + 3.0);
    let frame = max(seam(uv.x, 0.035), seam(uv.y, 0.045));
    let ribs = seam(uv.x * 18.0, 0.22);
    let rivet = step(length((abs(fract(at) - 0.5) - vec2(0.4, 0.41)) * vec2(1.0, 1.1)), 0.03);
    var shade = 0.82 + 0.3 * block;
    shade *= select(1.0, 1.05 - 0.22 * ribs + 0.6 * rivet, kind > 2.5);
    shade = mix(shade, select(0.42, 1.45, abs(kind - 2.0) < 0.5), joint);
    shade = mix(shade, 0.6, frame * (1.0 - frameless));
#ifdef TEXTURED
    shade = 1.0;
#endif

    // Cracks spread from the middle as health goes, and the blocks around them darken. They all run
    // one way and wander at random: two sets that crossed would make a figure, and might make a sign.
    let course = uv.y * 11.0;
    let lane = floor(uv.x * 4.0 + uv.y * 0.7 + 0.15);
    let wander = mix(hash(vec2(floor(course), lane)), hash(vec2(floor(course) + 1.0, lane)), fract(course));
    let across = uv.x * 4.0 + uv.y * 0.7 + 0.15 - lane - 0.3 - 0.4 * wander;
    let crack = saturate((0.012 + 0.03 * wander - abs(across)) / (4.0 * fwidth(uv.x) + 1e-5) + 0.5);
    let reach = step(length(uv - 0.5) + 0.15 * block, damage * 0.9) * step(0.001, damage);
    shade *= 1.0 - reach * (0.2 + 0.65 * crack);
    return select(shade, 0.6, kind < 0.5);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
#ifdef UNLIT
    return in.colour;
#else ifdef SKY
    return in.colour;
#else ifdef SOFT
    let opacity = saturate(in.colour.a);
    return vec4(in.colour.rgb, opacity * opacity * (3.0 - 2.0 * opacity));
#else ifdef STARLIGHT
    return vec4(in.colour.rgb, saturate(in.colour.a) * saturate(paint.air.zenith.w * 2.0 - 1.0));
#else ifdef OVERLAY
    return in.colour;
#else
    var colour = in.colour.rgb;
    var shade = 1.0;
#ifdef VERTEX_UVS_A
    shade = finish(in.finish.x, in.uv, in.colour.a, in.finish.y);
#endif
#ifdef TEXTURED
    colour *= textureSample(picture, picture_sampler, vec2(in.uv.x, 1.0 - in.uv.y) * paint.repeats.xy).rgb;
#endif
#ifdef GROUND
    // Faint facets, each a triangle of the heightfield, give the eye something to judge speed by.
    let metre = floor(in.world.xz);
    let inside = in.world.xz - metre;
    let facet = hash(metre + select(0.0, 17.0, inside.x > inside.y)) - 0.5;
    shade += facet * 0.13 * saturate(1.0 - in.fog.w * 36.0);
#endif
#ifdef GHOST
    // A refusal is striped, so that it differs by more than its colour.
    let stripe = paint.air.sun.w * step(0.5, fract((in.world.x + in.world.y * 1.3 + in.world.z) * 1.4));
    return vec4(paint.air.tint.rgb * (0.35 + 0.5 * shade + 0.4 * in.fog.w), paint.air.tint.a * (1.6 - 0.7 * shade) * (1.0 - 0.8 * stripe));
#else
    colour *= shade;
#ifdef SHADOWS
    let normal = normalize(in.normal);
    let light = light_on(paint.air, normal, 0.0);
    let depth = (view.view_from_world * vec4(in.world, 1.0)).z;
    let sun = light.y * fetch_directional_shadow(0u, vec4(in.world, 1.0), normal, depth, in.clip.xy);
    colour *= light_colour(paint.air, light.x, sun) + lamps_on(in.world, normal);
#endif
#ifdef SHORE
    let seen = paint.air.tint.rgb * (1.0 - in.fog.w);
    let water = water_over(paint.air, in.world, view.world_position, globals.time);
    colour = colour * (1.0 - water.a) + water.rgb * seen;
#endif
#ifndef GROUND
    colour = sunk(colour, in.water.rgb, in.water.a);
#endif
#ifdef FADED
    let opacity = 0.3;
#else
    let opacity = 1.0;
#endif
    return vec4(colour + in.fog.rgb, opacity);
#endif
#endif
}
