//! QUIC's and TLS's settings.

use super::certificates::{BrowserCertificates, Resolver};
use super::congestion::FlooredCubic;
use super::{Dialect, QuicError};
use crate::{Fingerprint, STREAMS, client_tls, provider};
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::{ClientConfig, ServerConfig, TimeSource, TransportConfig, VarInt};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

pub(super) const SERVER_NAME: &str = "ravelin";
const IDLE_TIMEOUT_MS: u32 = 10_000;

/// HTTP/3 opens three one-way streams of its own at once, before any ALPN could raise the limit.
const HTTP3_STREAMS: u32 = 3;

impl Dialect {
    pub(super) fn alpn(self) -> &'static [u8] {
        match self {
            Self::Native => b"ravelin",
            Self::WebTransport => b"h3",
        }
    }
}

/// Dates a simulation's Retry tokens, which would otherwise expire whenever the real machine is slow.
pub(super) struct StoppedClock;

impl TimeSource for StoppedClock {
    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH
    }
}

pub(super) fn server(
    for_browsers: BrowserCertificates,
) -> Result<(ServerConfig, Fingerprint), QuicError> {
    let resolver = Resolver::new(for_browsers)?;
    let fingerprint = resolver.fingerprint();
    let mut tls = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(QuicError::new)?
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(resolver));
    tls.alpn_protocols = vec![Dialect::Native.alpn().into(), Dialect::WebTransport.alpn().into()];
    tls.send_tls13_tickets = 0;
    let crypto = QuicServerConfig::try_from(tls).map_err(QuicError::new)?;
    let mut config = ServerConfig::with_crypto(Arc::new(crypto));
    let mut transport = transport(1, 16 * 1024);
    // For a browser's request for a session.
    transport.max_concurrent_bidi_streams(VarInt::from_u32(1));
    // While a newcomer waits its turn, only a few of its packets are kept.
    config.transport_config(Arc::new(transport)).incoming_buffer_size(8 * 1024);
    Ok((config, fingerprint))
}

pub(super) fn client(
    pin: Option<Fingerprint>,
    dialect: Dialect,
) -> Result<ClientConfig, QuicError> {
    let mut tls = client_tls(pin).map_err(QuicError::new)?;
    tls.alpn_protocols = vec![dialect.alpn().into()];
    let crypto = QuicClientConfig::try_from(tls).map_err(QuicError::new)?;
    let mut config = ClientConfig::new(Arc::new(crypto));
    config.transport_config(Arc::new(transport(STREAMS.len() as u32, 128 * 1024)));
    Ok(config)
}

/// `streams` and `window_bytes` bound what the other side can make this one hold.
fn transport(streams: u32, window_bytes: u32) -> TransportConfig {
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(VarInt::from_u32(0))
        .max_concurrent_uni_streams((streams + HTTP3_STREAMS).into())
        .stream_receive_window(window_bytes.into())
        .receive_window((streams * window_bytes).into())
        .send_window(512 * 1024)
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        // An update that has waited is worthless, so keep only the last few.
        .datagram_send_buffer_size(4 * 1024)
        .datagram_receive_buffer_size(Some(64 * 1024))
        .congestion_controller_factory(Arc::new(FlooredCubic));
    config
}
