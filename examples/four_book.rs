//! Makes the opening book of Four in a Row:
//! `cargo run --release --features internals --example four_book -- book.txt`.

use std::fs::OpenOptions;
use std::io::Read;
use std::path::PathBuf;

use clap::Parser;

/// Writes the opening book, a line at a time. It takes a few minutes and 1 GiB of memory, and always gives the
/// same lines. If it is stopped, run it again with the same file, and it goes on.
#[derive(Parser)]
struct Options {
    /// The file to write, or to go on with
    file: PathBuf,
}

fn main() -> std::io::Result<()> {
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(Options::parse().file)?;
    let mut so_far = String::new();
    file.read_to_string(&mut so_far)?;
    parlor::games::four::continue_book(&so_far, &mut file)
}
