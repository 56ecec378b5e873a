// How the sky, the sun, lamps, fog and water light everything.

#define_import_path ravelin::light

struct Atmosphere {
    tint: vec4<f32>,
    // The horizon's colour, and the distance at which fog hides everything.
    fog: vec4<f32>,
    sun: vec4<f32>,
    // The colour of the sun's light, and the number of lamps.
    direct: vec4<f32>,
    // The colour of the sky's light, and the height of the water.
    ambient: vec4<f32>,
    // The colour overhead, and how dark it is.
    zenith: vec4<f32>,
}

const HAZE_M: f32 = 2600.0;

// Light from the sky, light from the sun, and fog.
fn light_on(air: Atmosphere, normal: vec3<f32>, distance_m: f32) -> vec3<f32> {
    let sky = 0.44 + 0.1 * normal.y - 0.05 * abs(normal.x);
    let edge = smoothstep(0.1, 1.0, distance_m / air.fog.w);
    let fog = max(edge * edge, 1.0 - exp(-distance_m / HAZE_M));
    return vec3(sky, max(dot(normal, air.sun.xyz), 0.0), fog);
}

fn light_colour(air: Atmosphere, sky: f32, sun: f32) -> vec3<f32> {
    return sky * air.ambient.rgb + sun * air.direct.rgb;
}

// How much of one lamp's light a surface gets. A lamp is its place and its reach.
fn lamplight(lamp: vec4<f32>, point: vec3<f32>, normal: vec3<f32>) -> f32 {
    let to_lamp = lamp.xyz - point;
    let distance_m = length(to_lamp) + 0.01;
    let nearness = saturate(1.0 - distance_m / lamp.w);
    return nearness * nearness * saturate(dot(normal, to_lamp) / distance_m * 0.9 + 0.35);
}

// Lamps are lost in daylight, and many together burn nothing out.
fn lamp_colour(air: Atmosphere, sum: f32) -> vec3<f32> {
    return vec3(2.6, 1.35, 0.5) * air.zenith.w * sum / (1.0 + sum);
}

fn sky_colour(air: Atmosphere, way: vec3<f32>) -> vec3<f32> {
    let height = 1.0 - exp(-3.6 * max(way.y - 0.02, 0.0));
    // A low sun warms the sky around itself.
    let around_sun = pow(max(dot(way, air.sun.xyz), 0.0), 5.0) * saturate(way.y * 14.0);
    let glow = air.direct.rgb * around_sun * (1.0 - height) * saturate(1.0 - air.sun.y * 2.2);
    return mix(air.fog.rgb, air.zenith.rgb, height) + 0.5 * glow;
}

fn shallows(air: Atmosphere) -> vec3<f32> {
    return vec3(0.04, 0.3, 0.36) * light_colour(air, 0.54, air.sun.y);
}

// The colour of something at some depth in water. It is cheap, since all that is not ground pays for it.
fn sunk(colour: vec3<f32>, water: vec3<f32>, depth_m: f32) -> vec3<f32> {
    return mix(colour, water, saturate(depth_m * 30.0) * min(0.6 + 0.25 * depth_m, 0.97));
}

// Water has no mesh. Ground that is under its level is seen through a surface that is worked out here,
// so it fills each hole, and nothing is drawn twice. Returns what it adds, and how much it hides.
fn water_over(air: Atmosphere, point: vec3<f32>, eye: vec3<f32>, time_s: f32) -> vec4<f32> {
    let depth_m = air.ambient.w - point.y;
    if depth_m <= 0.0 {
        return vec4(0.0);
    }
    let ray = point - eye;
    let length_m = length(ray);
    let way = ray / length_m;
    let wet = depth_m / max(-ray.y, depth_m);
    let at = (point - ray * wet).xz;
    // Ripples that are smaller than a pixel would only flicker.
    let calm = 0.07 / (1.0 + length_m * (1.0 - wet) * 0.04);
    let swell = sin(at.x * 0.37 + at.y * 0.51 + time_s * 0.8);
    let ripple = vec2(sin(at.x * 2.3 + 2.0 * swell + time_s * 1.5), sin(at.y * 2.9 - 1.7 * swell + time_s * 1.2));
    let normal = vec3(ripple.x * calm, 1.0, ripple.y * calm);
    let mirrored = normalize(reflect(way, normal));

    let lit = light_colour(air, 0.54, air.sun.y);
    let deep = mix(vec3(0.05, 0.36, 0.36), vec3(0.008, 0.09, 0.22), saturate(depth_m * 0.16)) * lit;
    let murk = 1.0 - 0.7 * exp(-0.5 * depth_m - 0.08 * wet * length_m);
    let slant = 1.0 - saturate(-dot(way, normal));
    let sky = mix(air.fog.rgb, air.zenith.rgb, saturate(0.25 + abs(mirrored.y) * 2.5));
    let glint = air.direct.rgb * pow(max(dot(mirrored, air.sun.xyz), 0.0), 400.0) * 0.8;
    let foam = saturate(1.0 - depth_m / (0.09 + 0.05 * swell));
    let surface = mix(vec4(deep, 1.0) * murk, vec4(sky, 1.0), 0.03 + 0.55 * slant * slant * slant * slant);
    return mix(surface + vec4(glint, 0.0), vec4(lit, 1.0), 0.55 * foam);
}

// `glow` is what a surface gives off by itself, which no game's tint changes.
fn through_air(air: Atmosphere, colour: vec3<f32>, glow: vec3<f32>, fog: f32) -> vec3<f32> {
    return mix(colour * air.tint.rgb + glow, air.fog.rgb * air.tint.rgb, fog);
}
