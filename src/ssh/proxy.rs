//! The PROXY protocol, versions 1 and 2, by which a relay names the client behind it.

use std::io::{self, ErrorKind};

use proxy_header::{Error, ParseConfig, ProxiedAddress, ProxyHeader};
use tokio::io::{AsyncBufRead, AsyncBufReadExt};

const LONGEST_HEADER: usize = 4096;

/// Consumes the header and nothing after it. A proxy's own health check names no address.
pub(super) async fn read_header(
    socket: &mut (impl AsyncBufRead + Unpin),
) -> io::Result<Option<ProxiedAddress>> {
    let config = ParseConfig { include_tlvs: false, allow_v1: true, allow_v2: true };
    let mut seen = Vec::new();
    while seen.len() < LONGEST_HEADER {
        let consumed = seen.len();
        match socket.fill_buf().await? {
            [] => return Err(ErrorKind::UnexpectedEof.into()),
            more => seen.extend_from_slice(more),
        }
        match ProxyHeader::parse(&seen, config) {
            Ok((header, length)) => {
                socket.consume(length.saturating_sub(consumed));
                return Ok(header.proxied_address().cloned());
            }
            Err(Error::BufferTooShort) => socket.consume(seen.len() - consumed),
            Err(_) => break,
        }
    }
    Err(ErrorKind::InvalidData.into())
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, BufReader};

    use super::*;

    #[tokio::test]
    async fn a_header_split_anywhere_is_read_and_what_follows_is_left() {
        let v2 = b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c\xc0\0\x02\x07\xc6\x33\x64\x01\x9c\x40\0\x16";
        for header in [&b"PROXY TCP4 192.0.2.7 198.51.100.1 40000 22\r\n"[..], v2] {
            let bytes = [header, b"SSH-2.0-x\r\n"].concat();
            for piece in 1..=bytes.len() {
                let mut socket = BufReader::with_capacity(piece, &bytes[..]);
                let named = read_header(&mut socket).await.unwrap().unwrap();
                assert_eq!(named.source.to_string(), "192.0.2.7:40000");
                assert_eq!(named.destination.to_string(), "198.51.100.1:22");
                let mut rest = String::new();
                socket.read_to_string(&mut rest).await.unwrap();
                assert_eq!(rest, "SSH-2.0-x\r\n");
            }
        }
    }

    #[tokio::test]
    async fn anything_else_is_refused() {
        let endless = format!("PROXY UNKNOWN {}", "x".repeat(10_000));
        for bytes in ["", "SSH-2.0-x\r\n", "PROXY TCP4 nonsense\r\n", "PROXY TCP4 192.0.2.7", &endless] {
            assert!(read_header(&mut bytes.as_bytes()).await.is_err());
        }
    }
}
