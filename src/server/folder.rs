//! The folder that holds all that a server is: `config/`, `keys/` and `data/`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use etcetera::BaseStrategy;

use crate::config::TEMPLATE;

const CONFIG_FILE: &str = "config/parlor.toml";

pub(crate) struct Folder(PathBuf);

fn users_own() -> anyhow::Result<PathBuf> {
    let places = etcetera::choose_base_strategy()
        .context("cannot find your data directory; name a folder with --dir")?;
    Ok(places.data_dir().join("parlor"))
}

impl Folder {
    /// The given folder; else the working directory if it has settings; else the user's own.
    pub(crate) fn find(given: Option<PathBuf>) -> anyhow::Result<Self> {
        let root = match given {
            Some(root) => root,
            None if Path::new(CONFIG_FILE).exists() => ".".into(),
            None => users_own()?,
        };
        Ok(Self(std::path::absolute(&root).unwrap_or(root).components().collect()))
    }

    /// Where `parlor play` keeps its database. It is never a server's `data/`, whose clocks it would run.
    pub(crate) fn for_local_play(given: Option<PathBuf>) -> anyhow::Result<PathBuf> {
        Ok(given.map_or_else(users_own, Ok)?.join("play"))
    }

    pub(crate) fn root(&self) -> &Path {
        &self.0
    }

    pub(crate) fn config_file(&self) -> PathBuf {
        self.0.join(CONFIG_FILE)
    }

    pub(crate) fn keys(&self) -> PathBuf {
        self.0.join("keys")
    }

    pub(crate) fn data(&self) -> PathBuf {
        self.0.join("data")
    }

    /// Leaves a host something to edit. The server runs without it, so a failure is no fault.
    pub(super) fn offer_config_file(&self) {
        let _ = fs::create_dir_all(self.0.join("config"))
            .and_then(|()| File::create_new(self.config_file()))
            .and_then(|mut file| file.write_all(TEMPLATE.as_bytes()));
    }

    /// A warning for each file that Notepad or a slip has left under nearly the right name.
    pub(crate) fn misnamed_files(&self) -> Vec<String> {
        [
            ("config/parlor.toml.txt", CONFIG_FILE),
            ("parlor.toml", CONFIG_FILE),
            ("keys/authorized_keys.txt", "keys/authorized_keys"),
            ("keys/authorised_keys", "keys/authorized_keys"),
            ("keys/admins.txt", "keys/admins"),
        ]
        .into_iter()
        .filter(|(wrong, _)| self.0.join(wrong).exists())
        .map(|(wrong, right)| {
            format!("{} is not read; the file's name must be {right}", self.0.join(wrong).display())
        })
        .collect()
    }
}
