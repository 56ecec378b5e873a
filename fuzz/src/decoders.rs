//! Each decoder by itself, with no game behind it. What one accepts must survive being encoded again.

use ravelin_io::assets::PackedModel;
use ravelin_net::{
    ChunkPart, Hello, Notice, Packed, Request, UpdateHeader, decode, decode_inputs, decode_update,
    encode, encode_inputs, take,
};
use ravelin_sim::InputNumber;
use ravelin_sim::glam::Vec3;
use ravelin_sim::movement::Body;
use ravelin_sim::saves::{
    FORMAT_VERSION, SavedLayer, read_character, read_origin, read_place, read_world,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Bytes are compared and not values, since a float may be NaN.
fn round_trip<T: Serialize + DeserializeOwned>(value: &T) {
    let bytes = encode(value);
    assert_eq!(encode(&decode::<T>(&bytes).unwrap()), bytes);
}

pub fn inputs(data: &[u8]) {
    if let Ok((first, inputs)) = decode_inputs(data) {
        let again = decode_inputs(&encode_inputs(InputNumber(first.into()), inputs.iter()));
        assert_eq!(again, Ok((first, inputs)));
    }
}

pub fn requests(data: &[u8]) {
    decode::<Hello>(data).iter().for_each(round_trip);
    decode::<Request>(data).iter().for_each(round_trip);
}

pub fn notices(mut data: &[u8]) {
    decode::<ChunkPart>(data).iter().for_each(round_trip);
    while let Ok(notice) = take::<Notice>(&mut data) {
        round_trip(&notice);
    }
}

pub fn update(data: &[u8]) {
    let Ok((header, sightings)) = decode_update(data) else { return };
    assert!(header.body.is_plausible());
    let mut earlier = None;
    for (sighting, _) in sightings {
        assert!(sighting.following(earlier.get_or_insert(sighting)).position.is_finite());
    }
}

pub fn updates() -> Vec<Vec<u8>> {
    let header = UpdateHeader {
        tick: 1,
        next_input: 2,
        queued: 0,
        newest_input: 1,
        slack: 0,
        rtt_ms: 60,
        body: Body::at(Vec3::ONE),
        motions: Vec::new(),
        pairs_inputs: false,
        near: 1,
    };
    vec![[encode(&header), vec![3; 40]].concat()]
}

pub fn packed(data: &[u8]) {
    let _ = Packed(data.into()).unpack::<Vec<u8>>();
}

pub fn packs() -> Vec<Vec<u8>> {
    [9, 2000].map(|length| Packed::new(&vec![7_u8; length]).0.to_vec()).into()
}

/// Each kind of stored value, once it has been inflated. The first byte picks the kind and the format.
pub fn rows(data: &[u8]) {
    let Some((&choice, plain)) = data.split_first() else { return };
    let format = 1 + choice % FORMAT_VERSION;
    match choice / FORMAT_VERSION % 5 {
        0 => read_world(format, plain).iter().for_each(round_trip),
        1 => read_origin(format, plain).iter().for_each(round_trip),
        2 => read_character(format, plain).iter().for_each(round_trip),
        3 => read_place(format, plain).iter().for_each(round_trip),
        _ => decode::<SavedLayer>(plain).iter().for_each(round_trip),
    }
}

/// A `.glb`, as a client checks one that a server has sent.
pub fn model(data: &[u8]) {
    let _ = PackedModel::open(&miniz_oxide::deflate::compress_to_vec(data, 0));
}

pub fn models() -> Vec<Vec<u8>> {
    let mut json = br#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
        "nodes":[{"children":[1]},{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,1]}],
        "bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36}]}"#
        .to_vec();
    json.resize(json.len().next_multiple_of(4), b' ');
    let number = |value: usize| (value as u32).to_le_bytes();
    let chunks =
        [&number(json.len())[..], b"JSON", &json, &number(36), b"BIN\0", &[0; 36]].concat();
    let glb = [&b"glTF"[..], &number(2), &number(12 + chunks.len()), &chunks].concat();
    vec![glb]
}
