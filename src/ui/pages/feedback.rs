//! The form for writing to the host.

use std::time::Instant;

use super::frame::PageFrame;
use crate::protocol::{Answer, Command, Feedback, FeedbackField};
use crate::ui::prelude::*;
use crate::ui::widgets::{Dialog, Field};

const FIELDS: [(FeedbackField, &str); 3] =
    [(FeedbackField::Name, "Name"), (FeedbackField::Email, "Email"), (FeedbackField::Message, "Message")];
const MESSAGE: usize = 2;
const MESSAGE_ROWS: u16 = 8;
const LABEL_COLUMNS: u16 = 9;

pub(super) struct FeedbackForm {
    fields: [Field; 3],
    focus: usize,
    /// Faults are shown once the player has tried to send, and go as they are mended.
    tried: bool,
    leaving: Option<Dialog<bool>>,
}

#[derive(Clone, Copy)]
enum Action {
    Enter,
    Step,
    Back,
}

impl FeedbackForm {
    pub(super) fn new() -> Self {
        let fields = FIELDS.map(|(field, _)| Field::new(field.max_characters()));
        Self { fields, focus: 0, tried: false, leaving: None }
    }

    fn feedback(&self) -> Feedback {
        let [name, email, message] = self.fields.each_ref().map(|field| field.text().trim().to_owned());
        Feedback { name, email, message }
    }

    /// After a failed try, Enter sends from whichever field was at fault.
    fn enter_sends(&self) -> bool {
        self.focus == MESSAGE || self.tried
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(Key::Enter, Action::Enter, "Enter", if self.enter_sends() { "send" } else { "next" })
            .essential();
        keys.add(&[Key::Tab, Key::BackTab, Key::Up, Key::Down][..], Action::Step, "Tab", "next field");
        keys.add_back(Action::Back);
        keys
    }

    fn send(&mut self, cx: &mut Context) {
        let feedback = self.feedback();
        self.tried = true;
        match feedback.faults().first() {
            Some((faulty, _)) => {
                self.focus = FIELDS.iter().position(|(field, _)| field == faulty).unwrap_or(0)
            }
            None => cx.send(Command::Feedback(feedback)),
        }
    }
}

impl StatefulWidget for &mut FeedbackForm {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let inner =
            PageFrame { title: "Feedback", rows: usize::from(MESSAGE_ROWS) + 9, look }.surround(area, buf);
        let faults = if self.tried { self.feedback().faults() } else { Vec::new() };
        let [intro, mut rest] = Layout::vertical([Length(2), Min(0)]).areas(inner);
        Span::styled("Write to the people who run this server.", look.muted).render(intro, buf);
        for (index, ((kind, name), field)) in FIELDS.into_iter().zip(&self.fields).enumerate() {
            let focused = index == self.focus;
            let fault = faults.iter().find(|(faulty, _)| *faulty == kind).map(|(_, fault)| fault.as_str());
            let fault = wrapped(
                fault.or(field.is_full().then_some("There is no room for more.")).unwrap_or_default(),
            );
            let height =
                if index == MESSAGE { rest.height.saturating_sub(2).clamp(1, MESSAGE_ROWS) } else { 1 };
            let fault_rows = wrapped_rows(&fault, rest.width.saturating_sub(LABEL_COLUMNS));
            let [row, below, after] =
                Layout::vertical([Length(height), Length(fault_rows), Min(0)]).areas(rest);
            let columns = Layout::horizontal([Length(LABEL_COLUMNS), Min(0)]);
            let [label, input] = columns.areas(row);
            let [_, below] = columns.areas(below);
            Span::styled(name, if focused { look.key } else { look.muted }).render(label, buf);
            field.view("", focused).render(input, buf, ui);
            buf.set_style(input, look.hover);
            fault.style(look.bad).render(below, buf);
            ui.clickable(row, Target::new(0, index));
            rest = after;
        }
        if let Some(dialog) = &self.leaving {
            dialog.render(area, buf, ui);
        }
    }
}

impl Page for FeedbackForm {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.leaving.as_ref().map_or_else(|| self.keymap().into_help(), Dialog::keys)
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Some(dialog) = &mut self.leaving {
            match dialog.input(&input) {
                Some(true) => cx.close(),
                Some(false) => self.leaving = None,
                None => {}
            }
            return;
        }
        match (&input, self.keymap().find(&input)) {
            (Input::Click(target), _) => self.focus = usize::from(target.index).min(MESSAGE),
            (_, Some((Action::Enter, _))) if self.enter_sends() => self.send(cx),
            (_, Some((Action::Step, Key::Up | Key::BackTab))) => {
                self.focus = (self.focus + MESSAGE) % FIELDS.len()
            }
            (_, Some((Action::Step | Action::Enter, _))) => self.focus = (self.focus + 1) % FIELDS.len(),
            (_, Some((Action::Back, _))) if self.feedback() == Feedback::default() => cx.close(),
            (_, Some((Action::Back, _))) => {
                self.leaving =
                    Some(Dialog::confirm("Not sent", "Throw away what you have written?", true, false));
            }
            (_, None) => {
                self.fields[self.focus].input(&input);
            }
        }
    }

    fn reply(&mut self, _command: &Command, reply: Reply, cx: &mut Context) -> bool {
        if reply.is_ok() {
            cx.close();
        }
        if let Ok(Answer::Ok(None)) = reply {
            cx.toast("Thank you. Your message has been sent.");
        }
        false
    }

    fn role(&self) -> Role {
        Role::Draft
    }

    fn takes_every_key(&self) -> bool {
        true
    }

    fn dismiss_dialog(&mut self, _cx: &mut Context) {
        self.leaving = None;
    }

    fn has_text_field(&self) -> bool {
        self.leaving.is_none()
    }
}
