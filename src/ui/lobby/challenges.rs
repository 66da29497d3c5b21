//! Who is looking for an opponent, each with the digit that takes them on.

use super::border_keys::BorderKeys;
use super::button;
use super::layout::Rows;
use crate::games::GameKind;
use crate::protocol::{Challenge, Command, Name, Person, Rating, Seek, Stakes, Terms, words};
use crate::ui::prelude::*;

const DIGITS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

/// A wish for a quick match, or a listed table.
#[derive(Clone, Debug, PartialEq)]
struct Entry {
    from: Name,
    rating: Option<Rating>,
    /// With the stakes that there would be for this player.
    terms: Terms,
    seats: usize,
    take: Command,
}

impl Entry {
    fn all(world: &World) -> impl Iterator<Item = Self> {
        let is_guest = world.player.id.is_guest();
        let seek = move |Seek { name, wanted, rating }: &Seek| {
            let has_guest = is_guest || world.person(name)?.player.id.is_guest();
            let stakes = match wanted.rated {
                Some(true) if has_guest => return None,
                Some(true) | None if !has_guest => Stakes::Rated,
                _ => Stakes::Casual,
            };
            let terms = Terms { stakes, ..wanted.terms };
            let take = Command::Quick(*wanted);
            Some(Self { from: name.clone(), rating: *rating, terms, seats: 2, take })
        };
        let table = move |Challenge { code, from, rating, terms, seats, .. }: &Challenge| Self {
            from: from.clone(),
            rating: *rating,
            terms: Terms { stakes: if is_guest { Stakes::Casual } else { terms.stakes }, ..*terms },
            seats: *seats,
            take: Command::Join(code.to_string()),
        };
        let all = world.lobby.seeks.iter().filter_map(seek).chain(world.lobby.challenges.iter().map(table));
        let is_welcome =
            |it: &Person| it.player.id != world.player.id && !world.agenda.blocked.contains(&it.player.id);
        all.filter(move |entry| world.person(&entry.from).is_some_and(is_welcome))
    }

    /// The first digits are for quick matches, one for each game.
    fn may_have(&self, digit: usize) -> bool {
        GameKind::ALL
            .get(digit)
            .is_none_or(|game| *game == self.terms.game && matches!(self.take, Command::Quick(_)))
    }

    /// The whole of the terms: nobody should accept a clock that they were not shown.
    fn text(&self, digit: usize, world: &World) -> Paragraph<'_> {
        let look = world.look;
        let guest = || {
            world.person(&self.from).map_or("", |it| words::guest_mark(it.player.id, &self.from)).to_owned()
        };
        let rating = self.rating.map_or_else(guest, |rating| format!(" {rating}"));
        let who = Span::styled(format!("[{}] ", DIGITS[digit]), look.key)
            + Span::raw(self.from.as_str())
            + Span::styled(rating + " wants ", look.muted);
        wrapped(who + Span::styled(words::terms_for(&self.terms, self.seats), look.notable))
    }
}

/// An entry keeps its digit for as long as it stands, so that a key takes the one that the player saw.
#[derive(Default)]
pub(super) struct Challenges {
    /// By digit.
    listed: Vec<(usize, Entry)>,
    /// How many of them the screen shows.
    pub(super) in_view: usize,
}

impl Challenges {
    /// Says whether anything has changed.
    pub(super) fn update(&mut self, world: &World) -> bool {
        let (standing, before): (Vec<_>, _) = (Entry::all(world).collect(), self.listed.clone());
        self.listed.retain(|(_, entry)| standing.contains(entry));
        for entry in standing.into_iter().filter(|entry| before.iter().all(|(_, known)| known != entry)) {
            let is_free = |digit: &usize| before.iter().chain(&self.listed).all(|(held, _)| held != digit);
            if let Some(digit) = (0..DIGITS.len()).filter(is_free).find(|digit| entry.may_have(*digit)) {
                self.listed.push((digit, entry));
            }
        }
        self.listed.sort_by_key(|(digit, _)| *digit);
        self.listed != before
    }

    /// The keys of those in view.
    pub(super) fn digits(&self) -> impl Iterator<Item = &'static str> {
        self.listed.iter().take(self.in_view).map(|(digit, _)| DIGITS[*digit])
    }

    pub(super) fn take(&self, pressed: &str, cx: &mut Context) {
        if let Some((_, entry)) = self.listed.iter().find(|(digit, _)| DIGITS[*digit] == pressed) {
            cx.send(entry.take.clone());
        }
    }

    pub(super) fn rows(&self, width: u16, world: &World) -> Rows {
        let heights: Vec<_> = self
            .listed
            .iter()
            .map(|(digit, entry)| wrapped_rows(&entry.text(*digit, world), width))
            .collect();
        let first = |count| heights.iter().take(count).sum::<u16>() + 2;
        if heights.is_empty() {
            Rows::NONE
        } else {
            Rows { least: first(1) - 2, wanted: first(3), roomy: first(9) }
        }
    }
}

impl StatefulWidget for &mut Challenges {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let world = ui.world();
        // Where rows are short, the border is the first to go.
        let has_border = area.height >= self.rows(area.width.saturating_sub(4), &world).least + 2;
        let mut rest = match has_border {
            true => panel("Challenges", false, ui.look).surround(area, buf),
            false => area.inner(Margin::new(2, 0)),
        };
        for (digit, entry) in &self.listed {
            let text = entry.text(*digit, &world);
            let needed = wrapped_rows(&text, rest.width);
            if needed > rest.height {
                if has_border {
                    BorderKeys(&[("O", "for more", button('o').into())]).render(area, buf, ui);
                }
                return;
            }
            let place;
            [place, rest] = Layout::vertical([Length(needed), Min(0)]).areas(rest);
            text.render(place, buf);
            DIGITS[*digit].chars().for_each(|key| ui.button(place, buf, button(key)));
            self.in_view += 1;
        }
    }
}
