//! Drives a run, and reports on it: the progress bar, the messages on bad cases, and the notes at each input's end.

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use anyhow::{Result, anyhow, bail};
use gridbatch::{
    BadCase, Error,
    internal::{
        Batch, BatchRun, CaseSelector, Field, InputInfo, Name, Part, Plan, Sources, Totals, counted,
        printable,
    },
};
use indicatif::HumanCount;

use super::{
    exit::{Exit, InvalidInput, print_message},
    progress::Progress,
};

pub(super) struct RunReporter<P> {
    run: BatchRun<P>,
    pub(super) progress: Progress,
    name: Name,
    /// This is the current input, until its end has been reported.
    input: Option<Arc<InputInfo>>,
    /// The current input has this many cases before the latest part.
    cases_before: u64,
    /// The progress bar also counts the bytes and cases of the earlier inputs.
    earlier_bytes: u64,
    earlier_cases: u64,
    needs_cases: bool,
    /// These bad cases of the latest part are still to be reported. Each comes with its place in the part.
    unreported: VecDeque<(u64, BadCase)>,
    bad_cases: u64,
    max_messages: u64,
    /// The selection names these files and fields, but no input has had them so far.
    unseen_files: HashSet<String>,
    unseen_fields: Vec<Field>,
    /// A shard of several inputs sees only some of them, so it cannot say that none has a field.
    sees_all_inputs: bool,
}

impl<P: Part> RunReporter<P> {
    pub(super) fn start(
        sources: Sources,
        plan: Plan,
        render: impl Fn(&Batch) -> P + Send + Sync + 'static,
    ) -> Result<Self> {
        let unseen_fields = plan.filter.conditions.iter().map(|condition| condition.field).collect();
        let unseen_files = match &plan.filter.selector {
            CaseSelector::NumbersOf(lists) => lists.keys().cloned().collect(),
            _ => HashSet::new(),
        };
        Ok(Self {
            sees_all_inputs: !matches!(plan.filter.selector, CaseSelector::Shard(_)),
            run: BatchRun::start(sources, plan, render)?,
            progress: Progress::bytes(None),
            name: Name::of(&"-".into()),
            input: None,
            cases_before: 0,
            earlier_bytes: 0,
            earlier_cases: 0,
            needs_cases: false,
            unreported: VecDeque::new(),
            bad_cases: 0,
            max_messages: 20,
            unseen_files,
            unseen_fields,
        })
    }

    /// Makes an input with no case an error. Otherwise it only gets a warning.
    pub(super) fn require_cases(self) -> Self {
        Self { needs_cases: true, ..self }
    }

    /// Adds a field by which cases are selected, so that a note says if no input has it.
    pub(super) fn with_selecting_field(mut self, field: Option<Field>) -> Self {
        self.unseen_fields.extend(field.filter(|field| !self.unseen_fields.contains(field)));
        self
    }

    /// Sets how many bad cases get a message, where the plan keeps going.
    pub(super) fn with_max_messages(self, max_messages: u64) -> Self {
        Self { max_messages, ..self }
    }

    /// Returns the name of the latest input, even if it could not be opened.
    pub(super) fn name(&self) -> &Name {
        &self.name
    }

    pub(super) fn totals(&self) -> Totals {
        self.run.totals
    }

    /// Returns the case number of a place in the latest part, if the input has numbers.
    pub(super) fn number(&self, info: &InputInfo, place: u64) -> Option<u64> {
        info.span.is_none().then_some(self.cases_before + place)
    }

    pub(super) fn next_input(&mut self) -> Option<Result<Arc<InputInfo>>> {
        self.report_up_to(u64::MAX);
        let totals = std::mem::take(&mut self.run.totals);
        self.earlier_bytes += totals.offset;
        self.earlier_cases += totals.cases;
        let next = self.run.next_input();
        self.progress.suspend(|| self.run.notes.drain(..).for_each(print_message));
        (self.name, self.input) = match &next {
            Some(Ok(info)) => (info.name.clone(), Some(Arc::clone(info))),
            Some(Err((name, _))) => (name.clone(), None),
            None => return None,
        };
        self.unseen_files.remove(&*self.name.for_records());
        Some(next?.map_err(|(name, error)| anyhow!(error).context(name.to_string())).and_then(|info| {
            self.sees_all_inputs |= info.is_alone;
            self.unseen_fields.retain(|field| !field.applies_to(info.puzzle));
            match &info.selector {
                CaseSelector::Numbers(list) if list.is_of_one_input && !info.is_alone => {
                    bail!("with several inputs, each line of the list of --case is `file,case`")
                }
                _ => Ok(info),
            }
        }))
    }

    /// Returns `None` at the input's end, once its notes are printed and all chosen cases have been found.
    pub(super) fn next_part(&mut self) -> Result<Option<P>> {
        self.report_up_to(u64::MAX);
        self.cases_before = self.run.totals.cases;
        let output = match self.run.next_part() {
            Some(Ok(output)) => output,
            Some(Err(error)) => return Err(self.failure(error)),
            None => {
                return self.input.take().map_or(Ok(()), |info| self.end_input(&info)).map(|()| None);
            }
        };
        self.unreported = output.bad.into();
        self.show_progress();
        Ok(Some(output.part))
    }

