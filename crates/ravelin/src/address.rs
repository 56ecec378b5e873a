//! Addresses as people type them.

use crate::Error;
use ravelin_hub::DEFAULT_PORT;
use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

/// Looks up `host`, `host:port` or an IP address. IPv4 is preferred, as servers listen there.
pub fn resolve(text: &str) -> Result<SocketAddr, Error> {
    let has_port = text.contains(':') && text.parse::<IpAddr>().is_err();
    let found =
        if has_port { text.to_socket_addrs() } else { (text, DEFAULT_PORT).to_socket_addrs() };
    found
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or(ErrorKind::NotFound.into()))
        .map_err(Error::doing(format!("find the address {text:?}")))
}
