//! Test results as JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use trapline::printable;

use crate::test::Case;

/// A suite for each file.
pub fn report(cases: &[Case]) -> anyhow::Result<String> {
    let mut report = Report::new("trapline");
    for file in cases.chunk_by(|a, b| a.file == b.file) {
        let mut suite = TestSuite::new(text(&file[0].file));
        for case in file {
            let status = match &case.failure {
                Some(message) => non_success(NonSuccessKind::Failure, message),
                None => TestCaseStatus::success(),
            };
            let mut entry = TestCase::new(text(&case.name), status);
            entry.set_classname(text(&case.file)).set_time(case.time);
            if !case.output.is_empty() {
                entry.set_system_out(text(
                    &case.output.iter().map(|event| format!("{event}\n")).collect::<String>(),
                ));
            }
            suite.add_test_case(entry);
        }
        report.add_test_suite(suite);
    }
    xml(&report)
}

/// The report when no scenario could run.
pub fn report_of_error(message: &str) -> anyhow::Result<String> {
    let mut suite = TestSuite::new("project");
    suite.add_test_case(TestCase::new("the scenarios load", non_success(NonSuccessKind::Error, message)));
    xml(Report::new("trapline").add_test_suite(suite))
}

/// Jenkins's schema refuses `skipped` on the root, which `quick_junit` always writes.
fn xml(report: &Report) -> anyhow::Result<String> {
    Ok(report.to_string()?.replacen(" skipped=\"0\"", "", 1))
}

fn non_success(kind: NonSuccessKind, message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(text(message.lines().next().unwrap_or_default())).set_description(text(message));
    status
}

/// XML has no way to write control characters, nor these two.
fn text(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
