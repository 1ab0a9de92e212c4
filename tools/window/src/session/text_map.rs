use std::fmt;

/// A level's `map`, whose characters can be changed while its layout stays.
pub struct TextMap {
    lines: Vec<Vec<char>>,
    /// Blank lines above the first row.
    top: usize,
    /// The indentation that all rows share.
    left: usize,
}

impl TextMap {
    pub fn new(text: &str) -> Self {
        let lines: Vec<Vec<char>> = text.split('\n').map(|line| line.chars().collect()).collect();
        let indent = |line: &Vec<char>| line.iter().position(|letter| !letter.is_whitespace());
        let top = lines.iter().position(|line| indent(line).is_some()).unwrap_or(0);
        let left = lines.iter().filter_map(indent).min().unwrap_or(0);
        Self { lines, top, left }
    }

    /// The character written for a tile; none beyond the end of its row.
    pub fn get(&self, [column, row]: [usize; 2]) -> Option<char> {
        self.lines.get(self.top + row)?.get(self.left + column).copied()
    }

    /// Whether the tile is on the map, as those beyond the end of a short row are.
    pub fn has(&self, [column, row]: [usize; 2]) -> bool {
        let end = |line: &Vec<char>| line.iter().rposition(|letter| !letter.is_whitespace());
        self.lines.iter().skip(self.top + row).any(|line| end(line).is_some())
            && self.lines.iter().filter_map(end).any(|end| end >= self.left + column)
    }

    /// Changes a tile that it `has`.
    pub fn set(&mut self, [column, row]: [usize; 2], letter: char) {
        let line = &mut self.lines[self.top + row];
        line.resize(line.len().max(self.left), ' ');
        line.resize(line.len().max(self.left + column + 1), '.');
        line[self.left + column] = letter;
    }
}

impl fmt::Display for TextMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines.iter().map(String::from_iter).collect::<Vec<_>>().join("\n"))
    }
}
