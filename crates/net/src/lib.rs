//! What a Ravelin server and its clients say to each other, and the QUIC adapter that carries it.
//!
//! Both sides see only [`Arrival`]s and [`Outgoing`] messages. [`Endpoint`] turns those into UDP
//! payloads and back. It owns no socket and reads no clock.
//!
//! | [`Channel`] | From the client | From the server |
//! |---|---|---|
//! | `Datagram` | [inputs](encode_inputs) | [updates](decode_update) of the moving things |
//! | `Events` | a [`Hello`], then [`Request`]s | frames, each a run of [`Notice`]s |
//! | `Chunks` | nothing | large snapshots of chunks, in [`ChunkPart`]s |
//! | `Assets` | nothing | the bytes of the [`Block`]s that it has asked for |
//!
//! Browsers reach the same endpoint by WebTransport. In one, the browser itself speaks QUIC, so
//! only the messages and their [framing](Deframer) are built for wasm.
//!
//! This crate is a part of `ravelin`. Only what that crate shows is kept from version to version.

mod chunk_events;
mod close;
mod framing;
mod inputs;
mod messages;
mod sighting;
mod ticket;
mod tracer;
mod transport;
mod update;
mod wire;

#[cfg(not(target_family = "wasm"))]
mod queueing;
#[cfg(not(target_family = "wasm"))]
mod quic;
#[cfg(not(target_family = "wasm"))]
mod ticket_key;
#[cfg(not(target_family = "wasm"))]
mod tls;

pub use close::CloseReason;
pub use framing::{Deframer, STREAMS, frame};
pub use inputs::{MAX_CREDIT, decode_inputs, encode_inputs};
pub use messages::{
    Ally, Block, ChunkPart, Credential, GuestKey, Hello, LOGGED_OUT, MAX_BLOCKS_PER_REQUEST,
    MAX_CHAT_CHARS, MAX_OPEN_BLOCKS, Notice, OwnState, PROTOCOL_VERSION, Request, Subscription,
    Welcome, plain_text,
};
pub use sighting::{Details, EncodedCharacter, Sighting};
pub use ticket::{Fingerprint, Ticket, random_bytes};
pub use tracer::Tracer;
pub use transport::{Arrival, Channel, LinkStats, MAX_DATAGRAM_BYTES, Outgoing, Peer};
pub use update::{UpdateHeader, decode_update};
pub use wire::{Malformed, Packed, append, decode, encode, take, widen};

#[cfg(not(target_family = "wasm"))]
pub use {
    quic::{BrowserCertificates, Dialect, Endpoint, QuicError, WebEvent, WebSession},
    ticket_key::{Claims, TicketKey},
    tls::{client_tls, provider},
};
