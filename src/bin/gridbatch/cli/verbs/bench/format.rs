//! The formats of the report, and the file of `-o`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use gridbatch::internal::shown;

use super::{
    args::{Args, ReportFormat},
    csv,
    report::BenchReport,
    table::TableStyle,
};
use crate::{
    cli::{
        exit::print_message,
        output::{Output, write_file},
    },
    files::cannot_write,
};

impl ReportFormat {
    /// The style of a format that can be printed one workload at a time.
    pub(super) fn table(self) -> Option<TableStyle> {
        match self {
            Self::Table => Some(TableStyle::Plain),
            Self::Markdown => Some(TableStyle::Markdown),
            Self::Json | Self::Csv => None,
        }
    }

    pub(super) fn render(self, report: &BenchReport) -> Result<String> {
        match self {
            Self::Table => Ok(TableStyle::Plain.whole(report)),
            Self::Markdown => Ok(TableStyle::Markdown.whole(report)),
            Self::Json => Ok(serde_json::to_string_pretty(report)? + "\n"),
            Self::Csv => csv::render(report),
        }
    }
}

/// The file of `-o`. It is opened before the first workload, so that no measurement is lost to a wrong path.
pub(super) struct ReportFile {
    path: PathBuf,
    format: ReportFormat,
    output: Output,
}

impl ReportFile {
    pub(super) fn create(path: &Path, args: &Args) -> Result<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => ReportFormat::Json,
            Some("md" | "markdown") => ReportFormat::Markdown,
            Some("csv") => ReportFormat::Csv,
            _ => bail!(
                "{}: the name must end in .json, .md or .csv, which sets the format",
                cannot_write(path)
            ),
        };
        let inputs = Vec::from_iter(args.globs.list(&args.files).files().map(|(name, _)| name.source));
        Ok(Self { path: path.into(), format, output: Output::open(Some(path), &inputs)? })
    }

    /// A partial report replaces no file, not even an earlier partial one. A report with no workload is not written.
    pub(super) fn write(self, report: &BenchReport) -> Result<()> {
        let text = self.format.render(report)?;
        if !report.partial {
            return self.output.write_whole(text.as_bytes());
        }
        if !report.workloads.is_empty() {
            let path = unused_path(&self.path);
            write_file(&path, text.as_bytes())?;
            print_message(format_args!("gridbatch: the partial result is in {}", shown(&path)));
        }
        Ok(())
    }
}

/// The first of `run.json`, `run.partial.json`, `run.partial-2.json` and so on that does not exist.
fn unused_path(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    let mut paths = (0..).map(|number| match number {
        0 => path.to_owned(),
        1 => path.with_extension(format!("partial.{extension}")),
        _ => path.with_extension(format!("partial-{number}.{extension}")),
    });
    paths.find(|path| path.symlink_metadata().is_err()).expect("the numbers never end")
}
