//! Lua's patterns (section 6.4.1 of its manual), matched in steps that are paid for.

use std::ops::Range;

use smallvec::SmallVec;

use crate::script::fault::Result;

const MOST_CAPTURES: usize = 32;
const DEEPEST: usize = 200;
/// Steps between two payments.
const BATCH: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Capture {
    Open(usize),
    Text(Range<usize>),
    /// `()`
    Position(usize),
}

pub(super) struct Matcher<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    captures: SmallVec<[Capture; 4]>,
    depth: usize,
    unpaid: usize,
    pay: &'a dyn Fn(usize) -> Result<()>,
}

impl<'a> Matcher<'a> {
    pub fn new(text: &'a [u8], pattern: &'a [u8], pay: &'a dyn Fn(usize) -> Result<()>) -> Self {
        Self { text, pattern, captures: SmallVec::new(), depth: 0, unpaid: 0, pay }
    }

    /// The first match from `from` on, or only there if `anchored`, that does not end at `last_end`.
    pub fn search(
        &mut self,
        from: usize,
        anchored: bool,
        last_end: Option<usize>,
    ) -> Result<Option<Range<usize>>> {
        let mut found = None;
        for start in (from..=self.text.len()).take(if anchored { 1 } else { usize::MAX }) {
            self.captures.clear();
            if let Some(end) = self.nested(start, 0)?.filter(|&end| Some(end) != last_end) {
                found = Some(start..end);
                break;
            }
        }
        (self.pay)(std::mem::take(&mut self.unpaid))?;
        Ok(found)
    }

    /// Those of the last match.
    pub fn captures(&self) -> &[Capture] {
        &self.captures
    }

    fn step(&mut self, steps: usize) -> Result<()> {
        self.unpaid += steps;
        if self.unpaid >= BATCH { (self.pay)(std::mem::take(&mut self.unpaid)) } else { Ok(()) }
    }

    fn nested(&mut self, at: usize, item: usize) -> Result<Option<usize>> {
        if self.depth == DEEPEST {
            return Err("pattern too complex".into());
        }
        self.depth += 1;
        let end = self.rest(at, item);
        self.depth -= 1;
        end
    }

