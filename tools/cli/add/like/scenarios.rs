//! Picks the stock scenarios that are about one part.

use full_moon::ast::Stmt;
use trapline::Files;

use super::strings::words_in_lua;
use super::{Part, Stock};
use crate::add::Kind;

/// A scenario that needs more definitions than this, beyond the part's own, is about something else.
const MOST_PROPS: usize = 4;

/// The statements at its top level.
pub struct TestFile(Vec<Statement>);

struct Statement {
    /// With the comments above it.
    text: String,
    words: Vec<String>,
    /// The names that a `local` gives.
    declares: Vec<String>,
    is_scenario: bool,
}

pub fn read(files: &Files) -> Vec<TestFile> {
    let statement = |stmt: &Stmt| {
        let text = stmt.to_string();
        // A comment that a blank line sets apart is about the whole file.
        let above: Vec<&str> =
            text.lines().take_while(|line| line.is_empty() || line.starts_with("--")).collect();
        let apart = above.iter().rposition(|line| line.is_empty()).map_or(0, |blank| blank + 1);
        let text = text.lines().skip(apart).map(|line| format!("{line}\n")).collect::<String>();
        let declares = match stmt {
            Stmt::LocalFunction(function) => vec![function.name().token().to_string()],
            Stmt::LocalAssignment(local) => {
                local.names().iter().map(|name| name.token().to_string()).collect()
            }
            _ => Vec::new(),
        };
        let words = words_in_lua(&text);
        Statement {
            is_scenario: matches!(stmt, Stmt::FunctionCall(_)) && words[0] == "scenario",
            text,
            words,
            declares,
        }
    };
    let tests = files.iter().filter(|(path, _)| path.starts_with("tests/"));
    let parsed = tests.filter_map(|(_, bytes)| full_moon::parse(str::from_utf8(bytes).ok()?).ok());
    parsed.map(|ast| TestFile(ast.nodes().stmts().map(statement).collect())).collect()
}

impl TestFile {
    /// The scenarios at these places, with the `local`s that they use.
    fn excerpt(&self, places: &[usize]) -> String {
        let mut kept: Vec<&Statement> = Vec::new();
        for (place, statement) in self.0.iter().enumerate().rev() {
            let is_used = |name| kept.iter().any(|later| later.words.contains(name));
            if places.contains(&place) || statement.declares.iter().any(is_used) {
                kept.push(statement);
            }
        }
        kept.iter().rev().map(|statement| statement.text.as_str()).collect::<Vec<_>>().join("\n")
    }
}

/// As one file: every scenario that names `part` and needs nothing that it does not, or else the one that needs least.
pub fn about(stock: &Stock, part: &Part) -> Option<String> {
    let own = stock.with_needs([part.clone()], |_| false);
    let is_prop = |part: &&Part| matches!(part, Part::Definition(kind, _) if !matches!(kind, Kind::Sprite | Kind::Sound));
    // A scenario that names a sound is about whatever makes it.
    let name = match part {
        Part::Definition(kind, name) if *kind != Kind::Sound => name,
        _ => return None,
    };
    let subject = if *part == Part::Definition(Kind::Actor, "player".into()) { &Part::Player } else { part };
    let mut found = Vec::new();
    for (file, test) in stock.tests.iter().enumerate() {
        for place in (0..test.0.len()).filter(|&place| test.0[place].is_scenario) {
            let excerpt = test.excerpt(&[place]);
            let named = if excerpt.contains(name) { stock.named_in_lua(&excerpt) } else { Vec::new() };
            if named.contains(subject) {
                let props = stock.with_needs(named, |part| own.contains(part)).iter().filter(is_prop).count();
                found.push((props, file, place));
            }
        }
    }
    let least = *found.iter().min().filter(|(props, ..)| *props <= MOST_PROPS)?;
    found.retain(|&scenario| scenario.0 == 0 || scenario == least);
    let by_file = found.chunk_by(|a, b| a.1 == b.1).map(|same| {
        stock.tests[same[0].1].excerpt(&same.iter().map(|&(.., place)| place).collect::<Vec<_>>())
    });
    Some(by_file.collect::<Vec<_>>().join("\n"))
}
