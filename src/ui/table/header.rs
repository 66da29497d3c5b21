//! The top row.

use crate::protocol::Terms;
use crate::ui::kit::{Canvas, width};

/// `asides` go on the right, the most wanted first, each in its longest form that there is room for.
pub(in crate::ui) fn draw(canvas: &mut Canvas, terms: &Terms, round: usize, asides: &[&[String]]) {
    let look = canvas.look;
    let separator = format!(" {} ", look.glyphs.separator);
    let long_match = terms.to > 1;
    let mut parts: Vec<String> = [
        terms.size.map(|size| size.to_string()),
        terms.clock.map(|clock| clock.to_string()),
        long_match.then(|| format!("first to {}", terms.to)),
        long_match.then(|| format!("round {round}")),
    ]
    .into_iter()
    .flatten()
    .collect();

    let mut x = canvas.text(1, 0, terms.game.title(), look.title);
    while x + parts.iter().map(|part| width(part) + 3).sum::<i32>() > canvas.width() && !parts.is_empty() {
        parts.remove(0);
    }
    for part in &parts {
        x = canvas.spans(x, 0, &[(&separator, look.faint), (part, look.muted)]);
    }
    let mut end = canvas.width() - 1;
    for forms in asides {
        if let Some(aside) = forms.iter().find(|form| end - width(form) >= x + 2) {
            end = canvas.right(end, 0, aside, look.faint) - 3;
        }
    }
}
