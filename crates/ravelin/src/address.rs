//! Addresses as people type them.

use crate::Error;
use ravelin_hub::DEFAULT_PORT;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

/// Looks up `host`, `host:port` or an IP address. IPv4 is preferred, as servers listen there.
#[doc(hidden)]
pub fn resolve(text: &str) -> Result<SocketAddr, Error> {
    let has_port = text.contains(':') && text.parse::<IpAddr>().is_err();
    let found =
        if has_port { text.to_socket_addrs() } else { (text, DEFAULT_PORT).to_socket_addrs() };
    found
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or(ErrorKind::NotFound.into()))
        .map_err(Error::doing(format!("find the address {text:?}")))
}

/// The address at which this machine reaches a socket of its own.
pub(crate) fn loopback_if_any(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    address
}

/// The address at which this machine's own network reaches one.
pub(crate) fn outward(bound: SocketAddr) -> IpAddr {
    let route = || {
        // Connecting a UDP socket only chooses a route. Nothing is sent to this documentation address.
        let probe = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
        probe.connect((Ipv4Addr::new(192, 0, 2, 1), 9)).and_then(|()| probe.local_addr()).ok()
    };
    bound.ip().is_unspecified().then(route).flatten().unwrap_or(loopback_if_any(bound)).ip()
}
