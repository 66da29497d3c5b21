//! End-to-end tests: the real `parlor` binary, real SSH connections and real SQLite.

// Test helpers fail by panicking, like the tests that call them.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod accounts;
mod analysis_board;
mod clients;
mod coaching;
mod coming_back;
mod command_line;
mod connections;
mod crash;
mod disk;
mod export;
mod fair_play;
mod fair_results;
mod formats;
mod four;
mod guests;
mod ladder;
mod learning;
mod lines;
mod link;
mod lobby_screen;
mod local_play;
mod manual;
mod moderation;
mod observing;
mod organising;
mod pages;
mod player_limits;
mod privacy;
mod reconnecting;
mod records;
mod referee;
mod reloading;
mod reminders;
mod reviews;
mod signing_in;
mod spectators;
mod startup;
mod stopping;
mod storage;
mod support;
mod swiss;
mod table;
mod tournament_results;
mod tournaments;
mod training;
mod upgrading;
mod web;
mod wrong_date;
