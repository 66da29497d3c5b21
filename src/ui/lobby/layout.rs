//! Where the lobby's panels go, from a phone to a wall.

use super::{Focus, Lobby, errands, notes, panels};
use crate::games::GameKind;
use crate::ui::kit::{Area, Canvas, ChatPanel, World};

const WIDEST: i32 = 124;
const TALLEST: i32 = 40;
const FRAME: i32 = 2;
const INVITATION_ROWS: i32 = 5;
const LEAST_CHAT_ROWS: i32 = 4;

impl Lobby {
    pub(super) fn lay_out(&mut self, canvas: &mut Canvas, world: &World) {
        if canvas.width() >= 76 && canvas.height() >= 22 {
            let stage = canvas.area().centered((canvas.width() - 2).min(WIDEST), TALLEST);
            self.side_by_side(&mut canvas.within(stage), world);
        } else {
            self.stacked(canvas, world);
        }
    }

    fn side_by_side(&mut self, canvas: &mut Canvas, world: &World) {
        let grand = canvas.width() >= 110 && canvas.height() >= 35;
        let (header, rest) = canvas.area().split_top(if grand { 6 } else { 4 });
        panels::header(&mut canvas.within(header), world, grand);

        let left = canvas.width() * 3 / 5;
        let (top, mut rest) = rest.split_top(
            games_rows(if canvas.height() >= 30 { 3 } else { 2 }) + i32::from(canvas.height() >= 30),
        );
        let (games, mut players) = top.split_left(left, 1);
        self.draw_games(canvas, games);
        if grand {
            players.height += rest.height;
            rest.width = left;
        }
        self.draw_players(canvas, players, world);

        let (errands, invited) = (errands::all(world).count() as i32, !world.desk.invitations.is_empty());
        let most = (rest.height / 2).max(INVITATION_ROWS);
        if errands > 0 && invited && !grand {
            let (errands, invitation) =
                take(&mut rest, (errands + FRAME).clamp(INVITATION_ROWS, most)).split_left(left, 1);
            self.draw_errands(canvas, errands, world);
            panels::invitation(canvas, invitation, world, self.focus == Focus::Chat);
        } else {
            panels::invitation(
                canvas,
                take(&mut rest, if invited { INVITATION_ROWS } else { 0 }),
                world,
                self.focus == Focus::Chat,
            );
            self.draw_errands(canvas, take(&mut rest, framed(errands).min(most)), world);
        }
        let kept = match () {
            () if !world.welcome.chat => 0,
            () if self.focus == Focus::Chat => LEAST_CHAT_ROWS + 1,
            () if world.chat.last().is_some() => LEAST_CHAT_ROWS,
            () => LEAST_CHAT_ROWS - 1,
        };
        draw_notes(canvas, &mut rest, kept, world);
        self.draw_chat(canvas, rest, world);
    }

    /// The panel with the focus gets the room that there is; players and chat fold into a line each.
    fn stacked(&mut self, canvas: &mut Canvas, world: &World) {
        let mut rest = canvas.area();
        panels::small_header(&mut canvas.within(take(&mut rest, 1)), world);
        let invited = !world.desk.invitations.is_empty();
        let games = match rest.height {
            _ if invited && self.focus != Focus::Games && rest.height < 20 => 0,
            ..22 => games_rows(1),
            _ => games_rows(2),
        };
        self.draw_games(canvas, take(&mut rest, games));
        panels::invitation(
            canvas,
            take(&mut rest, if invited { INVITATION_ROWS } else { 0 }),
            world,
            self.focus == Focus::Chat,
        );
        match self.focus {
            Focus::Players => return self.draw_players(canvas, rest, world),
            Focus::Chat => return self.draw_chat(canvas, rest, world),
            Focus::Errands => return self.draw_errands(canvas, rest, world),
            Focus::Games => {}
        }
        let (others, said) = (self.players.len(world) as i32, world.chat.last());
        let folded = i32::from(others > 0) + i32::from(said.is_some());
        let errands =
            framed(errands::all(world).count() as i32).min((rest.height - folded).clamp(FRAME + 1, 6));
        self.draw_errands(canvas, take(&mut rest, errands), world);
        draw_notes(canvas, &mut rest, folded, world);

        let chat_rows = if world.welcome.chat && rest.height >= 8 { rest.height / 2 } else { 0 };
        let players_rows = rest.height - chat_rows.max(said.is_some().into());
        let players = take(&mut rest, players_rows);
        if players.height > FRAME {
            self.draw_players(canvas, players, world);
        } else {
            panels::players_line(&mut canvas.within(players.inset(1, 0)), world);
        }
        if chat_rows > 0 {
            self.draw_chat(canvas, rest, world);
        } else if let Some(line) = said {
            let (look, mut row) = (canvas.look, canvas.within(rest.inset(1, 0)));
            let end = row.text(0, 0, line.from.as_str(), look.accent);
            row.line(end + 2, 0, &line.text, look.text);
            row.hot(row.area(), ChatPanel::TARGET);
        }
    }
}

fn games_rows(rows_each: i32) -> i32 {
    GameKind::ALL.len() as i32 * rows_each + FRAME
}

/// The height of a panel with so many rows; an empty one is left out.
fn framed(rows: i32) -> i32 {
    if rows > 0 { rows + FRAME } else { 0 }
}

fn take(rest: &mut Area, rows: i32) -> Area {
    let taken;
    (taken, *rest) = rest.split_top(rows);
    taken
}

/// Leaves at least `kept` rows.
fn draw_notes(canvas: &mut Canvas, rest: &mut Area, kept: i32, world: &World) {
    let rows = notes::draw(canvas, *rest, rest.height - kept, world);
    take(rest, rows);
}
