use ratatui::style::{Color, Style};
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::protocol::ThemeName;

fn client(term: &str, env: &[(&str, &str)]) -> Abilities {
    let env: Vec<_> = env.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Abilities::detect(term, &env)
}

#[test]
fn colours_follow_what_the_client_sent() {
    let check = |term, env, depth| assert_eq!(client(term, env).depth, depth, "{term} {env:?}");
    check("xterm-256color", &[], Depth::Indexed);
    check("screen.xterm-256color", &[], Depth::Indexed);
    check("xterm-256color", &[("COLORTERM", "truecolor")], Depth::True);
    check("xterm-kitty", &[], Depth::True);
    check("xterm", &[], Depth::Basic);
    check("vte", &[], Depth::Basic);
    check("vt100", &[], Depth::None);
    check("xterm-kitty", &[("NO_COLOR", "1")], Depth::None);
    check("xterm-256color", &[("NO_COLOR", "")], Depth::Indexed);
}

#[test]
fn unicode_is_assumed_unless_the_client_says_otherwise() {
    assert!(client("xterm", &[]).unicode);
    assert!(client("xterm", &[("LANG", "C"), ("LC_CTYPE", "UTF-8")]).unicode);
    assert!(!client("xterm", &[("LANG", "en_US.UTF-8"), ("LC_ALL", "C")]).unicode);
    assert!(!client("vt220", &[]).unicode);
    assert!(!client("linux", &[]).emoji);
}

#[test]
fn settings_overrule_the_client() {
    let settings = Settings { colors: Colors::None, ascii: Ascii::On, ..Settings::default() };
    let look = Look::new(&settings, client("xterm-kitty", &[]));
    assert!(look.ascii && !look.emoji && !look.colored);
}

#[test]
fn no_key_has_the_colour_of_an_error() {
    let is_reddish = |color| match color {
        Some(Color::Rgb(red, green, blue)) => red > green.max(blue),
        Some(Color::Indexed(cube)) => (cube - 16) / 36 > ((cube - 16) / 6 % 6).max((cube - 16) % 6),
        other => matches!(other, Some(Color::Red | Color::LightRed)),
    };
    for theme in [ThemeName::Dark, ThemeName::Light, ThemeName::Neon, ThemeName::Terminal] {
        for depth in [Depth::Basic, Depth::Indexed, Depth::True] {
            let styles = Styles::of(theme, depth);
            assert!(is_reddish(styles.bad.fg) && !is_reddish(styles.key.fg), "{theme:?} {depth:?}");
        }
    }
}

#[test]
fn the_ascii_glyphs_are_ascii_and_logos_keep_their_width() {
    assert!(format!("{:?}", glyphs::ASCII).is_ascii());
    for row in glyphs::ASCII.logo.iter().chain(&glyphs::UNICODE.logo) {
        assert_eq!(row.width(), 23);
    }
}

/// Relative luminance, as WCAG defines it.
fn luminance(color: Option<Color>) -> f64 {
    let rgb = match color.unwrap() {
        Color::Rgb(red, green, blue) => [red, green, blue],
        Color::Indexed(grey @ 232..) => [8 + (grey - 232) * 10; 3],
        Color::Indexed(cube @ 16..) => {
            [36, 6, 1].map(|place| [0, 95, 135, 175, 215, 255][usize::from((cube - 16) / place % 6)])
        }
        other => panic!("{other:?} has no fixed value"),
    };
    let [red, green, blue] = rgb
        .map(|part| f64::from(part) / 255.0)
        .map(|part| if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[test]
fn every_ink_can_be_read_on_its_surface() {
    for theme in [ThemeName::Dark, ThemeName::Light, ThemeName::Neon] {
        for depth in [Depth::Indexed, Depth::True] {
            let styles = Styles::of(theme, depth);
            let check = |style: Style, least: f64| {
                let ink = luminance(style.fg) + 0.05;
                let surface = luminance(style.bg) + 0.05;
                let contrast = ink.max(surface) / ink.min(surface);
                assert!(contrast >= least, "{theme:?} {depth:?} {style:?}: {contrast:.1}");
            };
            let hues = styles.players.into_iter().chain([styles.x, styles.o, styles.gold]);
            for surface in [styles.background, styles.panel, styles.raised] {
                let inks = [styles.text, styles.muted, styles.accent, styles.title, styles.good, styles.bad];
                for ink in inks.into_iter().chain(hues.clone().map(|hue| hue.ink)) {
                    check(surface.patch(ink), 4.0);
                }
                check(surface.patch(styles.faint), 3.0);
            }
            hues.for_each(|hue| check(hue.tint, 3.0));
            check(styles.selection, 4.0);
            check(styles.card.patch(styles.red_suit), 4.0);
        }
    }
}
