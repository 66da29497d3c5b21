//! The line of keys that work now.

use crate::ui::kit::{Area, Canvas, Hint, Key, Keys, width};

fn columns(hints: &[Hint], gap: i32) -> i32 {
    hints.iter().map(|hint| hint_columns(hint) + gap).sum::<i32>() - gap
}

fn hint_columns(hint: &Hint) -> i32 {
    width(hint.cap) + i32::from(!hint.label.is_empty()) + width(hint.label)
}

/// `help` is what `?` is called here, if it works.
pub(super) fn draw(canvas: &mut Canvas, mut hints: Vec<Hint>, help: Option<&'static str>) {
    let (look, room) = (canvas.look, canvas.width() - 2);
    hints.retain(|hint| hint.in_footer);
    if let Some(label) = help {
        let quit = hints.iter().position(|hint| hint.label == "quit").unwrap_or(hints.len());
        let keys = Keys::One(Key::Char('?'));
        hints.insert(quit, Hint { keys, cap: "?", label, help: label, in_footer: true, essential: true });
    }
    while columns(&hints, 2) > room {
        // The essential ones go only when nothing else is left, and `?` never: it leads to all the rest.
        if let Some(spare) = hints.iter().rposition(|hint| !hint.essential) {
            hints.remove(spare);
        } else if let Some(help) = hints.iter_mut().find(|hint| hint.cap == "?" && !hint.label.is_empty()) {
            help.label = "";
        } else if let Some(last) = hints.iter().rposition(|hint| hint.cap != "?") {
            hints.remove(last);
        } else {
            break;
        }
    }
    let gap = if columns(&hints, 3) <= room { 3 } else { 2 };
    let mut x = if canvas.width() > 120 { (canvas.width() - columns(&hints, gap)) / 2 } else { 1 };
    for hint in hints {
        canvas.spans(x, 0, &[(hint.cap, look.key), (" ", look.muted), (hint.label, look.muted)]);
        let end = x + hint_columns(&hint);
        if let Some(key) = hint.keys.clicked() {
            canvas.hot(Area::new(x, 0, end - x, 1), key);
        }
        x = end + gap;
    }
}
