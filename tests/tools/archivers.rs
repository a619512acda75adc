//! What the real archivers and compressors write is read, and they read what gridbatch writes.
