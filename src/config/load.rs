//! From `parlor.toml` to a [`Config`], or to a message that names the line and the cure.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{anyhow, bail};

use super::{Config, STRAY_UTF_16, read_text};

/// Every setting at its default. A new folder gets a copy.
pub(crate) const TEMPLATE: &str = include_str!("../../config/parlor.toml");

#[derive(Debug)]
pub(super) struct Fault {
    pub(super) line: usize,
    pub(super) message: String,
}

impl Config {
    /// A missing file means every default.
    pub(crate) fn load(path: &Path) -> anyhow::Result<Self> {
        let file = path.display();
        let text = match read_text(path) {
            Ok(text) => text,
            // Taking the defaults for a file that is only out of reach could open a private server.
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
                return Ok(Self::default());
            }
            Err(error) => bail!("cannot read {file}: {error}\nLet the user that runs Parlor read it."),
        };
        Self::parse(&text).map_err(|Fault { line, message }| {
            let quoted = text.lines().nth(line - 1).unwrap_or_default().trim();
            let quoted: String = quoted.chars().filter(|letter| !letter.is_control()).take(100).collect();
            anyhow!("{file}, line {line}: {message}\n    {quoted}")
        })
    }

    pub(super) fn parse(text: &str) -> Result<Self, Fault> {
        for (line, number) in text.lines().zip(1..) {
            let message = match line {
                _ if line.contains('\0') => STRAY_UTF_16,
                _ if line.contains('\u{fffd}') && !is_in_comment(line) => {
                    "this is not UTF-8; save the file as UTF-8"
                }
                _ => continue,
            };
            return Err(Fault { line: number, message: message.to_owned() });
        }
        let text = text.trim_start_matches('\u{feff}');
        // Text copied from a web page is often indented or padded with no-break spaces.
        let text = text.replace('\u{a0}', " ");
        toml::from_str(&text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let index = text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            Fault {
                line: index + 1,
                message: explain(error.message(), text.lines().nth(index).unwrap_or_default()),
            }
        })
    }
}

/// Whether the line's first unreadable byte comes after a `#` that starts a comment.
fn is_in_comment(line: &str) -> bool {
    let before = line.split('\u{fffd}').next().unwrap_or_default();
    before.match_indices('#').any(|(at, _)| before[..at].matches('"').count().is_multiple_of(2))
}

/// Each section's name and its keys.
pub(super) fn sections() -> Vec<(String, Vec<String>)> {
    let Ok(serde_json::Value::Object(sections)) = serde_json::to_value(Config::default()) else {
        return Vec::new();
    };
    let keys = |section: serde_json::Value| {
        section.as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect()
    };
    sections.into_iter().map(|(name, section)| (name, keys(section))).collect()
}

fn explain(message: &str, line: &str) -> String {
    if let Some((unknown, expected)) =
        message.strip_prefix("unknown field `").and_then(|rest| rest.split_once('`'))
    {
        return explain_unknown(unknown, expected, line.trim_start().starts_with('['));
    }
    let value = line.split_once('=').map_or("", |(_, value)| value.trim().trim_matches('"')).to_lowercase();
    let is_yes_or_no = ["true", "false", "yes", "no", "on", "off"].contains(&value.as_str());
    let cure = if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes (\")"
    } else if is_yes_or_no || message.contains("expected a boolean") {
        "; a switch is true or false, in lower case and without quotes"
    } else if value.starts_with(|c: char| c.is_ascii_digit())
        && !message.contains("expected a")
        && !message.contains("duplicate")
    {
        "; write a number with no separators and no unit, such as 20000 or 0.5, and put any text in quotes"
    } else if value.starts_with(char::is_alphabetic)
        && !line.contains(['"', '\''])
        && !message.contains("duplicate")
    {
        "; put text in quotes"
    } else if message.contains("duplicate") {
        "; keep one, and put all of a section's settings under one heading"
    } else {
        ""
    };
    format!("{}{cure}", message.trim().replace("unknown variant", "unknown value").replace('\n', "; "))
}

fn explain_unknown(unknown: &str, expected: &str, is_heading: bool) -> String {
    let sections = sections();
    let shown = unknown.escape_debug();
    if is_heading {
        let names: Vec<_> = sections.iter().map(|(name, _)| format!("[{name}]")).collect();
        return format!("there is no section [{shown}]; the sections are {}", names.join(", "));
    }
    let typed = unknown.to_lowercase();
    let nearest = (sections.iter())
        .flat_map(|(section, keys)| keys.iter().map(move |key| (section, key)))
        .map(|(section, key)| {
            (strsim::jaro_winkler(&typed, key), expected.contains(&format!("`{key}`")), section, key)
        })
        .filter(|(likeness, ..)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    match nearest {
        Some((_, true, _, key)) => format!("there is no setting `{shown}`; did you mean `{key}`?"),
        Some((_, false, section, key)) if key == unknown => {
            format!("`{key}` belongs under [{section}]; move it there")
        }
        Some((_, false, section, key)) => {
            format!("there is no setting `{shown}`; did you mean `{key}`, under [{section}]?")
        }
        None => format!(
            "there is no setting `{shown}`; remove it, or see docs/reference/configuration.md for those there are"
        ),
    }
}
