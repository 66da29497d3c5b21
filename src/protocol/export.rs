//! What to write out as a file, and how.

use jiff::civil::Date;

use super::{Name, TournamentCode};
use crate::games::GameKind;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Export {
    Matches(MatchExport),
    /// A tournament's table, as CSV. With no code, it is the asker's own tournament.
    Standings(Option<TournamentCode>),
}

impl Export {
    pub(crate) fn file_name(&self) -> &'static str {
        match self {
            Self::Matches(MatchExport { csv: true, .. }) => "matches.csv",
            Self::Matches(_) => "matches.jsonl",
            Self::Standings(_) => "standings.csv",
        }
    }

    /// What follows the host in a shell, to save it in a file.
    pub(crate) fn shell_words(&self) -> String {
        let command = match self {
            Self::Matches(matches) => matches.shell_words(),
            Self::Standings(Some(code)) => format!("standings {code} --csv"),
            Self::Standings(None) => "standings --csv".to_owned(),
        };
        format!("{command} > {}", self.file_name())
    }
}

/// A choice of finished matches.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MatchExport {
    /// With neither this nor a tournament, the asker's own.
    pub(crate) name: Option<Name>,
    pub(crate) game: Option<GameKind>,
    /// In UTC.
    pub(crate) since: Option<Date>,
    pub(crate) tournament: Option<TournamentCode>,
    pub(crate) csv: bool,
}

impl MatchExport {
    fn shell_words(&self) -> String {
        let parts = [
            Some("export".to_owned()),
            // A name may hold an apostrophe, and nothing that is special between double quotes.
            self.name.as_ref().map(|name| format!("\"{name}\"")),
            self.game.map(|game| format!("--game {game}")),
            self.since.map(|date| format!("--since {date}")),
            self.tournament.map(|code| format!("--tournament {code}")),
            self.csv.then(|| "--csv".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
