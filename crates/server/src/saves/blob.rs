//! One stored value: a byte for the format's version, the Adler-32 of the rest as four
//! little-endian bytes, and then the value in postcard, deflated.

use miniz_oxide::{MZ_ADLER32_INIT, deflate, inflate, mz_adler32_oxide};
use ravelin_net::{decode, encode};
use ravelin_sim::saves::FORMAT_VERSION;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Above the largest imported terrain.
const MAX_UNPACKED_BYTES: usize = 256 << 20;

/// Why a stored value cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("is damaged")]
    Damaged,
    #[error("was saved by a newer version (format {0}, and this one reads up to {FORMAT_VERSION})")]
    Newer(u8),
}

pub(super) fn pack(value: &impl Serialize) -> Vec<u8> {
    let body = deflate::compress_to_vec(&encode(value), 1);
    [&[FORMAT_VERSION][..], &mz_adler32_oxide(MZ_ADLER32_INIT, &body).to_le_bytes(), &body].concat()
}

/// Says what is wrong with any stored value, by its checksum and its version.
pub fn check_saved(bytes: &[u8]) -> Result<(), String> {
    match verify(bytes) {
        Err(cause) if !bytes.is_empty() => Err(cause.to_string()),
        _ => Ok(()),
    }
}

/// Checks it without unpacking it, and returns its body.
pub(super) fn verify(bytes: &[u8]) -> Result<&[u8], Unreadable> {
    match bytes.split_first_chunk::<5>() {
        Some((&[version, ..], _)) if version > FORMAT_VERSION => Err(Unreadable::Newer(version)),
        Some(([FORMAT_VERSION, sum @ ..], body))
            if *sum == mz_adler32_oxide(MZ_ADLER32_INIT, body).to_le_bytes() =>
        {
            Ok(body)
        }
        _ => Err(Unreadable::Damaged),
    }
}

pub(super) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Unreadable> {
    let plain = inflate::decompress_to_vec_with_limit(verify(bytes)?, MAX_UNPACKED_BYTES);
    plain.ok().and_then(|plain| decode(&plain).ok()).ok_or(Unreadable::Damaged)
}

/// Empty bytes are no value.
pub(super) fn unpack_any<T: DeserializeOwned>(bytes: &[u8]) -> Result<Option<T>, Unreadable> {
    (!bytes.is_empty()).then(|| unpack(bytes)).transpose()
}
