//! The host's settings, as read from `config/parlor.toml`.
//!
//! Each key is described in that file, from which docs/reference/configuration.md is generated.

mod live;
mod load;
#[cfg(test)]
mod tests;
mod text_file;
mod values;
mod web;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

pub(crate) use self::live::LiveConfig;
pub(crate) use self::load::TEMPLATE;
pub(crate) use self::text_file::{STRAY_UTF_16, decode, read_text};
pub(crate) use self::values::{parse_network, parse_public_address, parse_socket_address};

pub(crate) use self::web::Web;

const MINUTE: f64 = 60.0;
const DAY: f64 = 86_400.0;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub(crate) server: Server,
    pub(crate) access: Access,
    pub(crate) play: Play,
    pub(crate) limits: Limits,
    pub(crate) log: Log,
    pub(crate) metrics: Metrics,
    pub(crate) web: Web,
}

fn loopback_networks() -> Vec<IpNet> {
    vec![
        IpNet::new_assert(Ipv4Addr::new(127, 0, 0, 0).into(), 8),
        IpNet::new_assert(Ipv6Addr::LOCALHOST.into(), 128),
    ]
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Server {
    #[serde(deserialize_with = "values::socket_addresses")]
    pub(crate) listen: Vec<SocketAddr>,
    /// `HOST` or `HOST:PORT`, for the `ssh` lines that players share.
    #[serde(deserialize_with = "values::public_address")]
    pub(crate) public_address: Option<String>,
    #[serde(deserialize_with = "values::welcome")]
    pub(crate) welcome: Option<String>,
    pub(crate) chat: bool,
    #[serde(deserialize_with = "values::positive_time")]
    pub(crate) keepalive_seconds: f64,
    #[serde(deserialize_with = "values::networks")]
    pub(crate) proxies: Vec<IpNet>,
}

impl Default for Server {
    fn default() -> Self {
        Self {
            listen: vec![(Ipv4Addr::LOCALHOST, 2222).into()],
            public_address: None,
            welcome: None,
            chat: true,
            keepalive_seconds: 30.0,
            proxies: Vec::new(),
        }
    }
}

impl Server {
    pub(crate) fn keepalive(&self) -> Duration {
        Duration::from_secs_f64(self.keepalive_seconds)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Access {
    pub(crate) members_only: bool,
    pub(crate) guests: bool,
    /// A `*` at either end stands for anything.
    #[serde(deserialize_with = "values::names")]
    pub(crate) refused_names: Vec<String>,
}

impl Access {
    pub(crate) fn admits_guests(&self) -> bool {
        self.guests && !self.members_only
    }
}

impl Default for Access {
    fn default() -> Self {
        Self { members_only: false, guests: true, refused_names: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Play {
    #[serde(deserialize_with = "values::time")]
    pub(crate) claim_days: f64,
    #[serde(deserialize_with = "values::time")]
    pub(crate) guest_claim_minutes: f64,
    #[serde(deserialize_with = "values::time")]
    pub(crate) timed_claim_seconds: f64,
    #[serde(deserialize_with = "values::positive_time")]
    pub(crate) first_move_seconds: f64,
    #[serde(deserialize_with = "values::time")]
    pub(crate) restart_wait_seconds: f64,
    #[serde(deserialize_with = "values::within::<_, _, 0, 10_000>")]
    pub(crate) lag_allowance_ms: u64,
    #[serde(deserialize_with = "values::time")]
    pub(crate) walkout_wait_seconds: f64,
    #[serde(deserialize_with = "values::time")]
    pub(crate) refusal_wait_seconds: f64,
    #[serde(deserialize_with = "values::count")]
    pub(crate) quick_wins_rated: usize,
    #[serde(deserialize_with = "values::positive_time")]
    pub(crate) tournament_absence_minutes: f64,
    #[serde(deserialize_with = "values::positive_time")]
    pub(crate) forget_days: f64,
    #[serde(deserialize_with = "values::positive_time")]
    pub(crate) invitation_minutes: f64,
    #[serde(deserialize_with = "values::positive_time")]
    pub(crate) open_table_minutes: f64,
    #[serde(deserialize_with = "values::positive_time")]
    pub(crate) away_invitation_days: f64,
    /// Zero means one fewer than there are cores, and at least one.
    #[serde(deserialize_with = "values::within::<_, _, 0, 256>")]
    pub(crate) engine_threads: usize,
    #[serde(deserialize_with = "values::within::<_, _, 1, 60_000>")]
    pub(crate) think_ms: u64,
}

impl Default for Play {
    fn default() -> Self {
        Self {
            claim_days: 14.0,
            guest_claim_minutes: 10.0,
            timed_claim_seconds: 40.0,
            first_move_seconds: 30.0,
            restart_wait_seconds: 60.0,
            lag_allowance_ms: 1000,
            walkout_wait_seconds: 60.0,
            refusal_wait_seconds: 10.0,
            quick_wins_rated: 3,
            tournament_absence_minutes: 5.0,
            forget_days: 90.0,
            invitation_minutes: 10.0,
            open_table_minutes: 60.0,
            away_invitation_days: 7.0,
            engine_threads: 0,
            think_ms: 1000,
        }
    }
}

impl Play {
    pub(crate) fn claim_after(&self) -> Duration {
        Duration::from_secs_f64(self.claim_days * DAY)
    }

    pub(crate) fn guest_claim_after(&self) -> Duration {
        Duration::from_secs_f64(self.guest_claim_minutes * MINUTE)
    }

    pub(crate) fn timed_claim_after(&self) -> Duration {
        Duration::from_secs_f64(self.timed_claim_seconds)
    }

    pub(crate) fn first_move_time(&self) -> Duration {
        Duration::from_secs_f64(self.first_move_seconds)
    }

    pub(crate) fn restart_wait(&self) -> Duration {
        Duration::from_secs_f64(self.restart_wait_seconds)
    }

    pub(crate) fn walkout_wait(&self) -> Duration {
        Duration::from_secs_f64(self.walkout_wait_seconds)
    }

    pub(crate) fn refusal_wait(&self) -> Duration {
        Duration::from_secs_f64(self.refusal_wait_seconds)
    }

    pub(crate) fn tournament_absence(&self) -> Duration {
        Duration::from_secs_f64(self.tournament_absence_minutes * MINUTE)
    }

    pub(crate) fn forget_after(&self) -> Duration {
        Duration::from_secs_f64(self.forget_days * DAY)
    }

    pub(crate) fn invitation_life(&self) -> Duration {
        Duration::from_secs_f64(self.invitation_minutes * MINUTE)
    }

    pub(crate) fn open_table_life(&self) -> Duration {
        Duration::from_secs_f64(self.open_table_minutes * MINUTE)
    }

    pub(crate) fn away_invitation_life(&self) -> Duration {
        Duration::from_secs_f64(self.away_invitation_days * DAY)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    #[serde(deserialize_with = "values::networks")]
    pub(crate) exempt: Vec<IpNet>,
    #[serde(deserialize_with = "values::networks")]
    pub(crate) unlimited: Vec<IpNet>,

    #[serde(deserialize_with = "values::count")]
    pub(crate) connections: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) connections_per_address: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) connections_per_second: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) signing_in: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) signing_in_per_address: usize,
    #[serde(deserialize_with = "values::positive_time")]
    pub(crate) login_seconds: f64,
    #[serde(deserialize_with = "values::positive_time")]
    pub(crate) no_session_seconds: f64,
    /// Zero means never.
    #[serde(deserialize_with = "values::time")]
    pub(crate) idle_minutes: f64,
    #[serde(deserialize_with = "values::count")]
    pub(crate) channels_per_connection: usize,

    #[serde(deserialize_with = "values::within::<_, _, 80, 1000>")]
    pub(crate) window_columns: u16,
    #[serde(deserialize_with = "values::within::<_, _, 24, 1000>")]
    pub(crate) window_rows: u16,
    #[serde(deserialize_with = "values::count")]
    pub(crate) line_bytes: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) paste_bytes: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) command_bytes: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) input_bytes_per_second: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) session_cpu_percent: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) chat_characters: usize,

    #[serde(deserialize_with = "values::count")]
    pub(crate) invitations_per_player: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) open_matches_per_player: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) open_matches_per_address: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) open_matches: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) tournaments_per_player: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) tournaments: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) keys_per_player: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) accounts: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) guest_accounts: usize,
    #[serde(deserialize_with = "values::count")]
    pub(crate) feedback_messages: usize,

    #[serde(deserialize_with = "values::count")]
    pub(crate) new_accounts_per_hour: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) new_guests_per_hour: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) invitations_per_minute: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) new_matches_per_minute: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) engine_requests_per_minute: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) chat_lines_per_minute: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) wrong_codes_per_minute: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) feedback_per_hour: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) renames_per_hour: u32,
    #[serde(deserialize_with = "values::count")]
    pub(crate) queries_per_minute: u32,
    /// How many players' worth of each per-player rate one address may use.
    #[serde(deserialize_with = "values::count")]
    pub(crate) address_share: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            exempt: loopback_networks(),
            unlimited: Vec::new(),
            connections: 20_000,
            connections_per_address: 256,
            connections_per_second: 10,
            signing_in: 2000,
            signing_in_per_address: 100,
            login_seconds: 120.0,
            no_session_seconds: 60.0,
            idle_minutes: 0.0,
            channels_per_connection: 8,
            window_columns: 400,
            window_rows: 150,
            line_bytes: 4096,
            paste_bytes: 4096,
            command_bytes: 4096,
            input_bytes_per_second: 131_072,
            session_cpu_percent: 3,
            chat_characters: 300,
            invitations_per_player: 10,
            open_matches_per_player: 50,
            open_matches_per_address: 2000,
            open_matches: 100_000,
            tournaments_per_player: 5,
            tournaments: 100,
            keys_per_player: 20,
            accounts: 1_000_000,
            guest_accounts: 100_000,
            feedback_messages: 10_000,
            new_accounts_per_hour: 200,
            new_guests_per_hour: 600,
            invitations_per_minute: 20,
            new_matches_per_minute: 30,
            engine_requests_per_minute: 120,
            chat_lines_per_minute: 20,
            wrong_codes_per_minute: 5,
            feedback_per_hour: 10,
            renames_per_hour: 10,
            queries_per_minute: 240,
            address_share: 20,
        }
    }
}

impl Limits {
    pub(crate) fn login_time(&self) -> Duration {
        Duration::from_secs_f64(self.login_seconds)
    }

    pub(crate) fn no_session_time(&self) -> Duration {
        Duration::from_secs_f64(self.no_session_seconds)
    }

    /// How long a player may go without input, if there is a limit.
    pub(crate) fn idle_after(&self) -> Option<Duration> {
        (self.idle_minutes > 0.0).then(|| Duration::from_secs_f64(self.idle_minutes * MINUTE))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Log {
    #[serde(deserialize_with = "values::word")]
    pub(crate) level: LogLevel,
    #[serde(deserialize_with = "values::word")]
    pub(crate) format: LogFormat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogLevel {
    Error,
    Warn,
    #[default]
    Info,
    Debug,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Metrics {
    pub(crate) enabled: bool,
    #[serde(deserialize_with = "values::socket_address")]
    pub(crate) listen: SocketAddr,
}

impl Default for Metrics {
    fn default() -> Self {
        Self { enabled: false, listen: (Ipv4Addr::LOCALHOST, 9222).into() }
    }
}
