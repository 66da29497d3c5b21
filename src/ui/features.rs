//! The things that a player can do from anywhere, under their plain names. The lobby's tabs list them, the palette
//! searches them, and an empty page offers one.

use super::page::{Company, Effect};
use super::prelude::*;
use crate::games::GameKind;
use crate::learning::PuzzleFilter;
use crate::protocol::{
    AccountCommand, Among, Command, ExploreFrom, Export, MatchExport, Paging, Query, StudyCommand,
    WantedPuzzle, match_against,
};

/// Features are equal if their names are.
#[derive(Debug)]
pub(crate) struct Feature {
    pub(crate) name: &'static str,
    /// A sentence about it, of up to 54 columns.
    pub(crate) about: &'static str,
    /// Other words by which the palette finds it.
    pub(crate) words: &'static str,
    /// Its key in the lobby, in upper case, or nothing. It is the initial of the name.
    pub(crate) cap: &'static str,
    effect: fn(&World) -> Effect,
    is_offered: fn(&World) -> bool,
    needs_server: bool,
}

impl Feature {
    const fn new(name: &'static str, about: &'static str, effect: fn(&World) -> Effect) -> Self {
        Self { name, about, words: "", cap: "", effect, is_offered: |_| true, needs_server: false }
    }

    const fn also(self, words: &'static str) -> Self {
        Self { words, ..self }
    }

    const fn on_key(self, cap: &'static str) -> Self {
        Self { cap, ..self }
    }

    const fn only_if(self, is_offered: fn(&World) -> bool) -> Self {
        Self { is_offered, ..self }
    }

    /// `parlor play` does not offer it.
    const fn on_a_server(self) -> Self {
        Self { needs_server: true, ..self }
    }

    pub(crate) fn effect(&self, world: &World) -> Effect {
        (self.effect)(world)
    }

    pub(crate) fn is_offered(&self, world: &World) -> bool {
        (world.has_server() || !self.needs_server) && (self.is_offered)(world)
    }

    pub(crate) fn key(&self) -> Option<Key> {
        Some(Key::Char(self.cap.chars().next()?.to_ascii_lowercase()))
    }
}

