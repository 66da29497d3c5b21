//! Somebody who follows a page of the manual, with the real `ssh` and a server of their own.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use regex::Regex;
use tokio::process::Command;

use super::page::{Example, Exchange};
use crate::clients::{make_key, program};
use crate::support::{BINARY, Exit, Server, Setup};

/// The codes that the manual makes up. Where an output has one, the real code stands for it from then on.
const SAMPLE_CODES: [&str; 5] = ["k7fq2x-9mw3ta-bc4d8e", "k7fq2xa", "w4n8tp", "t3py297c", "rcfz85un3"];

/// Stands in for `ssh`, and sends any host name to the test's server. An option keeps the first value that it is given,
/// so the port here overrides one in an example.
const SSH: &str = r#"#!/bin/sh
PATH=${PATH#*:} exec ssh -F "$HOME/ssh_config" -o HostName=127.0.0.1 -o Port="$SERVER_PORT" "$@"
"#;

pub(super) struct Reader {
    server: Server,
    real_codes: HashMap<&'static str, String>,
}

impl Reader {
    /// The reader is ann. bob, cleo and dev have keys too, and any other user is a guest.
    pub(super) async fn new(is_admin: bool) -> Self {
        let mut server = Server::with_config("[server]\npublic_address = \"games.example.org:22\"").await;
        let home = server.scratch().to_owned();
        for name in ["ann", "bob", "cleo", "dev"] {
            make_key(&server, "ed25519", name).await;
        }
        symlink("ann", home.join("text")).unwrap();
        if is_admin {
            server.write("keys/admins", fs::read(home.join("ann.pub")).unwrap());
            server.restart().await;
        }

        let settings = format!(
            "User ann\nIdentityFile {}/%r\nLogLevel error\nUserKnownHostsFile /dev/null\nStrictHostKeyChecking no\n",
            home.display()
        );
        fs::write(home.join("ssh_config"), settings).unwrap();
        fs::create_dir(home.join("bin")).unwrap();
        fs::write(home.join("bin/ssh"), SSH).unwrap();
        fs::set_permissions(home.join("bin/ssh"), fs::Permissions::from_mode(0o755)).unwrap();
        symlink(BINARY, home.join("bin/parlor")).unwrap();
        for name in ["bot.py", "strategy.py"] {
            fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name), home.join(name))
                .unwrap();
        }
        let reader = Self { server, real_codes: HashMap::new() };
        reader.run("ssh games.example.org whoami", "").await.unwrap();
        reader
    }

    pub(super) async fn follow(&mut self, example: &Example) -> Result<(), String> {
        match example {
            Example::Script(script) => self.run(script, "").await.map(drop),
            Example::Exchange(exchange) => self.exchange(exchange).await,
            Example::Typed(lines) => {
                let output = self.run("ssh games.example.org lobby --json", lines).await?;
                let refusal = output.lines().find(|line| line.starts_with(r#"{"event":"error""#));
                refusal.map_or(Ok(()), |refusal| Err(format!("{lines}got {refusal}")))
            }
            Example::Settings(settings) => {
                let checked = Setup::new().config(settings).admins(&["ann"]).parlor(&["check"]).await;
                if checked.status == Some(0) { Ok(()) } else { Err(format!("{settings}got {checked:?}")) }
            }
            Example::File { name, text } => fs::write(self.server.scratch().join(name), text)
                .map_err(|error| format!("{name:?}: {error}")),
        }
    }

    fn shell(&self) -> Command {
        let bin = self.server.scratch().join("bin");
        let mut shell = program("bash", &self.server);
        shell.env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
        shell.env("SERVER_PORT", self.server.address().port().to_string());
        shell.env("PARLOR_DIR", self.server.path("")).args(["-e", "-o", "pipefail", "-c"]);
        shell
    }

    /// Gives the output of a script that succeeds.
    async fn run(&self, script: &str, input: &str) -> Result<String, String> {
        let with_real_codes = |text: &str| {
            self.real_codes.iter().fold(text.to_owned(), |text, (sample, real)| text.replace(sample, real))
        };
        let exit = Exit::of(self.shell().arg(with_real_codes(script)), with_real_codes(input)).await;
        if exit.status == Some(0) { Ok(exit.output) } else { Err(format!("{script}\ngot {exit:?}")) }
    }

    /// The page's lines must come in order, though others may come between them. In a line, `…` stands for any text.
    async fn exchange(&mut self, exchange: &Exchange) -> Result<(), String> {
        let output = self.run(&exchange.command, &exchange.input).await?;
        let mut lines = output.lines();
        for expected in &exchange.output {
            let sample = SAMPLE_CODES.into_iter().find(|sample| expected.contains(sample));
            let mut pattern = regex::escape(expected).replace('…', ".*");
            if let Some(sample) = sample {
                pattern = pattern.replace(&regex::escape(sample), "([a-z0-9-]+)");
            }
            let pattern = Regex::new(&format!("^{pattern}$")).unwrap();
            let missing = || format!("{}\nshould print {expected}\nbut printed\n{output}", exchange.command);
            let found = lines.find_map(|line| pattern.captures(line)).ok_or_else(missing)?;
            self.real_codes.extend(sample.map(|sample| (sample, found[1].to_owned())));
        }
        Ok(())
    }
}
