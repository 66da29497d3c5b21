//! The manual's examples work as it says, and its links lead somewhere.

mod page;
mod reader;

use self::page::Page;
use self::reader::Reader;
use crate::clients::installed;
use crate::support::bot::Bot;

/// Each page starts with a new server, so that it can be read by itself.
async fn follow_every_page_in(folder: &str) {
    if !installed(&["bash", "gzip", "ssh", "ssh-keygen"]) || !Bot::can_run().await {
        return;
    }
    let pages: Vec<_> = Page::all_in(folder).into_iter().filter(|page| !page.examples.is_empty()).collect();
    assert!(pages.len() >= 3, "{folder} has only {} pages with examples", pages.len());
    let mut faults = String::new();
    for page in pages {
        let mut reader = Reader::new(folder == "docs/hosts").await;
        for example in &page.examples {
            if let Err(fault) = reader.follow(example).await {
                faults += &format!("\n{}: {fault}\n", page.path.display());
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[tokio::test]
async fn the_players_guide_works() {
    follow_every_page_in("docs/players").await;
}

#[tokio::test]
async fn the_pages_of_the_games_work() {
    follow_every_page_in("docs/games").await;
}

#[tokio::test]
async fn the_organisers_guide_works() {
    follow_every_page_in("docs/organisers").await;
}

#[tokio::test]
async fn the_bot_authors_guide_works() {
    follow_every_page_in("docs/bots").await;
}

#[tokio::test]
async fn the_hosts_guide_works() {
    follow_every_page_in("docs/hosts").await;
}

#[tokio::test]
async fn the_examples_in_the_reference_work() {
    follow_every_page_in("docs/reference").await;
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let guides = ["players", "games", "organisers", "bots", "hosts", "reference", "development"];
    let folders =
        [".", "docs"].map(str::to_owned).into_iter().chain(guides.map(|guide| format!("docs/{guide}")));
    let mut broken = Vec::new();
    for page in folders.flat_map(|folder| Page::all_in(&folder)) {
        for target in page.targets.iter().filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            if !path.exists()
                || !(anchor.is_empty() || Page::read(&path).anchors.iter().any(|it| it == anchor))
            {
                broken.push(format!("{}: {target}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
