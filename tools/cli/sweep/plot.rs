//! `--plot`: a panel for each measure of each scenario.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use trapline::printable;

use super::plan::Cell;
use super::report::{Row, short};
use super::tally::Sample;
use crate::output::{PLOT_MARK, svg_mark};
use crate::setting::Setting;
use crate::{disk, picture};

const FONT: &str = "sans-serif";
const PANEL: (u32, u32) = (840, 560);
const MOST_PANELS: usize = 24;
const MOST_BARS: f64 = 40.0;
const MOST_LABELS: usize = 12;
/// Okabe and Ito's colours, which stay apart for colour-blind eyes.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;
type Chart<'a, B> = ChartContext<'a, B, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// One measure of one scenario, under each mix.
struct Panel<'a> {
    measure: &'a str,
    points: Vec<(&'a Cell<'a>, &'a Sample)>,
}

pub fn parse_path(text: &str) -> anyhow::Result<PathBuf> {
    let path = PathBuf::from(text);
    ensure!(matches!(disk::extension(&path).as_str(), "png" | "svg"), "a plot's name ends in .png or .svg");
    Ok(path)
}

pub fn write(path: &Path, rows: &[Row]) -> anyhow::Result<()> {
    let panels = panels(rows);
    ensure!(!panels.is_empty(), "there is nothing to plot: no scenario called `measure`");
    ensure!(panels.len() <= MOST_PANELS, "a plot holds {MOST_PANELS} measures at most; narrow the filter");
    plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
        .map_err(|_| anyhow!("the built-in font does not load"))?;
    let columns = panels.len().min(2);
    let grid = (panels.len().div_ceil(columns), columns);
    let (width, height) = (PANEL.0 * grid.1 as u32, PANEL.1 * grid.0 as u32);
    if disk::extension(path) == "svg" {
        let mut svg = String::new();
        draw(SVGBackend::with_string(&mut svg, (width, height)), grid, &panels)?;
        return disk::write(path, svg_mark() + &svg);
    }
    let mut rgb = vec![0; (width * height * 3) as usize];
    draw(BitMapBackend::with_buffer(&mut rgb, (width, height)), grid, &panels)?;
    let rgba: Vec<u8> = rgb.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
    disk::write(path, picture::png(&rgba, [width, height], PLOT_MARK)?)
}

fn panels<'a>(rows: &'a [Row]) -> Vec<Panel<'a>> {
    let mut panels: Vec<Panel> = Vec::new();
    for Row { cell, measure } in rows {
        let Some((measure, sample)) = measure else { continue };
        match panels
            .iter_mut()
            .find(|panel| panel.measure == *measure && panel.points[0].0.scenario == cell.scenario)
        {
            Some(panel) => panel.points.push((cell, sample)),
            None => panels.push(Panel { measure, points: vec![(cell, sample)] }),
        }
    }
    panels
}

fn draw<B: DrawingBackend>(backend: B, grid: (usize, usize), panels: &[Panel]) -> Drawn<B> {
    let page = backend.into_drawing_area();
    page.fill(&WHITE)?;
    for (area, panel) in page.split_evenly(grid).iter().zip(panels) {
        let first = &panel.points[0].0.mix;
        let varies = |&axis: &usize| {
            panel.points.iter().any(|(cell, _)| cell.mix[axis].label() != first[axis].label())
        };
        match (0..first.len()).filter(varies).collect::<Vec<_>>()[..] {
            [] => histogram(area, panel)?,
            [along, ref others @ ..] => against_value(area, panel, along, others)?,
        }
    }
    page.present()
}

fn chart<'a, B: DrawingBackend>(
    area: &'a DrawingArea<B, Shift>,
    panel: &Panel,
    [x, y]: [(f64, f64); 2],
) -> Result<Chart<'a, B>, DrawingAreaErrorKind<B::ErrorType>> {
    ChartBuilder::on(area)
        .caption(printable(&panel.points[0].0.scenario.name), (FONT, 30))
        .margin(20)
        .x_label_area_size(70)
        .y_label_area_size(90)
        .build_cartesian_2d(x.0..x.1, y.0..y.1)
}

fn axes<B: DrawingBackend>(
    chart: &mut Chart<B>,
    titles: [&str; 2],
    x_labels: usize,
    label_x: impl Fn(&f64) -> String,
) -> Drawn<B> {
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 24))
        .x_labels(x_labels)
        .y_labels(8)
        .x_label_formatter(&label_x)
        .y_label_formatter(&|y| short(*y))
        .x_desc(printable(titles[0]))
        .y_desc(printable(titles[1]))
        .draw()
}

