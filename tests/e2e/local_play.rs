//! `parlor play`, in a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};
use tokio::process::{Child, Command};

use crate::support::{Server, eventually, parlor, soon};

/// `parlor play` with a home folder of its own, seen through a terminal emulator.
struct Terminal {
    process: Child,
    keyboard: File,
    emulator: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    fn open(home: &Path, args: &[&str]) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keyboard = File::from(openpt(flags).unwrap());
        grantpt(&keyboard).unwrap();
        unlockpt(&keyboard).unwrap();
        tcsetwinsize(&keyboard, Winsize { ws_col: 80, ws_row: 24, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let program_side = || ioctl_tiocgptpeer(&keyboard, flags).unwrap();

        // `setsid` makes it the program's controlling terminal, which is what delivers a change of size.
        let mut command = Command::new("setsid");
        command.args(["--ctty", env!("CARGO_BIN_EXE_parlor"), "play"]).args(args).kill_on_drop(true);
        command.env_clear().env("HOME", home).env("USER", "ann").env("TERM", "xterm-256color");
        let process =
            command.stdin(program_side()).stdout(program_side()).stderr(program_side()).spawn().unwrap();

        let [rows, columns] = [50, 120].map(|cells| NonZeroU16::new(cells).unwrap());
        let emulator = Arc::new(Mutex::new(vt100::Parser::new(rows, columns, 0)));
        let fed = Arc::clone(&emulator);
        let mut output = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                fed.lock().unwrap().process(&bytes[..count]);
            }
        });
        Self { process, keyboard, emulator }
    }

    fn screen(&self) -> vt100::Screen {
        self.emulator.lock().unwrap().screen().clone()
    }

    async fn wait_for(&self, text: &str) -> String {
        eventually(text, async || self.screen().contents().contains(text)).await;
        self.screen().contents()
    }

    fn press(&self, keys: &str) {
        (&self.keyboard).write_all(keys.as_bytes()).unwrap();
    }

    fn echoes(&self) -> bool {
        tcgetattr(&self.keyboard).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON)
    }

    /// Waits for a clean exit, and checks that the terminal is as it was found.
    async fn wait_until_restored(&mut self) {
        assert!(soon("the exit", self.process.wait()).await.unwrap().success());
        self.wait_for("Goodbye!").await;
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(self.echoes(), "the terminal is still in raw mode");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The screen:\n{}", self.screen().contents());
        }
    }
}

#[tokio::test]
async fn a_match_is_kept_from_one_run_to_the_next() {
    let home = tempfile::tempdir().unwrap();
    let mut first = Terminal::open(home.path(), &["tictactoe", "--seats", "me,local:bob", "--first", "me"]);
    first.wait_for("bob").await;
    assert!(!first.echoes());
    first.press("1425\x03");
    first.wait_until_restored().await;
    assert!(home.path().join(".local/share/parlor/play/parlor.db").exists());

    let second = Terminal::open(home.path(), &["resume"]);
    second.wait_for("bob").await;
    second.press("3");
    second.wait_for("ann wins").await;
}

#[tokio::test]
async fn the_lobby_follows_the_window_and_offers_nothing_that_needs_other_people() {
    let home = tempfile::tempdir().unwrap();
    let terminal = Terminal::open(home.path(), &[]);
    let lobby = terminal.wait_for("quit").await;
    assert!(lobby.contains("Share this keyboard"), "{lobby}");
    for absent in ["Compete", "People", "Quick match", "Invite", "online", "ssh", "Here now"] {
        assert!(!lobby.contains(absent), "{absent} in:\n{lobby}");
    }
    terminal.press("/open dots\r");
    terminal.wait_for("needs a server").await;

    tcsetwinsize(&terminal.keyboard, Winsize { ws_col: 30, ws_row: 10, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    terminal.wait_for("This window is 30x10").await;

    let again = Terminal::open(home.path(), &[]);
    again.wait_for("already open in another terminal").await;
}

#[tokio::test]
async fn every_signal_that_ends_it_restores_the_terminal() {
    let home = tempfile::tempdir().unwrap();
    for signal in [Signal::TERM, Signal::INT, Signal::HUP, Signal::QUIT] {
        let mut terminal = Terminal::open(home.path(), &["lesson"]);
        terminal.wait_for("Esc").await;
        kill_process(Pid::from_raw(terminal.process.id().unwrap() as i32).unwrap(), signal).unwrap();
        terminal.wait_until_restored().await;
    }
}

#[tokio::test]
async fn it_speaks_lines_in_a_pipe_and_leaves_a_servers_database_alone() {
    let server = Server::start().await;
    let folder = server.path("");
    let play = async |words: &[&str], input: &str| {
        parlor(&[&["play", "--dir", folder.to_str().unwrap()], words].concat(), input).await
    };
    let piped = play(&["--text"], "name zoe\nhi all\nexport\nhelp all\nhelp tournament\nhelp invite\n").await;
    assert!(piped.output.contains("parlor play export") && piped.output.contains("lessons"), "{piped:?}");
    for absent in ["ssh", "tournament create", "invite", "\nblock", "\nsay", "with say", "\nwatch"] {
        assert!(!piped.output.contains(absent), "{absent} in:\n{}", piped.output);
    }
    assert_eq!(play(&["whoami", "--json"], "").await.json()[0]["name"], "zoe");
    assert_eq!(play(&["quick", "dots"], "").await.status, Some(1));
    assert_eq!(server.player("ann").json().await.refused("profile zoe").await, "no_such_player");
}

#[tokio::test]
async fn the_goodbye_does_not_warn_of_a_clock_that_stops_with_the_program() {
    let home = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(home.path(), &["tictactoe", "--clock", "1+0"]);
    terminal.wait_for("Your turn").await;
    terminal.press("\x03");
    terminal.wait_until_restored().await;
    terminal.wait_for("To go on with Tic-Tac-Toe next time").await;
    assert!(!terminal.screen().contents().contains("Your clock"));
}
