#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [text @ .., chunk_len] = bytes {
        gridbatch::fuzzing::scanner(*chunk_len, text);
    }
});
