//! Asks each panel for its height, and renders those that get a place.

use super::Lobby;
use super::agenda::MatchesPanel;
use super::chat::ChatPanel;
use super::daily::DailyPanel;
use super::header::Header;
use super::invitation::InvitationPanel;
use super::layout::{LobbyLayout, Panel, Rows, Shape};
use super::live::{FeaturedPanel, LivePanel, RecentPanel};
use super::play::{HowToPlayPanel, PlayPanel};
use super::players::PlayersPanel;
use super::tips::TipsPanel;
use crate::ui::prelude::*;

impl Lobby {
    fn rows(&self, panel: Panel, width: u16, shape: Shape, world: &World) -> Rows {
        let inner = width.saturating_sub(4);
        let focused = self.focus == panel;
        match panel {
            Panel::Invitation => InvitationPanel::rows(inner, world),
            Panel::Play => PlayPanel::rows(shape, world),
            Panel::Matches => MatchesPanel::rows(world),
            Panel::Challenges => self.challenges.rows(inner, world),
            Panel::Daily => DailyPanel::rows(inner, shape, world),
            Panel::Tips => TipsPanel::rows(inner, world),
            Panel::Players => PlayersPanel::rows(&self.players, focused, shape, world),
            Panel::Chat => ChatPanel::rows(focused, shape, world),
            Panel::Featured => FeaturedPanel::rows(inner, shape, world),
            Panel::Live => LivePanel::rows(world),
            Panel::Recent => RecentPanel::rows(world),
            Panel::HowToPlay => HowToPlayPanel::ROWS,
        }
    }
}

impl StatefulWidget for &mut Lobby {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let world = ui.world();
        let shape = Shape::of(area.as_size());
        let focus = self.focus;
        let game = self.chosen_game();
        let layout = LobbyLayout::new(area, focus, |panel, width| self.rows(panel, width, shape, &world));
        Header.render(layout.header, buf, ui);
        self.shown = layout.panels.iter().map(|(panel, _)| *panel).collect();
        self.challenges.in_view = 0;
        for (panel, area) in layout.panels {
            let focused = focus == panel;
            match panel {
                Panel::Invitation => {
                    InvitationPanel { is_typing: focus == Panel::Chat }.render(area, buf, ui)
                }
                Panel::Play => PlayPanel { selected: self.menu.index, game, focused }.render(area, buf, ui),
                Panel::Matches => MatchesPanel { selection: &mut self.matches, focus }.render(area, buf, ui),
                Panel::Challenges => self.challenges.render(area, buf, ui),
                Panel::Daily => DailyPanel.render(area, buf, ui),
                Panel::Tips => TipsPanel.render(area, buf, ui),
                Panel::Players => {
                    PlayersPanel { roster: &mut self.players, game, focused }.render(area, buf, ui)
                }
                Panel::Chat => ChatPanel { chat: &mut self.chat, focused }.render(area, buf, ui),
                Panel::Featured => FeaturedPanel.render(area, buf, ui),
                Panel::Live => LivePanel.render(area, buf, ui),
                Panel::Recent => RecentPanel.render(area, buf, ui),
                Panel::HowToPlay => HowToPlayPanel(game).render(area, buf, ui),
            }
        }
    }
}