    /// Shows stored bytes if their total is known, and otherwise the bytes of text.
    fn show_progress(&mut self) {
        let Totals { offset, cases, .. } = self.run.totals;
        let (stored, total) = self.run.progress().unzip();
        self.progress.set_total(total);
        self.progress.show(stored.unwrap_or(self.earlier_bytes + offset), || {
            let cases = counted(HumanCount(self.earlier_cases + cases), "case");
            let is_one_of_several = self.input.as_ref().is_some_and(|info| !info.is_alone);
            match self.name.source.0.file_name().filter(|_| is_one_of_several) {
                Some(file) => format!("{}  {cases}", printable(file.as_encoded_bytes())),
                None => cases,
            }
        });
    }

    /// Reports the bad cases of the latest part up to this place. The rest are reported when the next is asked for.
    #[inline]
    pub(super) fn report_up_to(&mut self, place: u64) {
        while self.unreported.front().is_some_and(|&(own, _)| own <= place)
            && let Some((_, bad)) = self.unreported.pop_front()
        {
            self.bad_cases += 1;
            if self.bad_cases <= self.max_messages {
                self.progress.suspend(|| print_message(InvalidInput::case(&self.name, &bad)));
            }
        }
    }

    fn end_input(&self, info: &InputInfo) -> Result<()> {
        let (name, Totals { cases, evaluated, .. }) = (&self.name, self.run.totals);
        match &info.selector {
            _ if self.needs_cases && cases == 0 && info.span.is_none() => {
                bail!(InvalidInput(format!("{name}: the input is empty: it holds no case")))
            }
            CaseSelector::Numbers(list) if list.largest > cases => {
                bail!(
                    "{name}: case {} is past the end: the input has {}",
                    list.largest,
                    counted(cases, "case")
                )
            }
            CaseSelector::Holding(offset) if evaluated == 0 => {
                bail!("{name}: offset {offset} is past the end of the last case")
            }
            _ => self.print_notes(cases == 0 && info.span.is_none()),
        }
        Ok(())
    }

    fn failure(&self, error: Error) -> anyhow::Error {
        match error {
            Error::BadCase(bad) => InvalidInput::case(&self.name, &bad).into(),
            Error::Io(error) => anyhow!(error).context(self.name.to_string()),
            other => anyhow!(other).context(self.name.to_string()),
        }
    }

    fn print_notes(&self, is_empty: bool) {
        let totals = self.run.totals;
        let notes = [
            (totals.first_title.is_some(), "note: titles above cases were skipped"),
            (totals.first_note.is_some(), "note: notes below cases were skipped"),
            (totals.is_unclosed, "warning: the last case has no `$` line, so the input may be cut off"),
            (totals.unverified, "note: the archive was not read to its end, so its checksum was not checked"),
            (is_empty, "warning: the input is empty: it holds no case"),
        ];
        for (_, note) in notes.into_iter().filter(|(applies, _)| *applies) {
            self.progress.suspend(|| print_message(format_args!("{}: {note}", self.name)));
        }
    }

    /// Ends with the case at this place of the latest part, and says nothing of later ones. Damage is still found in
    /// a short archive, and a note says so where it cannot be.
    pub(super) fn stop_after(&mut self, place: u64) -> Result<()> {
        self.report_up_to(place);
        self.unreported.clear();
        let mut totals = self.run.totals;
        totals.rewind_to(self.cases_before + place);
        self.run.have_enough();
        while let Some(result) = self.run.next_part() {
            result.map_err(|error| self.failure(error))?;
        }
        self.run.totals =
            Totals { unverified: self.run.totals.unverified || self.name.is_in_archive, ..totals };
        self.print_notes(false);
        self.unseen_files.clear();
        Ok(())
    }

    /// Reads to the end of the archive that the one input is in, where its checksum is.
    pub(super) fn expect_no_more(&mut self) -> Result<()> {
        let first = self.name.clone();
        match self.next_input().transpose()? {
            Some(next) => bail!("expected one input, and found {first} and {}; name one of them", next.name),
            None => Ok(()),
        }
    }

    /// Prints the remaining messages, and returns the verdict on the cases.
    pub(super) fn finish(mut self) -> Result<Exit> {
        self.report_up_to(u64::MAX);
        drop(self.progress);
        if let Some(file) = self.unseen_files.iter().min() {
            bail!("the list of --case names '{}', which is none of the inputs", printable(file.as_bytes()));
        }
        for field in self.unseen_fields.iter().filter(|_| self.sees_all_inputs) {
            print_message(format_args!(
                "gridbatch: note: no input has the field `{field}`, so no case was chosen"
            ));
        }
        if self.bad_cases > 0 {
            let max = self.max_messages;
            let shown =
                if self.bad_cases > max { format!("; the first {max} are shown") } else { String::new() };
            print_message(format_args!("gridbatch: {}{shown}", counted(self.bad_cases, "bad case")));
        }
        Ok(Exit::verdict(self.bad_cases == 0))
    }
}
