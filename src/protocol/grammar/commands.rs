//! The table of commands. Parsing, help, completion, suggestions and the manual's reference all read it.

use super::arguments::Arguments;
use super::options::{self, CommandOption};
use super::{admin, people, proposal, queries, study, table, tournament, values};
use crate::protocol::{
    AccountCommand, Command, Detail, Entrance, Query, Refusal, Shorthand, StudyCommand, TableCommand,
    TournamentCommand,
};

type Reader = fn(&mut Arguments<'_>) -> Result<Command, Refusal>;

/// How one command is typed.
pub(crate) struct CommandSpec {
    pub(crate) name: &'static str,
    pub(crate) usage: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) group: Group,
    pub(crate) admin: bool,
    pub(crate) example: Option<&'static str>,
    /// What stands after the name, in order, as far as it can be completed.
    pub(crate) arguments: &'static [Argument],
    option_sets: &'static [&'static [CommandOption]],
    pub(super) read: Reader,
}

/// The commands that help and completion offer to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommandSet {
    Player,
    Admin,
    /// In `parlor play`.
    Local,
}

impl CommandSet {
    pub(crate) fn of(entrance: Entrance, is_admin: bool) -> Self {
        match entrance {
            Entrance::Local => Self::Local,
            _ if is_admin => Self::Admin,
            _ => Self::Player,
        }
    }

    pub(crate) fn has(self, command: &CommandSpec) -> bool {
        /// The commands that need a server, in groups whose other commands do not.
        const FOR_SERVERS: &[&str] = &[
            "invite",
            "accept",
            "open",
            "join",
            "quick",
            "cancel",
            "challenges",
            "wait",
            "top",
            "keys",
            "pass",
            "link",
            "unlink",
            "recovery",
            "feedback",
        ];
        let needs_server = matches!(command.group, Group::Tournaments | Group::People)
            || FOR_SERVERS.contains(&command.name);
        match self {
            Self::Admin => true,
            Self::Player => !command.admin,
            Self::Local => !command.admin && !needs_server,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    Game,
    Lesson,
    /// A kind of puzzle, or a game that has puzzles.
    Puzzle,
    Player,
    Move,
    /// Of a position.
    Part,
    CommandName,
    Setting,
    /// A value of the setting before it.
    SettingValue,
    OneOf(&'static [&'static str]),
    /// The rest of the line, in which players may be named.
    Chat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Start,
    Table,
    Learn,
    Tournaments,
    People,
    Records,
    Account,
    General,
    Admin,
}

impl Group {
    pub(crate) const ALL: [Self; 9] = [
        Self::Start,
        Self::Table,
        Self::Learn,
        Self::Tournaments,
        Self::People,
        Self::Records,
        Self::Account,
        Self::General,
        Self::Admin,
    ];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Start => "Starting a match",
            Self::Table => "At the table",
            Self::Learn => "Learning",
            Self::Tournaments => "Tournaments",
            Self::People => "People",
            Self::Records => "Records",
            Self::Account => "Your account",
            Self::General => "Anywhere",
            Self::Admin => "For admins",
        }
    }

    pub(crate) fn commands(self) -> impl Iterator<Item = &'static CommandSpec> {
        COMMANDS.iter().filter(move |spec| spec.group == self)
    }

    const fn command(
        self,
        name: &'static str,
        usage: &'static str,
        summary: &'static str,
        read: Reader,
    ) -> CommandSpec {
        let admin = matches!(self, Self::Admin);
        CommandSpec {
            name,
            usage,
            summary,
            group: self,
            admin,
            example: None,
            arguments: &[],
            option_sets: &[],
            read,
        }
    }
}

impl CommandSpec {
    pub(crate) fn options(&self) -> impl Iterator<Item = &'static CommandOption> + use<> {
        self.option_sets.iter().copied().flatten()
    }

    const fn with(self, arguments: &'static [Argument]) -> Self {
        Self { arguments, ..self }
    }

    const fn taking(self, option_sets: &'static [&'static [CommandOption]]) -> Self {
        Self { option_sets, ..self }
    }

    const fn like(self, example: &'static str) -> Self {
        Self { example: Some(example), ..self }
    }
}

