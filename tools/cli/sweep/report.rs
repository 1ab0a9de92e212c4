//! A sweep's results as a table, JSON and CSV.

use serde_json::{Map, json};
use trapline::printable;

use super::plan::Cell;
use super::shard::Shard;
use super::tally::Sample;
use crate::console::{BAD, Console, STRONG, shell_word};
use crate::root::Root;
use crate::setting::Setting;

/// One measure of one cell. A cell that measured nothing has one row, for its `runs` and `failed`.
pub struct Row<'a> {
    pub cell: &'a Cell<'a>,
    pub measure: Option<(&'a str, Sample)>,
}

impl Row<'_> {
    fn measure_name(&self) -> Option<&str> {
        self.measure.as_ref().map(|(name, _)| *name)
    }

    fn statistics(&self) -> [Option<f64>; 6] {
        self.measure.as_ref().map_or([None; 6], |(_, sample)| sample.statistics().map(Some))
    }

    /// The columns after the scenario, written by `text` and `number`.
    fn columns(&self, text: impl Fn(&str) -> String, number: impl Fn(f64) -> String) -> Vec<String> {
        let Cell { mix, tally, .. } = self.cell;
        let mut columns: Vec<_> = mix.iter().map(|setting| text(&setting.label())).collect();
        columns.extend([
            text(self.measure_name().unwrap_or_default()),
            tally.runs.to_string(),
            tally.failed.to_string(),
        ]);
        columns.extend(self.statistics().map(|figure| figure.map(&number).unwrap_or_default()));
        columns
    }

    fn headings(&self) -> impl Iterator<Item = &str> {
        let paths = self.cell.mix.iter().map(|setting| setting.path.as_str());
        paths.chain(["measure", "runs", "failed"]).chain(Sample::STATISTICS)
    }
}

pub fn rows<'a>(cells: &'a [Cell<'a>]) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for cell in cells {
        let before = rows.len();
        rows.extend(cell.tally.samples().map(|measure| Row { cell, measure: Some(measure) }));
        if rows.len() == before {
            rows.push(Row { cell, measure: None });
        }
    }
    rows
}

/// A shard rides on the last line, so output that was cut short is never taken for whole.
pub fn print_json(rows: &[Row], shard: Option<&Shard>, console: &mut Console) -> anyhow::Result<()> {
    for (place, row) in rows.iter().enumerate() {
        let Cell { scenario, mix, tally } = row.cell;
        let mut line = json!({
            "scenario": scenario.name,
            "set": mix.iter().map(|setting| (setting.path.clone(), setting.json())).collect::<Map<_, _>>(),
            "measure": row.measure_name(),
            "runs": tally.runs,
            "failed": tally.failed,
        });
        for (name, figure) in Sample::STATISTICS.into_iter().zip(row.statistics()) {
            line[name] = figure.into();
        }
        if let Some(shard) = shard.filter(|_| place + 1 == rows.len()) {
            line["shard"] = serde_json::to_value(shard)?;
        }
        console.line(line)?;
    }
    Ok(())
}

pub fn print_table(rows: &[Row], console: &mut Console) -> anyhow::Result<()> {
    let text = |text: &str| printable(text).replace(['\n', '\t'], " ");
    for (place, rows) in rows.chunk_by(|a, b| a.cell.scenario == b.cell.scenario).enumerate() {
        let Cell { scenario, mix, .. } = rows[0].cell;
        let gap = if place == 0 { "" } else { "\n" };
        console.line(format_args!(
            "{gap}{STRONG}{}{STRONG:#} ({})",
            text(&scenario.name),
            text(&scenario.file)
        ))?;
        let mut lines = vec![rows[0].headings().map(text).collect::<Vec<_>>()];
        lines.extend(rows.iter().map(|row| row.columns(text, short)));
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..lines[0].len()).map(width).collect();
        for line in &lines {
            let padded = line.iter().zip(&widths).enumerate().map(|(column, (entry, &width))| {
                if column <= mix.len() { format!("  {entry:<width$}") } else { format!("  {entry:>width$}") }
            });
            console.line(padded.collect::<String>().trim_end())?;
        }
    }
    Ok(())
}

/// To a thousandth, or to three digits if it is smaller, without zeros at the end.
pub fn short(figure: f64) -> String {
    let rounded = if figure.abs() < 0.1 { format!("{figure:.2e}") } else { format!("{figure:.3}") };
    (rounded.parse().unwrap_or(figure) + 0.0).to_string()
}

pub fn csv(rows: &[Row]) -> anyhow::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["scenario"].into_iter().chain(rows.iter().take(1).flat_map(Row::headings)).map(inert))?;
    for row in rows {
        let columns = row.columns(inert, |figure| figure.to_string());
        csv.write_record([inert(&row.cell.scenario.name)].into_iter().chain(columns))?;
    }
    Ok(csv.into_inner()?)
}

/// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe is before it.
fn inert(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && !text.parse().is_ok_and(f64::is_finite);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}

pub fn print_failures(cells: &[Cell], root: &Root, console: &mut Console) -> anyhow::Result<()> {
    for Cell { scenario, mix, tally } in cells.iter().filter(|cell| cell.tally.failed > 0) {
        let name = printable(&scenario.name);
        console.say(format_args!("\n{BAD}{} of {} runs failed{BAD:#}: {name}", tally.failed, tally.runs))?;
        for alike in tally.failures.chunk_by(|(_, a), (_, b)| a == b) {
            console.say(format_args!("  {}", printable(&alike[0].1)))?;
            for (seed, _) in alike {
                console.say(format_args!("    {}", repeat(root, &scenario.name, *seed, mix)))?;
            }
        }
    }
    Ok(())
}

/// The command that runs one seed again.
fn repeat(root: &Root, name: &str, seed: u64, mix: &[Setting]) -> String {
    let mut words = vec!["trapline".to_owned()];
    words.extend(root.arguments());
    // Any part of a name is a filter, so the parts that a command line would trip over can go.
    let filter =
        name.split(char::is_control).max_by_key(|part| part.len()).unwrap_or(name).trim_start_matches('-');
    words.extend(["test".into(), filter.into(), "--seed".into(), seed.to_string()]);
    words.extend(mix.iter().flat_map(|setting| ["--set".into(), setting.to_string()]));
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