fn histogram<B: DrawingBackend>(area: &DrawingArea<B, Shift>, panel: &Panel) -> Drawn<B> {
    let sample = panel.points[0].1;
    let (low, high) = (sample.percentile(0), sample.percentile(100));
    let whole = sample.figures().iter().all(|figure| figure.fract() == 0.0);
    // Each bar must cover equally many whole numbers, or a flat spread would look like a comb.
    let (start, width) = if whole || low == high {
        (low - 0.5, ((high - low + 1.0) / MOST_BARS).ceil())
    } else {
        (low, (high - low) / (MOST_BARS - 0.5))
    };
    let bar = |figure: f64| ((figure - start) / width).floor();
    let bars: Vec<_> = sample
        .figures()
        .chunk_by(|a, b| bar(*a) == bar(*b))
        .map(|figures| (start + bar(figures[0]) * width, figures.len() as f64))
        .collect();
    let tallest = bars.iter().map(|bar| bar.1).fold(0.0, f64::max);
    let mut chart =
        chart(area, panel, [padded([start, start + (bar(high) + 1.0) * width]), (0.0, tallest * 1.05)])?;
    axes(&mut chart, [panel.measure, "count"], 8, |&x| {
        if whole && x.fract() != 0.0 { String::new() } else { short(x) }
    })?;
    chart.draw_series(bars.iter().map(|&(left, count)| {
        Rectangle::new([(left + 0.06 * width, 0.0), (left + 0.94 * width, count)], COLOURS[0].filled())
    }))?;
    Ok(())
}

/// The mean against the `--set` numbered `along`, with a line for each mix of the `others`.
fn against_value<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    panel: &Panel,
    along: usize,
    others: &[usize],
) -> Drawn<B> {
    let places = places(panel.points.iter().map(|(cell, _)| &cell.mix[along]));
    let mut lines: Vec<(String, Vec<(f64, &Sample)>)> = Vec::new();
    for &(cell, sample) in &panel.points {
        let name = others.iter().map(|&axis| cell.mix[axis].to_string()).collect::<Vec<_>>().join(" ");
        let x =
            places.iter().find(|(label, _)| *label == cell.mix[along].label()).map_or(0.0, |place| place.1);
        match lines.iter_mut().find(|line| line.0 == name) {
            Some(line) => line.1.push((x, sample)),
            None => lines.push((name, vec![(x, sample)])),
        }
    }
    let heights = panel
        .points
        .iter()
        .flat_map(|(_, sample)| [sample.percentile(5), sample.mean(), sample.percentile(95)]);
    let (x_range, y_range) = (padded(places.iter().map(|place| place.1)), padded(heights));
    let mut chart = chart(area, panel, [x_range, y_range])?;
    let y_title = format!("{} (mean, and p5 to p95)", panel.measure);
    axes(&mut chart, [&panel.points[0].0.mix[along].path, &y_title], 0, |&x| short(x))?;

    let style = TextStyle::from((FONT, 24)).pos(Pos::new(HPos::Center, VPos::Top));
    let corner = area.get_base_pixel();
    for (label, x) in places.iter().step_by(places.len().div_ceil(MOST_LABELS)) {
        let (x, y) = chart.backend_coord(&(*x, y_range.0));
        area.draw_text(&printable(label), &style, (x - corner.0, y - corner.1 + 8))?;
    }
    for ((name, mut points), colour) in lines.into_iter().zip(COLOURS.into_iter().cycle()) {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let edge = |percent| points.iter().map(move |(x, sample)| (*x, sample.percentile(percent)));
        chart.draw_series([Polygon::new(
            edge(5).chain(edge(95).rev()).collect::<Vec<_>>(),
            colour.mix(0.15),
        )])?;
        let means = points.iter().map(|(x, sample)| (*x, sample.mean()));
        chart
            .draw_series(LineSeries::new(means, colour.filled().stroke_width(2)).point_size(5))?
            .label(printable(&name))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2)));
    }
    if !others.is_empty() {
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperLeft)
            .label_font((FONT, 21))
            .background_style(WHITE.mix(0.8))
            .draw()?;
    }
    Ok(())
}

/// Where each value lies along the axis: to scale if all are numbers in one unit, else evenly spaced.
fn places<'a>(settings: impl Iterator<Item = &'a Setting>) -> Vec<(String, f64)> {
    let mut labels: Vec<String> = Vec::new();
    for label in settings.map(Setting::label) {
        if !labels.contains(&label) {
            labels.push(label);
        }
    }
    let unit = labels[0].trim_start_matches(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    let number =
        |label: &String| label.strip_suffix(unit)?.parse().ok().filter(|number: &f64| number.is_finite());
    let numbers: Option<Vec<f64>> = labels.iter().map(number).collect();
    let numbers = numbers.unwrap_or_else(|| (0..labels.len()).map(|place| place as f64).collect());
    labels.into_iter().zip(numbers).collect()
}

/// The range of the figures with a margin; never empty, and never too wide to subtract.
fn padded(figures: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let figures = figures.into_iter().map(|figure| figure.clamp(-1e300, 1e300));
    let (low, high) =
        figures.fold((1e300_f64, -1e300_f64), |(low, high), figure| (low.min(figure), high.max(figure)));
    let margin = if low < high { (high - low) * 0.05 } else { 1.0 }.max(high.abs() * 1e-6).max(1e-9);
    (low - margin, high + margin)
}
