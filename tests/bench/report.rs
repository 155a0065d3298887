//! The figures of a run, as one table for each part of the benchmark.

use crate::support::fixture;

pub const HEADING: &str = "| What | Measured | Target |\n|---|---|---|";

#[derive(Default)]
pub struct Report {
    rows: Vec<String>,
    pub missed: Vec<String>,
}

impl Report {
    /// One figure, and the most that it may be.
    pub fn row(&mut self, what: &str, value: f64, unit: &str, target: Option<f64>) {
        let decimals = [100.0, 10.0, 0.5].iter().take_while(|bound| value.abs() < **bound).count();
        let decimals = if value.fract() == 0.0 { 0 } else { decimals };
        let most = target.map(|most| most.to_string()).unwrap_or_default();
        self.add(what, format!("{value:.decimals$} {unit}"), &most, target.is_some_and(|most| value > most));
    }

    /// A rate, and the least that it may be.
    pub fn rate(&mut self, what: &str, a_second: f64, least: f64) {
        self.add(what, format!("{a_second:.0} a second"), &format!("at least {least}"), a_second < least);
    }

    fn add(&mut self, what: &str, measured: String, target: &str, is_missed: bool) {
        let measured = if is_missed { format!("**{measured}**") } else { measured };
        let row = format!("| {what} | {measured} | {target} |");
        println!("{row}");
        self.rows.push(row);
        self.missed.extend(is_missed.then(|| what.to_owned()));
    }

    /// Puts the rows in place of the table that follows `<!-- bench PART -->` in the manual.
    pub fn record(&self, part: &str) {
        let (page, mark) = (fixture("../docs/internals/performance.md"), format!("<!-- bench {part} -->\n"));
        let text = std::fs::read_to_string(&page).unwrap();
        let (before, after) = text.split_once(&mark).unwrap_or_else(|| panic!("{} lacks {mark}", page.display()));
        let after: String = after.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect();
        std::fs::write(&page, format!("{before}{mark}{HEADING}\n{}\n{after}", self.rows.join("\n"))).unwrap();
    }
}
