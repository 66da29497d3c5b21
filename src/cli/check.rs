//! `parlor check`: all that would stop or trouble a start, found without starting.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use rustix::fs::{Access, access};

use crate::config::Config;
use crate::server::{self, Folder};
use crate::ssh::keys::{HostKey, Keyring};
use crate::store::{self, Checked};

enum Finding {
    Fine(String),
    Warning(String),
    Fault(String),
}

pub(super) fn run(folder: &Folder, out: &mut impl Write) -> io::Result<ExitCode> {
    writeln!(out, "Checking {}", folder.root().display())?;
    let mut faults = 0;
    for finding in examine(folder) {
        faults += usize::from(matches!(finding, Finding::Fault(_)));
        let (label, text) = match finding {
            Finding::Fine(text) => ("ok", text),
            Finding::Warning(text) => ("warning", text),
            Finding::Fault(text) => ("error", text),
        };
        writeln!(out, "{label:<9}{}", text.replace('\n', "\n         "))?;
    }
    match faults {
        0 => writeln!(out, "Ready to serve.")?,
        1 => writeln!(out, "1 error to mend.")?,
        _ => writeln!(out, "{faults} errors to mend.")?,
    }
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn examine(folder: &Folder) -> Vec<Finding> {
    let fault = |error: anyhow::Error| Finding::Fault(format!("{error:#}"));
    let mut findings = Vec::new();
    if !folder.root().exists() {
        findings.push(Finding::Warning("there is no such folder; a first start would make it".into()));
    }

    let config = match Config::load(&folder.config_file()) {
        Ok(config) => {
            findings.push(Finding::Fine(describe(&config, folder.config_file().exists())));
            config
        }
        Err(error) => {
            findings.push(fault(error));
            Config::default()
        }
    };

    let database = store::check(&folder.data());
    let has_database = !matches!(database, Ok(Checked::NoDatabase));
    findings.push(match HostKey::load(&folder.keys()) {
        Ok(Some(key)) => Finding::Fine(format!("host key: {}", key.fingerprint())),
        Ok(None) => unwritable(&folder.keys()).unwrap_or_else(|| missing_host_key(folder, has_database)),
        Err(error) => fault(error),
    });

    match Keyring::load(&folder.keys()) {
        Ok(keyring) => {
            let members = keyring.member_count();
            let admins = keyring.admin_count();
            findings.push(Finding::Fine(format!("keys: {members} in authorized_keys, {admins} in admins")));
            findings.extend(keyring.faults().into_iter().map(Finding::Fault));
            findings.extend(server::warnings(folder, &config, &keyring).into_iter().map(Finding::Warning));
        }
        Err(error) => findings.push(fault(error)),
    }

    findings.push(unwritable(&folder.data()).unwrap_or_else(|| match database {
        Ok(Checked::NoDatabase | Checked::UpToDate) => Finding::Fine("database: no damage found".into()),
        Ok(Checked::NeedsMigration { from, to, copy }) => Finding::Warning(format!(
            "database: no damage found, and a migration from format {from} to {to} is pending\n\
             The next start first keeps a copy as {}.",
            copy.display()
        )),
        Err(error) => fault(error.into()),
    }));
    findings
}

fn missing_host_key(folder: &Folder, has_database: bool) -> Finding {
    if !has_database {
        return Finding::Fine("host key: made on first start".into());
    }
    Finding::Warning(format!(
        "there is a database but no host key. The next start makes a new key, and returning players' ssh then warns \
         of an impostor.\nIf you have the old key, put it back in {}.",
        folder.keys().display()
    ))
}

fn describe(config: &Config, from_file: bool) -> String {
    let who = match (config.access.members_only, config.access.guests) {
        (true, _) => "members only",
        (false, false) => "anyone with a key",
        (false, true) => "anyone",
    };
    let addresses: Vec<_> = config.server.listen.iter().map(ToString::to_string).collect();
    let source = if from_file { "settings" } else { "settings (no file, so the defaults)" };
    format!("{source}: {who}, on {}", addresses.join(" and "))
}

/// Looks at the folder, or at the nearest one above it that exists and in which it would be made.
fn unwritable(folder: &Path) -> Option<Finding> {
    let nearest = folder.ancestors().find(|path| path.exists())?;
    let cause = if nearest.is_dir() {
        io::Error::from(access(nearest, Access::WRITE_OK | Access::EXEC_OK).err()?).to_string()
    } else {
        "it is not a folder".to_owned()
    };
    let cure = "Make it a folder that the user who runs Parlor can write, or choose another with --dir.";
    Some(Finding::Fault(format!("cannot write in {}: {cause}\n{cure}", nearest.display())))
}
