use anyhow::Result;
use clap_mangen::Man;

use crate::cli::{
    exit::Exit,
    output::{Output, OutputArgs},
};

#[derive(clap::Args)]
#[command(after_help = "Example:
  gridbatch man -o gridbatch.1")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    destination: OutputArgs,
}

pub(in crate::cli) fn run(args: Args, command: clap::Command) -> Result<Exit> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let (man, mut page) = (Man::new(command.clone()), Vec::new());
    for section in [Man::render_title, Man::render_name_section, Man::render_synopsis_section] {
        section(&man, &mut page)?;
    }
    page.extend(merge_sections(
        "DESCRIPTION",
        &man,
        &[Man::render_description_section, Man::render_extra_section],
    )?);
    for verb in command.get_subcommands() {
        let sections: [Section; 4] = [
            Man::render_synopsis_section,
            Man::render_description_section,
            Man::render_options_section,
            Man::render_extra_section,
        ];
        page.extend(merge_sections(&verb.get_name().to_uppercase(), &Man::new(verb.clone()), &sections)?);
    }
    Output::open(args.destination.output.as_deref(), &[])?.write_whole(&page)?;
    Ok(Exit::Done)
}

type Section = fn(&Man, &mut dyn std::io::Write) -> std::io::Result<()>;

/// Renders several of clap's sections as the paragraphs of one. The last holds the examples, whose lines stay as they are.
fn merge_sections(heading: &str, man: &Man, sections: &[Section]) -> Result<Vec<u8>> {
    let mut page = format!(".SH {heading}\n");
    for (index, section) in sections.iter().enumerate() {
        let mut text = Vec::new();
        section(man, &mut text)?;
        page += if index + 1 == sections.len() { ".PP\n.nf\n" } else { ".PP\n" };
        let text = String::from_utf8(text)?;
        page.extend(text.split_inclusive('\n').skip_while(|line| !line.starts_with(".SH")).skip(1));
    }
    Ok((page + ".fi\n").into_bytes())
}
