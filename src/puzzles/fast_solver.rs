//! What a puzzle's vector path provides.

/// The vector path: it checks, packs and solves in one pass, and keeps its buffers from case to case.
pub(crate) trait FastSolver: Send {
    /// Solves the case that starts the text, and gives its answer and its length.
    ///
    /// It takes every valid case in the judge's form, also with CRLF. All else gives `None`.
    fn solve(&mut self, text: &[u8]) -> Option<(u64, usize)>;
}
