//! The key by which clients know this server. It is made once and never replaced.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use anyhow::{anyhow, bail};
use russh::keys::ssh_key::LineEnding;
use russh::keys::{Algorithm, HashAlg, PrivateKey};

use crate::config::read_text;

const FILE: &str = "ssh_host_ed25519_key";

pub(crate) struct HostKey(PrivateKey);

impl HostKey {
    /// The key in the folder, or `None` if there has never been one.
    pub(crate) fn load(keys: &Path) -> anyhow::Result<Option<Self>> {
        let path = keys.join(FILE);
        let shown = path.display();
        let text = match read_text(&path) {
            Ok(text) => text,
            // A link to a missing file is a key that is out of reach, not a first start.
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => return Ok(None),
            Err(error) => {
                bail!("cannot read the host key {shown}: {error}\nLet the user that runs Parlor read it.")
            }
        };
        let key = Self::parse(&text).map_err(|fault| {
            anyhow!(
                "the host key {shown} {fault}\nRestore it from a backup. Or move it away and a new one is made, \
                 but then every player's ssh will warn that the host key has changed."
            )
        })?;
        Ok(Some(key))
    }

    /// The caller holds the folder's lock, so nobody else is making one.
    pub(crate) fn create(keys: &Path) -> anyhow::Result<Self> {
        let key = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519)?;
        let path = keys.join(FILE);
        write_secret(keys, &path, key.to_openssh(LineEnding::LF)?.as_bytes())
            .and_then(|()| fs::write(path.with_extension("pub"), format!("{}\n", key.public_key().to_string())))
            .map_err(|error| {
                anyhow!(
                    "cannot write the host key {}: {error}\nMake the folder writable, or choose another with --dir.",
                    path.display()
                )
            })?;
        Ok(Self(key))
    }

    /// A warning, if other users of this machine can read the key.
    pub(crate) fn exposure(keys: &Path) -> Option<String> {
        let path = keys.join(FILE);
        let exposed = fs::metadata(&path).ok()?.permissions().mode() & 0o077 != 0;
        exposed.then(|| format!("other users can read the host key; run: chmod 600 {}", path.display()))
    }

    pub(crate) fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }

    pub(in crate::ssh) fn into_private_key(self) -> PrivateKey {
        self.0
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let key = PrivateKey::from_openssh(lines.join("\n"))
            .map_err(|_| "is damaged, or is not a private key in OpenSSH's format")?;
        if key.is_encrypted() {
            Err("is locked with a passphrase, which `ssh-keygen -p` can remove")
        } else if key.algorithm() != Algorithm::Ed25519 {
            Err("is not an Ed25519 key")
        } else {
            Ok(Self(key))
        }
    }
}

/// Writes the whole file or none of it, even if the power fails.
fn write_secret(folder: &Path, path: &Path, secret: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let draft = path.with_extension("new");
    let _ = fs::remove_file(&draft);
    let mut file = File::options().write(true).create_new(true).mode(0o600).open(&draft)?;
    file.write_all(secret)?;
    file.sync_all()?;
    fs::rename(draft, path)?;
    File::open(folder)?.sync_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn made() -> (HostKey, String) {
        let folder = tempfile::tempdir().unwrap();
        (HostKey::create(folder.path()).unwrap(), fs::read_to_string(folder.path().join(FILE)).unwrap())
    }

    #[test]
    fn a_key_that_passed_through_an_editor_is_the_same_key() {
        let (key, text) = made();
        for edited in [text.replace('\n', " \r\n"), format!("\n\n{text}\n\n"), text.trim().to_owned()] {
            assert_eq!(HostKey::parse(&edited).unwrap().fingerprint(), key.fingerprint());
        }
    }

    #[test]
    fn no_changed_letter_or_lost_end_gives_another_key() {
        let (key, text) = made();
        for at in 0..text.len() {
            let other = if &text[at..=at] == "A" { "z" } else { "A" };
            for damaged in [[&text[..at], other, &text[at + 1..]].concat(), text[..at].to_owned()] {
                if let Ok(read) = HostKey::parse(&damaged) {
                    assert_eq!(read.0.key_data(), key.0.key_data(), "at byte {at}");
                }
            }
        }
    }
}
