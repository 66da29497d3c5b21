//! The command line, from which the help, the completions and the man page are all made.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use ipnet::IpNet;

use super::contest::{self, MatchArgs};
use crate::config::{Config, LogFormat, LogLevel, parse_network, parse_public_address, parse_socket_address};
use crate::games::{GameKind, Level, list};

const SUMMARY: &str = "A game server that people reach with ssh";

const EXAMPLES: &str = "\
Examples:
  parlor                               Serve this machine, then: ssh -p 2222 localhost
  parlor play                          Play in this terminal, with no server
  parlor serve --listen 0.0.0.0:2222   Let other machines in
  parlor check --dir /var/lib/parlor   Try a folder's settings, keys and database
  parlor backup parlor-backup.db       Copy the database, even while it is in use
  echo 'tictactoe 3x3 1 2' | parlor analyze

Players with a screen reader get plain text with: ssh -p 2222 text@localhost";

const SERVE_EXAMPLES: &str = "\
Each option overrides its setting in DIR/config/parlor.toml.

Examples:
  parlor serve --listen 0.0.0.0:2222 --listen '[::]:2222'
  parlor serve --web 127.0.0.1:8080
  parlor serve --dir /var/lib/parlor --listen '[::]:22' --public-address games.example.org";

const PLAY_EXAMPLES: &str = "\
Your progress is kept in DIR/play, which is ~/.local/share/parlor/play unless you give --dir.

Examples:
  parlor play                  Open the lobby
  parlor play dots --level 3   Play Dots and Boxes against the computer
  parlor play lesson           Go on with the lessons
  parlor play puzzle daily     Solve today's puzzle";

const ANALYZE_EXAMPLES: &str = "\
A position is GAME SIZE MOVE... A # starts a comment. A bad line gets {\"error\":...} and makes the exit status 1.

Examples:
  echo 'tictactoe 3x3 1 2' | parlor analyze
  echo 'dots 2x2 a1b1 a1a2' | parlor analyze --ms 200";

/// Refuses a level that no game has. Whether a line's game has it is found at that line.
fn any_level(text: &str) -> Result<String, String> {
    if text.parse::<Level>().is_err() {
        // It may be a number, and the longest ladder has every number that any game has.
        let longest = GameKind::ALL.iter().max_by_key(|game| game.ladder().len());
        longest.map(|game| game.parse_level(text)).transpose()?;
    }
    Ok(text.to_owned())
}

/// The opening of `--help` and of the man page.
fn description() -> String {
    let games = list(GameKind::ALL.iter().map(|game| game.title()), "and");
    format!(
        "{SUMMARY}\n\nParlor serves {games} to anyone with an SSH client. With no command, it runs `serve`."
    )
}

/// The whole command line.
#[derive(Parser)]
#[command(name = "parlor", version, about = SUMMARY, long_about = description(), after_help = EXAMPLES)]
pub(super) struct Cli {
    /// The folder that holds config/, keys/ and data/
    ///
    /// Whatever is missing is created or takes its default. Without this option it is the working
    /// directory if that has config/parlor.toml, and else ~/.local/share/parlor.
    #[arg(long, global = true, env = "PARLOR_DIR", value_name = "DIR")]
    pub(super) dir: Option<PathBuf>,

    #[command(subcommand)]
    pub(super) command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run the server (the default)
    #[command(after_help = SERVE_EXAMPLES)]
    Serve(Overrides),
    /// Play in this terminal, with no server: the computer, a friend beside you, lessons and puzzles
    #[command(after_help = PLAY_EXAMPLES)]
    Play {
        /// A game to play, or any other of the game's commands
        #[arg(value_name = "COMMAND", trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Check the settings, keys and database, without serving or changing anything
    Check,
    /// Copy the database to a new file, even while the server runs
    Backup {
        /// The file to make, or - for standard output
        file: PathBuf,
    },
    /// Print the feedback that players have left
    Feedback {
        /// Print CSV, for a spreadsheet
        #[arg(long)]
        csv: bool,
        /// Then delete the messages that were printed, and no others
        #[arg(long)]
        clear: bool,
    },
    /// Read positions from standard input, and answer each with a line of JSON
    #[command(after_help = ANALYZE_EXAMPLES)]
    Analyze {
        /// Milliseconds to think about each position
        #[arg(long, default_value_t = 1000, value_name = "N")]
        ms: u32,
        /// Give this level's move as `best`: a number or a name on the game's ladder
        #[arg(long, value_name = "LEVEL", value_parser = any_level)]
        level: Option<String>,
    },
    /// Play two programs or levels against each other, with no server, and say which is stronger
    #[command(after_help = contest::EXAMPLES)]
    Match(MatchArgs),
    /// Print the JSON Schema that every event of the JSON face satisfies
    Schema,
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
    /// Print the man page; read it with: parlor man | man -l -
    Man,
}

#[derive(Args)]
pub(super) struct Overrides {
    /// An address to listen on; may be repeated. Port 0 picks a free one [default: 127.0.0.1:2222]
    #[arg(long, env = "PARLOR_LISTEN", value_name = "ADDR", value_delimiter = ',', value_parser = parse_socket_address)]
    listen: Vec<SocketAddr>,

    /// The host, or HOST:PORT, in the ssh lines that players share
    #[arg(long, env = "PARLOR_PUBLIC_ADDRESS", value_name = "HOST", value_parser = parse_public_address)]
    public_address: Option<String>,

    /// An address or network whose PROXY headers are believed; may be repeated
    #[arg(long, env = "PARLOR_PROXY", value_name = "NETWORK", value_delimiter = ',', value_parser = parse_network)]
    proxy: Vec<IpNet>,

    /// An address or network that is free of every rate limit, for load tests and bots; may be repeated
    #[arg(long, env = "PARLOR_UNLIMITED", value_name = "NETWORK", value_delimiter = ',', value_parser = parse_network)]
    unlimited: Vec<IpNet>,

    /// Serve the browser page on this address. Port 0 picks a free one
    #[arg(long, env = "PARLOR_WEB", value_name = "ADDR", value_parser = parse_socket_address)]
    web: Option<SocketAddr>,

    /// Serve /metrics and /health over HTTP on this address
    #[arg(long, env = "PARLOR_METRICS", value_name = "ADDR", value_parser = parse_socket_address)]
    metrics: Option<SocketAddr>,

    /// How much to log
    #[arg(long, env = "PARLOR_LOG_LEVEL", value_name = "LEVEL", ignore_case = true)]
    log_level: Option<LogLevel>,

    /// How to write the log
    #[arg(long, env = "PARLOR_LOG_FORMAT", value_name = "FORMAT", ignore_case = true)]
    log_format: Option<LogFormat>,
}

impl Overrides {
    pub(super) fn apply(&self, config: &mut Config) {
        if !self.listen.is_empty() {
            config.server.listen.clone_from(&self.listen);
        }
        if !self.proxy.is_empty() {
            config.server.proxies.clone_from(&self.proxy);
        }
        if !self.unlimited.is_empty() {
            config.limits.unlimited.clone_from(&self.unlimited);
        }
        if let Some(address) = self.web {
            config.web.enabled = true;
            config.web.listen = address;
        }
        if let Some(address) = self.metrics {
            config.metrics.enabled = true;
            config.metrics.listen = address;
        }
        config.server.public_address = self.public_address.clone().or(config.server.public_address.take());
        config.log.level = self.log_level.unwrap_or(config.log.level);
        config.log.format = self.log_format.unwrap_or(config.log.format);
    }
}
