//! The lists of members and admins, kept in step with their files.

use std::fs;
use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::anyhow;
use jiff::Timestamp;

use super::KeyList;
use crate::config::read_text;

/// A whole file of something else should not become a whole log.
const REPORTED_LINES: usize = 20;

/// Differs whenever the file does: its inode, size and time of change.
type Stamp = Option<(u64, u64, i64, i64)>;

#[derive(Clone)]
pub(crate) struct Keyring {
    pub(super) members: Arc<ListFile>,
    admins: Arc<ListFile>,
    /// Held while the members' file is changed.
    pub(super) editing: Arc<Mutex<()>>,
}

pub(super) struct ListFile {
    pub(super) path: PathBuf,
    read: Mutex<(Stamp, Arc<KeyList>)>,
    /// The last attempt failed, and has been logged.
    failing: AtomicBool,
}

impl Keyring {
    /// A missing file is an empty list; one that cannot be read is an error.
    pub(crate) fn load(keys: &Path) -> anyhow::Result<Self> {
        Ok(Self {
            members: ListFile::load(keys.join("authorized_keys"))?,
            admins: ListFile::load(keys.join("admins"))?,
            editing: Arc::default(),
        })
    }

    /// Reads again the files that have changed, or both if `forced`. Says whether it read either. This blocks.
    pub(crate) fn reload(&self, forced: bool) -> bool {
        self.members.reload(forced) | self.admins.reload(forced)
    }

    /// An admin is a member too, so that closing a server never locks its host out.
    pub(crate) fn is_member(&self, key: &str, address: IpAddr) -> bool {
        self.members.list().allows(key, address, Timestamp::now()) || self.is_admin(key, address)
    }

    pub(crate) fn is_admin(&self, key: &str, address: IpAddr) -> bool {
        self.admins.list().allows(key, address, Timestamp::now())
    }

    pub(crate) fn member_count(&self) -> usize {
        self.members.list().len()
    }

    pub(crate) fn admin_count(&self) -> usize {
        self.admins.list().len()
    }

    /// One sentence for each line that was skipped.
    pub(crate) fn faults(&self) -> Vec<String> {
        [self.members.faults(), self.admins.faults()].concat()
    }
}

impl ListFile {
    fn load(path: PathBuf) -> anyhow::Result<Arc<Self>> {
        let stamp = stamp(&path);
        let list = read_list(&path).map_err(|error| {
            anyhow!("cannot read {}: {error}\nLet the user that runs Parlor read it.", path.display())
        })?;
        Ok(Arc::new(Self {
            path,
            read: Mutex::new((stamp, Arc::new(list))),
            failing: AtomicBool::new(false),
        }))
    }

    /// Says whether it has read the file.
    pub(super) fn reload(&self, forced: bool) -> bool {
        let stamp = stamp(&self.path);
        if self.read().0 == stamp && !forced {
            return false;
        }
        let file = self.path.display();
        let list = read_list(&self.path);
        let was_failing = self.failing.swap(list.is_err(), Ordering::Relaxed);
        match list {
            Ok(list) => {
                let keys = list.len();
                *self.read() = (stamp, Arc::new(list));
                self.faults().iter().for_each(|fault| tracing::warn!("{fault}"));
                tracing::info!(%file, keys, "read again");
                return true;
            }
            Err(_) if was_failing && !forced => {}
            Err(error) => {
                tracing::error!(%file, %error, "cannot read; keeping the keys that were there before");
            }
        }
        false
    }

    fn faults(&self) -> Vec<String> {
        let list = self.list();
        let file = self.path.display();
        let mut faults: Vec<_> = (list.bad_lines.iter().take(REPORTED_LINES))
            .map(|line| format!("{file}, line {}: {}", line.number, line.fault))
            .collect();
        if let more @ 1.. = list.bad_lines.len() - faults.len() {
            faults.push(format!("{file}: {more} more lines are not keys"));
        }
        faults
    }

    pub(super) fn list(&self) -> Arc<KeyList> {
        self.read().1.clone()
    }

    fn read(&self) -> MutexGuard<'_, (Stamp, Arc<KeyList>)> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|file| (file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
}

fn read_list(path: &Path) -> io::Result<KeyList> {
    match read_text(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(KeyList::default()),
        text => Ok(KeyList::parse(&text?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_read_keeps_its_keys_until_it_can() {
        let folder = tempfile::tempdir().unwrap();
        let address = IpAddr::from([192, 0, 2, 1]);
        let path = folder.path().join("admins");
        let key = format!("SHA256:{}", "A".repeat(43));
        fs::write(&path, &key).unwrap();
        let keyring = Keyring::load(folder.path()).unwrap();

        fs::remove_file(&path).unwrap();
        fs::create_dir(&path).unwrap();
        keyring.reload(false);
        assert!(keyring.is_admin(&key, address));

        fs::remove_dir(&path).unwrap();
        keyring.reload(false);
        assert!(!keyring.is_admin(&key, address));
    }
}
