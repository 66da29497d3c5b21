//! The form for writing to the host.

use std::time::Instant;

use super::frame;
use crate::protocol::{Answer, Command, Feedback, FeedbackField};
use crate::ui::kit::{
    Area, Canvas, Context, Dialog, Field, Hint, Input, Key, Keymap, Page, Reply, Target, World,
};

const FIELDS: [(FeedbackField, &str); 3] =
    [(FeedbackField::Name, "Name"), (FeedbackField::Email, "Email"), (FeedbackField::Message, "Message")];
const MESSAGE: usize = 2;
const MESSAGE_ROWS: i32 = 8;
const LABEL_COLUMNS: i32 = 9;

pub(in crate::ui) struct FeedbackForm {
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
    pub(in crate::ui) fn new() -> Self {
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
        keys.add(Key::Esc, Action::Back, "Esc", "back").essential();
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

impl Page for FeedbackForm {
    fn draw(&mut self, canvas: &mut Canvas, _world: &World) {
        let mut inside = frame::page_for(canvas, "Feedback", MESSAGE_ROWS + 8);
        let look = inside.look;
        let faults = if self.tried { self.feedback().faults() } else { Vec::new() };
        let mut y = inside.paragraph(0, 0, "Write to the host of this server.", look.muted) + 1;
        for (index, ((kind, label), field)) in FIELDS.into_iter().zip(&self.fields).enumerate() {
            let focused = index == self.focus;
            let rows = if index == MESSAGE { (inside.height() - y - 2).clamp(1, MESSAGE_ROWS) } else { 1 };
            let area = Area::new(LABEL_COLUMNS, y, inside.width() - LABEL_COLUMNS, rows);
            inside.text(0, y, label, if focused { look.key } else { look.muted });
            inside.tint(area, look.hover);
            inside.clickable(Area { x: 0, width: inside.width(), ..area }, Target::new(0, index));
            field.draw_wrapped(&mut inside.within(area), focused);
            let full = field.is_full().then_some("That is as much as fits.");
            let fault = faults.iter().find(|(faulty, _)| *faulty == kind).map(|(_, fault)| fault.as_str());
            y = inside.paragraph(LABEL_COLUMNS, area.bottom(), fault.or(full).unwrap_or_default(), look.bad);
        }
        if let Some(dialog) = &self.leaving {
            dialog.draw(canvas);
        }
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        self.leaving.as_ref().map_or_else(|| self.keymap().into_hints(), Dialog::hints)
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
            cx.notify("Thank you. The host will read it.");
        }
        false
    }

    fn takes_every_key(&self) -> bool {
        true
    }
}
