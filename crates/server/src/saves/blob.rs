//! One stored value: a byte for the format's version, the Adler-32 of the rest as four
//! little-endian bytes, and then the value in postcard, deflated. Empty bytes are no value.

use miniz_oxide::{MZ_ADLER32_INIT, deflate, inflate, mz_adler32_oxide};
use ravelin_net::{decode, encode};
use ravelin_sim::saves::{
    self, FORMAT_VERSION, SaveContext, SavedCharacter, SavedLayer, SavedOrigin, SavedPlace,
    SavedWorld,
};
use ravelin_sim::world::ChunkPos;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Above the largest imported terrain together with the largest map.
const MAX_UNPACKED_BYTES: usize = 512 << 20;

/// Why a stored value cannot be read. It displays as the end of a sentence about the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    /// Its checksum is wrong, or it is not of its type.
    #[error("is damaged")]
    Damaged,
    /// It has this format.
    #[error("was saved by a newer version (format {0}, and this one reads up to {FORMAT_VERSION})")]
    Newer(u8),
}

pub(super) fn pack(value: &impl Serialize) -> Vec<u8> {
    let body = deflate::compress_to_vec(&encode(value), 1);
    [&[FORMAT_VERSION][..], &mz_adler32_oxide(MZ_ADLER32_INIT, &body).to_le_bytes(), &body].concat()
}

/// Says what is wrong with any stored value, by its checksum and its version.
pub fn check_saved(bytes: &[u8]) -> Result<(), String> {
    match format_of(bytes) {
        Err(cause) if !bytes.is_empty() => Err(cause.to_string()),
        _ => Ok(()),
    }
}

/// Checks a value without unpacking it, and returns its format.
pub fn format_of(bytes: &[u8]) -> Result<u8, Unreadable> {
    open_envelope(bytes).map(|(format, _)| format)
}

fn open_envelope(bytes: &[u8]) -> Result<(u8, &[u8]), Unreadable> {
    let (&[format, ref sum @ ..], body) =
        bytes.split_first_chunk::<5>().ok_or(Unreadable::Damaged)?;
    if format > FORMAT_VERSION {
        Err(Unreadable::Newer(format))
    } else if format == 0 || *sum != mz_adler32_oxide(MZ_ADLER32_INIT, body).to_le_bytes() {
        Err(Unreadable::Damaged)
    } else {
        Ok((format, body))
    }
}

fn unpack_with<T>(
    bytes: &[u8],
    read: impl FnOnce(u8, &[u8]) -> Option<T>,
) -> Result<T, Unreadable> {
    let (format, body) = open_envelope(bytes)?;
    let plain = inflate::decompress_to_vec_with_limit(body, MAX_UNPACKED_BYTES);
    plain.ok().and_then(|plain| read(format, &plain)).ok_or(Unreadable::Damaged)
}

/// A value whose type is the same in every format, as a legend's is.
pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<Option<T>, Unreadable> {
    (!bytes.is_empty()).then(|| unpack_with(bytes, |_, plain| decode(plain).ok())).transpose()
}

/// A world's imported terrain and its map, in the current format.
pub(super) fn unpack_origin(bytes: &[u8]) -> Result<SavedOrigin, Unreadable> {
    if bytes.is_empty() {
        Ok(SavedOrigin::default())
    } else {
        unpack_with(bytes, saves::read_origin)
    }
}

/// A character, in the current format.
pub fn unpack_character(bytes: &[u8]) -> Result<Option<SavedCharacter>, Unreadable> {
    (!bytes.is_empty()).then(|| unpack_with(bytes, saves::read_character)).transpose()
}

/// A character's place in a world, in the current format.
pub fn unpack_place(bytes: &[u8]) -> Result<Option<SavedPlace>, Unreadable> {
    (!bytes.is_empty()).then(|| unpack_with(bytes, saves::read_place)).transpose()
}

/// A world's own row, in the current format.
pub fn unpack_world(bytes: &[u8]) -> Result<Option<SavedWorld>, Unreadable> {
    (!bytes.is_empty()).then(|| unpack_with(bytes, saves::read_world)).transpose()
}

/// A layer of a chunk, in the current format.
pub fn unpack_layer(
    bytes: &[u8],
    chunk: ChunkPos,
    context: &SaveContext,
) -> Result<SavedLayer, Unreadable> {
    unpack_with(bytes, |format, plain| saves::read_layer(format, plain, chunk, context))
}
