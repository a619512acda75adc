//! What Linux tells of the machine and the process. Elsewhere these files are missing, and so are the figures.

use std::fs;

pub(crate) fn cpu_name() -> Option<String> {
    field("/proc/cpuinfo", "model name")
}

pub(super) fn reset_peak_memory() {
    let _ = fs::OpenOptions::new()
        .write(true)
        .open("/proc/self/clear_refs")
        .and_then(|mut file| std::io::Write::write_all(&mut file, b"5"));
}

/// The most bytes that were resident since the last reset, mapped pages included.
pub(super) fn peak_memory() -> Option<u64> {
    Some(field("/proc/self/status", "VmHWM")?.strip_suffix(" kB")?.parse::<u64>().ok()? << 10)
}

fn field(path: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let (_, value) = text.lines().find(|line| line.starts_with(name))?.split_once(':')?;
    Some(value.trim().to_owned())
}
