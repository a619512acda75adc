#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [text @ .., block_len] = bytes {
        gridbatch::fuzzing::scanner(*block_len, text);
    }
});
