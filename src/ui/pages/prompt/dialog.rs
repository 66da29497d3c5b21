//! What every prompt has: its question, a field, and the reason why the last answer was refused.

use crate::protocol::Pass;
use crate::ui::prelude::*;
use crate::ui::widgets::{Field, Popup};

const COLUMNS: u16 = 52;
/// Room for a whole `ssh` line to be pasted.
const MOST_CHARACTERS: usize = 320;

pub(super) struct LineDialog {
    title: &'static str,
    text: String,
    field: Field,
    /// What the footer calls Esc.
    pub(super) way_out: &'static str,
    pub(super) fault: String,
}

#[derive(Clone, Copy)]
enum Action {
    Send,
    Back,
}

impl LineDialog {
    pub(super) fn new(title: &'static str, text: String) -> Self {
        Self {
            title,
            text,
            field: Field::holding(MOST_CHARACTERS, ""),
            way_out: "back",
            fault: String::new(),
        }
    }

    pub(super) fn answer(&self) -> String {
        self.field.text().trim().to_owned()
    }

    /// The code in the answer, since people paste the whole line that they were sent.
    pub(super) fn code(&self) -> String {
        code_in(&self.answer()).to_owned()
    }

    pub(super) fn set_answer(&mut self, text: &str) {
        self.field = Field::holding(MOST_CHARACTERS, text);
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(Key::Enter, Action::Send, "Enter", "done").essential();
        keys.add(Key::Esc, Action::Back, "Esc", self.way_out).essential();
        keys
    }

    pub(super) fn keys(&self) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    /// Edits the field, or closes the page. Returns whether the player has entered their answer.
    pub(super) fn input(&mut self, input: &Input, cx: &mut Context) -> bool {
        match self.keymap().find(input) {
            Some((Action::Send, _)) => return true,
            Some((Action::Back, _)) => cx.close(),
            None => {
                self.field.input(input);
            }
        }
        false
    }
}

fn code_in(typed: &str) -> &str {
    // A group of a pass can end in `back`, so that word counts only at the start of an SSH user name.
    let words = ["join ", "resume ", "link ", "join-", "/join/", " back-"];
    let after = words.into_iter().find_map(|word| typed.rsplit_once(word));
    let after = after.or_else(|| Some(("", Pass::typed_in_user_name(typed)?)));
    after.map_or(typed, |(_, rest)| rest.split('@').next().unwrap_or(rest))
}

impl StatefulWidget for &mut LineDialog {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let width = COLUMNS.min(area.width);
        let text = wrapped(&*self.text).style(look.muted);
        let fault = wrapped(&*self.fault).style(look.bad);
        let [text_rows, fault_rows] = [&text, &fault].map(|text| wrapped_rows(text, width.saturating_sub(4)));
        let area = area.centered(Length(width), Length(text_rows + fault_rows + 4));
        let inner = Popup::new(self.title, ui).surround(area, buf);
        let [above, line, below] = Layout::vertical([Min(0), Length(1), Length(fault_rows)]).areas(inner);
        let [prompt, field] = Layout::horizontal([Length(2), Min(0)]).areas(line);
        text.render(above, buf);
        Span::styled(">", look.key).render(prompt, buf);
        self.field.view("", true).render(field, buf, ui);
        buf.set_style(line, look.hover);
        fault.render(below, buf);
    }
}

#[cfg(test)]
mod tests {
    use super::code_in;

    #[test]
    fn a_code_is_found_in_whatever_line_was_pasted() {
        assert_eq!(code_in("K7F Q2X"), "K7F Q2X");
        assert_eq!(code_in("ssh -p 2222 back-k7fq2x-9mw3ta-bc4d8e@example.org"), "k7fq2x-9mw3ta-bc4d8e");
        assert_eq!(code_in("ssh -t -p 2222 games.example.org join k7fq2x"), "k7fq2x");
        assert_eq!(code_in("ssh join-k7fq2x@games.example.org"), "k7fq2x");
    }
}
