//! The limit on open files, which is the first that a busy server meets.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// For the database, the key files, and clients who are being told that the server is full.
const RESERVE: u64 = 256;

/// Raises the soft limit, and says how many of the wanted connections then fit.
pub(super) fn make_room_for(connections: usize) -> usize {
    let wanted = connections as u64 + RESERVE;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    // Where the hard limit is "unlimited", as on macOS, asking for that is refused.
    let target = maximum.unwrap_or(wanted);
    if current.is_some_and(|current| current < target) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(target), maximum });
    }
    match getrlimit(Resource::Nofile).current {
        Some(open_files) if open_files < wanted => {
            let room = connections.min((open_files - RESERVE.min(open_files / 4)) as usize);
            if room < connections {
                tracing::info!(open_files, "the limit on open files leaves room for {room} connections");
            }
            room
        }
        _ => connections,
    }
}
