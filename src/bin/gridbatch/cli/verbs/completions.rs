use anyhow::Result;

use crate::cli::{exit::Exit, output::Output};

#[derive(clap::Args)]
#[command(after_help = "Example:
  gridbatch completions bash")]
pub(in crate::cli) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(in crate::cli) fn run(args: Args, mut command: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "gridbatch", &mut script);
    Output::open(None, &[])?.write_whole(&script)?;
    Ok(Exit::Done)
}