impl PartialEq for Feature {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

fn send(command: impl Into<Command>) -> Effect {
    Effect::Send(command.into())
}

fn ask(question: Question) -> Effect {
    Effect::Open(Destination::Prompt(question))
}

fn new_match(world: &World, company: Company) -> Effect {
    Effect::Open(Destination::NewMatch(world.game(), company))
}

/// The puzzles of the game that the player played last, if it has any.
fn usual_puzzles(world: &World) -> PuzzleFilter {
    PuzzleFilter::of_game(world.game_with_puzzles())
}

fn has_key(world: &World) -> bool {
    !world.player.id.is_guest()
}

/// Starts a match against the level of `game` that the player should try next.
pub(crate) fn play_next_level(game: GameKind, world: &World) -> Effect {
    Effect::Send(Command::Propose(match_against(game, world.player.beaten.next(game))))
}

/// Declares each feature as a static, and lists them all in the order in which the palette shows them.
macro_rules! features {
    ($($id:ident = $feature:expr;)+) => {
        $(pub(crate) static $id: Feature = $feature;)+
        pub(crate) static ALL: &[&Feature] = &[$(&$id),+];
    };
}

features! {
    PLAY = Feature::new("Play the computer", "Starts your next level in the game you played last.",
        |world| play_next_level(world.game(), world)).on_key("P").also("start new game match");
    LEVELS = Feature::new("Choose another level", "See every level of the computer, from easy to hard.",
        |world| send(Query::Levels(world.game()))).also("levels ladder difficulty strongest hardest easiest");
    INVITE = Feature::new("Invite a player by name", "Choose somebody who is here, or type their name.",
        |world| Effect::Open(Destination::Players(world.game()))).on_key("I").also("players search find challenge").on_a_server();
    SEND_LINK = Feature::new("Send a friend a link", "For a friend who is not here. They need no account.",
        |world| new_match(world, Company::Friend)).also("invite share open table code").on_a_server();
    QUICK_MATCH = Feature::new("Quick match", "Play whoever is waiting, or whoever comes next.",
        |world| new_match(world, Company::Anyone)).also("anyone random opponent").on_a_server();
    SHARE_KEYBOARD = Feature::new("Share this keyboard", "Take turns with someone who sits beside you.",
        |world| new_match(world, Company::SameKeyboard)).also("hot seat local two players");
    JOIN = Feature::new("Join with a code", "Type the code that a friend or a teacher gave you.",
        |_| ask(Question::JoinCode)).on_key("J").also("enter pass tournament").on_a_server();
    CANCEL = Feature::new("Cancel and stop waiting", "Takes back your invitations, and stops waiting.",
        |_| send(Command::Cancel)).on_key("C").also("stop").only_if(|world| world.agenda.is_waiting());
    DISMISS = Feature::new("Dismiss these results", "Clears them from here. They stay in your history.",
        |_| send(Command::Dismiss)).on_key("D").only_if(|world| !world.results.is_empty());

    LESSONS = Feature::new("All lessons", "Choose any lesson, or take one again.",
        |_| send(Query::Lessons(None))).also("start learn course tutorial");
    DAILY_PUZZLE = Feature::new("Today's puzzle", "The same for everybody. Solve one every day!",
        |_| send(StudyCommand::Puzzle(WantedPuzzle::Daily))).also("daily streak");
    PUZZLE = Feature::new("Next puzzle", "Find the best move. They get harder as you improve.",
        |world| send(StudyCommand::Puzzle(WantedPuzzle::Next(usual_puzzles(world))))).also("puzzles practise");
    THEMES = Feature::new("Practise one idea", "See what you are good at, and train what is hard.",
        |_| send(Query::Themes(None))).also("themes puzzles drill weakest strongest");
    FAILED_PUZZLES = Feature::new("Puzzles you missed", "Have another try at those that you got wrong.",
        |_| send(StudyCommand::Puzzle(WantedPuzzle::Failed(PuzzleFilter::default())))).also("failed again");
    PUZZLE_RUN = Feature::new("Puzzle run", "How many can you solve before your third miss?",
        |world| send(StudyCommand::Puzzle(WantedPuzzle::Run(world.game_with_puzzles())))).also("score lives");
    CALENDAR = Feature::new("Your puzzle calendar", "The days on which you solved the daily puzzle.",
        |_| send(Query::Calendar)).also("streak");
    REVIEW = Feature::new("Review your last match", "See where it was won or lost, and why.",
        |_| send(Query::Review { id: None, round: None })).also("mistakes coach");
    EXPLORE = Feature::new("Analysis board", "Try out any moves, for both sides.",
        |_| send(StudyCommand::Explore(ExploreFrom::Here))).also("explore analyse");

    NEW_TOURNAMENT = Feature::new("Make a tournament", "For a class, an office or a group of friends.",
        |_| Effect::Open(Destination::NewTournament)).also("create new organise arena swiss").on_a_server();
    TOURNAMENTS = Feature::new("All tournaments", "Your own tournaments, and those that anybody can join.",
        |_| send(Query::Tournaments)).also("standings").on_a_server();
    POST_CHALLENGE = Feature::new("Post a challenge", "Offer a match that anybody in the lobby can take.",
        |world| new_match(world, Company::Challenger)).also("open listed").on_a_server();
    CHALLENGES = Feature::new("All challenges", "Every match that is waiting for an opponent.",
        |_| send(Query::Challenges(Paging::default()))).on_a_server();
    LEADERBOARD = Feature::new("Leaderboard", "The best players at each game, by rating.",
        |world| send(Query::Top { game: world.game(), among: Among::People, page: Paging::default() }))
        .on_key("L").also("top best ranking ratings leaders").on_a_server();
    COMPUTER_LEADERBOARD = Feature::new("Best against the computer", "Who has beaten the highest levels.",
        |world| send(Query::TopAgainstComputer { game: world.game(), page: Paging::default() }))
        .also("leaderboard top ranking").on_a_server();
    WATCH = Feature::new("Watch any match", "Every match that is being played now.",
        |_| send(Query::Live(Paging::default()))).on_key("W").also("live spectate").on_a_server();

    RIVALS = Feature::new("Your rivals", "The people you have played most, and your score.",
        |_| Effect::Open(Destination::Rivals)).also("head opponents friends").on_a_server();
    BRING_FRIEND = Feature::new("Bring a friend", "The line that a friend types to come to this lobby.",
        |_| Effect::Open(Destination::BringFriend)).also("ssh address connect").on_a_server();
    REPORT = Feature::new("Report a player", "Tell the people who run this server about a problem.",
        |_| ask(Question::Report(None))).also("abuse cheat").on_a_server();
    BLOCK = Feature::new("Block a player", "You will get no chat or invitations from them.",
        |_| ask(Question::WhomToBlock)).also("mute ignore").on_a_server();

    PROFILE = Feature::new("Your profile", "Your ratings, results and progress.",
        |_| send(Query::Profile(None))).also("me statistics stats record");
    HISTORY = Feature::new("History of your matches", "Look again at any match that you have finished.",
        |_| send(Query::History { name: None, page: Paging::default() })).on_key("H").also("past replay games");
    SETTINGS = Feature::new("Settings and theme", "Colours, sound, the mouse and more.",
        |_| Effect::Open(Destination::Settings(0))).on_key("S").also("options preferences");
    RENAME = Feature::new("Change your name", "This is the name that other players see.",
        |_| ask(Question::NewName)).also("rename nickname");
    PASS = Feature::new("Your pass", "How to come back as the same guest, or move to a key.",
        |_| send(AccountCommand::ShowPass)).also("guest password keep save").only_if(|world| !has_key(world));
    ACCOUNT = Feature::new("Account", "How you sign in, whom you block, and deleting it all.",
        |_| Effect::Open(Destination::Account)).on_key("A").also("keys link recovery delete unblock").on_a_server();
    EXPORT = Feature::new("Download your matches", "Save them all in a file for a spreadsheet.",
        |_| send(Command::Export(Export::Matches(MatchExport { csv: true, ..Default::default() })))).also("export csv save");
    RULES = Feature::new("Rules of the games", "How each game is played, with a picture.",
        |world| Effect::Open(Destination::Rules(world.game()))).on_key("R").also("how help");
    COMMANDS = Feature::new("List of commands", "Everything that you can type after /.",
        |_| send(Query::Help(None))).also("help");
    FEEDBACK = Feature::new("Feedback", "Write to the people who run this server.",
        |_| Effect::Open(Destination::Feedback)).on_key("F").also("contact host bug").on_a_server();
    QUIT = Feature::new("Quit", "Your matches are kept, but their clocks keep running.",
        |_| send(Command::Quit)).on_key("Q").also("exit logout");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_its_features_initial_and_its_sentence_fits() {
        for feature in ALL {
            assert!(feature.name.starts_with(feature.cap), "{}", feature.name);
            assert!(feature.about.columns() <= 54, "{}", feature.about);
        }
    }
}
