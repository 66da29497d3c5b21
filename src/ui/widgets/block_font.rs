//! Digits and capitals that are five pixels high.

/// The characters of each set, and their rows, parted by spaces.
const SETS: [(&str, [&str; 5]); 3] = [
    (
        "0123456789:.-_' ",
        [
            "### .#. ### ### #.# ### ### ### ### ### . . .. ... # ..",
            "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# # . .. ... # ..",
            "#.# .#. ### .## ### ### ### ..# ### ### . . ## ... . ..",
            "#.# .#. #.. ..# ..# ..# #.# ..# #.# ..# # . .. ... . ..",
            "### ### ### ### ..# ### ### ..# ### ### . # .. ### . ..",
        ],
    ),
    (
        "ABCDEFGHIJKLM",
        [
            ".#. ##. .## ##. ### ### .### #.# ### ..# #.# #.. #...#",
            "#.# #.# #.. #.# #.. #.. #... #.# .#. ..# #.# #.. ##.##",
            "### ##. #.. #.# ##. ##. #.## ### .#. ..# ##. #.. #.#.#",
            "#.# #.# #.. #.# #.. #.. #..# #.# .#. #.# #.# #.. #...#",
            "#.# ##. .## ##. ### #.. .##. #.# ### .#. #.# ### #...#",
        ],
    ),
    (
        "NOPQRSTUVWXYZ",
        [
            "#..# .##. ##. .##. ##. .## ### #.# #...# #...# #.# #.# ###",
            "##.# #..# #.# #..# #.# #.. .#. #.# #...# #...# #.# #.# ..#",
            "#.## #..# ##. #..# ##. .#. .#. #.# .#.#. #.#.# .#. .#. .#.",
            "#..# #..# #.. #.#. #.# ..# .#. #.# .#.#. ##.## #.# .#. #..",
            "#..# .##. #.. .#.# #.# ##. .#. ### ..#.. #...# #.# .#. ###",
        ],
    ),
];

pub(super) const HEIGHT: usize = 5;

/// One row of a character's pixels, as `#` and `.`. A small letter is drawn as its capital.
pub(super) fn row(character: char, y: usize) -> Option<&'static str> {
    let capital = character.to_ascii_uppercase();
    SETS.iter().find_map(|(characters, rows)| rows[y].split(' ').nth(characters.find(capital)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_is_a_rectangle_of_its_own() {
        let mut drawn = Vec::new();
        for character in SETS.iter().flat_map(|(characters, _)| characters.chars()) {
            let rows: [_; HEIGHT] = std::array::from_fn(|y| row(character, y).unwrap());
            assert!(
                rows.iter().all(|row| row.len() == rows[0].len()) && !drawn.contains(&rows),
                "{character}"
            );
            drawn.push(rows);
        }
    }
}
