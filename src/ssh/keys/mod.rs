//! The files in `keys/`: the host key, and the lists of members and admins.

mod host_key;
mod keyring;
mod list;
mod members;
mod options;

pub(crate) use self::host_key::HostKey;
pub(crate) use self::keyring::Keyring;
pub(crate) use self::list::KeyList;