/// A command without arguments.
macro_rules! bare {
    ($group:ident, $name:literal, $summary:literal, $command:expr) => {
        Group::$group.command($name, $name, $summary, |arguments| arguments.end($command.into()))
    };
}

/// A table command without arguments.
macro_rules! at_table {
    ($name:literal, $summary:literal, $command:ident) => {
        Group::Table
            .command($name, $name, $summary, |arguments| table::bare(arguments, TableCommand::$command))
            .taking(&[options::AIM])
    };
}

#[rustfmt::skip]
pub(crate) static COMMANDS: &[CommandSpec] = {
use Group::{Account, Admin, General, People, Records, Start, Table, Tournaments, Learn};
use options::{AIM, EXPORT, LIST, LISTED, MATCH, OPEN, PLAY, PLY, REVIEW, ROUNDS_AND_PRIVACY, STANDINGS, TERMS, TOP, TOURNAMENT, EXPLORE, PUZZLE, WAIT};
use Argument::{Chat, CommandName, Game, Move, OneOf, Part, Player, Setting, SettingValue, Lesson};
    &[
        Start.command("play", "play GAME [OPTIONS]", "Play the computer, or set up a match for any players", proposal::play)
            .with(&[Game]).taking(&[PLAY, TERMS, ROUNDS_AND_PRIVACY, MATCH]).like("play tictactoe --level hard --size 4x4"),
        Start.command("levels", "levels GAME", "List the computer's levels, and those that you have beaten",
            |a| values::next_game(a).and_then(|game| a.end(Query::Levels(game).into()))).with(&[Game])
            .like("levels dots"),
        Start.command("invite", "invite NAME[,NAME...] GAME [OPTIONS]", "Invite players, even if they are away",
            proposal::invite).with(&[Player, Game]).taking(&[TERMS, ROUNDS_AND_PRIVACY, MATCH]).like("invite bob dots --clock 5+3"),
        Start.command("accept", "accept [NAME]", "Accept an invitation",
            |a| people::optional_name(a).map(Command::Accept)).with(&[Player]),
        Start.command("decline", "decline [NAME [REASON]]", "Decline an invitation", people::decline).with(&[Player]),
        bare!(Start, "yes", "Say yes to the invitation or offer that is waiting", Command::Short(Shorthand::Yes)),
        bare!(Start, "no", "Say no to it", Command::Short(Shorthand::No)),
        Start.command("open", "open GAME [OPTIONS]", "Open a table, and get a code to share", proposal::open)
            .with(&[Game]).taking(&[OPEN, LISTED, TERMS, ROUNDS_AND_PRIVACY, MATCH]).like("open dots --players 3"),
        Start.command("join", "join CODE", "Use a code to join a match or a tournament, or to watch",
            |a| a.required_text("the code that your friend got").map(Command::Join)),
        Start.command("quick", "quick GAME [OPTIONS]", "Play anybody who wants the same kind of match", proposal::quick)
            .with(&[Game]).taking(&[TERMS]).like("quick dots --size 5x5"),
        Start.command("challenges", "challenges", "List the open tables that anybody may join",
            queries::challenges).taking(&[LIST]),
        bare!(Start, "cancel", "Take back your invitations, and stop waiting for a match", Command::Cancel),
        bare!(Start, "matches", "List your unfinished matches and your invitations", Query::Matches),
        Start.command("resume", "resume [MATCH, GAME, NAME or PASS]", "Go back to a match, or come back as a guest",
            |a| Ok(Command::Resume(a.text().map(str::to_owned)))),
        bare!(Start, "status", "Tell in one line what waits for you", Query::Status),
        Start.command("wait", "wait [--new]", "From a shell: wait until it is your move, or you are invited", study::wait)
            .taking(&[WAIT]),
        bare!(Start, "follow", "Hear about all your matches at once", Command::Follow),

        Table.command("move", "move MOVE", "Make a move. You can leave out the word move", table::play)
            .with(&[Move]).taking(&[AIM, PLY]).like("move 5"),
        at_table!("board", "Describe the board again", Board),
        Table.command("score", "score", "Give the score", |a| table::bare(a, TableCommand::Tell(Detail::Score)))
            .taking(&[AIM]),
        Table.command("time", "time", "Say how much time is left", |a| table::bare(a, TableCommand::Tell(Detail::Time)))
            .taking(&[AIM]),
        Table.command("moves", "moves [NUMBER|all]", "List the last moves of the round, usually ten", table::moves)
            .taking(&[AIM]),
        Table.command("tell", "tell PART", "Describe one part of the board", table::tell)
            .with(&[Part]).taking(&[AIM]).like("tell row 2"),
        at_table!("hint", "Get a hint, against the computer or at one keyboard", Hint),
        Table.command("restart", "restart [round|match]", "Start again, against the computer or at one keyboard",
            table::restart).with(&[OneOf(&["round", "match"])]).taking(&[AIM]),
        at_table!("resign", "Give up the match", Resign),
        at_table!("abort", "Cancel a match before both players have moved", Abort),
        at_table!("undo", "Take back your last turn, or let your opponent do so", Undo),
        at_table!("offer-draw", "Offer a draw, or accept one", OfferDraw),
        at_table!("rematch", "Offer to play again, or accept", Rematch),
        at_table!("decline-offer", "Say no to an offer, or take back yours", Decline),
        at_table!("claim", "Win against an opponent who has stayed away, or play on without them", Claim),
        at_table!("leave", "Leave the table, keeping the match for later", Leave),
        Table.command("call", "call heads|tails", "Choose heads or tails, on the full screen", table::call)
            .with(&[OneOf(&["heads", "tails"])]).taking(&[AIM]),
        at_table!("next", "Go on to the next step, puzzle or, on the full screen, round", Next),

        Learn.command("lessons", "lessons [GAME]", "List the lessons, and those that you have done", study::lessons)
            .with(&[Game]),
        Learn.command("lesson", "lesson [ID]", "Start a lesson, or the next one", study::lesson)
            .with(&[Lesson]).like("lesson double-cross"),
        Learn.command("puzzle", "puzzle [daily|failed|run|ID] [GAME]", "Solve a puzzle, or start a run of them",
            study::puzzle).with(&[Argument::Puzzle, Game]).taking(&[PUZZLE]).like("puzzle dots --theme double-cross"),
        Learn.command("themes", "themes [GAME]", "List the puzzle themes, and how you do in each", study::themes)
            .with(&[Game]),
        bare!(Learn, "calendar", "Show the days on which you solved the daily puzzle", Query::Calendar),
        bare!(Learn, "solution", "Give up a puzzle, and see its solution", StudyCommand::Solution),
        bare!(Learn, "retry", "Try again where your latest review found mistakes", StudyCommand::Retry),
        Learn.command("explore", "explore [GAME|MATCH]", "Open the analysis board, to move for both sides",
            study::explore).with(&[Game]).taking(&[EXPLORE, REVIEW]).like("explore dots --size 4x4"),
        Learn.command("step", "step [back|NUMBER]", "On the analysis board, go through the moves",
            study::step).with(&[OneOf(&["back"])]).like("step 12"),
        Learn.command("versus", "versus [LEVEL|off]", "On the analysis board, face a level from here",
            study::versus).like("versus miser"),

        Tournaments.command("tournament create", "tournament create GAME --format FORMAT [OPTIONS]",
            "Organise a tournament, and get a line to share", tournament::create)
            .with(&[Game]).taking(&[TOURNAMENT, LISTED, TERMS, ROUNDS_AND_PRIVACY])
            .like("tournament create dots --format arena --minutes 20 --name \"Lunch arena\""),
        Tournaments.command("tournament start", "tournament start CODE", "Start your tournament",
            |a| tournament::with_code(a, TournamentCommand::Start)),
        Tournaments.command("tournament leave", "tournament leave CODE", "Take a break from an arena, or leave a tournament",
            |a| tournament::with_code(a, TournamentCommand::Leave)),
        Tournaments.command("tournament close", "tournament close CODE", "Take no more players into your tournament",
            |a| tournament::with_code(a, TournamentCommand::Close)),
        Tournaments.command("tournament add", "tournament add CODE computer:LEVEL", "Enter a level of the computer in your tournament",
            tournament::add).like("tournament add k7fq2xa computer:3"),
        Tournaments.command("tournament rename", "tournament rename CODE NAME NEW", "Change a guest's name in your tournament",
            tournament::rename).like("tournament rename k7fq2xa guest-4 carla"),
        Tournaments.command("tournament decide", "tournament decide CODE NAME win|draw|loss", "End a player's stuck match with this result",
            tournament::end_match).like("tournament decide k7fq2xa carla win"),
        Tournaments.command("tournament remove", "tournament remove CODE NAME", "Take somebody out of your tournament",
            |a| tournament::with_entrant(a, TournamentCommand::Remove)),
        Tournaments.command("tournament readmit", "tournament readmit CODE NAME", "Get a code for a guest who has lost their pass",
            |a| tournament::with_entrant(a, TournamentCommand::Readmit)),
        Tournaments.command("tournament cancel", "tournament cancel CODE", "Cancel your tournament",
            |a| tournament::with_code(a, TournamentCommand::Cancel)),
        bare!(Tournaments, "tournaments", "List your tournaments, and those that anybody can join", Query::Tournaments),
        Tournaments.command("standings", "standings [CODE]", "Show the scores in your tournament, or in another", tournament::standings)
            .taking(&[LIST, STANDINGS]),

        People.command("who", "who [TEXT]", "List who is here, or search their names for TEXT", queries::who)
            .taking(&[LIST]),
        People.command("say", "say TEXT", "Chat, at your table or else in the lobby",
            |a| a.required_text("something to say").map(Command::Say)).with(&[Chat]).like("say good game!"),
        People.command("live", "live", "List the matches that can be watched", queries::live).taking(&[LIST]),
        People.command("watch", "watch NAME|MATCH", "Watch a match",
            |a| a.required("a player's name").and_then(|whom| a.end(Command::Watch(whom.trim_start_matches('@').to_owned()))))
            .with(&[Player]),
        People.command("block", "block NAME", "Get no more chat or invitations from a player",
            |a| people::name(a).map(|name| AccountCommand::Block(name).into())).with(&[Player]),
        People.command("unblock", "unblock NAME", "Hear a blocked player again",
            |a| people::name(a).map(|name| AccountCommand::Unblock(name).into())).with(&[Player]),
        People.command("report", "report NAME REASON", "Tell the admins about a player, with your recent chat", people::report)
            .with(&[Player]).like("report bob insults in the lobby"),
        bare!(People, "blocked", "List the players you have blocked", Query::Blocked),

        Records.command("top", "top GAME", "Show the leaderboard", queries::top)
            .with(&[Game]).taking(&[TOP, LIST]).like("top dots --computer"),
        Records.command("profile", "profile [NAME]", "Show a player's ratings and records",
            |a| people::optional_name(a).map(|name| Query::Profile(name).into())).with(&[Player]),
        Records.command("history", "history [NAME]", "List finished matches, newest first", queries::history)
            .with(&[Player]).taking(&[LIST]).like("history bob --limit 10 --page 2"),
        Records.command("replay", "replay [MATCH]", "See the moves of a finished match again", queries::replay),
        Records.command("review", "review [MATCH]", "Learn where a finished round was won and lost",
            queries::review).taking(&[REVIEW]),
        Records.command("export", "export [NAME] [OPTIONS]", "Save finished matches and their moves in a file", queries::export)
            .with(&[Player]).taking(&[EXPORT]).like("export --game dots --since 2026-01-31 --csv"),
        bare!(Records, "dismiss", "Clear the results that came while you were away", Command::Dismiss),

        bare!(Account, "whoami", "Show your name and key", Query::WhoAmI),
        Account.command("name", "name NEW", "Change your name", people::rename).like("name ann"),
        bare!(Account, "settings", "List your settings", Query::Settings),
        Account.command("set", "set NAME VALUE", "Change a setting", people::set).with(&[Setting, SettingValue])
            .like("set face text"),
        bare!(Account, "keys", "List the keys of your account", Query::Keys),
        Account.command("pass", "pass [new]", "Show a guest's pass. With the word new, replace it", people::pass),
        Account.command("link", "link [CODE or PASS]", "Add a key or a browser, or move a guest here",
            |a| Ok(AccountCommand::Link(a.text().map(str::to_owned)).into())),
        Account.command("unlink", "unlink KEY", "Remove a key, by its number or fingerprint",
            |a| a.required_text("a key's number or fingerprint").map(|key| AccountCommand::Unlink(key).into()))
            .like("unlink 2"),
        bare!(Account, "recovery", "Get a code to keep, in case you lose your keys", AccountCommand::Recovery),
        Account.command("delete-account", "delete-account YOUR-NAME", "Delete your account forever",
            |a| Ok(AccountCommand::Delete(a.text().map(str::to_owned)).into())),

        General.command("help", "help [COMMAND]", "List the commands, or explain one", queries::help)
            .with(&[CommandName]).like("help play"),
        General.command("rules", "rules [GAME]", "Explain a game", queries::rules).with(&[Game])
            .like("rules dots"),
        General.command("feedback", "feedback NAME EMAIL MESSAGE", "Write to the host", people::feedback)
            .like("feedback \"Ann Lee\" ann@example.org More games, please"),
        bare!(General, "lobby", "Go to the lobby", Command::Lobby),
        bare!(General, "quit", "End the session", Command::Quit),

        Admin.command("admin stats", "admin stats", "Show the server's figures", admin::stats),
        Admin.command("admin announce", "admin announce TEXT", "Tell everybody something", admin::announce),
        Admin.command("admin kick", "admin kick NAME|ADDRESS [REASON]", "End somebody's sessions", admin::kick)
            .with(&[Player]),
        Admin.command("admin mute", "admin mute NAME|ADDRESS [DURATION] [REASON]", "Stop somebody's chat, invitations and new names",
            admin::mute).with(&[Player]).like("admin mute bob 30m calm down"),
        Admin.command("admin unmute", "admin unmute NAME|ADDRESS", "Lift a mute", admin::unmute).with(&[Player]),
        Admin.command("admin ban", "admin ban NAME|ADDRESS [DURATION] [REASON]", "Keep somebody out",
            admin::ban).with(&[Player]).like("admin ban 203.0.113.0/24 7d spam"),
        Admin.command("admin unban", "admin unban NAME|ADDRESS", "Lift a ban", admin::unban).with(&[Player]),
        Admin.command("admin sanctions", "admin sanctions", "List the bans and mutes", admin::sanctions),
        Admin.command("admin rename", "admin rename NAME NEW", "Change a player's name", admin::rename)
            .with(&[Player]),
        Admin.command("admin link", "admin link NAME FINGERPRINT", "Add a key to an account that lost its own",
            admin::link).with(&[Player]),
        Admin.command("admin reports", "admin reports", "Read players' reports", admin::reports).taking(&[LIST]),
        Admin.command("admin whois", "admin whois NAME", "Show a player's addresses, keys and recent names", admin::whois)
            .with(&[Player]),
        Admin.command("admin members", "admin members [add KEY | remove KEY]", "List or change the members",
            admin::members).with(&[OneOf(&["add", "remove"])]).like("admin members add ssh-ed25519 AAAAC3Nza… ann"),
        Admin.command("admin feedback", "admin feedback", "Read the feedback", admin::feedback).taking(&[LIST]),
    ]
};