    /// Where the pattern from `item` on ends, if it matches the text at `at`.
    fn rest(&mut self, mut at: usize, mut item: usize) -> Result<Option<usize>> {
        loop {
            self.step(1)?;
            let next = match self.pattern[item..] {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'(', b')', ..] => return self.open(Capture::Position(at), at, item + 2),
                [b'(', ..] => return self.open(Capture::Open(at), at, item + 1),
                [b')', ..] => return self.close(at, item + 1),
                [b'%', b'b', open, close, ..] => self.balanced(at, open, close)?.map(|end| (end, item + 4)),
                [b'%', b'b', ..] => return Err("malformed pattern (missing arguments to '%b')".into()),
                [b'%', b'f', b'[', ..] => self.frontier(at, item + 2)?.map(|item| (at, item)),
                [b'%', b'f', ..] => return Err("missing '[' after '%f' in pattern".into()),
                [b'%', digit @ b'0'..=b'9', ..] => self.again(at, digit - b'0')?.map(|end| (end, item + 2)),
                _ => {
                    let class = self.class(item)?;
                    let (fits, after) = (self.fits(at, class)?, item + class.len());
                    match (fits, self.pattern.get(after)) {
                        (false, Some(b'*' | b'?' | b'-')) => Some((at, after + 1)),
                        (false, _) => None,
                        (true, Some(b'*')) => return self.longest(at, class, after + 1),
                        (true, Some(b'+')) => return self.longest(at + 1, class, after + 1),
                        (true, Some(b'-')) => return self.shortest(at, class, after + 1),
                        (true, Some(b'?')) => match self.nested(at + 1, after + 1)? {
                            None => Some((at, after + 1)),
                            end => return Ok(end),
                        },
                        (true, _) => Some((at + 1, after)),
                    }
                }
            };
            let Some(next) = next else { return Ok(None) };
            (at, item) = next;
        }
    }

    fn longest(&mut self, at: usize, class: &[u8], item: usize) -> Result<Option<usize>> {
        let mut last = at;
        while self.fits(last, class)? {
            last += 1;
        }
        (at..=last).rev().find_map(|end| self.nested(end, item).transpose()).transpose()
    }

    fn shortest(&mut self, mut at: usize, class: &[u8], item: usize) -> Result<Option<usize>> {
        loop {
            let end = self.nested(at, item)?;
            if end.is_some() || !self.fits(at, class)? {
                return Ok(end);
            }
            at += 1;
        }
    }

    fn open(&mut self, capture: Capture, at: usize, item: usize) -> Result<Option<usize>> {
        if self.captures.len() == MOST_CAPTURES {
            return Err("too many captures".into());
        }
        self.captures.push(capture);
        let end = self.nested(at, item)?;
        if end.is_none() {
            self.captures.pop();
        }
        Ok(end)
    }

    fn close(&mut self, at: usize, item: usize) -> Result<Option<usize>> {
        let open = self.captures.iter().enumerate().rev().find_map(|(index, capture)| match capture {
            Capture::Open(start) => Some((index, *start)),
            _ => None,
        });
        let (index, start) = open.ok_or("invalid pattern capture")?;
        self.captures[index] = Capture::Text(start..at);
        let end = self.nested(at, item)?;
        if end.is_none() {
            self.captures[index] = Capture::Open(start);
        }
        Ok(end)
    }

    /// `%1`
    fn again(&mut self, at: usize, number: u8) -> Result<Option<usize>> {
        match self.captures.get(usize::from(number).wrapping_sub(1)).cloned() {
            Some(Capture::Text(earlier)) => {
                self.step(earlier.len() / 64)?;
                Ok(self.text[at..].starts_with(&self.text[earlier.clone()]).then_some(at + earlier.len()))
            }
            Some(Capture::Position(_)) => Ok(None),
            _ => Err(format!("invalid capture index %{number}").into()),
        }
    }

    /// `%b()`
    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Result<Option<usize>> {
        if self.text.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut depth = 1;
        for (index, &byte) in self.text.iter().enumerate().skip(at + 1) {
            self.step(1)?;
            depth += if byte == close { -1 } else { i64::from(byte == open) };
            if depth == 0 {
                return Ok(Some(index + 1));
            }
        }
        Ok(None)
    }

    /// `%f[set]`. Gives the item after it.
    fn frontier(&mut self, at: usize, item: usize) -> Result<Option<usize>> {
        let set = self.class(item)?;
        let byte = |at: usize| self.text.get(at).copied().unwrap_or(0);
        Ok((!in_class(byte(at.wrapping_sub(1)), set) && in_class(byte(at), set)).then_some(item + set.len()))
    }

    /// The part of the pattern at `item` that stands for one byte.
    fn class(&mut self, item: usize) -> Result<&'a [u8]> {
        let rest = &self.pattern[item..];
        let length = match rest {
            [b'%'] => return Err("malformed pattern (ends with '%')".into()),
            [b'%', ..] => 2,
            [b'[', ..] => {
                // The first member may be `]`.
                let mut at = if rest.get(1) == Some(&b'^') { 2 } else { 1 };
                loop {
                    let member = rest.get(at).ok_or("malformed pattern (missing ']')")?;
                    at += if *member == b'%' { 2 } else { 1 };
                    if rest.get(at) == Some(&b']') {
                        break at + 1;
                    }
                }
            }
            _ => 1,
        };
        self.step(length / 8)?;
        Ok(&rest[..length])
    }

    fn fits(&mut self, at: usize, class: &[u8]) -> Result<bool> {
        self.step(1 + class.len() / 8)?;
        Ok(self.text.get(at).is_some_and(|&byte| in_class(byte, class)))
    }
}

fn in_class(byte: u8, class: &[u8]) -> bool {
    match class {
        [b'.'] => true,
        [b'%', letter] => in_named_class(byte, *letter),
        [b'[', b'^', members @ .., _] => !in_set(byte, members),
        [b'[', members @ .., _] => in_set(byte, members),
        _ => class == [byte],
    }
}

fn in_set(byte: u8, mut members: &[u8]) -> bool {
    loop {
        let fits;
        (fits, members) = match members {
            [] => return false,
            [b'%', letter, rest @ ..] => (in_named_class(byte, *letter), rest),
            // After a range that ends in `%`, the closing bracket is what a last `%` escapes.
            [b'%'] => return byte == b']',
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [member, rest @ ..] => (*member == byte, rest),
        };
        if fits {
            return true;
        }
    }
}

fn in_named_class(byte: u8, letter: u8) -> bool {
    let fits = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == letter,
    };
    fits != letter.is_ascii_uppercase()
}
