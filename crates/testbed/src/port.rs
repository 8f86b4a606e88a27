//! Loopback ports for programs that cannot pick their own.

use std::net::{Ipv4Addr, TcpListener, TcpStream, UdpSocket};
use std::ops::Range;

/// Below the ports that the system hands out, so no connection takes one during a restart.
const RANGE: Range<u16> = 24_000..32_000;

/// A free TCP port. Holding the UDP port of that number keeps other testbeds off it.
pub struct Port {
    /// Its number.
    pub number: u16,
    _claim: UdpSocket,
}

impl Port {
    /// Holds one until it is dropped.
    pub fn reserve() -> Self {
        let reserve = |number| {
            let claim = UdpSocket::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
            TcpListener::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
            Some(Self { number, _claim: claim })
        };
        RANGE.into_iter().find_map(reserve).expect("no loopback port is free")
    }

    /// Whether something accepts connections on it.
    pub(crate) fn is_open(&self) -> bool {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.number)).is_ok()
    }
}
