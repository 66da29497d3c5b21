//! A row of dots that shows progress.

use crate::ui::prelude::*;

/// `●●●○○`: a dot for each step that is done, and a ring for each that is not.
pub(crate) fn pips(done: &[bool], look: Look) -> Line<'static> {
    let run = |steps: &[bool]| match steps.first() {
        Some(true) => Span::styled(look.glyphs.dot.repeat(steps.len()), look.accent),
        _ => Span::styled(look.glyphs.ring.repeat(steps.len()), look.muted),
    };
    done.chunk_by(|one, next| one == next).map(run).collect()
}
