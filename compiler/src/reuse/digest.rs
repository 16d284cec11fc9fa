//! Fingerprints of values.

use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};

pub type Digest = u64;

/// SipHash under a secret key, so that no client can craft a function that passes for another's.
#[derive(Default)]
pub struct Digester(RandomState);

impl Digester {
    pub fn of(&self, value: &impl Hash) -> Digest {
        let mut buffered = Buffered { hasher: self.0.build_hasher(), bytes: [0; _], filled: 0 };
        value.hash(&mut buffered);
        buffered.finish()
    }
}

/// A function is a great many small fields, which SipHash takes far faster in bulk.
struct Buffered {
    hasher: DefaultHasher,
    bytes: [u8; 256],
    filled: usize,
}

impl Hasher for Buffered {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        match self.bytes.get_mut(self.filled..self.filled + bytes.len()) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.filled += bytes.len();
            }
            None => self.flush_with(bytes),
        }
    }

    /// Most of these are the tags of enums.
    #[inline(always)]
    fn write_isize(&mut self, value: isize) {
        let small = u8::try_from(value).unwrap_or(u8::MAX);
        self.write(&[small]);
        if small == u8::MAX {
            self.write(&value.to_ne_bytes());
        }
    }

    fn finish(&self) -> u64 {
        let mut hasher = self.hasher.clone();
        hasher.write(&self.bytes[..self.filled]);
        hasher.finish()
    }
}

impl Buffered {
    #[inline(never)]
    fn flush_with(&mut self, bytes: &[u8]) {
        self.hasher.write(&self.bytes[..std::mem::take(&mut self.filled)]);
        self.hasher.write(bytes);
    }
}
