//! The update, which is the server's datagram: a [`UpdateHeader`] for the owner, then a run of [`Sighting`]s.

use crate::{Details, Malformed, Sighting, take};
use ravelin_sim::CharacterId;
use ravelin_sim::movement::Body;
use ravelin_sim::props::{Pose, PropId};
use serde::{Deserialize, Serialize};

/// The owner's part of an update. Counters are their low 16 bits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UpdateHeader {
    /// The tick at whose end all this held.
    pub tick: u16,
    /// The first input that has not run yet.
    pub next_input: u16,
    /// How many inputs are waiting to run. These need not be sent again.
    pub queued: u8,
    /// The newest input that has arrived, even if too late.
    pub newest_input: u16,
    /// How many ticks before it was due that one arrived.
    pub slack: i16,
    /// The round trip, as the server measures it.
    pub rtt_ms: u16,
    /// The owner's exact state.
    pub body: Body,
    /// Some of the moving props in view, where they are now.
    pub motions: Vec<(PropId, Pose)>,
    /// Whether the server is so full that inputs with no action should come two to a packet.
    pub pairs_inputs: bool,
    /// How many of the sightings, from the first, are of characters that come in every update.
    pub near: u8,
}

/// Splits an update into its parts. A sighting that is cut short ends it. One with no details must be
/// completed by [`Sighting::following`].
pub fn decode_update(
    mut bytes: &[u8],
) -> Result<(UpdateHeader, impl Iterator<Item = (Sighting, Option<Details>)> + '_), Malformed> {
    let header: UpdateHeader = take(&mut bytes)?;
    if !header.body.is_plausible() {
        return Err(Malformed);
    }
    let (viewer, near) = (header.body.position, usize::from(header.near));
    let mut previous = CharacterId(0);
    let sightings = (0..).map_while(move |index| {
        if index == near {
            previous = CharacterId(0);
        }
        let (sighting, details) = Sighting::take(&mut bytes, previous, viewer, index >= near)?;
        previous = sighting.id;
        Some((sighting, details))
    });
    Ok((header, sightings))
}
