// A glTF material. Bevy's own vertex shader has done the skin and the morph targets. With SHADOWS,
// which is the high preset, it also has bumps, highlights and occlusion.

#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::VertexOutput
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#endif
#else
#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#ifdef SHADOWS
#import bevy_pbr::shadows::fetch_directional_shadow
#endif
#endif
#import ravelin::light::{Atmosphere, lamp_colour, lamplight, light_colour, light_on, shallows, sunk, through_air}

struct Surface {
    air: Atmosphere,
    lamps: array<vec4<f32>, 6>,
    colour: vec4<f32>,
    glow: vec4<f32>,
    uv_matrix: vec4<f32>,
    uv_offset: vec2<f32>,
    metallic: f32,
    roughness: f32,
    // What is less opaque than this is not drawn.
    cutoff: f32,
    // One bit for each texture, in the order below, that uses the second set of UVs.
    second_uvs: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> surface: Surface;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var colour_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var colour_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var glow_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var glow_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var normal_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var normal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var metal_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var metal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var occlusion_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var occlusion_sampler: sampler;

fn uv_for(in: VertexOutput, slot: u32) -> vec2<f32> {
    var uv = vec2(0.0);
#ifdef VERTEX_UVS_A
    uv = in.uv;
#endif
#ifdef VERTEX_UVS_B
    uv = select(uv, in.uv_b, (surface.second_uvs >> slot) % 2u == 1u);
#endif
    return surface.uv_matrix.xy * uv.x + surface.uv_matrix.zw * uv.y + surface.uv_offset;
}

fn base_colour(in: VertexOutput) -> vec4<f32> {
    var colour = surface.colour;
#ifdef VERTEX_COLORS
    colour *= in.color;
#endif
#ifdef COLOUR_TEXTURE
    colour *= textureSample(colour_texture, colour_sampler, uv_for(in, 0u));
#endif
    return colour;
}

#ifdef PREPASS_PIPELINE

// What can be seen through casts no shadow.
fn cut_out(in: VertexOutput) {
#ifdef MAY_DISCARD
    if base_colour(in).a < select(surface.cutoff, 0.5, surface.cutoff == 0.0) {
        discard;
    }
#endif
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: VertexOutput) -> FragmentOutput {
    cut_out(in);
    var out: FragmentOutput;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.unclipped_depth;
#endif
    return out;
}
#else
@fragment
fn fragment(in: VertexOutput) {
    cut_out(in);
}
#endif

#else

#ifdef SHADOWS
// The axes come from how the UVs change across the screen, so a mesh needs no tangents.
fn bumped(in: VertexOutput, normal: vec3<f32>) -> vec3<f32> {
    let uv = uv_for(in, 2u);
    let bump = textureSample(normal_texture, normal_sampler, uv).xyz * 2.0 - 1.0;
    let across_x = cross(normal, dpdx(in.world_position.xyz));
    let across_y = cross(dpdy(in.world_position.xyz), normal);
    let side = sign(dot(across_x, dpdy(in.world_position.xyz)));
    let along_u = (across_y * dpdx(uv.x) + across_x * dpdy(uv.x)) * side;
    let along_v = (across_y * dpdx(uv.y) + across_x * dpdy(uv.y)) * side;
    let scale = inverseSqrt(max(max(dot(along_u, along_u), dot(along_v, along_v)), 1e-30));
    // A picture's green points up it, and v runs down it.
    return normalize((along_u * bump.x - along_v * bump.y) * scale + normal * bump.z);
}
#endif

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let base = base_colour(in);
    let to_eye = view.world_position - in.world_position.xyz;
    let flat_normal = normalize(in.world_normal) * select(-1.0, 1.0, is_front);
    var normal = flat_normal;
#ifdef NORMAL_TEXTURE
    normal = bumped(in, flat_normal);
#endif
    var light = light_on(surface.air, normal, length(to_eye));
    var glow = surface.glow.rgb;
#ifdef GLOW_TEXTURE
    glow *= textureSample(glow_texture, glow_sampler, uv_for(in, 1u)).rgb;
#endif

var lamps = 0.0;
    for (var index = 0; index < i32(surface.air.direct.w); index++) {
        lamps += lamplight(surface.lamps[index], in.world_position.xyz, normal);
    }
    let lamplit = base.rgb * lamp_colour(surface.air, lamps);

#ifdef UNLIT
    let colour = base.rgb;
#else ifdef SHADOWS
    var metal = vec2(surface.metallic, surface.roughness);
#ifdef METAL_TEXTURE
    metal *= textureSample(metal_texture, metal_sampler, uv_for(in, 3u)).bg;
#endif
#ifdef OCCLUSION_TEXTURE
    light.x *= textureSample(occlusion_texture, occlusion_sampler, uv_for(in, 4u)).r;
#endif
    let depth = (view.view_from_world * in.world_position).z;
    light.y *= fetch_directional_shadow(0u, in.world_position, flat_normal, depth, in.position.xy);
    // Blinn and Phong's highlight. There is nothing for metal to mirror, so it keeps most of its colour.
    let sharpness = 2.0 / pow(max(metal.y, 0.15), 4.0) - 1.9;
    let facing = max(dot(normal, normalize(normalize(to_eye) + surface.air.sun.xyz)), 1e-4);
    let highlight = mix(vec3(0.04), base.rgb, metal.x) * pow(facing, sharpness) * (sharpness + 2.0) / 8.0;
    let colour = base.rgb * light_colour(surface.air, light.x, light.y * (1.0 - 0.25 * metal.x)) + highlight * light_colour(surface.air, 0.0, light.y) + lamplit;
#else
    let colour = base.rgb * light_colour(surface.air, light.x, light.y) + lamplit;
#endif

#ifdef MAY_DISCARD
    if base.a < surface.cutoff {
        discard;
    }
#endif
#ifdef BLENDED
    let alpha = base.a;
#else
    let alpha = 1.0;
#endif
    let seen = sunk(colour, shallows(surface.air), surface.air.ambient.w - in.world_position.y);
    return vec4(through_air(surface.air, seen, glow, light.z), alpha);
}

#endif
