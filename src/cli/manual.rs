//! One man page for the command and all its subcommands.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::args::Cli;

const FILES: [(&str, &str); 5] = [
    ("DIR/config/parlor.toml", "The settings. The copy made on first start describes each."),
    ("DIR/keys/ssh_host_ed25519_key", "The host key, made on first start and never replaced."),
    ("DIR/keys/authorized_keys", "The members of a private server, in OpenSSH's format."),
    ("DIR/keys/admins", "The admins' keys, in the same format."),
    ("DIR/data/", "The database of players and matches."),
];

const SIGNALS: [(&str, &str); 2] = [
    ("SIGINT, SIGTERM", "Tell the players, restore their terminals, and exit within five seconds."),
    (
        "SIGHUP",
        "Read the settings, authorized_keys and admins again. A change to the keys is also noticed without it.",
    ),
];

pub(super) fn write(out: &mut impl Write) -> io::Result<()> {
    let command = Cli::command().disable_help_subcommand(true);
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;

    let mut roff = Roff::new();
    roff.control("SH", ["COMMANDS"]);
    for subcommand in command.get_subcommands() {
        let mut subcommand = subcommand.clone().disable_help_flag(true);
        subcommand.build();
        roff.control("SS", [format!("parlor {}", subcommand.get_name()).as_str()]);
        roff.text([roman(subcommand.get_about().map(ToString::to_string).unwrap_or_default())]);
        for argument in subcommand.get_arguments() {
            let variable = argument.get_env().map(|name| format!(" [env: {}]", name.display()));
            let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
            entry(&mut roff, &argument.to_string(), &(help + &variable.unwrap_or_default()));
        }
    }
    for (heading, entries) in [("FILES", &FILES[..]), ("SIGNALS", &SIGNALS)] {
        roff.control("SH", [heading]);
        entries.iter().for_each(|(term, meaning)| entry(&mut roff, term, meaning));
    }
    roff.control("SH", ["EXAMPLES"]).control("nf", []);
    for example in command.get_after_help().map(ToString::to_string).unwrap_or_default().lines().skip(1) {
        roff.text([roman(example.trim())]);
    }
    roff.control("fi", []).to_writer(out)
}

fn entry(roff: &mut Roff, term: &str, meaning: &str) {
    roff.control("TP", []).text([bold(term)]).text([roman(meaning)]);
}
